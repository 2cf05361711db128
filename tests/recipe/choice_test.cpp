#include <gmock/gmock.h>

#include "patina/optics/colour.h"
#include "patina/recipe/recipe.h"

namespace patina::test {
namespace {

MeanMaterial look_of(const char* hex, float roughness, float share = 1) {
  const V3f colour = parse<Colour>(hex).rgb;
  return {share, {colour.x, colour.y, colour.z}, roughness};
}

/// What `auto` makes of a textured part, with its settings and its reason.
std::string verdict_on(const std::string& name, const MeanMaterial& other, const MeanMaterial& metal = {},
                       float scratched_share = 0) {
  Journal journal;
  Inputs inputs(journal);
  static const Recipe table = load_recipe({{"auto", "--recipe", true}}, inputs);
  PartInfo part{name, name, false, true};
  part.look = {metal, other, 0, true, true, "", scratched_share};
  const Verdict verdict =
      choose(table.choices, part, has_both_shares(part) ? PartShare::other : PartShare::whole).value_or(Verdict());
  std::string text = verdict.recipe.text;
  for (const auto& [parameter, value] : verdict.settings) text += " " + parameter + "=" + value.text;
  return text + ": " + verdict.reason;
}

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Choice, TakesPaintWithMetalInItsScratchesForPaintedSteel) {
  const MeanMaterial scratches = look_of("#a0a0a0", 0.4F, 0.004F);
  EXPECT_THAT(verdict_on("thing", look_of("#505860", 0.6F), scratches, 0.004F),
              AllOf(StartsWith("painted-steel:"), HasSubstr("metal shows through")));
  EXPECT_THAT(verdict_on("thing", look_of("#505860", 0.6F)), AllOf(StartsWith("dirt:"), HasSubstr("unsure")));
  EXPECT_THAT(verdict_on("barrel", look_of("#405873", 0.36F), scratches, 0.004F),
              AllOf(StartsWith("painted-steel gauge=1.2mm:"), HasSubstr("(sure)")));
  // Nails don't make a crate steel.
  EXPECT_THAT(verdict_on("crate", look_of("#785034", 0.7F), scratches, 0.004F), StartsWith("wood:"));
}

TEST(Choice, LetsNoNameDecideAlone) {
  const MeanMaterial brown = look_of("#785034", 0.7F);
  EXPECT_THAT(verdict_on("bench", brown), StartsWith("wood:"));
  EXPECT_THAT(verdict_on("bench_vice", look_of("#5a4636", 0.7F, 0.8F), look_of("#909090", 0.4F, 0.2F), 0.03F),
              StartsWith("painted-steel:"));
  EXPECT_THAT(verdict_on("water", look_of("#3060a0", 0.2F)), StartsWith("dirt:"));
  EXPECT_THAT(verdict_on("water_bottle", look_of("#3060a0", 0.2F)), StartsWith("plastic:"));
  EXPECT_THAT(verdict_on("water_bottle", {}, look_of("#c0c0c0", 0.3F)), StartsWith("plated-steel:"));
  EXPECT_THAT(verdict_on("wood_screw", {}, look_of("#c0c0c0", 0.3F)), StartsWith("plated-steel:"));
  EXPECT_THAT(verdict_on("oak_door", look_of("#306040", 0.5F)), StartsWith("painted-wood:"));
}

TEST(Choice, DoesNotRustBlackMetal) {
  EXPECT_THAT(verdict_on("thing", {}, look_of("#181818", 0.4F)), StartsWith("aluminium:"));
}

TEST(Choice, NamesTheRivalWhenItIsNotSure) {
  EXPECT_THAT(verdict_on("RubberWood", look_of("#404040", 0.7F)), HasSubstr("(unsure; or else wood)"));
}

}  // namespace
}  // namespace patina::test
