// Each point of a wall has a level at which it goes, which is fixed, and the loss sets the level that has been reached.
// So holes only grow, and their share of the area is `holed_share`, but for folds and for what falls off.
#include "patina/core/parallel.h"
#include "shape_state.h"

namespace patina {
namespace {

/// Artistic: a fold in a sheet is doubled or framed, and lasts as if it were this much thicker. But not in a sill,
/// which holds water.
constexpr float fold_thickening = 1.05F;

/// Artistic, in shares of the wall round a site that have gone. A shred tears between the first two. A fitting bears no
/// load from the third, and falls at the fourth.
constexpr float first_tear = 0.66F;
constexpr float last_tear = 0.88F;
constexpr float fitting_slips = 0.15F;
constexpr float fitting_falls = 0.42F;

/// Of `share_gone`.
constexpr std::uint32_t wall_group = 1;
constexpr std::uint32_t glass_group = 2;

/// Beyond these a link is as good as none, or as any.
constexpr float lost_link = -2;
constexpr float firm_link = 1.5F;

/// Strengths are how far a site's level is from its pitting. A piece thins away from its edges inward while the last
/// neck that holds it parts. Every term falls as the loss rises, so nothing comes back, and nothing goes at a stroke.
float strength_when_loose(float own, float weakest_link) {
  return std::min(own, std::max(1.2F * weakest_link - 0.1F, 5 * weakest_link + 0.15F * (own - weakest_link)));
}

}  // namespace

std::optional<WornShape::State::Fate> WornShape::State::fate_at(std::uint32_t triangle, const V2f& weights) const {
  const Site site = nearest_site(triangle, weights);
  return site == no_site ? std::nullopt : std::optional(fates[site]);
}

float WornShape::State::strength_at(const Walls::Point& point, float level, float footprint_m) const {
  const Fate fate = fates.empty() ? Fate::sound : fates[point.site];
  if (fate == Fate::gone) return -Pitting::bound;
  const float strength = walls.pitting_at(point.part, point.place, footprint_m) - level;
  return fate == Fate::lacy ? strength : std::max(strength, 0.01F);
}

float WornShape::State::fallen_share(Site site) const {
  return parts[model.surface.parts[site]].is_wall ? smoothstep(0, -0.8F, strengths[site]) : 0;
}

float WornShape::State::level_at(const Walls::Point& point) const {
  if (levels.empty()) return -Pitting::bound;
  return blended(walls.sites_round(point), [&](Site site) { return levels[site]; });
}

std::vector<float> WornShape::State::holed_shares() const {
  const Body& body = walls.body;
  const SurfaceMap& surface = model.surface;
  const std::vector<float>& areas = surface.channel("area.Y");
  const auto curvatures = surface.channels.find("curvature.Y");
  std::vector<float> shares(areas.size());
  parallel_for(shares.size(), [&](std::size_t site) {
    const bool may_fold = curvatures != surface.channels.end() && body.kind(site) != BodyKind::solid;
    const float bend = may_fold ? curvatures->second[site] * static_cast<float>(surface.header.curvature_radius_m) : 0;
    const float fold = smoothstep(0.06F, 0.22F, bend) * (1 - body.footness(site));
    shares[site] = holed_share(body.consumption(site, map.loss_um) / (1 + fold_thickening * fold));
  });

  // A texel's loss has its pits in it, and the pitting has those already.
  const SiteGraph& graph = model.supports().graph();
  std::vector<float> evened(shares.size());
  parallel_for(shares.size(), [&](std::size_t site) {
    float sum = shares[site];
    for (const Site other : graph.neighbours(site))
      sum += shares[surface.parts[other] == surface.parts[site] ? other : site];
    evened[site] = walls.are_glass[surface.parts[site]] ? parts[surface.parts[site]].structure.broken
                                                        : sum / static_cast<float>(graph.neighbours(site).size() + 1);
  });
  return evened;
}

void WornShape::State::find_holes() {
  const auto is_through = [](const WornPart& part) {
    return part.greatest_consumption > first_hole_consumption || part.structure.broken > 0;
  };
  if (std::ranges::none_of(parts, is_through)) return;
  const SurfaceMap& surface = model.surface;
  const SiteVectors positions = surface.vectors("position");
  const SiteVectors normals = surface.vectors("normal");
  const std::vector<float>& areas = surface.channel("area.Y");
  levels = holed_shares();
  strengths.resize(areas.size());
  parallel_for(areas.size(), [&](std::size_t site) {
    const std::uint32_t part = surface.parts[site];
    levels[site] = Pitting::level_of(levels[site]);
    const V3f place = walls.place_of(part, site, vector_at(positions, site), vector_at(normals, site));
    strengths[site] = walls.pitting_at(part, place, std::sqrt(areas[site])) - levels[site];
  });
  const LocalMean gone = share_gone(1.0F / 30);
  tear_shreds(gone);
  const std::vector<bool> fittings = find_fittings();
  std::vector<float> carrying = strengths;
  parallel_for(areas.size(), [&](std::size_t site) {
    if (!fittings[surface.parts[site]]) return;
    const float slipped = gone.at(wall_group, vector_at(positions, site)) / fitting_slips;
    carrying[site] = std::min(carrying[site], mix(firm_link, lost_link, slipped));
  });
  const std::vector<float> links = model.supports().weakest_links(carrying, lost_link, firm_link);
  parallel_for(areas.size(), [&](std::size_t site) {
    if (!fittings[surface.parts[site]]) weaken_to(site, strength_when_loose(strengths[site], links[site]));
  });
  drop_fittings(fittings);
  find_fates();
}

void WornShape::State::weaken_to(Site site, float strength) {
  levels[site] += std::exchange(strengths[site], strength) - strength;
}

LocalMean WornShape::State::share_gone(float reach) const {
  return {model.surface, reach, [&](Site site) {
            const std::uint32_t part = model.surface.parts[site];
            return LocalMean::Sample{walls.are_glass[part] ? glass_group
                                     : parts[part].is_wall ? wall_group
                                                           : 0,
                                     smoothstep(0.3F, -0.3F, strengths[site])};
          }};
}

// A shred has little left round it. It can't bear its own weight, let alone what hangs on it.
void WornShape::State::tear_shreds(const LocalMean& gone) {
  const SurfaceMap& surface = model.surface;
  const SiteVectors positions = surface.vectors("position");
  parallel_for(strengths.size(), [&](std::size_t site) {
    const std::uint32_t part = surface.parts[site];
    if (levels[site] < -0.99F * Pitting::bound || !(parts[part].is_wall || walls.are_glass[part])) return;
    const float around = gone.at(walls.are_glass[part] ? glass_group : wall_group, vector_at(positions, site));
    weaken_to(site, strengths[site] - 3 * smoothstep(first_tear, last_tear, around));
  });
}

// A fitting is a small part off the ground that doesn't rust, such as a window's seal.
std::vector<bool> WornShape::State::find_fittings() const {
  constexpr double largest_share = 0.1;
  const SurfaceMap& surface = model.surface;
  const SiteVectors positions = surface.vectors("position");
  const std::vector<float>& areas = surface.channel("area.Y");
  const double ground_m = std::lerp(surface.header.bounds_min.y, surface.header.bounds_max.y, 0.02);
  std::vector<double> part_areas(parts.size());
  std::vector<bool> can_stand(parts.size());
  double wall_area = 0;
  for (Site site = 0; site < areas.size(); ++site) {
    const std::size_t part = surface.parts[site];
    (parts[part].is_wall ? wall_area : part_areas[part]) += areas[site];
    if (parts[part].is_wall || positions[1][site] < ground_m) can_stand[part] = true;
  }
  std::vector<bool> fittings(parts.size());
  for (std::size_t part = 0; part < parts.size(); ++part)
    fittings[part] = !can_stand[part] && part_areas[part] > 0 && part_areas[part] < largest_share * wall_area;
  return fittings;
}

// A fitting goes where the wall round it has gone.
void WornShape::State::drop_fittings(const std::vector<bool>& fittings) {
  if (std::ranges::count(fittings, true) == 0) return;
  const SurfaceMap& surface = model.surface;
  const SiteVectors positions = surface.vectors("position");
  const LocalMean gone = share_gone(1.0F / 64);
  std::vector<float> held = strengths;
  parallel_for(held.size(), [&](std::size_t site) {
    if (fittings[surface.parts[site]])
      held[site] = std::min(held[site], 12 * (fitting_falls - gone.at(wall_group, vector_at(positions, site))));
  });
  const std::vector<float> links = model.supports().weakest_links(held, lost_link, firm_link);
  parallel_for(held.size(), [&](std::size_t site) {
    if (fittings[surface.parts[site]]) weaken_to(site, strength_when_loose(held[site], links[site]));
  });
}

// Detail that is finer than the map makes no specks far from what stands, since nothing says what would hold them.
void WornShape::State::find_fates() {
  constexpr float deviations = 2.2F;
  const SurfaceMap& surface = model.surface;
  const std::vector<float>& areas = surface.channel("area.Y");
  fates.resize(levels.size());
  parallel_for(fates.size(), [&](std::size_t site) {
    const float texel_m = std::sqrt(areas[site]) * walls.frames[surface.parts[site]].scale;
    const float least = strengths[site] - deviations * std::sqrt(walls.pitting.unresolved_variance(texel_m));
    fates[site] = levels[site] < -0.99F * Pitting::bound || least > rusty_rim ? Fate::sound
                  : least > 0                                                 ? Fate::whole
                  : strengths[site] > 0                                       ? Fate::lacy
                                                                              : Fate::gone;
  });
  for (Site site = 0; site < levels.size(); ++site) {
    if (fates[site] != Fate::sound) parts[surface.parts[site]].has_holes = true;
  }
  const SiteGraph& graph = model.supports().graph();
  for (int ring = 0; ring < 2; ++ring) {
    parallel_for(fates.size(), [&, inner = fates](std::size_t site) {
      for (const Site other : graph.neighbours(site)) {
        if (inner[other] != inner[site]) fates[site] = std::max(std::min(fates[site], inner[other]), Fate::lacy);
      }
    });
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
  if (const std::optional<State::Fate> fate = state.fate_at(triangle, weights); fate != State::Fate::lacy)
    return fate == State::Fate::gone;
  const std::optional<Walls::Point> point = state.walls.point_at(triangle, weights);
  return point && state.walls.is_below(*point, state.level_at(*point));
}

float WornShape::remaining_um(const SurfacePatch& patch) const {
  constexpr float most_um = 1e6F;
  const State& state = *state_;
  const SiteBlend sites = state.sites_at(patch.triangle, patch.weights);
  const std::optional<Walls::Point> wall = state.walls.point_at(patch.triangle, patch.weights);
  if (!wall) return most_um;
  const State::WornPart& part = state.part_of(patch.triangle);
  const float had_um =
      blended(sites, [&](Site site) { return std::min(state.walls.body.thickness_um(site), most_um); });
  const float level = state.level_at(*wall);
  const float strength = state.strength_at(*wall, level, patch.footprint_m);
  if (strength < 0) return 0;
  if (!part.is_wall) return std::max(had_um - loss_at(state.map, sites), 0.0F);
  const float consumption =
      blended(sites, [&](Site site) { return state.walls.body.consumption(site, state.map.loss_um); });
  // A fold that has outlasted its thickness keeps a trace of it.
  return had_um * std::max(1 - consumption / consumption_at(Pitting::share_below(level + strength)), 0.01F);
}

}  // namespace patina
