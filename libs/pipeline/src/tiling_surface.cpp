#include "tiling_surface.h"

#include <numeric>

namespace patina {
namespace {

float mean_of_sites(std::span<const float> values) {
  return static_cast<float>(std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()));
}

/// Scales each row so that the means of the upper and the lower half agree.
void remove_trend(std::vector<float>& values, std::size_t width) {
  const float upper = mean_of_sites(std::span(values).first(values.size() / 2));
  const float lower = mean_of_sites(std::span(values).last(values.size() / 2));
  const float mean = (upper + lower) / 2;
  for (std::size_t site = 0; site < values.size() && mean > 0; ++site) {
    const float depth = static_cast<float>(site - site % width) / static_cast<float>(values.size());
    values[site] = saturate(values[site] * mean / std::max(mix(upper, lower, 2 * depth - 0.5F), mean / 2));
  }
}

}  // namespace

void even_out_tiling_plane(SurfaceMap& map) {
  for (auto& [name, values] : map.channels) {
    if (name == "rain.Y" || name == "sun.Y") std::ranges::fill(values, mean_of_sites(values));
    if (name == "runoff.Y" || name == "wetness.Y") remove_trend(values, map.layout->tiles[0].width);
    if (name == "runoff_splash.Y" || name == "runoff_share.Y") std::ranges::fill(values, 0.0F);
    if (name == "runoff_part.Y") std::ranges::fill(values, -1.0F);
  }
  // Once they are folded, the textures lie on the source's UVs.
  map.header.kept_uvs = true;
}

}  // namespace patina
