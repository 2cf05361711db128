#include "patina/exemplar/learning.h"

#include <gmock/gmock.h>

#include "patina/exemplar/exemplar_ages.h"
#include "spotted_picture.h"
#include "support/scratch.h"

namespace patina::test {
namespace {

LearntExemplar learnt_from(Image picture, const std::string& sound = "auto",
                           Weathering weathering = Weathering::rusts) {
  SoundEnd end;
  parse_value(sound, end);
  return learn_exemplar({std::move(picture)}, end, weathering);
}

float difference_of(const V3f& first, const V3f& second) {
  return delta_e76(lab_from_rgb(first), lab_from_rgb(second));
}

TEST(Learning, FindsTheSoundEndWhetherItIsLightOrDark) {
  const V3f navy(0.01F, 0.02F, 0.07F);
  const V3f orange(0.45F, 0.16F, 0.03F);
  EXPECT_LT(difference_of(learnt_from(spotted_picture()).sound_colour, spotted_paint), 2);
  EXPECT_LT(difference_of(learnt_from(spotted_picture(192, 1, navy, orange)).sound_colour, navy), 2);
  // The same two colours are paint that rusts, or copper that turns green.
  const V3f green(0.2F, 0.4F, 0.3F);
  const Image brown_with_green = spotted_picture(192, 1, spotted_rust, green);
  EXPECT_LT(difference_of(learnt_from(brown_with_green, "auto", Weathering::turns_green).sound_colour, spotted_rust),
            3);
}

TEST(Learning, TakesTheSoundEndThatItIsGiven) {
  for (const char* end : {"dark", "#603820"})
    EXPECT_LT(difference_of(learnt_from(spotted_picture(), end).sound_colour, spotted_rust), 4) << end;
  EXPECT_FALSE(learnt_from(spotted_picture(), "none").exemplar.has_sound_end);
  EXPECT_FALSE(learnt_from(spotted_picture(192, 1, spotted_rust, spotted_rust * 0.5F)).exemplar.has_sound_end);
  EXPECT_THAT(error_of([] { learnt_from(spotted_picture(), "pale"); }), testing::HasSubstr("auto, light, dark"));
}

TEST(Learning, FindsTheEndsOfAPictureOfTwoFlatColours) {
  for (const V3f& paint : {V3f(0.8F, 0.6F, 0.05F), V3f(0.5F, 0.55F, 0.1F), V3f(0.7F), spotted_paint}) {
    Image picture(96, 96, 3);
    picture.is_linear = true;
    for (std::size_t i = 0; i < picture.values.size(); ++i)
      picture.values[i] = (random_unit(4, i / 24) < 0.65F ? paint : spotted_rust)[i % 3];
    const LearntExemplar learnt = learn_exemplar({picture, true}, {SoundEnd::Kind::light}, Weathering::rusts);
    EXPECT_LT(difference_of(learnt.sound_colour, paint), 1) << paint;
  }
}

TEST(Learning, EvensAPhotographsLightAndLeavesAnAlbedoAlone) {
  const auto right_over_left = [](const Exemplar& exemplar) {
    const PixelGrid<ExemplarPixel>& pixels = exemplar.pixels;
    const auto lightest_in = [&](int x) {
      std::vector<float> column(pixels.height);
      for (int y = 0; y < pixels.height; ++y) column[y] = luminance(pixels(x, y).colour());
      std::ranges::sort(column);
      return column[column.size() * 9 / 10];
    };
    return lightest_in(160) / lightest_in(32);
  };
  const Image lit = spotted_picture(192, 0.3F);
  EXPECT_NEAR(right_over_left(learnt_from(lit).exemplar), 1, 0.08);
  EXPECT_NEAR(right_over_left(learn_exemplar({lit, true}, {}, Weathering::rusts).exemplar), 0.47, 0.04);
}

TEST(Learning, MakesAPictureTile) {
  Image picture = spotted_picture();
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) picture.at(x, y)[0] += 0.3F * x / picture.width;
  }
  const PixelGrid<ExemplarPixel> pixels = learnt_from(picture).exemplar.pixels;
  float step = 0;
  for (int y = 0; y < pixels.height; ++y) step += pixels(pixels.width - 1, y)[0] - pixels(0, y)[0];
  EXPECT_LT(std::abs(step) / pixels.height, 6);  // it was about 70
}

TEST(Learning, GetsHeightsFromANormalMapOfEitherConvention) {
  constexpr int side = 192;
  constexpr float wave = 2 * pi / 12;
  constexpr float amplitude = 0.4F;
  for (const float green_up : {1.0F, -1.0F}) {
    Image normals(side, side, 3);
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const float slope = amplitude * wave * std::cos(wave * (x + y));
        const V3f normal = V3f(-slope, green_up * slope, 1).normalized();
        for (int c = 0; c < 3; ++c) normals.at(x, y)[c] = (normal[c] + 1) / 2;
      }
    }
    const Exemplar exemplar = learn_exemplar({spotted_picture(side), true, normals}, {}, Weathering::rusts).exemplar;
    for (int x = 60; x < 72; ++x) {
      EXPECT_NEAR((exemplar.pixels(x, 96)[ExemplarPixel::height] - 128) * exemplar.height_step,
                  amplitude * std::sin(wave * (x + 96)), 0.07);
    }
  }
}

TEST(Learning, RefusesWhatItCannotLearnFrom) {
  Image lit_wall(96, 96, 1);
  for (std::size_t i = 0; i < lit_wall.values.size(); ++i) lit_wall.values[i] = 0.5F + 0.002F * (i % 96);
  EXPECT_THAT(error_of([] { learnt_from(spotted_picture(48)); }), testing::HasSubstr("only 48 x 48"));
  EXPECT_THAT(error_of([] { learnt_from(Image(96, 96, 3, 0.5F)); }), testing::HasSubstr("flat"));
  EXPECT_THAT(error_of([] { learnt_from(Image(96, 96, 1, 0)); }), testing::HasSubstr("flat"));
  EXPECT_THAT(error_of([&] { learnt_from(lit_wall); }), testing::HasSubstr("flat"));
  EXPECT_THAT(error_of([] { learnt_from(Image(96, 96, 4, 0)); }), testing::HasSubstr("transparent"));
}

TEST(Packing, GivesTheSamePixelsBackAndRefusesDamage) {
  const Exemplar exemplar = learnt_from(spotted_picture(97)).exemplar;
  const std::string packed = pack_exemplar(exemplar);
  const Exemplar back = unpack_exemplar(packed);
  EXPECT_TRUE(
      std::ranges::equal(back.pixels.values, exemplar.pixels.values, {}, &ExemplarPixel::bytes, &ExemplarPixel::bytes));
  EXPECT_EQ(back.height_step, exemplar.height_step);
  std::string changed = packed;
  changed[packed.size() / 2] ^= 1;
  for (const std::string& damaged : {packed.substr(0, 9), packed.substr(0, packed.size() - 9), changed})
    EXPECT_THAT(error_of([&] { unpack_exemplar(damaged); }), testing::HasSubstr("damaged"));
}

TEST(Periods, KeepBoardsInLine) {
  Image boards = spotted_picture();
  EXPECT_TRUE(ExemplarPeriods(learnt_from(boards).exemplar.pixels).allows_turn());
  for (int y = 10; y < boards.height; y += 24) std::fill_n(boards.at(0, y), 2 * 3 * boards.width, 0.05F);
  const ExemplarPeriods periods(learnt_from(boards).exemplar.pixels);
  EXPECT_TRUE(periods.shifts[0].empty());
  EXPECT_GT(periods.shifts[1].size(), 4);
  for (const int shift : periods.shifts[1]) EXPECT_EQ(shift % 24, 0);
}

}  // namespace
}  // namespace patina::test
