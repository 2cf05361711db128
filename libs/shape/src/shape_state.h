#pragma once

#include "limbs.h"
#include "local_mean.h"
#include "patina/maps/structure.h"
#include "patina/mesh/measures.h"
#include "patina/shape/worn_shape.h"
#include "slump.h"
#include "smoothed_surface.h"
#include "supports.h"
#include "walls.h"

namespace patina {

struct ShapeModel::Data {
  const SurfaceMap& surface;
  const Mesh& mesh;
  const Evaluator& evaluator;
  SmoothedSurface smoothed{surface};
  /// By part: the one that has its sites, and the move that takes it there.
  std::vector<std::uint32_t> owners{};
  std::vector<Imath::M44f> to_owners{};

  const Supports& supports() const {
    std::call_once(are_supports_made, [&] { made_supports.emplace(surface); });
    return *made_supports;
  }
  const Limbs& limbs() const {
    std::call_once(are_limbs_made, [&] { made_limbs.emplace(surface, supports()); });
    return *made_limbs;
  }

  mutable std::once_flag are_limbs_made{};
  mutable std::optional<Limbs> made_limbs{};
  mutable std::once_flag are_supports_made{};
  mutable std::optional<Supports> made_supports{};
};

struct WornShape::State {
  /// One of the mesh's parts.
  struct WornPart {
    bool is_wall = false;  ///< it has a gauge, so it rusts through and isn't rounded
    float greatest_consumption = 0;
    Structure structure{};
    bool has_holes = false;
    bool is_rounded = false;
    Shade rust{};  ///< the mean look of its most eaten places, once any is near to a hole
  };

  /// From this consumption on, a wall's inside turns to rust.
  static constexpr float first_rusty_consumption = first_hole_consumption / 2;

  /// Artistic. In levels of the pitting from a hole's edge: where no coat can be left.
  static constexpr float rusty_rim = 1.1F;

  const ShapeModel::Data& model;
  const SurfaceShader& shader;
  const ThicknessMap& map;
  Walls walls;
  std::vector<WornPart> parts;
  /// By site: there is a hole wherever the pitting lies below this. Empty if there is none anywhere.
  std::vector<float> levels;
  /// By site, how far its own pitting lies above that.
  std::vector<float> strengths;
  /// By site, what is so for two texels all round it. What is sound is whole, and far from any hole.
  enum class Fate : std::uint8_t { gone, lacy, whole, sound };
  std::vector<Fate> fates;
  std::optional<Slump> slump;
  std::optional<LocalMean> mean_loss;        ///< if a solid has lost enough for that to matter
  std::vector<std::optional<Stump>> stumps;  ///< as `Limbs` gives them

  State(const ShapeModel::Data& data, const SurfaceShader& surface_shader, const ThicknessMap& thickness);

  const WornPart& part_of(std::uint32_t triangle) const { return parts[model.mesh.triangle_parts[triangle]]; }
  /// The first is `no_site` where there are none.
  SiteBlend sites_at(std::uint32_t triangle, const V2f& weights) const;
  /// A solid's loss at a patch, where the map has `loss_um`. Deep loss evens out its own detail, as it does the
  /// carving.
  float eased_loss_um(const SurfacePatch& patch, float loss_um) const;
  /// If the patch has gone with a limb.
  std::optional<Stump> stump_at(const SurfacePatch& patch) const;
  /// `no_site` where there are none.
  Site nearest_site(std::uint32_t triangle, const V2f& weights) const;
  /// Empty where there are no sites.
  std::optional<Fate> fate_at(std::uint32_t triangle, const V2f& weights) const;
  /// How much of a wall's site lies on the ground. There must be `strengths`.
  float fallen_share(Site site) const;
  /// The point is a hole if its pitting lies below this.
  float level_at(const Walls::Point& point) const;
  /// How far it lies above.
  float strength_at(const Walls::Point& point, float level, float footprint_m) const;

 private:
  void find_rust();
  std::vector<float> holed_shares() const;
  void find_holes();
  void weaken_to(Site site, float strength);
  LocalMean share_gone(float reach) const;
  void tear_shreds(const LocalMean& gone);
  std::vector<bool> find_fittings() const;
  void drop_fittings(const std::vector<bool>& fittings);
  void find_fates();
  void find_rounding();
};

template <class Value>
float blended(const SiteBlend& blend, const Value& value_at) {
  float sum = 0;
  for (std::size_t i = 0; i < blend.sites.size(); ++i) sum += blend.weights[i] * value_at(blend.sites[i]);
  return sum;
}

/// A map may have been painted by hand, and a loss that is negative or no number counts as none.
inline float loss_at(const ThicknessMap& map, const SiteBlend& blend) {
  const float loss_um = blended(blend, [&](Site site) { return map.loss_um[site]; });
  return loss_um > 0 ? std::min(loss_um, 1e6F) : 0;
}

}  // namespace patina
