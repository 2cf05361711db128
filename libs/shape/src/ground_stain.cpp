#include "patina/shape/ground_stain.h"

#include "patina/core/parallel.h"
#include "shape_state.h"

namespace patina {
namespace {

constexpr int stain_nodes = 40;

/// Artistic: in diagonals, how far the dust strays and how far at most; and the share of a wall that must have fallen
/// to colour the ground.
constexpr float dust_straying = 0.045F;
constexpr float dust_reach = 0.2F;
constexpr float staining_share = 0.35F;

}  // namespace

GroundStain::GroundStain(const WornShape& shape) {
  constexpr std::size_t most_samples = 3000;
  const WornShape::State& state = shape.state();
  const SurfaceMap& surface = state.model.surface;
  if (state.strengths.empty() || !stands(surface.header)) return;
  const SiteVectors positions = surface.vectors("position");
  const std::vector<float>& areas = surface.channel("area.Y");
  const auto diagonal_m = static_cast<float>(surface.header.diagonal_m());
  corner_ = V3f(surface.header.bounds_min) - V3f(dust_reach * diagonal_m);
  cell_ = (V3f(surface.header.bounds_max) + V3f(dust_reach * diagonal_m) - corner_) / (stain_nodes - 1);

  struct Fall {
    V3f place;
    V4f dust;  ///< its depth of colour times its area, and that area
  };
  std::vector<Fall> falls;
  const std::size_t stride = areas.size() / most_samples | 1U;
  for (std::size_t site = 0; site < areas.size(); site += stride) {
    const WornShape::State::WornPart& part = state.parts[surface.parts[site]];
    const float gone = state.fallen_share(site);
    if (gone == 0) continue;
    const V3f colour = part.rust.appearance.diffuse + V3f(0.01F);
    const V3f tint = colour * (0.7F / std::max({colour.x, colour.y, colour.z}));
    falls.push_back({vector_at(positions, site),
                     V4f(-std::log(tint.x), -std::log(tint.y), -std::log(tint.z), 1) * (gone * areas[site] * stride)});
  }
  if (falls.empty()) return;

  depths_.resize(stain_nodes * stain_nodes);
  const float width_m = dust_straying * diagonal_m;
  const auto gather = [&](std::size_t node) {
    const std::size_t row = node / stain_nodes;
    const V3f place = corner_ + cell_ * V3f(node % stain_nodes, 0, row);
    V4f dust(0, 0, 0, 1e-9F);
    for (const Fall& fall : falls) {
      const float squared = square(fall.place.x - place.x) + square(fall.place.z - place.z);
      const float fading = saturate(1 - squared / square(dust_reach * diagonal_m));
      dust += fall.dust * square(fading * width_m / (square(width_m) + squared)) / pi;
    }
    depths_[node] = V3f(dust.x, dust.y, dust.z) / (dust.w + staining_share);
  };
  parallel_for(depths_.size(), gather, 64);
}

V3f GroundStain::depth_at(const V3f& point) const {
  const V3f place = (point - corner_) / cell_;
  if (empty() || !(std::min(place.x, place.z) > 0 && std::max(place.x, place.z) < stain_nodes - 1)) return V3f(0);
  const V3f* row = &depths_[static_cast<int>(place.z) * stain_nodes + static_cast<int>(place.x)];
  const float across = place.x - std::floor(place.x);
  return mix(mix(row[0], row[1], across), mix(row[stain_nodes], row[stain_nodes + 1], across),
             place.z - std::floor(place.z));
}

}  // namespace patina
