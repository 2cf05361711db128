#include "patina/studio/swatch.h"

#include "patina/bake/bake.h"
#include "patina/core/parallel.h"
#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "patina/core/toml.h"
#include "patina/growth/growth.h"
#include "patina/optics/recolour.h"
#include "patina/picture/lettering.h"
#include "patina/pipeline/render.h"
#include "swatch_shapes.h"

namespace patina {
namespace {

constexpr PixelSize standard_cell{256, 320};

struct SwatchSample {
  GrowthOptions growth;
  std::optional<double> years;
  std::string caption;
};

/// Some names, such as "copper", are both; then it is the recipe.
bool names_a_recipe(const std::string& subject, Journal& journal) {
  if (MaterialName(subject).colour) return false;
  std::error_code unreadable;
  if (subject.find('+') != std::string::npos && !std::filesystem::is_regular_file(subject, unreadable)) return true;
  if (is_path(subject)) {
    const TomlNode file = read_toml(subject, journal);
    return std::ranges::any_of(std::array{"step", "base", "include", "choice", "parts"},
                               [&](const char* key) { return file.find(key) != nullptr; });
  }
  std::vector<std::string> names = preset_names("recipe");
  if (std::ranges::count(names, lower_case(subject)) > 0) return true;
  const std::vector<std::string> materials = preset_names("material");
  if (std::ranges::count(materials, lower_case(subject)) > 0) return false;
  std::ranges::set_union(preset_names("recipe"), materials, std::back_inserter(names = {}));
  fail_usage("--swatch: {}", unknown_name("recipe or material", subject, names));
}

/// To two digits, which is also what its caption says.
double rounded_for_caption(double value) {
  return parse<double>(fmt::format("{:.2g}", value));
}

/// Ages crowd towards the start, where a surface changes fastest.
std::vector<SwatchSample> recipe_samples(const SwatchOptions& swatch, const GrowthOptions& growth,
                                         double default_years) {
  const AgeRange span = swatch.years.value_or(AgeRange{0, default_years});
  if (!std::isfinite(span.to)) fail_usage("--years: a swatch needs a last age, as in 0:40");
  const int count = span.from == span.to ? 1 : swatch.count;
  std::vector<SwatchSample> samples;
  for (int i = 0; i < count; ++i) {
    const double share = count == 1 ? 1 : std::pow(static_cast<double>(i) / (count - 1), 2.5);
    const double years = share == 1 ? span.to : span.from + rounded_for_caption(share * (span.to - span.from));
    samples.push_back({growth, years, fmt::format("{:g} {}", years, years == 1 ? "year" : "years")});
  }
  return samples;
}

/// Each coat is a quarter as thick as the next, which reaches from a film to a crust.
std::vector<SwatchSample> coat_samples(const SwatchOptions& swatch, const std::string& material, GrowthOptions growth) {
  growth.base = swatch.base;
  std::vector<SwatchSample> samples;
  for (int i = swatch.count - 1; i >= 0; --i) {
    const double thickest = swatch.thickest.micrometres;
    const Thickness thickness{i == 0 ? thickest : rounded_for_caption(std::ldexp(thickest, -2 * i))};
    growth.steps = {{"coat", {{"layer", "coat"}, {"material", material}, {"thickness", format_value(thickness)}}}};
    const double um = thickness.micrometres;
    samples.push_back({growth, {}, um < 1 ? fmt::format("{:g} nm", um * 1000) : fmt::format("{:g} µm", um)});
  }
  return samples;
}

std::vector<SwatchSample> samples_of(const SwatchOptions& swatch, const SurfaceHeader& header, Journal& journal) {
  const std::string subject = swatch.subject.value_or("");
  GrowthOptions growth;
  growth.climate = swatch.climate;
  // The patterns of a statue, whose recipes these are, would be too fine to see on something this small.
  growth.pattern_size = Length{0.4};
  growth.settings = swatch.settings;
  const bool is_recipe = names_a_recipe(subject, journal);
  if (swatch.base && is_recipe && std::ranges::count(preset_names("material"), lower_case(subject)) == 0) {
    fail_usage("--base: '{}' is a recipe, and a swatch puts only a material on another base", subject);
  }
  if (swatch.base) return coat_samples(swatch, subject, growth);
  if (!is_recipe) {
    if (swatch.years) fail_usage("--years: '{}' is a material, and only a recipe has years", subject);
    growth.base = subject;
    return {{growth, {}, std::filesystem::path(subject).stem().string()}};
  }
  growth.recipe = subject;
  return recipe_samples(swatch, growth, Growth(growth, header, nullptr, journal).default_years());
}

/// In the strip under the sample, where the ground is.
void draw_caption(Image& cell, const std::string& caption) {
  const int size = std::max(std::min(cell.height / 16, cell.width / 10), 6);
  draw_text(cell, caption, (cell.width - text_width(caption, size)) / 2, cell.height - size * 2 / 3, size, V3f(0.8F));
}

}  // namespace

void SwatchOptions::declare(Parameters& p) {
  p.begin_group("Swatches");
  p.add("swatch", subject, "previews a recipe or a material, instead of a thickness map").shown_as("NAME|FILE");
  p.add_choice("swatch-shape", shape, {"ball", "strip"}, "a strip bends from a roof to a wall");
  p.add("swatch-count", count, "how many ages or thicknesses to show").range(1, 24);
  p.add("years", years, "the recipe's ages, such as 0:40; else up to its own");
  p.add_each("set", settings, "a value for one of the recipe's parameters").shown_as("NAME=VALUE");
  p.add("base", base, "shows the material as a layer on this one");
  p.add("thickest", thickest, "the last of those layers").range(0.001, 1e4);
  climate.declare(p);
}

void render_swatch(const SwatchOptions& swatch, const RenderOptions& options, const std::filesystem::path& output,
                   Journal& journal) {
  const CancellationScope scope(&journal);
  options.check();
  passes_for(output, options.film);
  journal.check_output(output);
  Journal quiet;
  Mesh mesh = swatch.shape == SwatchShape::ball ? swatch_ball() : swatch_strip();
  AtlasOptions atlas;
  atlas.resolution = std::clamp(options.size.value_or(standard_cell).height * 3 / 2, 64, 2048);
  Raster raster = rasterise(mesh, make_atlas(mesh, atlas, quiet));
  const std::vector<SwatchSample> samples = samples_of(swatch, raster.map.header, journal);
  const SurfaceMap surface = bake_maps(mesh, std::move(raster), {}, quiet);

  const auto count = static_cast<int>(samples.size());
  const PixelSize size = options.size.value_or(PixelSize{standard_cell.width * count, standard_cell.height});
  if (size.width < count) fail_usage("--size: {} samples need at least as many pixels across", count);
  RenderOptions cell_options = options;
  cell_options.size = {(size.width + count - 1) / count, size.height};
  cell_options.camera.zoom *= 0.85;
  const Renderer renderer(mesh, surface, cell_options, WithPasses::no, journal);

  Picture row{Image(size.width, size.height, 4), {}};
  for (int i = 0; i < count; ++i) {
    Growth growth(samples[i].growth, surface.header, nullptr, journal);
    Image cell = renderer.still(growth.at(surface, samples[i].years.value_or(0))).colour;
    draw_caption(cell, samples[i].caption);
    const int left = size.width * i / count;
    for (int y = 0; y < size.height; ++y) std::copy_n(cell.at(0, y), 4 * cell.width, row.colour.at(left, y));
  }
  write_picture(output, row, options.film, journal);
}

}  // namespace patina
