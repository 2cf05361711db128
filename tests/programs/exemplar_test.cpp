#include "exemplar/spotted_picture.h"
#include "patina/core/quantities.h"
#include "patina/optics/colour.h"
#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

/// With rust.png, and surface.exr of the ball and the floor.
class ExemplarShop : public Workshop {
 public:
  ExemplarShop() {
    write("rust.png", encode_png(spotted_picture()));
    must("patina preprocess ball.obj -o surface.exr" + small_bake);
  }

  Image colours_of(const std::string& map) const {
    must("patina export " + map + ".exr -o t/ --textures basecolor --texture-size 96");
    return linear_colours(decode_image(read("t/" + map + "_basecolor.png"), "basecolor.png"));
  }

  Image grown_colours(const std::string& flags) const {
    must("patina grow surface.exr -o aged.exr " + flags);
    return colours_of("aged");
  }
};

float share_near(const Image& image, const V3f& colour, float within = 8) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < image.values.size(); i += image.channels) {
    const V3f own(image.values[i], image.values[i + 1], image.values[i + 2]);
    count += delta_e76(lab_from_rgb(own), lab_from_rgb(colour)) < within ? 1 : 0;
  }
  return static_cast<float>(count) / static_cast<float>(image.pixel_count());
}

const std::string with_rust = "--recipe painted-steel --exemplar rust.png --exemplar-size 3m ";

TEST(Exemplar, FollowsTheRecipesClockAndNeedsNoOtherFile) {
  const ExemplarShop shop;
  // Its UVs fill the texture, so no gutter counts.
  shop.write("wall.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
  shop.must("patina preprocess wall.obj -o surface.exr" + small_bake);
  const Outcome outcome =
      shop.run("patina grow surface.exr -o 'a%d.exr' --years 0:250 --frame-count 2 --set gauge=50mm " + with_rust);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::HasSubstr("its sound end is the light one"));
  shop.must("rm rust.png; patina grow a1.exr -o further.exr --recipe painted-steel --set gauge=50mm --years 250");
  EXPECT_EQ(share_near(shop.colours_of("a1"), spotted_paint, 3), 1);
  const Image old = shop.colours_of("further");
  EXPECT_GT(share_near(old, spotted_rust, 10), 0.5);
  shop.must("patina render further.exr -o further.png" + small_picture);
}

TEST(Exemplar, TakesAGivenPaintAndKeepsToItsParts) {
  const ExemplarShop shop;
  const V3f red = parse<Colour>("#b01818").rgb;
  EXPECT_EQ(share_near(shop.grown_colours(with_rust + "--years 0 --set enamel=#b01818"), red, 3), 1);
  const Image two = shop.grown_colours(with_rust + "--years 0 --exemplar-paint 'Floor=#b01818'");
  EXPECT_NEAR(share_near(two, red) + share_near(two, spotted_paint), 1, 0.01);
  EXPECT_GT(std::min(share_near(two, red), share_near(two, spotted_paint)), 0.1);
  const Image ball = shop.grown_colours("--recipe painted-steel --exemplar 'Ba*=rust.png' --years 0");
  EXPECT_NEAR(share_near(ball, spotted_paint), share_near(two, spotted_paint), 0.01);
}

TEST(Exemplar, LiesUnderWhatIsJoinedToItsRecipe) {
  const ExemplarShop shop;
  const Image coated =
      shop.grown_colours(with_rust + "--years 50 coat --layer top --material 'paint#b01818' --thickness 1mm");
  EXPECT_GT(share_near(coated, parse<Colour>("#b01818").rgb), 0.9);
}

TEST(Exemplar, ShowsAJoinedLayoutAndNotADefaultOne) {
  const ExemplarShop shop;
  shop.write("wall.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
  shop.must("patina preprocess wall.obj -o surface.exr" + small_bake);
  const auto clean_share = [&](const std::string& recipe) {
    return share_near(shop.grown_colours("--years 0 --exemplar rust.png --recipe " + recipe), spotted_paint, 3);
  };
  EXPECT_EQ(clean_share("brick"), 1);
  EXPECT_LT(clean_share("brick+bricks"), 0.7);
}

TEST(Exemplar, IsRefusedWithTheReason) {
  const ExemplarShop shop;
  shop.write("flat.png", encode_png(Image(96, 96, 3, 0.5F)));
  shop.write("text.png", "no picture");
  const std::string grow = "patina grow surface.exr -o aged.exr ";
  shop.expect_refusal(grow + "--exemplar flat.png", 1, "flat.png: the picture is flat");
  shop.expect_refusal(grow + "--exemplar text.png", 1, "text.png: can't read the image");
  shop.expect_refusal(grow + "--exemplar lost.png", 1, "lost.png");
  shop.expect_refusal(grow + "--exemplar 'Hull*=rust.png'", 2, "no part matches 'Hull*'");
  shop.expect_refusal(grow + "--exemplar rust.png --exemplar-size 1um", 2, "5mm to 1000m");
  shop.expect_refusal(grow + "--exemplar-size 1m", 2, "need an --exemplar");
}

}  // namespace
}  // namespace patina::test
