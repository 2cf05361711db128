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
  Lanes opacity{};  ///< of the thick part, to what the thin part shows; 0 where it is even or unseen
  Lanes edge{};     ///< of the thick part, in the order of its marks
  bool has_detail = false;

  [[gnu::always_inline]] Lanes mean_um() const { return blend(thin_um, thick_um, share); }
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

  /// Goes from the top down, so that nothing is worked out for what is hidden or too thin to see. It gives `layers`
  /// their microstructure, unless `patches` is null, and fills in all but the polish and the asset's look. `pieces` may
  /// be null too. The masks of layers that don't show hold only `with_masks`.
  void expose(const PreparedStack& stack, const MicroPatches* patches, const PieceTint* pieces, bool with_masks);

 private:
  /// The factor by which the base and its coats hold deposits.
  Lanes holding(const PreparedStack& stack, const MicroPatches& patches, const Lanes& base_share);
  /// Varies a layer by its microstructure, as far as it is `seen` or its relief shows, and returns that relief.
  Lanes roughen(const PreparedStack& stack, std::size_t index, const MicroPatches& patches, const Lanes& seen);
  /// Gives `points` the layer where it is `seen`, and takes what it hides from the visibility.
  void lay(const PreparedStack& stack, std::size_t index, const Lanes& seen);
  /// The thick part's share of what is visible of a layer.
  Lanes visible_share(const PreparedStack& stack, std::size_t index, const Lanes& seen);
  /// Returns its relief.
  Lanes expose_base(const PreparedStack& stack, const MicroPatches& patches, const Lanes& base_share);

  // These two draw it when it is first asked for.
  const MicroDetail& layer_detail(const PreparedStack& stack, std::size_t index, const MicroPatches& patches);
  const MicroDetail& base_detail(const PreparedStack& stack, const MicroPatches& patches);

  // At the layer in hand.
  Lanes visibility_;
  Lanes uncovered_;
  Lanes above_um_;
  Lanes holds_;
  std::vector<std::size_t> screens_;
  std::optional<MicroDetail> base_detail_;
};

}  // namespace patina
