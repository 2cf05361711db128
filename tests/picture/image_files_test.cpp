#include "patina/picture/image_files.h"

#include <gmock/gmock.h>

#include "patina/core/random.h"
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

TEST(ImageFiles, NotesComeBackOnlyFromAWholeFile) {
  const test::Scratch scratch;
  const Image image = noise_image(1);
  const ImageNotes notes{{"patina:job_hash", "abc"}};
  for (const std::string& bytes :
       {encode_png(image, BitDepth::eight, notes), encode_exr({{&image, {"Y"}}}, Primaries::rec709, notes)}) {
    EXPECT_EQ(read_image_notes(scratch.write("whole", bytes)), notes);
    EXPECT_TRUE(read_image_notes(scratch.write("cut", bytes.substr(0, 60))).empty());
  }
  EXPECT_TRUE(read_image_notes(scratch / "missing.png").empty());
}

TEST(ImageFiles, ReadsRadianceRuns) {
  using namespace std::string_literals;
  const Image image = decode_image("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\10\210\200\210\100\207\0\1\40\210\202"s, "");
  EXPECT_EQ(image.rgba(0, 0), V4f(2, 1, 0, 1));
  EXPECT_EQ(image.rgba(7, 0), V4f(2, 1, 0.5F, 1));
}

TEST(ImageFiles, NamesTheFileAndTheCause) {
  EXPECT_EQ(decoding_error(""), "wall.png: can't read the image: the file is empty");
  EXPECT_THAT(decoding_error("<html>not a picture at all</html>"), HasSubstr("save it as PNG"));
  const Image infinite(1, 1, 1, INFINITY);
  EXPECT_THAT(decoding_error(encode_exr({{&infinite, {"Y"}}})), HasSubstr("infinite"));
}

/// Each format as another program writes it.
// Found by the fuzzer: these claim gigabytes, which were cleared before the missing pixels were noticed.
TEST(ImageFiles, ATinyFileThatClaimsAVastPictureIsCutShort) {
  const std::string targa("\0\0\x0a\0\0\0\0\0\0\0\0\0\xff\xff\xff\xff\x20\0", 18);
  EXPECT_THAT(decoding_error(targa), HasSubstr("ends early"));
  EXPECT_THAT(decoding_error("#?RADIANCE\n\n-Y 65535 +X 65535\n"), HasSubstr("ends early"));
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
  const std::string bytes = scratch.must(fmt::format("ffmpeg -v error -i in.png {} -f image2pipe -", GetParam()));
  const Image read = decode_image(bytes, "");
  EXPECT_LT((read.rgba(4, 2) - V4f(1, 0, 0, 1)).length(), 0.05F);
  EXPECT_LT((read.rgba(4, 13) - V4f(0, 0, 0, 1)).length(), 0.05F);
  EXPECT_LT((read.rgba(28, 2) - V4f(0, 0, 0, 1)).length(), 0.05F);
  EXPECT_THAT(decoding_error(bytes.substr(0, bytes.size() / 2)), HasSubstr("wall.png: can't read the image"));
}

INSTANTIATE_TEST_SUITE_P(Formats, ForeignImage,
                         testing::Values("-c:v mjpeg", "-c:v targa", "-c:v tiff -pix_fmt rgb48le",
                                         "-c:v tiff -pix_fmt pal8", "-c:v png -pix_fmt pal8"));

}  // namespace
}  // namespace patina
