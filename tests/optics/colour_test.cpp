#include "patina/optics/colour.h"

#include <gtest/gtest.h>

#include "patina/core/quantities.h"
#include "patina/core/random.h"
#include "patina/optics/spectrum.h"

namespace patina {
namespace {

TEST(Colour, LabOfWhiteAndRedAreTheStandards) {
  EXPECT_LT(delta_e76(lab_from_rgb(V3f(1)), {100, 0, 0}), 0.001);
  EXPECT_LT(delta_e76(lab_from_rgb({1, 0, 0}), {53.24F, 80.09F, 67.20F}), 0.02);
}

TEST(Colour, AcesKeepsWhiteAndHoldsRedInsideItsGamut) {
  EXPECT_LT((acescg_from_rgb(V3f(1)) - V3f(1)).length(), 1e-5);
  EXPECT_LT((acescg_from_rgb({1, 0, 0}) - V3f(0.6131F, 0.0702F, 0.0206F)).length(), 1e-4);
}

TEST(Colour, HexIsSrgbAndNumbersAreLinear) {
  EXPECT_NEAR(parse<Colour>("#FF8000").rgb.y, 0.2159, 1e-4);
  EXPECT_EQ(hex_from_rgb(parse<Colour>("1, 0.2159, 0").rgb), "#ff8000");
  for (const char* bad : {"#ff80", "#ff80zz", "green", "255,128,0"}) EXPECT_ANY_THROW(parse<Colour>(bad)) << bad;
}

TEST(Spectrum, AColourSurvivesTheTripThroughItsSpectrum) {
  for (std::uint32_t trial = 0; trial < 200; ++trial) {
    const V3f rgb(random_unit(trial, 0), random_unit(trial, 1), random_unit(trial, 2));
    const Spectrum spectrum = spectrum_from_rgb(rgb);
    EXPECT_LT((rgb_from_spectrum(spectrum) - rgb).length(), 1e-5);
    for (const float value : spectrum) EXPECT_NEAR(value, 0.5, 0.58);
  }
  for (const float value : spectrum_from_rgb(V3f(0.3F))) EXPECT_NEAR(value, 0.3, 1e-5);
}

}  // namespace
}  // namespace patina
