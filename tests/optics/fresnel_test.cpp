#include "patina/optics/fresnel.h"

#include <gtest/gtest.h>

#include "patina/core/vectors.h"

namespace patina {
namespace {

TEST(Fresnel, ConductorsMatchTheExactTable) {
  const std::array<double, 4> degrees{0, 45, 75, 85};
  const std::array<double, 4> bright{0.92337, 0.92132, 0.92522, 0.96360};
  const std::array<double, 4> dull{0.53917, 0.53994, 0.61189, 0.79684};
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    EXPECT_NEAR(fresnel_reflectance({0.2, 3}, std::cos(radians(degrees[i]))), bright[i], 1e-5);
    EXPECT_NEAR(fresnel_reflectance({1.24, 2.397}, std::cos(radians(degrees[i]))), dull[i], 1e-5);
  }
}

TEST(Fresnel, GlassReflectsOnlyOnePolarisationAtBrewstersAngle) {
  EXPECT_NEAR(fresnel_reflectance(1.5, 1), 0.04, 1e-12);
  EXPECT_NEAR(fresnel_reflectance(1.5, std::cos(std::atan(1.5))), std::pow(1.25 / 3.25, 2) / 2, 1e-12);
}

TEST(Film, AbsorbingFilmMatchesAirysSum) {
  for (const auto& [thickness_nm, expected] : {std::pair{0, 0.62464}, {20, 0.01499}, {40, 0.43146}, {80, 0.56370}}) {
    EXPECT_NEAR(film_reflectance({3.1, 0.19}, {1.0, 2.58}, thickness_nm, 550, 1), expected, 1e-5);
  }
}

TEST(Film, NoFilmIsTheSubstrateAndAThickOneIsItselfAtAnyAngle) {
  for (const double cosine : {1.0, 0.6, 0.2}) {
    EXPECT_NEAR(film_reflectance({3.1, 0.19}, {1, 2.58}, 0, 550, cosine), fresnel_reflectance({1, 2.58}, cosine), 1e-9);
    EXPECT_NEAR(film_reflectance({3.1, 0.19}, {1, 2.58}, 1e5, 550, cosine), fresnel_reflectance({3.1, 0.19}, cosine),
                1e-9);
  }
}

TEST(Film, AHalfWaveVanishesAtTheThicknessThatTheAngleSets) {
  const double half_wave_nm = 550 / (2 * std::sqrt(1.4 * 1.4 - 0.75));
  EXPECT_NEAR(film_reflectance(1.4, {1, 2.58}, half_wave_nm, 550, 0.5), fresnel_reflectance({1, 2.58}, 0.5), 1e-9);
}

}  // namespace
}  // namespace patina
