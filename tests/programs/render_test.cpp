#include <numeric>

#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

TEST(Render, WritesPassesThatAnotherProgramReadsAndTheSameBytesOnOneThread) {
  const Workshop shop;
  shop.bake_and_grow();
  const std::string render = "patina render aged.exr --size 40x32 --colour-space acescg --quiet";
  shop.must(render + " -o a.exr --threads 2\n" + render + " -o b.exr --threads 1");
  EXPECT_EQ(shop.read("a.exr"), shop.read("b.exr"));
  const std::string header = shop.must("oiiotool --info -v a.exr");
  for (const char* text : {"albedo.R", "normal.Z", "depth.Z", "thickness_cuprite.Y", "chromaticities: 0.713, 0.293"}) {
    EXPECT_THAT(header, HasSubstr(text));
  }
}

TEST(Render, SkipsOnlyTheFramesThatAreUpToDate) {
  const Workshop shop;
  shop.bake_and_grow();
  const std::string grow = "patina grow surface.exr -o m.%d.exr --recipe copper --years 1:9 --frame-count 3";
  const std::string render = "patina render m.%d.exr -o p.%d.png" + small_picture;
  const auto remade_by = [&](const std::string& command) {
    return shop.must("touch -d 2001-01-01 p.*.png\n" + command + "\nfind p.*.png -newermt 2002-01-01");
  };
  shop.must(grow + "\n" + render);
  const std::string third = shop.read("p.3.png");
  EXPECT_EQ(remade_by(render), "");
  EXPECT_EQ(remade_by("truncate -s -20 p.3.png\n" + render), "p.3.png\n");
  EXPECT_EQ(shop.read("p.3.png"), third);
  EXPECT_EQ(remade_by(grow + " --frames 2 --seed 5\n" + render), "p.2.png\n");
  EXPECT_EQ(remade_by(render + " --env sky --frames 1,3"), "p.1.png\np.3.png\n");
}

TEST(Render, DenoisesOrSaysHowToGetTheDenoiser) {
  const Workshop shop;
  shop.bake_and_grow();
  const std::string render = "patina render aged.exr --size 64";
  const Outcome outcome = shop.run(render + " --samples 2 --denoise -o smooth.png");
  if (outcome.status != 0) {
    shop.expect_refusal(render + " --denoise -o smooth.png", 1, "environment.yml");
    GTEST_SKIP() << "this build has no denoiser";
  }
  shop.must(render + " --samples 2 -o noisy.png\n" + render + " --samples 256 -o converged.png");
  Journal journal;
  const Image converged = read_image(shop / "converged.png", journal);
  const auto squared_error = [&](const std::string& file) {
    const Image image = read_image(shop / file, journal);
    float sum = 0;
    for (std::size_t i = 0; i < image.values.size(); ++i) sum += square(image.values[i] - converged.values[i]);
    return sum;
  };
  EXPECT_LT(squared_error("smooth.png"), squared_error("noisy.png") / 2);
  // A plain blur would pass that, but it would spoil a picture that has no noise.
  shop.must(render + " --samples 256 --denoise -o kept.png");
  EXPECT_LT(squared_error("kept.png"), squared_error("noisy.png") / 10);
  const auto sum_of = [](const Image& image) { return std::accumulate(image.values.begin(), image.values.end(), 0.0); };
  EXPECT_NEAR(sum_of(read_image(shop / "smooth.png", journal)) / sum_of(converged), 1, 0.03);
  shop.must(render + " --samples 2 --denoise --threads 1 -o again.png\ncmp smooth.png again.png");
}

TEST(Render, ASwatchGoesFromMetalToGreen) {
  const Workshop shop;
  Journal journal;
  for (const std::string subject : {"copper --climate marine --years 0:60 --swatch-shape strip",
                                    "brochantite --base copper --thickest 40um --swatch-count 6"}) {
    shop.must("patina render -o row.png --size 120x24 --samples 8 --swatch " + subject);
    const Image row = read_image(shop / "row.png", journal);
    const auto redness = [&](int cell) {
      float sum = 0;
      for (int y = 6; y < 14; ++y) sum += row.at(20 * cell + 10, y)[0] - row.at(20 * cell + 10, y)[1];
      return sum / 8;
    };
    EXPECT_GT(redness(0), 0.03) << subject;
    EXPECT_LT(redness(5), -0.03) << subject;
  }
}

TEST(Render, ASwatchTakesRecipesThatAreJoinedOrIncluded) {
  const Workshop shop;
  shop.write("both.toml", "include = ['bronze', 'dust']");
  const std::string swatch = "\npatina render --size 16 --samples 1 --years 9 --swatch ";
  shop.must(swatch + "bronze+dust -o joined.png" + swatch + "both.toml -o included.png");
  EXPECT_EQ(shop.read("included.png"), shop.read("joined.png"));
}

TEST(Render, RefusesFlagsThatCantBeMet) {
  const Workshop shop;
  shop.bake_and_grow();
  const std::string render = "patina render aged.exr -o out.png ";
  shop.expect_refusal("patina render aged.exr -o out.jpg", 2, ".png or .exr");
  shop.expect_refusal(render + "--colour-space acescg", 2, "sRGB");
  shop.expect_refusal(render + "--turntable 8", 2, "%04d");
  shop.expect_refusal(render + "--camera-position 0,1,5 --orbit 10", 2, "--orbit");
  shop.expect_refusal(render + "--env stduio", 2, "stduio");
  shop.expect_refusal(render + "--env missing.hdr", 1, "missing.hdr");
  shop.expect_refusal(render + "--sun-elevation 10", 2, "--env sky");
  shop.expect_refusal(render + "--years 5", 2, "patina-grow");
  shop.expect_refusal("patina render -o out.png --swatch coper", 2, "copper");
  shop.expect_refusal("patina render -o out.png --swatch marble --years 0:5", 2, "material");
}

}  // namespace
}  // namespace patina::test
