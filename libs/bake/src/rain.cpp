// Driving rain, after ISO 15927-3: a drop moves sideways with the wind as it falls.
#include "rain.h"

#include "patina/core/parallel.h"
#include "rain_edges.h"

namespace patina {

namespace {

double wind_bearing(const BakeOptions& options, float share) {
  if (options.wind_from) return *options.wind_from + (2 * share - 1) * options.wind_spread;
  return options.wind_rose && options.wind_rose->total() > 0 ? options.wind_rose->bearing_at(share) : 360.0 * share;
}

SkySample rain_sample(const Baking& baking, float u, float v) {
  constexpr float windiest = 0.99F;  // the rarest gales are left out, so that deep shelter stays dry
  // Wind speeds follow Rayleigh's distribution.
  const float slant = rain_slant(baking.options) * std::sqrt(-4 / pi * std::log(1 - windiest * u));
  const V3f upwind = baking.towards(wind_bearing(baking.options, v)) * slant + V3f(0, 1, 0);
  return {upwind.normalized(), upwind.length()};
}

}  // namespace

float rain_slant(const BakeOptions& options) {
  // A building slows the wind, and turns it aside. The standard's wall factors run from 0.2 to 0.5.
  constexpr double wall_factor = 0.4;
  constexpr double usual_wind_speed = 1.4;
  if (options.wind_rose && !options.wind_speed) return static_cast<float>(wall_factor * options.wind_rose->total());
  return static_cast<float>(driving_rain_factor * options.wind_speed.value_or(usual_wind_speed));
}

Sky rain_sky(const Baking& baking, int samples) {
  return {"rain", [&baking](float u, float v) { return rain_sample(baking, u, v); }, samples};
}

std::vector<float> bake_rain(Baking& baking) {
  std::vector<float> rain = gather_sky(baking, rain_sky(baking, (baking.options.rays + 2) / 3));
  const RainEdges& edges = baking.rain_edges();
  parallel_for(rain.size(), [&](std::size_t site) {
    if (rain[site] > 0) rain[site] *= edges.factor(baking.position(site), baking.normal(site));
  });
  return rain;
}

}  // namespace patina
