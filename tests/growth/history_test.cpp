#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "growth/lattice.h"
#include "patina/growth/reference.h"
#include "patina/growth/timeline.h"
#include "support/scratch.h"

namespace patina::test {
namespace {

float dust_at(const std::string& steps, double years) {
  return layer_of(grown(lattice(2), steps, years), "dust")[0];
}

TEST(Time, SpansEventsAndRepeatsGiveTheirAmounts) {
  const std::string dust = "coat --layer dust --thickness 10um ";
  EXPECT_EQ(dust_at(dust + "--during 5:30", 5), 0);
  EXPECT_FLOAT_EQ(dust_at(dust + "--during 5:30", 10), 2);
  EXPECT_FLOAT_EQ(dust_at(dust + "--during 5:30", 99), 10);
  EXPECT_FLOAT_EQ(dust_at(dust + "--during 5:", 7.5), 25);
  EXPECT_EQ(dust_at(dust + "--at 30", 29.999), 0);
  EXPECT_EQ(dust_at(dust + "--at 30", 30), 10);
  EXPECT_EQ(dust_at(dust + "--at 0", 0), 10);
  EXPECT_EQ(dust_at(dust + "--every 2", 7), 30);
  EXPECT_EQ(dust_at(dust + "--every 2 --during 1:5", 50), 30);
  EXPECT_FLOAT_EQ(dust_at(dust + "--during 0: polish --at 30", 30.5), 5);
}

TEST(Time, CrowdedSpansStillGiveTheirAmounts) {
  std::string steps;
  for (int i = 0; i < 40; ++i)
    steps += fmt::format("coat --layer dust --thickness 1um --during {}:{} ", 8 + i / 16.0, 9 + i / 16.0);
  EXPECT_NEAR(dust_at(steps, 9), 8.5, 1e-4);
  EXPECT_NEAR(dust_at(steps, 20), 40, 1e-4);
}

TEST(Time, ABaseAloneHasNoYears) {
  EXPECT_THAT(error_of([] { grown(lattice(2), "--base bronze", 60); }), testing::HasSubstr("--recipe bronze"));
}

TEST(Time, ASecondRecipeJoinsTheFirst) {
  EXPECT_EQ(contents(grown(lattice(2), "--recipe zinc --recipe dust")),
            contents(grown(lattice(2), "--recipe zinc+dust")));
}

TEST(Time, AStepWithNonePreparesOrFinishes) {
  const std::string steady = " coat --layer dust --thickness 1um --during 0: ";
  const std::string doubling = "coat --layer dust --thickness 1um --where 1+dust";
  EXPECT_FLOAT_EQ(dust_at(doubling + steady, 4), 5);
  EXPECT_FLOAT_EQ(dust_at(steady + doubling, 4), 9);
}

TEST(Time, ASpanMayReadTheAge) {
  EXPECT_NEAR(dust_at("coat --layer dust --thickness 1um --during 0: --where age", 16), 16 * 16 / 2.0, 0.01);
}

TEST(Time, NoParticleHopsWhenAnotherStepReshapesTheGround) {
  const SurfaceMap surface = lattice(24);
  Journal journal;
  Growth growth(options_of("coat --layer wax --thickness 9um --where noise(9%) --during 0: "
                           "deposit --layer dust --thickness 4um --particle 1um --model relaxed --during 0:"),
                surface.header, nullptr, journal);
  std::vector<float> before(surface.site_count());
  for (int frame = 0; frame < 100; ++frame) {
    const std::vector<float> after = layer_of(growth.at(surface, frame / 50.0), "dust");
    for (Site site = 0; site < after.size(); ++site) ASSERT_GE(after[site], before[site] - 1e-4F) << frame;
    before = after;
  }
}

TEST(Time, AMapGrowsOnToATotalAge) {
  const SurfaceMap surface = lattice(4);
  const ThicknessMap young = grown(surface, "--base copper --climate marine corrode", 10);
  EXPECT_NEAR(grown(surface, "corrode", 25, &young).loss_um[0],
              grown(surface, "--base copper --climate marine corrode", 25).loss_um[0], 1e-3);
  EXPECT_THAT(error_of([&] { grown(surface, "corrode", 5, &young); }), testing::HasSubstr("already 10 years old"));
  EXPECT_THAT(error_of([&] { grown(surface, "", 25, &young); }), testing::HasSubstr("nothing would happen"));
}

std::vector<std::pair<int, double>> frames_of(const Settings& flags) {
  Timeline timeline;
  Parameters parameters;
  timeline.declare(parameters);
  for (const auto& [name, value] : flags) parameters.set(name, value);
  std::vector<std::pair<int, double>> frames;
  for (const FrameAge& frame : timeline.chosen_frames(25)) frames.emplace_back(frame.frame, frame.years);
  return frames;
}

TEST(Time, AMapIsNeverFinishedTwice) {
  const SurfaceMap surface = lattice(4);
  const ThicknessMap dusty = grown(surface, "--recipe painted-steel+dust", 10);
  EXPECT_THAT(error_of([&] { grown(surface, "--recipe painted-steel+dust", 20, &dusty); }),
              testing::HasSubstr("grow the recipe from the surface map"));
}

TEST(Time, AStepInAMapsPastGetsAWarning) {
  const SurfaceMap surface = lattice(2);
  const auto old = std::make_shared<ThicknessMap>(grown(surface, "--recipe copper", 20));
  const auto warnings = [&](const std::string& when) {
    Journal journal;
    const Growth growth(options_of("coat --layer wax --thickness 1um " + when), surface.header, old, journal);
    return journal.warnings().size();
  };
  for (const char* past : {"--at 5", "--during 0:10", "--during 0:19 --every 2"}) EXPECT_EQ(warnings(past), 1U) << past;
  for (const char* to_come : {"", "--at 25", "--during 5:", "--every 2"}) EXPECT_EQ(warnings(to_come), 0U) << to_come;
}

TEST(Timeline, TakesOneAgeAsTheRangeFromZero) {
  Timeline timeline;
  timeline.years = AgeRange{8, 8};
  timeline.frame_count = 3;
  EXPECT_EQ(timeline.chosen_frames(40)[1].years, 4);
}

TEST(Timeline, IsEvenEasedShiftedOrKeyed) {
  using Frames = std::vector<std::pair<int, double>>;
  EXPECT_EQ(frames_of({}), (Frames{{1, 25}}));
  EXPECT_EQ(frames_of({{"years", "0:40"}, {"frame-count", "3"}, {"first-frame", "1001"}}),
            (Frames{{1001, 0}, {1002, 20}, {1003, 40}}));
  EXPECT_EQ(frames_of({{"years", "0:64"}, {"frame-count", "3"}, {"easing", "eased"}}),
            (Frames{{1, 0}, {2, 8}, {3, 64}}));
  EXPECT_EQ(frames_of({{"years-at", "10=0,12=1,14=41"}, {"frames", "11-13x2,14"}}),
            (Frames{{11, 0.5}, {13, 21}, {14, 41}}));
  EXPECT_THAT(error_of([] {
                frames_of({{"years-at", "10=0,12=1"}, {"first-frame", "5"}});
              }),
              testing::HasSubstr("--first-frame"));
  EXPECT_THAT(error_of([] { frames_of({{"years", "0:40"}}); }), testing::HasSubstr("--frame-count"));
  EXPECT_THAT(error_of([] { frames_of({{"frame-count", "9"}, {"frames", "10"}}); }), testing::HasSubstr("no frame 10"));
}

std::string one_of(const std::vector<std::string>& texts) {
  return *rc::gen::elementOf(texts);
}

/// A value of a parameter's type, so that a new operator is drawn with no change here.
std::string random_value(const Parameter& parameter) {
  if (parameter.name == "layer") return one_of({"cuprite", "dust"});
  if (parameter.name == "pattern") return one_of({"none", "bricks"});
  if (parameter.name == "into") return one_of({"soot", "brochantite"});
  if (parameter.name == "matter") return one_of({"copper", "dust"});
  if (parameter.name == "removes" || parameter.name == "halo") return one_of({"", "cuprite", "dust"});
  if (parameter.name == "capacity") return one_of({"30nm", "7um"});
  if (parameter.name == "lifetime") return one_of({"0.1", "30"});
  if (parameter.name == "particle") return one_of({"0.5um", "3um"});
  if (parameter.hint == "THICKNESS") return one_of({"0", "30nm", "1um", "7um"});
  if (parameter.hint == "LENGTH|%") return one_of({"1mm", "9%", "0.3m"});
  if (parameter.hint == "NUMBER")
    return one_of({format_value(parameter.limits.value_or(std::pair(0, 0)).first), "0.4", "1"});
  if (parameter.hint == "EXPR") {
    return one_of(
        {"1", "0", "3*x", "z-0.5", "log(x-0.5)", "0/0", "fractal(40%)", "flakes(30%)", "thickness<2um", "1/(1+dust)"});
  }
  return parameter.hint.find('|') == std::string::npos ? "" : one_of(split(parameter.hint, "|"));
}

/// Steps that each have one of `timings`, after two that make the layers which the others may need.
std::vector<std::string> random_steps(const std::vector<std::string>& timings) {
  std::vector<std::string> steps{
      "--base copper coat --layer cuprite --thickness 1um deposit --layer dust --thickness 2um"};
  for (int count = *rc::gen::inRange(1, 8); count > 0; --count) {
    OperatorReference op = *rc::gen::elementOf(operator_reference());
    std::string step = op.name;
    for (const Parameter& shared : step_parameters()) {
      if (shared.name == "where" || (shared.name == "granularity" && *rc::gen::arbitrary<bool>()))
        op.parameters.push_back(shared);
    }
    for (const Parameter& parameter : op.parameters) {
      const std::string value = parameter.name == "rate" ? "" : random_value(parameter);
      if (!value.empty()) step += fmt::format(" --{} {}", parameter.name, value);
    }
    steps.push_back(step + " " + one_of(timings));
  }
  return steps;
}

const std::vector<std::string> any_timing{"", "--during 0:", "--during 1:6", "--at 3", "--every 2.5"};

RC_GTEST_PROP(RandomSteps, NeverMakeAThicknessNegativeOrNotANumber, ()) {
  const std::string command = join(random_steps(any_timing), " ");
  RC_LOG(command);
  for (const auto& channel : contents(grown(lattice(12), command, *rc::gen::element(0.0, 0.01, 3.0, 20.0)))) {
    RC_ASSERT(std::ranges::all_of(channel.second, [](float value) { return value >= 0 && std::isfinite(value); }));
  }
}

RC_GTEST_PROP(RandomSteps, WithNoSpanGiveTheSameInTwoCommandsAsInOne, ()) {
  std::vector<std::string> steps = random_steps({""});
  std::erase_if(steps, [](const std::string& step) {
    return step.starts_with("corrode") || step.starts_with("wash") || step.starts_with("settle") ||
           step.starts_with("accrue") || step.starts_with("recede");
  });
  const auto cut = steps.begin() + *rc::gen::inRange<int>(1, steps.size() + 1);
  RC_LOG(join(steps, "\n"));
  const SurfaceMap surface = lattice(12);
  const ThicknessMap first = grown(surface, join({steps.begin(), cut}, " "));
  const ThicknessMap in_two = grown(surface, join({cut, steps.end()}, " "), {}, &first);
  const ThicknessMap in_one = grown(surface, join(steps, " "));
  RC_ASSERT(contents(in_two) == contents(in_one));
  RC_ASSERT(in_two.header.stacks == in_one.header.stacks);
  RC_ASSERT(in_two.header.history == in_one.header.history);
}

RC_GTEST_PROP(RandomSteps, GiveTheSameAtAnAgeWhateverCameBefore, ()) {
  const std::string command = join(random_steps(any_timing), " ");
  RC_LOG(command);
  const SurfaceMap surface = lattice(12);
  Journal journal;
  Growth growth(options_of(command), surface.header, nullptr, journal);
  for (int frame = 0; frame < 3; ++frame) growth.at(surface, *rc::gen::inRange(0, 100) / 10.0);
  RC_ASSERT(contents(growth.at(surface, 5.5)) == contents(grown(surface, command, 5.5)));
}

RC_GTEST_PROP(RandomSteps, WithSpansChangeContinuouslyWithAge, ()) {
  const std::string command = join(random_steps({"--during 0:", "--during 1:6"}), " ");
  RC_LOG(command);
  const SurfaceMap surface = lattice(12);
  Journal journal;
  Growth growth(options_of(command), surface.header, nullptr, journal);
  // The ends of a span, a rung of the ladder, and an age between.
  const double years = *rc::gen::element(1.0, 2.0, 3.3, 6.0);
  // A span whose amount goes with a root of the time starts with an infinite slope, so the two ages are very close.
  const Channels before = contents(growth.at(surface, years - 1e-13));
  for (const auto& [name, after] : contents(growth.at(surface, years + 1e-13))) {
    for (Site site = 0; site < after.size(); ++site) RC_ASSERT(std::abs(after[site] - before.at(name)[site]) < 0.2F);
  }
}

}  // namespace
}  // namespace patina::test
