// A solid recedes by its loss in the mean. What stands proud is attacked from more sides and goes faster, and a groove
// is spared, so the surface nears its own smoothed form, at a width that grows with the loss.
#include "shape_state.h"

namespace patina {
namespace {

/// Artistic: the width of the smoothing, and the most that a ridge loses beyond the loss and a groove short of it, all
/// in losses.
constexpr float smoothing_width = 4.2F;
constexpr float ridge_excess = 2.5F;
constexpr float groove_relief = 0.9F;

/// Below this share of the finest width that is known, nothing is rounded.
constexpr float faintest_rounding = 0.05F;

/// The loss is evened out as the smoothing's width goes from one to the other of these shares of the model's diagonal.
constexpr float first_easing = 0.003F;
constexpr float full_easing = 0.018F;

}  // namespace

void WornShape::State::find_rounding() {
  if (std::ranges::all_of(parts, &WornPart::is_wall)) return;
  std::vector<float> deepest_um(parts.size());
  for (std::size_t site = 0; site < map.loss_um.size(); ++site) {
    float& deepest = deepest_um[model.surface.parts[site]];
    if (map.loss_um[site] > deepest) deepest = map.loss_um[site];
  }
  float widest_m = 0;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const float width_m = smoothing_width * deepest_um[part] * shader.metres_per_um(part);
    parts[part].is_rounded = !parts[part].is_wall && width_m > faintest_rounding * model.smoothed.finest_m();
    if (parts[part].is_rounded) widest_m = std::max(widest_m, width_m);
  }
  if (widest_m > 0) model.smoothed.prepare(1.01F * widest_m);
  // A limb that less could snap would be too fine for the map.
  if (widest_m > smoothing_width * model.smoothed.finest_m()) {
    stumps = model.limbs().stumps([&](Site site) {
      const std::size_t part = model.surface.parts[site];
      const bool is_brittle = !parts[part].is_wall && parts[part].structure.bar_pitch_m == 0;
      return is_brittle ? loss_at(map, {{site, site, site, site}, {1}}) * shader.metres_per_um(part) : 0;
    });
  }
  if (widest_m <= first_easing * model.surface.header.diagonal_m()) return;
  mean_loss.emplace(model.surface, 1.0F / 64, [&](Site site) {
    return LocalMean::Sample{model.surface.parts[site], loss_at(map, {{site, site, site, site}, {1}})};
  });
}

float WornShape::State::eased_loss_um(const SurfacePatch& patch, float loss_um) const {
  // A spall keeps its sharp edges, and its depth.
  if (!mean_loss || part_of(patch.triangle).structure.bar_pitch_m > 0) return loss_um;
  const std::size_t part = model.mesh.triangle_parts[patch.triangle];
  const V3f point = interpolate(model.mesh.positions, model.mesh.triangles[patch.triangle], patch.weights);
  const float mean_um = mean_loss->at(model.owners[part], point * model.to_owners[part]);
  const float width_m = smoothing_width * mean_um * shader.metres_per_um(model.owners[part]);
  const auto diagonal_m = static_cast<float>(model.surface.header.diagonal_m());
  return mix(loss_um, mean_um, 0.88F * smoothstep(first_easing, full_easing, width_m / diagonal_m));
}

std::optional<Stump> WornShape::State::stump_at(const SurfacePatch& patch) const {
  if (stumps.empty() || !ages(model.mesh, patch.triangle)) return std::nullopt;
  const Site site = nearest_site(patch.triangle, patch.weights);
  const std::optional<Stump> stump = site == no_site ? std::nullopt : stumps[model.limbs().ring_of(site)];
  if (!stump) return std::nullopt;
  const Imath::M44f from_owner = model.to_owners[model.mesh.triangle_parts[patch.triangle]].inverse();
  return Stump{stump->centre * from_owner,
               ((stump->centre + stump->axis) * from_owner - stump->centre * from_owner).normalized()};
}

bool WornShape::has_snapped() const {
  return !state_->stumps.empty();
}

bool WornShape::is_rounded() const {
  return std::ranges::any_of(state_->parts, &State::WornPart::is_rounded);
}

Rounding WornShape::rounding(const SurfacePatch& patch, const V3f& normal) const {
  const State& state = *state_;
  if (!state.part_of(patch.triangle).is_rounded) return {};
  const SiteBlend sites = state.sites_at(patch.triangle, patch.weights);
  if (sites.sites[0] == no_site) return {};
  const ShapeModel::Data& model = state.model;
  const std::size_t part = model.mesh.triangle_parts[patch.triangle];
  const float loss_m =
      state.eased_loss_um(patch, loss_at(state.map, sites)) * state.shader.metres_per_um(model.owners[part]);
  const float width_m = smoothing_width * loss_m;
  const float finest_m = model.smoothed.finest_m();
  const float share = saturate((width_m / finest_m - faintest_rounding) / (1 - faintest_rounding));
  if (share == 0) return {};

  const Imath::M44f& to_owner = model.to_owners[part];
  const V3f point = interpolate(model.mesh.positions, model.mesh.triangles[patch.triangle], patch.weights);
  const SmoothedSurface::Fit fit =
      model.smoothed.fit(model.owners[part], point * to_owner, std::max(width_m, finest_m));
  V3f smooth;
  to_owner.transposed().multDirMatrix(fit.normal, smooth);
  const float reach_m = loss_m * (fit.height_m > 0 ? ridge_excess : groove_relief);
  const float reached = std::tanh(share * fit.height_m / reach_m);
  const float depth_m = loss_m + reach_m * reached;
  // Where a ridge or a groove is too tall to be smoothed away, it keeps its own slope.
  return {normal * loss_m - mix(normal, smooth, share) * depth_m, smooth,
          share * (1 - square(reached)) * smooth.length2()};
}

}  // namespace patina
