#include "patina/picture/image_files.h"

#include <gmock/gmock.h>

#include "patina/core/random.h"
#include "patina/picture/row_encoder.h"
#include "support/scratch.h"

namespace patina {
namespace {

using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

Image noise_image(int channels) {
  Image image(7, 5, channels);
  for (std::size_t i = 0; i < image.values.size(); ++i) image.values[i] = random_unit(1, i);
  return image;
}

std::string decoding_error(std::string_view bytes) {
  return test::error_of([&] { return decode_image(bytes, "wall.png"); });
}

TEST(ImageFiles, PngKeepsValuesToHalfAStep) {
  for (int channels = 1; channels <= 4; ++channels) {
    const Image image = noise_image(channels);
    EXPECT_THAT(decode_image(encode_png(image), "").values, Pointwise(FloatNear(0.501F / 255), image.values));
    EXPECT_THAT(decode_image(encode_png(image, BitDepth::sixteen), "").values,
                Pointwise(FloatNear(0.51F / 65535), image.values));
  }
}

TEST(ImageFiles, APngOfManyPiecesAndStripsIsOneImage) {
  Image image(300, 400, 3);
  for (std::size_t i = 0; i < image.values.size(); ++i) image.values[i] = i % 5000 < 999 ? 1 : random_unit(1, i);
  const auto encoder = png_encoder({image.width, image.height, image.channels}, BitDepth::sixteen);
  encoder->add_rows(std::span(image.values).first(900 * 151));
  encoder->add_rows(std::span(image.values).subspan(900 * 151));
  EXPECT_THAT(decode_image(encoder->finish(), "").values, Pointwise(FloatNear(0.51F / 65535), image.values));
}

TEST(ImageFiles, ExrKeepsValuesExactly) {
  const test::Scratch scratch;
  for (int channels = 1; channels <= 4; ++channels) {
    Journal journal;
    const std::vector<std::string> names[] = {{"Y"}, {"Y", "A"}, {"R", "G", "B"}, {"R", "G", "B", "A"}};
    const Image written = noise_image(channels);
    scratch.write("a.exr", encode_exr({{&written, names[channels - 1]}}));
    const Image image = read_image(scratch / "a.exr", journal);
    EXPECT_EQ(image.values, noise_image(channels).values);
    EXPECT_TRUE(image.is_linear);
  }
}

TEST(ImageFiles, NotesAreATextChunkOrAStringAttribute) {
  using namespace std::string_literals;
  const Image image = noise_image(1);
  const ImageNotes notes{{"patina:job_hash", "abc"}};
  EXPECT_THAT(encode_png(image, BitDepth::eight, notes), HasSubstr("tEXtpatina:job_hash\0abc"s));
  EXPECT_THAT(encode_exr({{&image, {"Y"}}}, Primaries::rec709, notes),
              HasSubstr("patina:job_hash\0string\0\3\0\0\0abc"s));
}

TEST(ImageFiles, ReadsRadianceRuns) {
  using namespace std::string_literals;
  const Image image = decode_image(
      "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\10\210\200\210\100\207\0\1\40\210\202"s, "");
  EXPECT_EQ(image.rgba(0, 0), V4f(2, 1, 0, 1));
  EXPECT_EQ(image.rgba(7, 0), V4f(2, 1, 0.5F, 1));
}

TEST(ImageFiles, HeedsRadiancesExposure) {
  EXPECT_NEAR(
      decode_image("#?RADIANCE\nEXPOSURE=4\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\200\200\200\202", "a.hdr").values[0],
      0.5, 0.01);
}

TEST(ImageFiles, ColoursLeaveTheirFilesPrimaries) {
  Image red(1, 1, 3);
  red.values = {0.6131F, 0.0702F, 0.0206F};  // Rec.709's, in ACEScg
  const Image read = decode_image(encode_exr({{&red, {"R", "G", "B"}}}, Primaries::acescg), "a.exr");
  EXPECT_THAT(linear_colours(read).values, Pointwise(FloatNear(2e-3F), {1.0F, 0.0F, 0.0F}));
}

TEST(ImageFiles, ReadsWhatStudiosSave) {
  const test::Scratch scratch;
  if (scratch.run("command -v oiiotool").status != 0) GTEST_SKIP() << "oiiotool is not installed";
  Image image(32, 16, 4, 0.6F);
  image.at(3, 2)[0] = 0.2F;
  scratch.write("in.png", encode_png(image));
  scratch.must(
      "oiiotool --no-autopremult in.png --attrib oiio:UnassociatedAlpha 1 -o straight.tif -o a.tga --tile 16 16 -o "
      "tiled.tx "
      "--scanline --planarconfig separate -o planar.tif --planarconfig contig --dup --rotate270 --orientation 6 -o "
      "turned.tif --pop "
      "--dup --ch R,G,B -o a.bmp -d half -o half.tif --crop 8x8+3+2 -o window.exr --pop; "
      // Each version of OpenImageIO premultiplies a PNG in its own way, so this is done here as TIFF prescribes.
      "oiiotool --no-autopremult in.png --mulc 0.6,0.6,0.6,1 --eraseattrib oiio:UnassociatedAlpha -o associated.tif");
  Journal journal;
  for (const char* name :
       {"straight.tif", "a.tga", "tiled.tx", "planar.tif", "turned.tif", "associated.tif", "a.bmp", "window.exr"}) {
    const Image read = read_image(scratch / name, journal);
    ASSERT_EQ(std::pair(read.width, read.height), std::pair(32, 16)) << name;
    EXPECT_NEAR(read.at(3, 2)[0], 0.2F, 0.01F) << name;
    EXPECT_NEAR(read.at(4, 2)[0], 0.6F, 0.01F) << name;
  }
  EXPECT_NEAR(read_image(scratch / "half.tif", journal).at(3, 3)[1], 0.6F, 0.01F);
}

TEST(ImageFiles, NamesTheFileAndTheCause) {
  EXPECT_EQ(decoding_error(""), "wall.png: can't read the image: the file is empty");
  EXPECT_THAT(decoding_error("<html>not a picture at all</html>"), HasSubstr("save it as PNG"));
  const Image infinite(1, 1, 1, INFINITY);
  EXPECT_THAT(decoding_error(encode_exr({{&infinite, {"Y"}}})), HasSubstr("infinite"));
}

/// Each format as another program writes it.
// Found by the fuzzer: these claim gigabytes, which were cleared before the missing pixels were noticed.
TEST(ImageFiles, ATinyFileThatClaimsAVastPictureIsRefused) {
  const std::string targa("\0\0\x0a\0\0\0\0\0\0\0\0\0\xff\xff\xff\xff\x20\0", 18);
  EXPECT_THAT(decoding_error(targa), HasSubstr("65535x65535"));
  EXPECT_THAT(decoding_error("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 65535 +X 65535\n"), HasSubstr("65535x65535"));
}

/// Of a black image of 32 x 16, whose top left quarter is red.
void expect_red_corner(const std::string& bytes) {
  const Image read = decode_image(bytes, "");
  EXPECT_LT((read.rgba(4, 2) - V4f(1, 0, 0, 1)).length(), 0.05F);
  EXPECT_LT((read.rgba(4, 13) - V4f(0, 0, 0, 1)).length(), 0.05F);
  EXPECT_LT((read.rgba(28, 2) - V4f(0, 0, 0, 1)).length(), 0.05F);
  EXPECT_THAT(decoding_error(bytes.substr(0, bytes.size() / 2)), HasSubstr("wall.png: can't read the image"));
}

// Not every ffmpeg can write one.
TEST(ImageFiles, AWebpIsReadTheRightWayUpAndRefusedWhenCutShort) {
  expect_red_corner(
      {"\x52\x49\x46\x46\x26\x00\x00\x00\x57\x45\x42\x50\x56\x50\x38\x4c\x1a\x00\x00\x00\x2f\x1f\xc0\x03\x00"
       "\x0f\x10\xf3\x1f\xf3\x1f\x06\xb1\x60\x32\x7f\xe9\xee\x0c\x22\xfa\x3f\x01\xc5\xf3\x03",
       46});
}

class ForeignImage : public testing::TestWithParam<const char*> {};

TEST_P(ForeignImage, IsReadTheRightWayUpAndRefusedWhenCutShort) {
  const test::Scratch scratch;
  if (scratch.run("command -v ffmpeg").status != 0) GTEST_SKIP() << "ffmpeg is not installed";
  Image image(32, 16, 3);
  for (int y = 0; y < 8; ++y) {
    for (int x = 0; x < 16; ++x) image.at(x, y)[0] = 1;
  }
  scratch.write("in.png", encode_png(image));
  expect_red_corner(scratch.must(fmt::format("ffmpeg -v error -i in.png {} -f image2pipe -", GetParam())));
}

INSTANTIATE_TEST_SUITE_P(Formats, ForeignImage,
                         testing::Values("-c:v mjpeg", "-c:v targa", "-c:v tiff -pix_fmt rgb48le",
                                         "-c:v tiff -pix_fmt pal8", "-c:v targa -pix_fmt pal8", "-c:v bmp",
                                         "-c:v png -pix_fmt pal8"));

}  // namespace
}  // namespace patina
