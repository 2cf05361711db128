// Each point of a wall has a level at which it goes, which is fixed, and the loss sets the level that has been reached.
// So holes only grow, and their share of the area is `holed_share`, but for folds and for what falls off.
#include "patina/core/parallel.h"
#include "shape_state.h"

namespace patina {
namespace {

/// A fold in a sheet is doubled or framed, and outlasts the panel beside it by this many levels.
constexpr float fold_levels = 1.3F;

/// Strengths are how far a site's level is from its pitting. A piece thins away from its edges inward while the last
/// neck that holds it parts. Every term falls as the loss rises, so nothing comes back, and nothing goes at a stroke.
float strength_when_loose(float own, float weakest_link) {
  return std::min(own, std::max(2 * weakest_link - 0.2F, 8 * weakest_link + 0.2F * (own - weakest_link)));
}

}  // namespace

V3f WornShape::State::pitted_point(std::uint32_t triangle, const V2f& weights, Site site) const {
  const Mesh& mesh = model.mesh;
  const RestFrame& frame = part_of(triangle).frame;
  V3f point;
  frame.from_model.multDirMatrix(interpolate(mesh.positions, mesh.triangles[triangle], weights), point);
  point += frame.from_model.translation();
  if (body.across(site) == no_site) return point;
  return point - frame.direction(V3f(area_vector(mesh, triangle))) * (body.thickness_um(site) * 0.5e-6F);
}

void WornShape::State::find_holes() {
  const auto is_through = [](const WornPart& part) { return part.greatest_consumption > first_hole_consumption; };
  if (std::ranges::none_of(parts, is_through)) return;
  const SurfaceMap& surface = model.surface;
  const SiteVectors positions = surface.vectors("position");
  const SiteVectors normals = surface.vectors("normal");
  const std::vector<float>& areas = surface.channel("area.Y");
  const auto curvatures = surface.channels.find("curvature.Y");
  const auto fold_at = [&](Site site) {
    if (curvatures == surface.channels.end() || body.kind(site) == BodyKind::solid) return 0.0F;
    return smoothstep(0.05F, 0.25F, curvatures->second[site] * static_cast<float>(surface.header.curvature_radius_m));
  };

  levels.resize(areas.size());
  std::vector<float> strengths(areas.size());
  parallel_for(areas.size(), [&](std::size_t site) {
    const RestFrame& frame = parts[surface.parts[site]].frame;
    const float share = holed_share(body.consumption(site, map.loss_um));
    levels[site] = Pitting::level_of(share) - fold_levels * fold_at(site) * 4 * share * (1 - share) * share;
    V3f point = vector_at(positions, site) * frame.from_model;
    if (body.across(site) != no_site)
      point -= frame.direction(vector_at(normals, site)) * (body.thickness_um(site) * 0.5e-6F);
    strengths[site] = pitting.at(point, std::sqrt(areas[site]) * frame.scale) - levels[site];
  });
  const std::vector<float> links = model.supports().weakest_links(strengths, -2);
  for (Site site = 0; site < areas.size(); ++site) {
    levels[site] += strengths[site] - strength_when_loose(strengths[site], links[site]);
    if (levels[site] > -Pitting::bound + 1e-3F) parts[surface.parts[site]].has_holes = true;
  }
}

bool WornShape::has_holes() const {
  return std::ranges::any_of(state_->parts, &State::WornPart::has_holes);
}

bool WornShape::has_holes(std::size_t part) const {
  return state_->parts[part].has_holes;
}

bool WornShape::is_hole(std::uint32_t triangle, const V2f& weights) const {
  const State& state = *state_;
  if (!state.part_of(triangle).has_holes) return false;
  const SiteBlend sites = state.sites_at(triangle, weights);
  if (sites.sites[0] == no_site) return false;
  const float level = blended(sites, [&](Site site) { return state.levels[site]; });
  if (std::abs(level) >= 0.99F * Pitting::bound) return level > 0;
  return state.pitting.is_below(state.pitted_point(triangle, weights, sites.sites[0]), level);
}

float WornShape::remaining_um(const SurfacePatch& patch) const {
  constexpr float most_um = 1e6F;
  const State& state = *state_;
  const SiteBlend sites = state.sites_at(patch.triangle, patch.weights);
  if (sites.sites[0] == no_site) return most_um;
  const State::WornPart& part = state.part_of(patch.triangle);
  const float had_um = blended(sites, [&](Site site) { return std::min(state.body.thickness_um(site), most_um); });
  const float pitting = state.pitting.at(state.pitted_point(patch.triangle, patch.weights, sites.sites[0]),
                                         patch.footprint_m * part.frame.scale);
  if (part.has_holes && pitting < blended(
                                      sites, [&](Site site) { return state.levels[site]; }))
    return 0;
  if (!part.is_wall) return std::max(had_um - loss_at(state.map, sites), 0.0F);
  const float consumption = blended(sites, [&](Site site) { return state.body.consumption(site, state.map.loss_um); });
  // A fold that has outlasted its thickness keeps a trace of it.
  return had_um * std::max(1 - consumption / consumption_at(Pitting::share_below(pitting)), 0.01F);
}

}  // namespace patina
