#pragma once

#include "patina/maps/surface_map.h"
#include "patina/patterns/pieces.h"

namespace patina {

struct ThicknessHeader;

/// The space in which a part's marks, pieces and microstructure stand still, however it is posed.
struct RestFrame {
  Imath::M44f from_model;
  float scale;
  V3f down;
  std::shared_ptr<const PieceField> pieces{};  ///< null if the part has no layout

  explicit RestFrame(const Imath::M44d& model_to_rest)
      : from_model(model_to_rest), scale(scale_of(from_model)), down(direction({0, -1, 0})) {}

  V3f direction(const V3f& in_model) const {
    V3f turned;
    from_model.multDirMatrix(in_model, turned);
    return turned * (1 / std::sqrt(turned.length2() + 1e-30F));
  }

  /// Puts a patch of the model in a lane. When all are there, call `lay_out`.
  void place(Patches& patches, std::size_t lane, const V3f& position, const V3f& normal, float footprint_m) const {
    V3f turned;
    from_model.multDirMatrix(position, turned);
    set_lane(patches.position, lane, turned + from_model.translation());
    set_lane(patches.normal, lane, direction(normal));
    patches.footprint_m[lane] = footprint_m * scale + 1e-9F;
  }

  /// Fills in the rest of the patches. Without a layout, there is no detail.
  std::optional<PieceDetail> lay_out(Patches& patches) const;
};

/// One for each part, with its layout. Growth and shading must agree on them.
std::vector<RestFrame> part_frames(const ThicknessHeader& header, const SurfaceMap& surface);

/// Some sites of a surface, numbered from 0, as patterns see them.
struct PatternSites {
  SiteVectors positions;
  SiteVectors normals;
  std::span<const float> areas_m2;
  std::function<const RestFrame&(std::size_t site)> frame_of;

  /// All of a surface's. Both must outlive the result.
  static PatternSites of(const SurfaceMap& surface, std::span<const RestFrame> frames);

  std::size_t size() const { return areas_m2.size(); }

  /// Calls `visit(first, count, patches, detail)` for runs of the sites from `begin` to `end`, each whole as a patch.
  void for_each_run(std::size_t begin, std::size_t end,
                    const std::function<void(std::size_t, std::size_t, const Patches&,
                                             const std::optional<PieceDetail>&)>& visit) const;
};

}  // namespace patina
