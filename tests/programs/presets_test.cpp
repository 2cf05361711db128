#include <set>

#include "patina/core/presets.h"
#include "weathered.h"
#include "workshop.h"

namespace patina::test {
namespace {

/// A ball half sunk in a block: it has tops, walls, edges, a crease and shelter.
const Weathered& small_monument() {
  static const Weathered monument = [] {
    BakeOptions options = only({"all"});
    options.rays = 16;
    options.streak_width = PatternLength::percent(2);
    return Weathered(combined({box({-0.3F, 0, -0.2F}, {0.3F, 0.3F, 0.2F}), sphere({0.1F, 0.42F, 0}, 0.16F, 16)}),
                     options, 64);
  }();
  return monument;
}

/// Heat and dust come at once, and care at intervals. Every other preset works steadily.
std::vector<std::string> timed_presets() {
  std::vector<std::string> names = preset_names("recipe");
  std::erase_if(names, [](const std::string& name) {
    return std::set<std::string>{"dust", "steel-tempered", "repainting", "cleaning", "waxing"}.contains(name);
  });
  return names;
}

/// For each layer that either has, the mean absolute difference as a share of the first's mean.
std::map<std::string, double> layer_changes(const ThicknessMap& from, const ThicknessMap& to) {
  std::map<std::string, double> changes;
  for (const Layer& layer : from.layers) {
    std::vector<float> gaps = layer_of(to, layer.name);
    std::ranges::transform(gaps, layer.thickness_um, gaps.begin(), [](float a, float b) { return std::abs(a - b); });
    changes[layer.name] = small_monument().volume(gaps) / (small_monument().volume(layer.thickness_um) + 1e-4);
  }
  return changes;
}

TEST(Presets, GrowWithNoWarningAndTakeDustOnTop) {
  for (const std::string& name : preset_names("recipe")) {
    Journal journal;
    Growth growth(options_of("--recipe " + name + "+dust"), small_monument().map.header, nullptr, journal);
    const ThicknessMap map = growth.at(small_monument().map, growth.default_years());
    EXPECT_THAT(journal.warnings(), testing::IsEmpty()) << name;
    EXPECT_EQ(map.header.stacks.at(0).layers.back(), "dust") << name;
    EXPECT_GT(small_monument().mean_um(layer_of(map, "dust"), facing({0, 1, 0})), 2) << name;
  }
}

TEST(Presets, CanAllShareOneModel) {
  SurfaceHeader surface = small_monument().map.header;
  surface.parts.clear();
  GrowthOptions options;
  for (const std::string& name : preset_names("recipe")) {
    surface.parts.push_back({name, ""});
    options.parts.push_back(fmt::format("{0}={0}", name));
  }
  Journal journal;
  EXPECT_EQ(Growth(options, surface, nullptr, journal).header_at(1).stacks.size(), surface.parts.size());
}

TEST(Presets, CanBeStrippedToTheBase) {
  for (const std::string& name : timed_presets()) {
    const ThicknessMap stripped = small_monument().grow("--recipe " + name + " erode --thickness 20mm --at 30", 30);
    for (const Layer& layer : stripped.layers) EXPECT_EQ(std::ranges::max(layer.thickness_um), 0) << name << layer.name;
  }
}

TEST(Presets, AnswerToTheClimate) {
  // For each, a layer or the loss that a dry, clean place slows, or that the sun there speeds.
  const Settings slowed{{"aluminium", "loss"},      {"brass-antique", "brown-patina"},
                        {"brick", "algae"},         {"bronze", "brochantite"},
                        {"cast-iron", "loss"},      {"concrete", "loss"},
                        {"copper", "brochantite"},  {"galvanised-steel", "loss"},
                        {"gilded-bronze", "loss"},  {"glass", "water-spots"},
                        {"lead", "loss"},           {"limestone", "loss"},
                        {"masonry", "algae"},       {"moss", "moss"},
                        {"painted-steel", "loss"},  {"painted-wall", "algae"},
                        {"painted-wood", "mildew"}, {"plated-steel", "loss"},
                        {"soil-line", "soil-moss"}, {"silver-tarnish", "old-tarnish"},
                        {"steel-rust", "loss"},     {"weathering-steel", "loss"},
                        {"wood", "mildew"},         {"zinc", "loss"}};
  const auto volume = [](const std::string& name, const std::string& what, const std::string& climate) {
    const ThicknessMap map = small_monument().grow(fmt::format("--recipe {} --climate {}", name, climate), 40);
    return small_monument().volume(what == "loss" ? map.loss_um : layer_of(map, what));
  };
  for (const auto& [name, what] : slowed)
    EXPECT_LT(volume(name, what, "arid"), 0.5 * volume(name, what, "urban")) << name;
  for (const char* name : {"plastic", "rubber"}) {
    EXPECT_GT(volume(name, "faded", "arid"), 1.3 * volume(name, "faded", "urban")) << name;
    EXPECT_LT(volume(name, "faded", "indoor"), 0.1 * volume(name, "faded", "urban")) << name;
  }
}

TEST(Presets, GrowFurtherToWhatOneRunGives) {
  for (const std::string& name : timed_presets()) {
    for (const auto& [first, last] : {std::pair(1.2, 5.0), {13.0, 27.0}, {38.0, 40.0}}) {
      const ThicknessMap young = small_monument().grow("--recipe " + name, first);
      for (const auto& [layer, change] : layer_changes(small_monument().grow("--recipe " + name, last),
                                                       small_monument().grow("--recipe " + name, last, &young))) {
        EXPECT_LT(change, 0.05) << layer << " of " << name << " from " << first << " years";
      }
    }
  }
}

TEST(Presets, NeitherJumpNorPulseInATimeLapse) {
  for (const std::string& name : timed_presets()) {
    Journal journal;
    Growth growth(options_of("--recipe " + name), small_monument().map.header, nullptr, journal);
    std::map<std::string, std::vector<double>> volumes;
    for (int years = 12; years < 70; years += 2) {
      for (const Layer& layer : growth.at(small_monument().map, years).layers) {
        volumes[layer.name].push_back(small_monument().volume(layer.thickness_um));
      }
    }
    for (const auto& [layer, series] : volumes) {
      // A layer may rise and then fall. Any other change of its volume is a pulse.
      double travelled = 0;
      for (std::size_t i = 1; i < series.size(); ++i) travelled += std::abs(series[i] - series[i - 1]);
      const double peak = std::ranges::max(series);
      EXPECT_LE(travelled, 2 * peak - series.front() - series.back() + 0.1 * peak + 1e-4) << layer << " of " << name;
    }
  }
}

TEST(Presets, BareMetalsLoseWhatIso9224SaysOnAnOpenPanel) {
  BakeOptions options = only({"all"});
  options.streak_width = PatternLength{0.02};
  const Weathered panel(quad({0, 0, 0}, {1, 0, 0}, {0, 0.7071F, -0.7071F}), options, 32);
  for (const auto& [recipe, metal] : {std::pair("steel-rust", "steel"), {"zinc", "zinc"}, {"copper", "copper"}}) {
    for (const std::string& climate : preset_names("climate")) {
      for (const double years : {1, 10, 50}) {
        const ThicknessMap standard =
            grown(lattice(2), fmt::format("--base {} --climate {} corrode", metal, climate), years);
        const ThicknessMap map = panel.grow(fmt::format("--recipe {} --climate {}", recipe, climate), years);
        EXPECT_NEAR(panel.mean_um(map.loss_um) / standard.loss_um[0], 1, 0.2) << recipe << climate << years;
      }
    }
  }
  const auto loss_um = [&](const std::string& recipe) {
    return panel.mean_um(panel.grow("--climate marine --recipe " + recipe, 50).loss_um);
  };
  EXPECT_GT(loss_um("bronze"), 0.5 * loss_um("copper"));
}

TEST(Presets, LimestoneIsStainedOnlyByCopperAboveIt) {
  const Workshop shop;
  shop.must("patina preprocess ball.obj -o surface.exr --resolution 128 --rays 16 --streak-width 1%");
  const auto stain_um = [&](const std::string& above) {
    shop.must("patina grow surface.exr -o aged.exr --recipe limestone --years 20 --part Ball=" + above);
    Journal journal;
    return std::ranges::max(read_thickness_map(shop / "aged.exr", journal).find_layer("copper-stain")->thickness_um);
  };
  EXPECT_GT(stain_um("copper"), 0.3F);
  EXPECT_EQ(stain_um("zinc"), 0);
}

}  // namespace
}  // namespace patina::test
