// A year of direct sunshine under a clear sky.
#include "visibility.h"

namespace patina {
namespace {

/// `day` runs from sunrise to sunset, and `season` from the December solstice to June's.
SkySample sun_sample(const Baking& baking, float day, float season) {
  const float latitude = radians(baking.options.latitude.value_or(45));
  const float declination = radians(-23.44) * std::cos(pi * season);
  // The sine of the sun's height is steady + swing cos(hour angle).
  const float steady = std::sin(latitude) * std::sin(declination);
  const float swing = std::max(std::cos(latitude) * std::cos(declination), 1e-6F);
  const float sunset = std::acos(std::clamp(-steady / swing, -1.0F, 1.0F));
  const float hour = (2 * day - 1) * sunset;

  const float up = steady + swing * std::cos(hour);
  const float east = -std::cos(declination) * std::sin(hour);
  const float north =
      std::cos(latitude) * std::sin(declination) - std::sin(latitude) * std::cos(declination) * std::cos(hour);
  // What gets through an air mass of 1 / up (Meinel and Meinel 1976).
  const float beam = up > 0 ? std::pow(0.7F, std::pow(up, -0.678F)) : 0;
  return {baking.towards(90) * east + baking.towards(0) * north + V3f(0, up, 0), beam * sunset};
}

}  // namespace

std::vector<float> bake_sun(Baking& baking) {
  const auto sample_at = [&](float u, float v) { return sun_sample(baking, u, v); };
  return gather_sky(baking, {"sun", sample_at, (baking.options.rays + 2) / 3});
}

}  // namespace patina
