#include "sitting.h"

namespace patina::test {
namespace {

Mesh facing_square(float side, float z, const std::string& name) {
  return quad({-side / 2, -side / 2, z}, {side, 0, 0}, {0, side, 0}, name);
}

/// A black square in a white sky, whose edge runs down the middle of the picture.
struct Edge : Sitting {
  Edge() : Sitting(quad({0, -1, 0}, {1, 0, 0}, {0, 2, 0}), lambert_grey(0)) { options.size = {64, 4}; }

  /// The variance of the blur across the edge, in pixels.
  double spread() {
    const Image picture = still();
    double sum = 0;
    for (int x = 0; x < 64; ++x) {
      const float light = (picture.at(x, 1)[1] + picture.at(x, 2)[1]) / 2;
      sum += 2 * std::abs(x - 31.5) * (x < 32 ? 1 - light : light);
    }
    return sum;
  }
};

TEST(Lens, BlursByTheCircleOfConfusionAndNotAtTheLookAtPoint) {
  Edge edge;
  edge.options.samples = 1024;
  edge.look({0, 0, 1}, {0, 0, 0}, 180);
  const double pinhole = edge.spread();
  edge.options.camera.f_stop = 2;
  EXPECT_NEAR(edge.spread(), pinhole, 0.05);

  // The film is 180 mm behind a lens that is focused at 2 m, so the lens's focal length is 165.1 mm.
  edge.look({0, 0, 1}, {0, 0, -1}, 180);
  const double radius_pixels = (0.1651 / 2 / 2) / 2 / (0.2 / 64);
  EXPECT_NEAR((edge.spread() - pinhole) / (radius_pixels * radius_pixels / 4), 1, 0.05);
}

TEST(Lens, PullsItsFocusFromKeyToKey) {
  Edge edge;
  edge.options.samples = 1024;
  edge.options.camera.f_stop = 2;
  edge.look({0, 0, 1}, {0, 0, -1}, 180);
  const Image far = edge.still();
  edge.look({0, 0, 1}, {0, 0, 0}, 180);
  const Image near = edge.still();
  edge.options.camera.focus = parse<FocusKeys>("10:200cm, 20:1m");
  EXPECT_NEAR(edge.options.camera.focus->metres_at(15), 4.0 / 3, 1e-6);
  edge.renderer().sequence(
      std::array{1, 10, 20, 30}, [&](int) { return edge.map; },
      [&](int frame, const Picture& picture) {
        EXPECT_LT(rms_difference(picture.colour, frame < 15 ? far : near), 1e-3);
      });
  EXPECT_GT(rms_difference(far, near), 0.02);
}

TEST(Lens, FocusesWhereItsFileSays) {
  Edge edge;
  edge.options.samples = 256;
  edge.options.camera.f_stop = 2;
  const auto from_file = [&](const std::string& extras, const std::string& node) {
    edge.options.camera.file = edge.scratch.write(
        "camera.gltf", R"({"asset": {"version": "2.0"}, "cameras": [{"type": "perspective", "extras": {)" + extras +
                           R"(}, "perspective": {"yfov": 0.0125, "znear": 0.1}}], "nodes": [{"name": "Cam", "camera": 0,
                           "translation": [0, 0, 1]})" +
                           node + "]}");
    return edge.still();
  };
  const Image by_extra = from_file(R"("focusDistance": 2)", "");
  const Image by_node = from_file("", R"(, {"name": "Focus", "translation": [5, 0, -1]})");
  EXPECT_GT(rms_difference(from_file("", ""), by_node), 0.02);
  edge.options.camera.focus = parse<FocusKeys>("2m");
  EXPECT_LT(rms_difference(from_file(R"("focusDistance": 7)", ""), by_extra), 1e-4);
  EXPECT_LT(rms_difference(by_node, by_extra), 1e-4);
}

TEST(Relief, AThickCoatSwellsTheOutlineAndLostMetalShrinksIt) {
  Sitting ball(sphere({0, 0, 0}, 0.1F), lambert_grey(0.2F));
  ball.options.light.transparent = true;
  ball.options.samples = 16;
  ball.look({0, 0, 20}, {0, 0, 0}, 2400);
  const auto radius = [&](const ThicknessMap& map) {
    return std::sqrt(channel_mean(ball.renderer().still(map).colour, 3));
  };
  ThicknessMap eaten = ball.map;
  std::ranges::fill(eaten.loss_um, 20'000.0F);
  EXPECT_NEAR(radius(ball.crusted([](float) { return 30'000; })) / radius(ball.map), 1.3, 0.01);
  EXPECT_NEAR(radius(eaten) / radius(ball.map), 0.8, 0.01);
}

TEST(Relief, AStepCastsAShadow) {
  Sitting wall(facing_square(0.2F, 0, "Wall"), lambert_grey(0.5F));
  wall.options.size = {8, 128};
  wall.options.samples = 16;
  wall.look({0, 0, 10}, {0, 0, 0}, 28'800);
  wall.light_with_sun(90, 70);
  const Image picture = wall.renderer().still(wall.crusted([](float y) { return y > 0 ? 10'000 : 0; })).colour;
  // 10 mm of it throw 27 mm of shadow, which are 17 pixels.
  EXPECT_LT(picture.at(4, 64 + 10)[1], 0.2 * picture.at(4, 64 + 30)[1]);
  EXPECT_NEAR(picture.at(4, 64 + 22)[1], picture.at(4, 64 + 30)[1], 0.02);
}

TEST(CloseUp, GrainIsFinerThanTheMapAndStandsStillInATimeLapse) {
  Sitting wall(facing_square(1, 0, "Wall"), lambert_grey(0.1F));
  wall.options.samples = 4;
  wall.look({0, 0, 1}, {0, 0, 0}, 3600);
  std::vector<Image> frames;
  wall.renderer().sequence(
      std::array{100, 101}, [&](int frame) { return wall.crusted([=](float) { return frame; }); },
      [&](int, Picture picture) { frames.push_back(std::move(picture.colour)); });
  wall.map.header.seed = 2;
  const Image other = wall.renderer().still(wall.crusted([](float) { return 100; })).colour;
  EXPECT_GT(rms_difference(frames[0], other), 0.02);
  EXPECT_LT(rms_difference(frames[0], frames[1]), 0.001);
}

struct Window : Sitting {
  SourceMaterial& material;

  Window() : Sitting(facing_square(2, 0, "Pane"), lambert_grey(0)), material(mesh.materials[0]) {
    map.header.stacks[0] = {};
    material.specular = 0;
    options.size = {8, 8};
    look({0, 0, 1}, {0, 0, 0}, 200);
  }
};

TEST(SourceMaterial, EmissionAddsToWhatIsReflectedUntilACrustCoversIt) {
  Window window;
  window.material.base_colour = {0.25F, 0.25F, 0.25F, 1};
  window.material.emission = {0, 2, 0};
  EXPECT_NEAR(channel_mean(window.still()), 2.25, 0.01);
  EXPECT_LT(channel_mean(window.renderer().still(window.crusted([](float) { return 100; })).colour), 1);
}

TEST(SourceMaterial, ABlendedPaneShowsWhatIsBehindItByItsAlpha) {
  Window window;
  window.material.base_colour = {0, 0, 0, 0.3F};
  window.material.alpha_mode = AlphaMode::blend;
  EXPECT_NEAR(channel_mean(window.still()), 0.7, 0.01);
  window.options.light.transparent = true;
  EXPECT_NEAR(channel_mean(window.still(), 3), 0.3, 0.01);
}

TEST(SourceMaterial, GlassTintsWhatIsBehindItUntilACrustCoversIt) {
  Window window;
  window.material.base_colour = {0.8F, 0.1F, 0.1F, 1};
  window.material.transmission = 1;
  window.options.light.transparent = true;
  EXPECT_NEAR(channel_mean(window.renderer().still(window.crusted([](float) { return 100; })).colour, 3), 1, 1e-3);
  EXPECT_LT(channel_mean(window.still(), 3), 0.8);
  window.options.light.transparent = false;
  EXPECT_NEAR(channel_mean(window.still(), 0), 0.76, 0.01);
}

}  // namespace
}  // namespace patina::test
