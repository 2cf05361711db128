#include "patina/fit/fit.h"

#include "patina/core/files.h"
#include "patina/core/parallel.h"
#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "patina/core/toml.h"
#include "patina/picture/captioned_sheet.h"
#include "patina/pipeline/stored_maps.h"
#include "patina/studio/trials.h"
#include "target.h"
#include "unknowns.h"

namespace patina {
namespace {

/// About those of a map of 512 x 512. A photograph is compared at a much smaller size.
constexpr std::size_t working_sites = 170'000;
constexpr std::size_t working_sites_for_photograph = 40'000;
constexpr PixelSize comparison_size{512, 512};
constexpr std::size_t fit_budget_bytes = std::size_t{1} << 27;

GrowthOptions growth_of(const FitJob& job, const Guess& guess) {
  GrowthOptions options = job.growth;
  options.look = Look::replace;
  for (const auto& [name, value] : guess.parameters) options.settings.push_back(fmt::format("{}={}", name, value));
  return options;
}

/// A value as the written recipe needs it: a file's name goes from that recipe's folder.
std::string value_from(const std::filesystem::path& recipe_file, const std::string& text) {
  const std::string name = text.substr(0, std::min(text.find_first_of(":#", text.rfind('.')), text.size()));
  std::error_code unreadable;
  if (!is_path(name) || !std::filesystem::is_regular_file(name, unreadable)) return text;
  return path_from(recipe_file, name).generic_string() + text.substr(name.size());
}

std::string closeness_text(const Closeness& measured) {
  return fmt::format("colours {:.1f}{}", measured.colours,
                     measured.pattern ? fmt::format(", pattern {:.2f}", *measured.pattern) : "");
}

std::string recipe_text(const FitJob& job, const Fitted& fitted) {
  const std::string recipe = job.growth.recipe.value_or("");
  std::vector<std::string> includes;
  std::error_code unreadable;
  for (const std::string& name :
       std::filesystem::is_regular_file(recipe, unreadable) ? std::vector{recipe} : split(recipe, "+"))
    includes.push_back(toml_string(value_from(job.output, name)));

  const std::string description =
      fmt::format("Fitted to {}{}: {}", job.photograph.value_or(job.input).filename().string(),
                  job.growth.seed ? fmt::format(" with seed {}", *job.growth.seed) : "", closeness_text(fitted.after));
  std::string text = fmt::format("description = {}\ninclude = [{}]\nyears = {}\n", toml_string(description),
                                 join(includes, ", "), format_value(fitted.years));
  if (const auto& climate = job.growth.climate.name)
    text += fmt::format("climate = {}\n", toml_string(value_from(job.output, *climate)));

  Settings values = fitted.parameters;
  for (const auto& [name, value] : held_parameters(job)) values[name] = value_from(job.output, value);
  if (!values.empty()) text += "\n[parameters]\n";
  for (const auto& [name, value] : values) {
    const bool is_bare = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
    const bool is_number = fitted.parameters.contains(name) && value.find_first_of("#m") == std::string::npos;
    text += fmt::format("{} = {}\n", is_bare ? name : toml_string(name), is_number ? value : toml_string(value));
  }
  return text;
}

/// The recipe's age and parameters that bring it nearest to the target.
Fitted search(const FitJob& job, const Unknowns& unknowns, const SurfaceMap& working, const Target& target,
              Journal& journal) {
  // A growth's notices would be the same each time.
  Journal unheard;
  GrownMaps grown(working, fit_budget_bytes);
  std::optional<Growth> growth;
  Settings grown_with;
  const auto sample_at = [&](SearchPoint& point) {
    journal.throw_if_cancelled();
    const Guess guess = unknowns.guess_at(point);
    if (!growth || guess.parameters != grown_with)
      growth.emplace(growth_of(job, guess), working.header, nullptr, unheard);
    grown_with = guess.parameters;
    return target.sample(grown.at(*growth, guess.years, journal));
  };
  const std::vector<float> wanted = signature(target.reference);
  SquaresProblem problem = unknowns.problem();
  problem.progress = [&](double share) { journal.progress("fitting", share); };
  problem.residuals = [&](SearchPoint& point) {
    std::vector<float> residuals = signature(sample_at(point));
    std::ranges::transform(residuals, wanted, residuals.begin(), std::minus());
    return residuals;
  };

  std::vector<SearchPoint> starts = unknowns.starts();
  std::vector<double> sums;
  sums.reserve(starts.size());
  for (SearchPoint& start : starts) sums.push_back(sum_of_squares(problem.residuals(start)));
  SearchPoint start = starts[std::ranges::min_element(sums) - sums.begin()];
  const Closeness before = closeness(target.reference, sample_at(start));
  SearchPoint best = minimise_squares(problem, start);
  journal.progress("fitting", 1);
  const Guess guess = unknowns.guess_at(best);
  return {guess.years, guess.parameters, before, closeness(target.reference, sample_at(best)), {}};
}

/// A map that leaves the asset as it is.
ThicknessMap unaged(const SurfaceMap& surface, Journal& journal) {
  GrowthOptions options;
  options.steps = {{"polish", {{"where", "0"}}}};
  return grow_layers(options, surface, 0, journal);
}

Image comparison(const FitJob& job, const Fitted& fitted, const PreparedSurface& surface, const ThicknessMap* aged,
                 const std::optional<Image>& cut_out, Journal& journal) {
  RenderOptions options = job.render;
  const PixelSize size = *(options.size = options.size.value_or(comparison_size));
  options.light.transparent = options.light.transparent || cut_out.has_value();
  const Renderer renderer(surface.mesh, surface.map, options, WithPasses::no, journal);
  const auto picture_of = [&](const ThicknessMap& layers) { return develop(renderer.still(layers), options.film); };
  const GrowthOptions growth = growth_of(job, {fitted.years, fitted.parameters});
  const Image reference =
      cut_out ? fitted_within(*cut_out, size) : picture_of(aged != nullptr ? *aged : unaged(surface.map, journal));
  const std::string name = std::filesystem::path(job.growth.recipe.value_or("")).stem();
  return captioned_sheet({reference, picture_of(grow_layers(growth, surface.map, fitted.years, journal))},
                         {{job.photograph.value_or(job.input).filename().string()},
                          {fmt::format("{}, {:g} years", name, fitted.years), closeness_text(fitted.after)}},
                         2);
}

}  // namespace

void FitJob::declare(Parameters& p) {
  p.add("reference", photograph, "a photograph to match, in place of the input's own colours; its alpha is the object");
  p.add("reference-mask", photograph_mask, "an image that is white where the photograph has the object");
  p.add("no-picture", no_picture, "don't render the reference and the result side by side");
  declare_surface(p, surface);
  p.begin_group("Growth");
  const auto first = std::ssize(p.list());
  growth.declare(p);
  // The rest couldn't be written in a recipe.
  const auto is_unwritable = [](const Parameter& flag) {
    return flag.name != "recipe" && flag.name != "set" && flag.name != "seed" && flag.name != "climate";
  };
  p.list().erase(std::remove_if(p.list().begin() + first, p.list().end(), is_unwritable), p.list().end());
  p.find("recipe")->required().help = "a preset or a file to start from, or several joined as bronze+dust";
  p.find("set")->help = "holds one of the recipe's parameters at a value";
  p.add("years", years, "the ages to search, such as 20:150, or one to hold; by default up to 8 times the recipe's");
  render.declare(p);
  drop_sequence_flags(p);
  p.find("size")->help = "of each half of the picture, in pixels; 512 unless given";
}

std::string Fitted::text() const {
  std::string lines = fmt::format("years = {:g}\n", years);
  for (const auto& [name, value] : parameters) lines += fmt::format("{} = {}\n", name, value);
  return lines + fmt::format("before: {}\nfitted: {}\n", closeness_text(before), closeness_text(after));
}

Fitted fit(const FitJob& job, Journal& journal) {
  const CancellationScope scope(&journal);
  if (extension_of(job.output) != ".toml") fail_usage("{}: a recipe's name must end in .toml", job.output.string());
  if (job.photograph_mask && !job.photograph) fail_usage("--reference-mask needs the photograph: add --reference");
  if (job.growth.recipe.value_or("").find('\n') != std::string::npos)
    fail_usage("the fitted recipe includes the one that it starts from, so that must be a preset or a file");
  job.render.check();
  const std::filesystem::path picture =
      job.no_picture ? "" : std::filesystem::path(job.output).replace_extension(".png");
  const auto check_outputs = [&] {
    journal.check_output(job.output);
    if (!picture.empty()) journal.check_output(picture);
  };
  std::optional<Image> cut_out;
  if (job.photograph) cut_out = read_cut_out(*job.photograph, job.photograph_mask, journal);
  check_outputs();

  std::unique_ptr<const ThicknessMap> aged;
  std::filesystem::path surface_file = job.input;
  if (extension_of(job.input) == ".exr" && map_kind(job.input, journal) == MapKind::thickness) {
    aged = std::make_unique<ThicknessMap>(read_thickness_map(job.input, journal));
    surface_file = locate_surface(job.input, aged->header, job.surface.value_or(""), journal);
  }
  const PreparedSurface surface = load_or_bake_surface(surface_file, journal);
  const Growth usual(growth_of(job, {}), surface.map.header, nullptr, journal);
  const std::vector<Stack> stacks = usual.header_at(0).stacks;
  if (!aged && !cut_out && std::ranges::all_of(stacks, &Stack::keeps_look)) {
    fail_usage(
        "--recipe: it has no base, so it would lie over the colours that it is to match; join it to one, as in "
        "bronze+dust");
  }
  const Unknowns unknowns(job, usual, journal);

  const SurfaceMap working = coarsened(surface, cut_out ? working_sites_for_photograph : working_sites);
  Journal trials({.notice = {}, .warning = [&](const std::string& message) { journal.warn(message); }, .progress = {}});
  const Target target = cut_out ? photograph_target(*cut_out, surface.mesh, working, job.render, trials)
                                : surface_target(surface, working, aged.get(), journal);
  for (const std::filesystem::path& file : trials.inputs()) journal.note_input(file);
  if (!target.reference.varies()) {
    fail("{}: there is nothing to match, as it {}", job.photograph.value_or(job.input).string(),
         target.reference.colours.empty() ? "has no texture or vertex colours; give a photograph with --reference"
                                          : "is all one colour");
  }
  check_outputs();  // now against all that was read

  Fitted fitted = search(job, unknowns, working, target, journal);
  fitted.picture = picture;
  Transaction together(journal);
  if (!picture.empty())
    write_png(picture, comparison(job, fitted, surface, aged.get(), cut_out, journal), BitDepth::eight, journal);
  write_file(job.output, recipe_text(job, fitted), journal);
  together.commit();
  return fitted;
}

}  // namespace patina
