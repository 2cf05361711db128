#pragma once

#include "mark_coverage.h"
#include "piece_tint.h"

// From the means over texels to what lies in each patch.
namespace patina {

/// A layer in some patches: `thick_um` on a share of each, and `thin_um` on the rest.
struct SharedLayer {
  Lanes thin_um;
  Lanes thick_um;
  Lanes share = 1;
  Lanes near_holes{};
  Lanes opacity{};  ///< of the thick part, to what the thin part shows

  Lanes mean_um() const { return blend(thin_um, thick_um, share); }
};

/// `mean_um` is the channel's value around the patches, and `mean_weight` is that of `kept * weight`.
SharedLayer share_out(const ZonedChannel& channel, const Lanes& mean_um, const Lanes& mean_weight,
                      const MarkCoverage<Lanes>& coverage);

/// A stack in some patches, before light meets it.
struct StackInPatches {
  std::vector<SharedLayer> layers;
  StackPoints points;
  Lanes height_um;  ///< above the base as it now is
  Lanes bare;       ///< how much shows of the base, or of the coat that has the asset's own material

  /// Goes from the top down, so that nothing is worked out for what is hidden. It gives `layers` their microstructure,
  /// unless `patches` is null, and fills in all but the polish and the asset's look. `pieces` may be null too.
  void expose(const PreparedStack& stack, const MicroPatches* patches, const PieceTint* pieces);

 private:
  /// The factor by which the base and its coats hold deposits. It finds the microstructure of those that have a say.
  Lanes holding(const PreparedStack& stack, const MicroPatches& patches, const Lanes& base_share);
  const MicroDetail& base_detail(const PreparedStack& stack, const MicroPatches& patches);

  std::optional<MicroDetail> base_detail_;
};

}  // namespace patina
