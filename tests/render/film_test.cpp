#include "sitting.h"

namespace patina::test {
namespace {

Picture flat_picture(const V4f& colour) {
  Picture picture{Image(1, 1, 4), {}};
  std::copy_n(&colour.x, 4, picture.colour.at(0, 0));
  return picture;
}

V3f shown_linear(const V3f& colour, const FilmOptions& film = {}) {
  const V4f shown = linear_colours(develop(flat_picture({colour.x, colour.y, colour.z, 1}), film)).rgba(0, 0);
  return {shown.x, shown.y, shown.z};
}

TEST(Film, TheToneCurveKeepsMiddleGreyAndHuesAndNeverClips) {
  EXPECT_NEAR(shown_linear(V3f(0.18F)).y, 0.18, 0.002);
  float last = 0;
  for (const float gain : {0.1F, 0.5F, 1.0F, 2.0F, 4.0F}) {
    const V3f shown = shown_linear(V3f(1, 0.5F, 0.2F) * gain);
    EXPECT_NEAR((shown.y - shown.z) / (shown.x - shown.z), 0.3 / 0.8, 0.01) << gain;
    EXPECT_GT(shown.x, last);
    EXPECT_LT(last = shown.x, 0.99);
  }
  EXPECT_NEAR(shown_linear(V3f(0.9F), {.tone_curve = ToneCurve::none}).y, 0.9, 0.005);
}

TEST(Film, APngsAlphaIsStraight) {
  const Image developed = develop(flat_picture({0.1F, 0.1F, 0.1F, 0.5F}), {.tone_curve = ToneCurve::none});
  ASSERT_EQ(developed.channels, 4);
  EXPECT_NEAR(linear_from_srgb(developed.values[0]), 0.2, 0.002);
  EXPECT_EQ(developed.values[3], 0.5F);
}

TEST(Film, AcescgHasThePublishedRed) {
  const Image red = decode_image(encode_linear(flat_picture({1, 0, 0, 1}), {.primaries = Primaries::acescg}), "red");
  EXPECT_NEAR(red.values[0], 0.6131, 0.001);
  EXPECT_NEAR(red.values[1], 0.0702, 0.001);
  EXPECT_NEAR(red.values[2], 0.0206, 0.001);
}

TEST(Film, AStopDoublesTheLight) {
  Sitting sitting(unit_ball(), lambert_grey(0.4F));
  const double plain = channel_mean(sitting.still());
  sitting.options.film.exposure_stops = 1;
  EXPECT_NEAR(channel_mean(sitting.still()), 2 * plain, 1e-6);
}

TEST(Film, PassesHoldWhatTheCameraSeesFirst) {
  Sitting sitting(quad({-1, 0, 0}, {2, 0, 0}, {0, 2, 0}), lambert_grey(0.4F));
  sitting.look({0, 1, 10}, {0, 1, 0}, 90);
  const Renderer renderer = sitting.renderer(WithPasses::yes);
  const Passes passes =
      renderer.still(sitting.crusted([](float y) { return y > 1 ? 7.0F : 0; })).passes.value_or(Passes());
  EXPECT_NEAR(*passes.depth.at(20, 20), 10, 1e-4);
  EXPECT_NEAR(passes.normal.at(20, 20)[2], 1, 1e-4);
  EXPECT_NEAR(passes.albedo.at(20, 20)[1], 0.4, 0.004);
  EXPECT_NEAR(*passes.thickness.at("green").at(20, 12), 7, 1e-4);
  EXPECT_EQ(*passes.thickness.at("green").at(20, 20), 0);
  EXPECT_EQ(*passes.depth.at(2, 2), 0);
}

}  // namespace
}  // namespace patina::test
