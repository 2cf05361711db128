#include "patina/picture/image.h"

#include <gmock/gmock.h>

#include <numeric>

#include "patina/picture/lettering.h"
#include "support/scratch.h"

namespace patina {
namespace {

/// 1 2 on top, and 3 4 below.
Image four_greys() {
  Image image(2, 2, 1);
  image.values = {1, 2, 3, 4};
  return image;
}

TEST(Image, SamplesAPixelAtItsCentreWithVUp) {
  EXPECT_EQ(sample_bilinear(four_greys(), {0.25F, 0.75F}), V4f(1, 1, 1, 1));
  EXPECT_EQ(sample_bilinear(four_greys(), {0.75F, 0.25F}).x, 4);
  EXPECT_EQ(sample_bilinear(four_greys(), {0.5F, 0.5F}).x, 2.5F);
}

TEST(Image, RepeatsOrClampsPastItsEdges) {
  EXPECT_EQ(sample_bilinear(four_greys(), {0, 0.75F}).x, 1.5F);
  EXPECT_EQ(sample_bilinear(four_greys(), {-2.75F, 5.75F}).x, 1);
  EXPECT_EQ(sample_bilinear(four_greys(), {-3, 0.75F}, TextureWrap::clamp).x, 1);
  EXPECT_TRUE(std::isfinite(sample_bilinear(four_greys(), {NAN, INFINITY}).x));
}

TEST(Image, TakesTheCurveOffColoursOnceAndNeverOffAlpha) {
  const Image linear = linear_colours(linear_colours(Image(1, 1, 4, 0.5F)));
  EXPECT_NEAR(linear.values[2], 0.21404, 1e-5);
  EXPECT_EQ(linear.values[3], 0.5F);
}

TEST(Image, RefusesASizePastItsLimit) {
  EXPECT_THAT(test::error_of([] { return Image(40'000, 1, 1); }), testing::HasSubstr("32768"));
}

TEST(Lettering, InksOnlyTheBoxOfItsText) {
  Image image(100, 40, 1);
  draw_text(image, "HELL", 10, 30, 20, V3f(1));
  float inside = 0;
  for (int y = 14; y < 30; ++y)
    inside += std::accumulate(image.at(10, y), image.at(11 + text_width("HELL", 20), y), 0.0F);
  EXPECT_GT(inside, 100);
  EXPECT_NEAR(std::accumulate(image.values.begin(), image.values.end(), 0.0F), inside, 0.01);
}

TEST(Lettering, TakesAMicroSignForOneCharacter) {
  EXPECT_EQ(text_width("µ", 20), text_width("u", 20));
}

TEST(Lettering, ClipsTextThatLeavesTheImage) {
  Image image(4, 4, 4);
  draw_text(image, "MMM\xc3", -20, 10, 30, V3f(1));
  EXPECT_GT(*std::ranges::max_element(image.values), 0.5F);
}

}  // namespace
}  // namespace patina
