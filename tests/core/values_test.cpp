#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "patina/core/frames.h"
#include "patina/core/random.h"
#include "patina/core/toml.h"
#include "support/scratch.h"

namespace patina {
namespace {

using test::error_of;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Quantities, EverySpellingOfAThicknessIsTheSameNumber) {
  for (const char* text :
       {"12um", "12 \u00b5m", "12 \u03bcm", "0.012mm", "0,012 MM", "12000nm", " 12\u00a0um ", "1.2e1um"}) {
    EXPECT_EQ(parse<Thickness>(text).micrometres, 12) << text;
  }
}

TEST(Quantities, AThicknessNeedsAUnitUnlessItIsZero) {
  EXPECT_EQ(error_of([] { parse<Thickness>("12"); }), "'12' has no unit; write it as 12um");
  EXPECT_THAT(error_of([] { parse<Thickness>("12 furlongs"); }), HasSubstr("unknown unit"));
  EXPECT_EQ(parse<Thickness>("0").micrometres, 0);
}

TEST(Quantities, ACommaThatMayMarkThousandsIsRefused) {
  EXPECT_EQ(parse<double>("1,5"), 1.5);
  EXPECT_THAT(error_of([] { parse<double>("1,500"); }), HasSubstr("ambiguous"));
}

TEST(Quantities, NumbersAreFinite) {
  for (const char* text : {"nan", "inf", "1e999", "", "-", "twelve"}) EXPECT_THROW(parse<double>(text), Error) << text;
  EXPECT_THROW(parse<Thickness>("1e308km"), Error);
  EXPECT_THROW(parse<int>("1e10"), Error);
  EXPECT_THROW(parse<int>("2.5"), Error);
}

TEST(Quantities, APatternLengthIsALengthOrAShare) {
  EXPECT_DOUBLE_EQ(parse<PatternLength>("1.5%").metres(2), 0.03);
  EXPECT_DOUBLE_EQ(parse<PatternLength>("2cm").metres(50), 0.02);
  EXPECT_DOUBLE_EQ(parse<Length>("3in").metres, 0.0762);
  EXPECT_DOUBLE_EQ(parse<Age>("6 months").years, 0.5);
}

TEST(Frames, RangesStepsAndSinglesMerge) {
  EXPECT_THAT(parse<FrameList>("1-9x4, 7,5").numbers, ElementsAre(1, 5, 7, 9));
  for (const char* text : {"", "5-1", "1-", "-3", "1-5x0", "1x2x3", "a", "1,,2", "1-9999999"}) {
    EXPECT_THROW(parse<FrameList>(text), Error) << text;
  }
}

TEST(Frames, AListSurvivesBeingWritten) {
  EXPECT_TRUE(rc::check([] {
    const auto frames = *rc::gen::nonEmpty(rc::gen::container<std::set<int>>(rc::gen::inRange(0, 200)));
    const FrameList list{{frames.begin(), frames.end()}};
    RC_ASSERT(parse<FrameList>(format_value(list)).numbers == list.numbers);
  }));
}

TEST(Frames, PatternsTakeANumberAndPlainNamesDoNot) {
  EXPECT_EQ(frame_path("f/a.%04d.exr", 7), "f/a.0007.exr");
  EXPECT_EQ(frame_path("f/a.####.exr", 12345), "f/a.12345.exr");
  EXPECT_EQ(frame_path("a%d.png", 7), "a7.png");
  for (const char* name : {"my%20door.exr", "prop#2.exr", "50%.exr", "%04d/a.exr"}) {
    EXPECT_FALSE(is_frame_pattern(name)) << name;
  }
}

TEST(Frames, OnlyFilesThatFitThePatternAreFound) {
  const test::Scratch scratch;
  for (const char* name : {"a.0003.exr", "a.0010.exr", "a.12.exr", "b.0004.exr", "a.0003.tile2_1002.exr"}) {
    scratch.write(name, "");
  }
  EXPECT_THAT(frames_on_disk(scratch / "a.%04d.exr").numbers, ElementsAre(3, 10));
}

struct Sample {
  enum class Law { linear, parabolic };
  Thickness depth{1};
  Law law = Law::linear;
  std::optional<int> ray_count;
  std::filesystem::path table;

  void declare(Parameters& p) {
    p.add("depth", depth, "how deep").range(0, 100);
    p.add_choice("law", law, {"linear", "parabolic"}, "the law");
    p.add("ray-count", ray_count, "how many");
    p.add("table", table, "a file");
  }
};

Sample sample_from(std::string_view toml) {
  Sample sample;
  Parameters parameters;
  sample.declare(parameters);
  apply_toml(parse_toml(toml, "in/r.toml"), parameters);
  return sample;
}

TEST(Toml, KeysSetParametersInAnyCaseAndPathsLeadFromTheFile) {
  const Sample sample = sample_from("Depth = '40nm'\r\nlaw = 'Parabolic'\r\nray_count = 8\r\ntable = 'n.csv'\r\n");
  EXPECT_EQ(sample.table, "in/n.csv");
  EXPECT_EQ(resolved_settings(sample), (Settings{{"depth", "0.04um"}, {"law", "parabolic"}, {"ray-count", "8"}}));
}

TEST(Toml, AMistakeGivesTheFileTheLineAndTheMend) {
  const auto mistake = [](std::string_view toml) { return error_of([&] { sample_from(toml); }); };
  EXPECT_EQ(unknown_name("word", "dsut", {"sun", "dust"}), "unknown word 'dsut'; did you mean 'dust'?");
  EXPECT_EQ(mistake("\ndpeth = '1um'"), "in/r.toml:2: unknown key 'dpeth'; did you mean 'depth'?");
  EXPECT_EQ(mistake("depth = 3"), "in/r.toml:1: depth: '3' has no unit; write it as 3um");
  EXPECT_EQ(mistake("depth = '1mm'"), "in/r.toml:1: depth: '1mm' is out of range; the limits are 0 to 100um");
  EXPECT_THAT(mistake("\n\ndepth = 3um"), testing::AllOf(HasSubstr("in/r.toml:3:"), HasSubstr("quotes")));
  EXPECT_THAT(mistake("law = 'linear'\nLaw = 'parabolic'"), HasSubstr("the same key"));
}

TEST(Toml, AQuotedStringStaysText) {
  const std::string text = "a \"b\" \\ \n caf\u00e9 '''";
  EXPECT_EQ(parse_toml("key = " + toml_string(text), "t").find("key")->text, text);
}

TEST(Random, NeighbouringCountersAreUniformAndUnrelated) {
  constexpr int count = 100'000;
  double sum = 0;
  double product = 0;
  for (int i = 0; i < count; ++i) {
    sum += random_unit(1, i, 0);
    product += (random_unit(1, i, 0) - 0.5) * (random_unit(1, i + 1, 0) + random_unit(2, i, 0) - 1);
  }
  EXPECT_NEAR(sum / count, 0.5, 0.003);
  EXPECT_NEAR(product / count, 0, 0.0012);
}

}  // namespace
}  // namespace patina
