#include <numeric>

#include "sitting.h"

namespace patina::test {
namespace {

/// A metal ball on the ground of the default studio. It is bare in frame 0, and its top greens from then on.
struct Greening : Sitting {
  Greening() : Sitting(unit_ball(), plain_metal(0.25F)) {
    options.light = {};
    options.samples = 16;
  }

  ThicknessMap at(int frame, float lowest = -2) {
    return crusted([&](float y) { return y > lowest ? static_cast<float>(frame) : 0; });
  }

  std::map<int, Image> film(const std::vector<int>& frames, float lowest = -2) {
    std::map<int, Image> pictures;
    renderer().sequence(
        frames, [&](int frame) { return at(frame, lowest); },
        [&](int frame, Picture picture) { pictures[frame] = std::move(picture.colour); });
    return pictures;
  }
};

TEST(Sequence, AFrameIsTheSameAloneInAChunkAndInTheWholeRun) {
  Greening ball;
  std::vector<int> frames(20);
  std::iota(frames.begin(), frames.end(), 0);
  const std::map<int, Image> whole = ball.film(frames);
  EXPECT_NE(whole.at(3).values, whole.at(4).values);
  for (const std::vector<int>& chunk : {std::vector{3}, {18}, {2, 15, 16}}) {
    for (const auto& [frame, picture] : ball.film(chunk)) EXPECT_EQ(picture.values, whole.at(frame).values) << frame;
  }
}

TEST(Sequence, PixelsStayAsTheyWereWhereTheSurfaceDoes) {
  Greening ball;
  ball.options.light.no_ground = true;
  ball.look({0, 0, 9}, {0, 0, 0}, 150);
  const std::map<int, Image> pictures = ball.film({1, 12}, 0.3F);
  const auto rows = [&](int frame, int first, int last) {
    return std::vector(pictures.at(frame).at(0, first), pictures.at(frame).at(0, last));
  };
  EXPECT_EQ(rows(1, 16, 31), rows(12, 16, 31));
  EXPECT_NE(rows(1, 0, 10), rows(12, 0, 10));
}

TEST(Sequence, AgreesWithAStillAndIsLittleNoisier) {
  for (const int frame : {0, 30}) {
    Greening ball;
    ball.options.samples = 512;
    const Image converged = ball.renderer().still(ball.at(frame)).colour;
    EXPECT_NEAR(channel_mean(ball.film({frame}).at(frame)) / channel_mean(converged), 1, 0.01) << frame;
    ball.options.samples = 32;
    ball.options.noise_seed = 2;
    const Image shared = ball.film({frame}).at(frame);
    EXPECT_LT(rms_difference(shared, converged),
              1.5 * rms_difference(ball.renderer().still(ball.at(frame)).colour, converged))
        << frame;
  }
}

TEST(Sequence, HoldsNoMoreThanSixteenFramesHoweverLongItIs) {
  Greening ball;
  ball.options.samples = 1;
  std::vector<int> frames(50);
  std::iota(frames.begin(), frames.end(), 0);
  int asked = 0;
  int taken = 0;
  const auto map_of = [&](int frame) {
    EXPECT_EQ(frame, asked++);
    EXPECT_LE(asked - taken, 16);
    return ball.at(frame);
  };
  ball.renderer().sequence(frames, map_of, [&](int frame, const Picture&) { EXPECT_EQ(frame, taken++); });
  EXPECT_EQ(taken, 50);
}

}  // namespace
}  // namespace patina::test
