#pragma once

#include "patina/exemplar/exemplar_field.h"
#include "shaded_surface.h"
#include "site_taps.h"

namespace patina {

/// The exemplars of a thickness map. One takes the place of a part's base and of its recipe's layers, and other layers
/// lie on it as they would on the asset's own material.
class MapExemplars {
 public:
  explicit MapExemplars(const SurfaceShader::Surface& surface);

  bool shows_on(std::size_t part) const { return parts_[part].has_value(); }
  /// The map with only the layers that lie on the exemplars. Their parts are shaded with this.
  const SurfaceShader::Surface& above() const { return *above_; }

  /// Up to `lane_count` sites of one part that has an exemplar, each whole.
  std::array<PatchShade, lane_count> shade_sites(std::span<const Site> sites) const;

  /// What an exemplar makes of some patches.
  struct Laid {
    Lanes height_um;
    Lanes cover;
  };

  /// Puts the exemplar in the place of the asset's looks.
  Laid lay(std::size_t part, const MicroPatches& patches, const SiteTaps& taps,
           std::array<MetallicRoughness, lane_count>& looks) const;

 private:
  struct PartExemplar {
    std::shared_ptr<const ExemplarAges> ages;
    ExemplarField field;
    bool takes_own_paint = false;
    std::optional<ExemplarLook> paint{};
  };

  std::vector<std::optional<PartExemplar>> parts_;
  std::vector<float> degrees_;     ///< by site
  std::vector<float> in_regions_;  ///< 1 where a painted region has its own recipe; empty if there is none
  ThicknessMap above_map_;
  std::unique_ptr<SurfaceShader::Surface> above_;
};

}  // namespace patina
