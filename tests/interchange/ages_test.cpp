#include <gmock/gmock.h>

#include "aged_shape.h"

namespace patina::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A white wall, over which soot lies wherever `is_sooty(x, years)`.
class SootyLife {
 public:
  explicit SootyLife(const std::function<bool(float x, double years)>& is_sooty) : shape_(white_wall()) {
    shape_.options.texture_size = 32;
    for (int years = 0; years <= 32; ++years) series_.ages.push_back({static_cast<double>(years)});
    series_.layers = [this, is_sooty](std::size_t age) {
      shape_.thickness.layers.clear();
      shape_.thickness.header.stacks[0].layers.clear();
      shape_.coat("soot", [&](const V3f& p) { return is_sooty(p.x, series_.ages[age].years) ? 200.0F : 0.0F; });
      return shape_.thickness;
    };
  }

  std::string write(const std::string& name) {
    Exporter(shape_.surface, shape_.mesh, shape_.options, shape_.journal)
        .write_ages({shape_.scratch / name, "wall", std::nullopt, "0123"}, series_);
    return shape_.scratch.read(name);
  }

  const Scratch& scratch() const { return shape_.scratch; }

 private:
  static Mesh white_wall() {
    Mesh mesh = wall();
    mesh.materials[0].base_colour = V4f(1);
    mesh.materials[0].metalness = 0;
    return mesh;
  }

  AgedShape shape_;
  AgeSeries series_;
};

bool behind_front(float x, double years) {
  return x < years / 32;
}

const nlohmann::json& keys_of(const Glb& glb) {
  return glb.material("Wall").at("extensions").at("PATINA_materials_ages");
}

/// The length of the ramp that has a timing's moments, as a share of its interval.
float ramp_length(const V4f& timing) {
  return std::sqrt(12 * std::max(timing.y / 4 - square(timing.x - 0.5F), 0.0F));
}

TEST(Ages, AFrontAdvancesBetweenTwoKeysAndDoesNotFadeIn) {
  const Glb glb(SootyLife(behind_front).write("ages.glb"));
  const nlohmann::json& keys = keys_of(glb);
  ASSERT_THAT(keys["years"], ElementsAre(0, 32));
  for (const float x : {6.5F / 32, 16.5F / 32, 26.5F / 32}) {
    const V4f timing = glb.sample(keys["timing"][1], {x, 16.5F / 32});
    EXPECT_NEAR(timing.x, x, 0.06);
    EXPECT_LT(ramp_length(timing), 0.2);
  }
}

TEST(Ages, TheMeanOfTexelsThatChangeInTurnChangesEvenly) {
  const Glb glb(SootyLife(behind_front).write("ages.glb"));
  V4f mean(0);
  for (int x = 0; x < 32; ++x) mean += glb.sample(keys_of(glb)["timing"][1], {(x + 0.5F) / 32, 0.5F}) / 32;
  EXPECT_NEAR(mean.x, 0.5, 0.03);
  EXPECT_NEAR(ramp_length(mean), 1, 0.06);
}

TEST(Ages, CleaningAddsKeys) {
  const Glb glb(
      SootyLife([](float x, double years) { return behind_front(x, 2 * std::fmod(years, 17)); }).write("a.glb"));
  EXPECT_THAT(keys_of(glb)["years"], ElementsAre(0, 16, 17, 32));
}

TEST(Ages, APlainViewerShowsTheLast) {
  const Glb glb(SootyLife(behind_front).write("ages.glb"));
  EXPECT_LT(glb.sample_middle("Wall", glb.material("Wall")["pbrMetallicRoughness"]["baseColorTexture"]).x, 0.4);
  EXPECT_EQ(glb.sample_middle("Wall", keys_of(glb)["baseColor"][0]).x, 1);
  EXPECT_THAT(glb.json["extensionsUsed"], testing::Contains("PATINA_materials_ages"));
  EXPECT_FALSE(glb.json.contains("extensionsRequired"));
  EXPECT_NEAR(keys_of(glb)["size"], std::sqrt(2), 1e-5);
}

TEST(Ages, ATextureSetHasTheTexturesOfTheGlb) {
  SootyLife life(behind_front);
  const Glb glb(life.write("ages.glb"));
  const nlohmann::json set = nlohmann::json::parse(life.write("t/ages.json"))["sets"][0];
  EXPECT_THAT(set["timing"], ElementsAre("wall_timing_00.png", "wall_timing_01.png"));
  for (const char* kind : {"baseColor", "surface", "timing", "normal"}) {
    EXPECT_EQ(decode_image(life.scratch().read("t/" + set[kind][1].get<std::string>()), "a.png").values,
              decode_image(glb.texture_bytes(keys_of(glb)[kind][1]), "b.png").values);
  }
}

}  // namespace
}  // namespace patina::test
