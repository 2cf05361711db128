#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

const std::string five_frames = " --recipe copper --pattern-size 50m --years 0:20 --frame-count 5";
const std::string film_ball = "patina timelapse ball.obj" + small_bake + small_picture + five_frames;

TEST(Timelapse, GivesThePicturesOfTheStagesRunInChunks) {
  const Workshop shop;
  shop.must(film_ball + " -o 'film/####.png'");
  EXPECT_EQ(shop.must("find . -name '*.exr'"), "");
  shop.must("patina preprocess ball.obj -o surface.exr" + small_bake);
  for (const std::string chunk : {" --frames 4-5", " --frames 1-3"}) {
    shop.must(fmt::format(
        "patina grow surface.exr -o maps/%04d.exr{0}{1}\npatina render maps/%04d.exr -o hand/%04d.png{1}{2}",
        five_frames, chunk, small_picture));
  }
  Journal journal;
  const auto pixels = [&](const std::string& file) { return read_image(shop / file, journal).values; };
  for (int frame = 1; frame <= 5; ++frame) {
    EXPECT_EQ(pixels(fmt::format("film/{:04}.png", frame)), pixels(fmt::format("hand/{:04}.png", frame))) << frame;
  }
  EXPECT_NE(pixels("film/0001.png"), pixels("film/0005.png"));
}

TEST(Timelapse, WritesVideosThatAnotherProgramReads) {
  const Workshop shop;
  for (const std::string file : {"-a: $(b) é.mp4", "film.GIF"}) {
    shop.must(fmt::format("{} --size 41x31 --caption --output='{}'", film_ball, file));
    EXPECT_EQ(
        shop.must("ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 'file:" + file + "'"),
        "5\n");
  }
}

TEST(Timelapse, AFastGifHasNoDelayThatBrowsersWouldLengthen) {
  const Workshop shop;
  shop.must(
      "patina timelapse ball.obj --years 0:9 --frame-count 12 --fps 60 --size 16 --samples 1 -o fast.gif "
      "--resolution 16 --maps incline --base copper thicken --layer wax --rate 1um");
  const std::string gif = shop.read("fast.gif");
  std::vector<int> hundredths;
  for (std::size_t at = gif.find("!\xf9\x04"); at != std::string::npos; at = gif.find("!\xf9\x04", at + 1)) {
    hundredths.push_back(gif.at(at + 4));
  }
  EXPECT_EQ(hundredths, std::vector<int>(10, 2));
}

TEST(Timelapse, AVideoOfOddSizeIsTaggedAndHasNoBlackEdge) {
  const Workshop shop;
  shop.must(film_ball + " --size 41x31 -o film.mp4\nffmpeg -v error -i film.mp4 -frames:v 1 first.png");
  EXPECT_EQ(shop.must("ffprobe -v error -show_entries stream=color_space,color_transfer,color_primaries "
                      "-of default=nw=1:nk=1 film.mp4"),
            "bt709\niec61966-2-1\nbt709\n");
  Journal journal;
  const Image first = read_image(shop / "first.png", journal);
  ASSERT_EQ(first.width, 42);
  EXPECT_NEAR(first.rgba(41, 28).y, first.rgba(40, 28).y, 0.05);
  EXPECT_NEAR(first.rgba(3, 31).y, first.rgba(3, 30).y, 0.05);
}

TEST(Timelapse, KeepsMapsThatTheStagesTake) {
  const Workshop shop;
  shop.must(film_ball + " --frames 3 --keep-maps maps -o f.%d.exr");
  EXPECT_EQ(shop.inspect("maps/ball.aged.0003.exr")["years"], 10);
}

TEST(Timelapse, ToOneAgeStartsFromNew) {
  const Workshop shop;
  shop.must("patina timelapse ball.obj --years 8 --frame-count 3 --keep-maps maps -o f.%d.png" + small_bake +
            small_picture);
  EXPECT_EQ(shop.inspect("maps/ball.aged.0002.exr")["years"], 4);
}

TEST(Timelapse, ATurntableStartsAtTheFirstKey) {
  const Workshop shop;
  const std::string turn = "patina timelapse ball.obj --turntable 7" + small_bake + small_picture;
  shop.must(turn + " --years-at 1=0,2=9 -o f.%d.png\n" + turn + " --years-at 1004=0,1005=9 -o f.%d.png");
  Journal journal;
  EXPECT_EQ(read_image(shop / "f.1005.png", journal).values, read_image(shop / "f.2.png", journal).values);
}

TEST(Timelapse, LeavesNoVideoWhenFfmpegIsMissingOrFails) {
  const Workshop shop;
  shop.expect_refusal("PATH=${PATH%%:*} " + film_ball + " -o film.mp4", 1, "can't run ffmpeg");
  shop.expect_refusal("ulimit -f 1; " + film_ball + " -o film.gif", 1, "ffmpeg failed");
}

}  // namespace
}  // namespace patina::test
