// What a file's header says of its colours, its alpha and its projection.
#include <gmock/gmock.h>

#include "patina/picture/image_files.h"
#include "support/scratch.h"

namespace patina {
namespace {

TEST(StatedFormat, AColourInteropIdGivesThePrimariesAndOursCarryOne) {
  const test::Scratch scratch;
  scratch.must(
      "oiiotool --pattern constant:color=0.6131,0.0702,0.0206 2x2 3 --sattrib colorInteropID lin_ap1_scene -o a.exr");
  Journal journal;
  EXPECT_TRUE(linear_colours(read_image(scratch / "a.exr", journal)).rgba(0, 0).equalWithAbsError({1, 0, 0, 1}, 2e-3F));
  const Image image(1, 1, 3);
  scratch.write("b.exr", encode_exr({{&image, {"R", "G", "B"}}}, Primaries::acescg));
  EXPECT_THAT(scratch.must("oiiotool --info -v b.exr"), testing::HasSubstr("colorInteropID: \"lin_ap1_scene\""));
}

TEST(StatedFormat, ACubeMapBecomesLatitudeAndLongitude) {
  // The faces are +X, -X, +Y, -Y, +Z and -Z, from the top.
  Image cube(8, 48, 1);
  for (std::size_t i = 0; i < cube.values.size(); ++i) cube.values[i] = std::floor(static_cast<float>(i) / 64);
  // A note of the same length becomes OpenEXR's attribute for a cube.
  std::string exr = encode_exr({{&cube, {"Y"}}}, Primaries::rec709, {{"marker", "\1"}});
  exr.replace(exr.find("marker"), 13, std::string("envmap\0envmap", 13));
  const Image read = decode_image(exr, "cube.exr");
  ASSERT_EQ(std::pair(read.width, read.height), std::pair(32, 16));
  const std::vector<float> seen{*read.at(8, 8),  *read.at(24, 8), *read.at(5, 0),
                                *read.at(5, 15), *read.at(16, 8), *read.at(0, 8)};
  EXPECT_THAT(seen, testing::Pointwise(testing::FloatNear(1e-4F), {0.0F, 1.0F, 2.0F, 3.0F, 4.0F, 5.0F}));
}

TEST(StatedFormat, APhotographIsTurnedByItsExifAndATextureIsNot) {
  const test::Scratch scratch;
  scratch.must("oiiotool --pattern constant:color=0,0,0 32x16 3 --fill:color=1,1,1 8x16+0+0 --orientation 6 -o a.jpg");
  Journal journal;
  EXPECT_EQ(read_image(scratch / "a.jpg", journal).width, 32);
  const Image upright = read_photograph(scratch / "a.jpg", journal);
  ASSERT_EQ(upright.width, 16);
  EXPECT_GT(*upright.at(8, 2), 0.9);
}

}  // namespace
}  // namespace patina
