#include <gmock/gmock.h>

#include <bit>

#include "sitting.h"

namespace patina::test {
namespace {

Picture with_passes(Sitting& sitting, int frame = 1) {
  return sitting.renderer(WithPasses::yes).still(sitting.map, frame);
}

Picture frame_with_passes(Sitting& sitting) {
  Picture taken;
  sitting.renderer(WithPasses::yes)
      .sequence(
          std::array{1}, [&](int) { return sitting.map; }, [&](int, Picture picture) { taken = std::move(picture); });
  return taken;
}

Passes passes_in(const Picture& picture) {
  return picture.passes.value_or(Passes());
}

TEST(Passes, AMetalIsAllSpecularAndAGlossyGreyReflectsFourPerCent) {
  for (const auto render : {+[](Sitting& sitting) { return with_passes(sitting); }, frame_with_passes}) {
    Sitting metal(quad({-9, -9, 0}, {18, 0, 0}, {0, 18, 0}), plain_metal(0.3F));
    metal.look({0, 0, 10}, {0, 0, 0}, 200);
    const Picture mirror = render(metal);
    EXPECT_GT(channel_mean(mirror.colour), 0.8);
    EXPECT_NEAR(channel_mean(passes_in(mirror).specular), channel_mean(mirror.colour), 0.005);

    Sitting grey(
        metal.mesh,
        "colour = '0.4,0.4,0.4'\nhiding-thickness = '1um'\ngloss = 1\ngrit = 0\nmottle = 0\nroughness = 0.3\n");
    grey.options = metal.options;
    const Picture plastic = render(grey);
    EXPECT_NEAR(channel_mean(passes_in(plastic).specular), 0.04, 0.005);
    EXPECT_GT(channel_mean(plastic.colour), 0.35);
  }
}

TEST(Passes, AskingForThemLeavesThePictureAsItWas) {
  Sitting sitting(unit_ball(), plain_metal(0.3F));
  sitting.options.light = {};
  EXPECT_EQ(with_passes(sitting).colour.values, sitting.still().values);
}

TEST(Passes, MattesAndTheShadowAddUpToAlpha) {
  // The specification's sample has these two names.
  Sitting sitting(combined({sphere({-0.6F, 1, 0}, 1, 16, "bunny"), sphere({0.6F, 1, 0}, 1, 16, "default")}),
                  lambert_grey(0.4F));
  sitting.options.light = {};
  sitting.options.light.transparent = true;
  const Picture picture = with_passes(sitting);
  const Passes passes = passes_in(picture);
  const Image& first = passes.mattes.at(0).ranks.at(0);
  std::map<std::uint32_t, float> areas;
  int shared_pixels = 0;
  for (std::size_t pixel = 0; pixel < first.pixel_count(); ++pixel) {
    const float* pairs = &first.values[4 * pixel];
    EXPECT_GE(pairs[1], pairs[3]);
    EXPECT_NEAR(pairs[1] + pairs[3] + passes.shadow.values[pixel], picture.colour.values[4 * pixel + 3], 1e-5);
    for (const int rank : {0, 2}) areas[std::bit_cast<std::uint32_t>(pairs[rank])] += pairs[rank + 1];
    shared_pixels += pairs[3] > 0 ? 1 : 0;
  }
  EXPECT_THAT(areas, testing::ElementsAre(testing::Pair(0, 0), testing::Pair(0x13851a76, testing::Gt(50)),
                                          testing::Pair(0x42c9679f, testing::Gt(50))));
  EXPECT_GT(shared_pixels, 10);
  EXPECT_GT(channel_mean(passes.shadow, 0), 0.01);
  EXPECT_THAT(encode_linear(picture, {}), testing::HasSubstr(R"({"bunny":"13851a76","default":"42c9679f"})"));
}

TEST(Passes, PositionAndMotionAreThoseOfThePixelsCentre) {
  Sitting sitting(box(V3f(-1), V3f(1)), lambert_grey(0.4F));
  sitting.look({0, 0, 11}, {0, 0, 0}, 90);
  sitting.options.camera.turntable_frames = 360;
  const Passes passes = passes_in(with_passes(sitting));
  // The front is 10 m away, where a pixel is an eighth of a metre.
  EXPECT_NEAR(passes.position.at(20, 12)[0], 4.5 / 8, 1e-4);
  EXPECT_NEAR(passes.position.at(20, 12)[1], 3.5 / 8, 1e-4);
  EXPECT_NEAR(passes.position.at(20, 12)[2], 1, 1e-4);
  EXPECT_NEAR(passes.motion.at(16, 16)[0], 8 * radians(1), 0.002);
  EXPECT_NEAR(passes.motion.at(16, 16)[1], 0, 0.001);
}

TEST(MovingCamera, EachFrameHasNoiseOfItsOwn) {
  Sitting sitting(unit_ball(), lambert_grey(0.4F));
  sitting.options.light.transparent = true;
  sitting.options.samples = 2;
  sitting.options.camera.turntable_frames = 2;
  const Renderer renderer = sitting.renderer();
  const Image first = renderer.still(sitting.map, 1).colour;
  const Image from_behind = renderer.still(sitting.map, 2).colour;
  // The outline is the same, so only other samples can change its alpha.
  int changed = 0;
  for (std::size_t i = 3; i < first.values.size(); i += 4) changed += first.values[i] != from_behind.values[i] ? 1 : 0;
  EXPECT_GT(changed, 20);
  EXPECT_NEAR(channel_mean(first, 3) / channel_mean(from_behind, 3), 1, 0.03);
}

TEST(MovingCamera, TheShutterSmearsAPostOverItsPath) {
  // The nearer post swings 30 degrees to each side on an arm of 2 m, which is 1 m, or 8 pixels.
  Sitting sitting(combined({box({-0.06F, 0.5F, 1.94F}, {0.06F, 1.5F, 2.06F}),
                            box({-0.06F, -1.5F, -2.06F}, {0.06F, -1, -1.94F}, "Far")}),
                  lambert_grey(0.4F));
  sitting.look({0, 0, 100}, {0, 0, 0}, 900);
  sitting.options.light.transparent = true;
  sitting.options.camera.turntable_frames = 3;
  const auto covered_pixels = [&] {
    const Image picture = sitting.still();
    int count = 0;
    for (int x = 0; x < picture.width; ++x) count += picture.at(x, 8)[3] > 0.03F ? 1 : 0;
    return count;
  };
  EXPECT_EQ(covered_pixels(), 2);
  sitting.options.samples = 512;
  sitting.options.camera.shutter_frames = 0.5;
  EXPECT_NEAR(covered_pixels(), 17, 1);
}

TEST(MovingCamera, ATurntablesHighlightsStayStillWhileItsShutterIsOpen) {
  Sitting sitting(unit_ball(), plain_metal(0.2F));
  sitting.options.light.environment = "studio";
  sitting.options.light.transparent = true;
  sitting.options.samples = 128;
  sitting.options.camera.turntable_frames = 4;
  const Image sharp = sitting.still();
  sitting.options.noise_seed = 2;
  const double noise = rms_difference(sitting.still(), sharp);
  sitting.options.camera.shutter_frames = 1;
  EXPECT_LT(rms_difference(sitting.still(), sharp), 2.5 * noise);
}

}  // namespace
}  // namespace patina::test
