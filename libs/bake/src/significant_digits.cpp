#include "significant_digits.h"

#include <cmath>
#include <numeric>

#include "patina/core/parallel.h"
#include "patina/maps/rounding.h"

namespace patina {
namespace {

constexpr std::array<std::string_view, 11> unit_channels{"normal",        "exposure",    "incline", "accessibility",
                                                         "rain",          "sun",         "runoff",  "runoff_share",
                                                         "runoff_splash", "runoff_runs", "wetness"};

}  // namespace

void keep_significant_digits(SurfaceMap& map) {
  const std::vector<float>& areas = map.channel("area.Y");
  const auto largest_of = [](const std::vector<float>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0F,
                           [](float a, float b) { return std::max(a, std::abs(b)); });
  };
  const double texel_m =
      std::sqrt(std::accumulate(areas.begin(), areas.end(), 0.0) / static_cast<double>(areas.size()));
  for (auto& channel : map.channels) {
    const std::string_view kind = std::string_view(channel.first).substr(0, channel.first.find('.'));
    std::vector<float>& values = channel.second;
    if (kind == "position") {
      const int bits = largest_of(values) < (1 << compact_bits) * texel_m / 12 ? compact_bits : 23;
      parallel_for(values.size(), [&](std::size_t site) {
        const float step = with_leading_bits(std::sqrt(areas[site]) / 48, 1);
        if (step > 0) values[site] = std::round(values[site] / step) * step;
        values[site] = with_leading_bits(values[site], bits);
      });
    } else if (kind == "uv" && largest_of(values) < 2) {
      parallel_for(values.size(),
                   [&](std::size_t site) { values[site] = with_leading_bits(values[site], compact_bits); });
    } else if (kind == "area" || kind == "curvature") {
      const int bits = kind == "area" ? 15 : 8;
      parallel_for(values.size(), [&](std::size_t site) { values[site] = with_leading_bits(values[site], bits); });
    } else if (std::ranges::count(unit_channels, kind) > 0) {
      parallel_for(values.size(), [&](std::size_t site) { values[site] = std::round(values[site] * 512) / 512; });
    }
  }
}

}  // namespace patina
