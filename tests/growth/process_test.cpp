#include <gmock/gmock.h>

#include "growth/lattice.h"
#include "patina/core/presets.h"
#include "patina/growth/reference.h"
#include "patina/recipe/releases.h"
#include "support/scratch.h"

namespace patina::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class Processes : public testing::Test {
 protected:
  Processes() {
    folder.write("glazing.toml", R"toml(law = "a coat as deep as it is told"
basis = "fitted"
[controls]
gloss = { type = "number", default = 1, range = [0, 4], help = "how much" }
[parameters]
layer = { type = "text", default = "wax" }
depth = { type = "length", default = "2um" }
share = { type = "number", default = "x > 0.5" }
[define]
amount = "gloss * share"
[[unfit]]
when = "chloride > 50"
says = "salt lifts it"
[[step]]
op = "coat"
layer = "$layer"
thickness = "$depth"
where = "amount"
)toml");
  }

  ThicknessMap grow(const std::string& text, const std::string& flags = "") const {
    return grown(lattice(2), "--recipe " + folder.write("mine.toml", text).string() + " " + flags);
  }

  /// What growth says while it plans a recipe.
  std::vector<std::string> notices(const std::string& text, const std::string& flags = "") const {
    std::vector<std::string> said;
    Journal journal({[&](const std::string& notice) { said.push_back(notice); }, {}, {}});
    const Growth growth(options_of("--recipe " + folder.write("mine.toml", text).string() + " " + flags),
                        lattice(2).header, nullptr, journal);
    return said;
  }

  Scratch folder;
};

TEST_F(Processes, TakeArgumentsAndKeepTheirNamesToThemselves) {
  const ThicknessMap map = grow(R"toml([define]
amount = "5"
x = "0"
[[step]]
use = "glazing.toml"
[[step]]
name = "second"
use = "glazing.toml"
layer = "lacquer"
depth = "3um"
share = "amount + glazing.amount"
)toml");
  EXPECT_THAT(layer_of(map, "wax"), ElementsAre(0, 2, 0, 2));
  EXPECT_THAT(layer_of(map, "lacquer"), ElementsAre(15, 18, 15, 18));
}

TEST_F(Processes, GiveTheirControlsToTheRecipeAndAreScaledByWhere) {
  const std::string recipe = "[[step]]\nuse = 'glazing.toml'\nshare = 1\nwhere = 'x < 0.5'\n";
  EXPECT_THAT(layer_of(grow(recipe, "--set gloss=3"), "wax"), ElementsAre(6, 0, 6, 0));
  EXPECT_THAT(layer_of(grow("[parameters]\ngloss = 2\n" + recipe), "wax"), ElementsAre(4, 0, 4, 0));
  EXPECT_THAT(error_of([&] { grow(recipe, "--set depth=3um"); }), HasSubstr("unknown recipe parameter 'depth'"));
}

TEST_F(Processes, AreChangedSkippedAndPassedByTheRecipeThatIncludesThem) {
  folder.write("glazed.toml", "base = 'copper'\n[[step]]\nuse = 'glazing.toml'\nshare = 1\n");
  const std::string head = "include = 'glazed.toml'\n[[step]]\n";
  EXPECT_EQ(layer_of(grow(head + "name = 'glazing'\ndepth = '7um'"), "wax")[0], 7);
  const std::string soot = "op = 'coat'\nlayer = 'soot'\nthickness = '1um'\n";
  EXPECT_THAT(grow(head + soot + "before = 'glazing'").header.stacks[0].layers, ElementsAre("soot", "wax"));
  EXPECT_THAT(grow(head + soot + "[[step]]\nname = 'glazing'\nskip = true").header.stacks[0].layers,
              ElementsAre("soot"));
}

TEST_F(Processes, TakeASharedControlsRangeAndMayGiveTheirOwnDefault) {
  const std::string step = "\n[[step]]\nop = 'coat'\nlayer = 'wax'\nthickness = '1um'\nwhere = 'wear'\n";
  EXPECT_EQ(layer_of(grow("[parameters]\nwear = { shared = true, default = 3 }" + step), "wax")[0], 3);
  EXPECT_THAT(error_of([&] { grow("[parameters]\nwear = { shared = true }" + step, "--set wear=99"); }),
              HasSubstr("0 to 20"));
  EXPECT_THAT(error_of([&] { grow("[parameters]\nware = { shared = true }" + step); }), HasSubstr("'wear'"));
}

TEST_F(Processes, HaveTheirMistakesNamed) {
  folder.write("loop.toml", "[[step]]\nuse = 'loop.toml'");
  for (const auto& [step, cause] : Settings{{"use = 'soilng'", "mine.toml:2: unknown process 'soilng'; did you mean"},
                                            {"use = 'glazing.toml'\ndept = '1um'", "mine.toml:3: unknown parameter"},
                                            {"use = 'glazing.toml'\ndepth = 3", "mine.toml:3: '3' has no unit"},
                                            {"use = 'glazing.toml'\ngloss = 2", "set it under [parameters]"},
                                            {"use = 'glazing.toml'\nop = 'coat'", "either 'op' or 'use'"},
                                            {"use = 'loop.toml'", "loop.toml includes loop.toml"}}) {
    EXPECT_THAT(error_of([&, &text = step] { grow("[[step]]\n" + text); }), HasSubstr(cause));
  }
}

TEST_F(Processes, StoreTheirLawsAndSayWhereTheyAreUnfit) {
  const std::string recipe = "[[step]]\nuse = 'glazing.toml'";
  const ThicknessMap map = grow(recipe, "--climate marine");
  EXPECT_EQ(map.header.stacks[0].recipe, "mine.toml");
  EXPECT_EQ(map.header.parameters.at("law.mine.toml.glazing"), "fitted: a coat as deep as it is told");
  EXPECT_THAT(notices(recipe, "--climate marine"), ElementsAre(HasSubstr("salt lifts it")));
  EXPECT_THAT(notices(recipe), testing::IsEmpty());
}

TEST(Overlays, JoinEveryRecipeAndOneAnother) {
  const SurfaceHeader surface = lattice(2).header;
  Journal journal;
  int overlays = 0;
  for (const std::string& over : preset_names("recipe")) {
    if (recipe_reference(over, journal).description.find("goes over any") == std::string::npos) continue;
    ++overlays;
    for (const std::string& under : preset_names("recipe")) {
      EXPECT_NO_THROW(Growth(options_of(fmt::format("--recipe {}+{}", under, over)), surface, nullptr, journal))
          << under << "+" << over;
    }
  }
  EXPECT_GE(overlays, 9);
}

using StoredRecipes = Processes;

TEST_F(StoredRecipes, SetARenamedParameterInAnyWay) {
  const Channels wanted = contents(grow("include = 'copper'", "--set soiling=3"));
  EXPECT_NE(wanted, contents(grow("include = 'copper'")));
  for (const auto& [text, flags] : Settings{{"include = 'copper'", "--set grime=3"},
                                            {"include = 'copper'\n[parameters]\ngrime = 3", ""},
                                            {"years = 40\n[parameters]\nGrime = 3\n[parts]\n'*' = 'copper'", ""}}) {
    EXPECT_EQ(contents(grow(text, flags)), wanted) << text;
    EXPECT_THAT(notices(text, flags), Contains(HasSubstr("is now called 'soiling'"))) << text;
  }
  const std::string reads =
      "include = 'copper'\n[[step]]\nop = 'coat'\nlayer = 'wax'\nthickness = '1um'\nwhere = 'grime'";
  EXPECT_EQ(layer_of(grow(reads, "--set grime=3"), "wax")[0], 3);
}

TEST_F(StoredRecipes, KeepAParameterOfTheirOwnThatAnotherPresetOnceHad) {
  const ThicknessMap map = grow("include = 'copper'\n[parameters]\nsmoke = 0", "--set smoke=0");
  EXPECT_EQ(contents(map), contents(grow("include = 'copper'")));
}

TEST_F(StoredRecipes, GetTheirReleasesPresetIfTheyNameItsSteps) {
  const std::string then = "include = '" + source_path("presets/releases/1-1/copper.toml").string() + "'\n";
  const std::string coat = "[[step]]\nop = 'coat'\nlayer = 'wax'\nthickness = '1um'\n";
  for (const std::string& rest :
       {std::string("[[step]]\nname = 'corrosion'\nwhere = 0.5"), std::string("[[step]]\nname = 'soot'\nskip = true"),
        coat + "before = 'corrosion'", coat + "where = 'pace'", std::string("[define]\npace = '0.5'")}) {
    EXPECT_EQ(contents(grow("include = 'copper'\n" + rest)), contents(grow(then + rest))) << rest;
    EXPECT_THAT(notices("include = 'copper'\n" + rest), ElementsAre(HasSubstr("Patina 1.1's presets"))) << rest;
  }
  EXPECT_THAT(notices("include = 'copper'\n" + coat), testing::IsEmpty());
  EXPECT_EQ(mean(layer_of(grow("include = 'copper'\n[define]\npace = '1'", "--set soiling=0"), "soot")), 0);
}

TEST_F(StoredRecipes, FindEveryParameterThatAPresetEverHad) {
  Journal journal;
  const SurfaceHeader surface = lattice(2).header;
  for (const auto& file : std::filesystem::recursive_directory_iterator(source_path("presets/releases"))) {
    if (file.path().parent_path().filename() == "releases") continue;
    GrowthOptions options;
    options.recipe = file.path().stem();
    for (const RecipeParameter& parameter : recipe_reference(file.path(), journal).parameters)
      options.settings.push_back(parameter.name + "=" + parameter.value);
    EXPECT_NO_THROW(Growth(options, surface, nullptr, journal)) << file.path();
  }
}

TEST_F(StoredRecipes, HaveAllTheNamesOfTheirReleaseListed) {
  Journal journal;
  for (const Release& release : earlier_releases(journal)) {
    std::set<std::string> names;
    for (const auto& file : std::filesystem::directory_iterator(release.folder)) {
      const TomlNode document = read_toml(file, journal);
      for (const TomlNode& table : document.items) {
        for (const TomlNode& item : table.items) {
          if (table.key == "define") names.insert(expression_name(item.key));
          if (table.key == "step" && item.find("name") != nullptr) names.insert(item.find("name")->text);
        }
      }
    }
    EXPECT_EQ(release.names, names) << release.number;
  }
}

TEST_F(StoredRecipes, KnowAStepsKeyByItsFormerName) {
  const std::string step = "[[step]]\nop = 'coat'\nlayer = 'wax'\nthickness = '1um'\nwhere = 'x'\n";
  EXPECT_THAT(grow(step + "grain = '2m'").header.history, ElementsAre(HasSubstr("--granularity 2m")));
}

TEST_F(StoredRecipes, GoOnWithThePresetThatGrewAMap) {
  const std::string then = "--recipe " + source_path("presets/releases/1-1/painted-steel.toml").string();
  const ThicknessMap young = grown(lattice(4), then, 10);
  EXPECT_EQ(contents(grown(lattice(4), "--recipe painted-steel", 20, &young)),
            contents(grown(lattice(4), then, 20, &young)));
}

using PartRules = Processes;

TEST_F(PartRules, HoldWhenAMapGrowsOnUnlessOneNamesThePart) {
  const SurfaceMap surface = lattice(4);
  const ThicknessMap young = grown(surface, "--recipe bronze --part East=limestone", 10);
  const ThicknessMap older = grown(surface, "--recipe bronze+water-line", 20, &young);
  EXPECT_EQ(older.header.stacks[1].base, "limestone");
  EXPECT_EQ(layer_of(older, "cuprite").back(), 0);
  EXPECT_GT(older.loss_um.back(), 1.5 * young.loss_um.back());
  EXPECT_EQ(grown(surface, "--recipe bronze --part East=zinc", 20, &young).header.stacks[1].base, "zinc");
}

TEST_F(PartRules, RefuseAParameterThatNoPartTakes) {
  EXPECT_THAT(error_of([&] { grow("[parameters]\nsoilng = 0\n[parts]\n'*' = 'copper'"); }),
              HasSubstr("mine.toml:2: no part's recipe has a parameter 'soilng'"));
}

TEST_F(PartRules, GiveAChosenRecipeNoBaseFromTheFlag) {
  const ThicknessMap map = grow("years = 1\n[[choice]]\nrecipe = 'dirt'", "--base gold");
  EXPECT_EQ(map.header.stacks[0].base, "");
}

TEST(Near, TakesLengthsAsRealAndReportsAMiss) {
  SurfaceMap surface = lattice(2);
  surface.header.source_to_model.setScale(0.01);
  const auto coat = [&](const std::string& where) {
    return layer_of(grown(surface, "coat --layer wax --thickness 1um --where " + where), "wax");
  };
  EXPECT_THAT(coat("near(75cm,0,25cm,10cm)"), ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(coat("near(75,0,25,10cm)"), ElementsAre(0, 1, 0, 0));

  Journal journal;
  Growth(options_of("coat --layer wax --thickness 1um --where near(75cm,2m,25cm,10cm)"), surface.header, nullptr,
         journal)
      .at(surface, 0);
  EXPECT_THAT(journal.warnings(), ElementsAre(HasSubstr("misses the model, whose nearest point is 2 m away")));
}

}  // namespace
}  // namespace patina::test
