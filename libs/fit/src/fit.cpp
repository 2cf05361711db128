#include "patina/fit/fit.h"

#include "fitted_recipe.h"
#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/parallel.h"
#include "patina/picture/captioned_sheet.h"
#include "patina/pipeline/map_saver.h"
#include "patina/pipeline/whole_run.h"
#include "patina/stamps/companion.h"
#include "patina/studio/trials.h"
#include "placed_layers.h"
#include "search.h"
#include "unknowns.h"

namespace patina {
namespace {

/// Somewhat more than the points, or the pixels, that are compared.
constexpr std::size_t working_sites = 50'000;
constexpr std::size_t working_sites_for_photograph = 12'000;
constexpr PixelSize comparison_size{512, 512};
constexpr int comparison_samples = 16;

/// The files that a fit writes.
struct FitOutputs {
  const FitJob& job;
  bool are_layers = extension_of(job.output) == ".exr";
  Companion picture{std::filesystem::path(job.output).replace_extension(".png"), job.output};
  /// For layers on a mesh that the fit bakes.
  std::filesystem::path surface = are_layers && extension_of(job.input) != ".exr"
                                      ? std::filesystem::path(job.output).replace_extension(".surface.exr")
                                      : "";

  void check(Journal& journal) const {
    journal.check_output(job.output);
    if (!job.no_picture) picture.check(journal);
    if (surface.empty()) return;
    check_surface_output(surface, journal);
    Journal unrecorded;
    if (exists(surface) &&
        !(exists(job.output) && read_thickness_header(job.output, unrecorded).surface_hash == hash_file(surface))) {
      fail("{}: this would be replaced, and it is not the surface map of {}; give it as the input, or give another -o",
           surface.string(), job.output.filename().string());
    }
  }
};

/// What is to be matched, and the surface that the recipe grows on.
struct FitInputs {
  std::optional<Image> cut_out;
  std::unique_ptr<const ThicknessMap> aged;
  std::filesystem::path surface_file;
  PreparedSurface surface;

  FitInputs(const FitJob& job, Journal& journal) : surface_file(job.input) {
    if (job.photograph) cut_out = read_cut_out(*job.photograph, job.photograph_mask, journal);
    if (extension_of(job.input) == ".exr" && map_kind(job.input, journal) == MapKind::thickness) {
      aged = std::make_unique<ThicknessMap>(read_thickness_map(job.input, journal));
      surface_file = locate_surface(job.input, aged->header, job.surface.value_or(""), journal);
    }
    surface = load_or_bake_surface(surface_file, job.bake, job.growth.climate, journal);
    if (aged && !job.growth.climate.name) take_climate(surface.map.header, aged->header);
  }
};

void check_fit_job(const FitJob& job) {
  const std::string extension = extension_of(job.output);
  if (extension != ".toml" && extension != ".exr")
    fail_usage("{}: name a recipe, ending in .toml, or a thickness map, ending in .exr", job.output.string());
  if (job.photograph_mask && !job.photograph) fail_usage("--reference-mask needs the photograph: add --reference");
  if (job.photograph && extension == ".exr")
    fail_usage("a photograph doesn't say where on the mesh its colours are; fit a recipe to it, with -o NAME.toml");
  if (!job.photograph && job.growth.look == Look::keep)
    fail_usage("--look keep needs --reference, or the layers would lie over the colours that they are to match");
  if (job.growth.recipe.value_or("").find('\n') != std::string::npos)
    fail_usage("the fitted recipe includes the one that it starts from, so that must be a preset or a file");
  job.render.check();
}

Target target_of(const FitJob& job, const FitInputs& inputs, const SurfaceMap& working, Journal& journal) {
  Target target = inputs.cut_out ? photograph_target(*inputs.cut_out, inputs.surface.mesh, working, job.render, journal)
                                 : surface_target(inputs.surface, working, inputs.aged.get(), journal);
  if (!target.reference.varies()) {
    fail("{}: there is nothing to match, as it {}", job.photograph.value_or(job.input).string(),
         target.reference.colours.empty() ? "has no texture or vertex colours; give a photograph with --reference"
                                          : "is all one colour");
  }
  return target;
}

/// A value that names a file is left out, as a header holds no paths.
void note_fit(const FitJob& job, const Fitted& fitted, Settings& parameters) {
  parameters[fitted_key] = job.input.filename().string();
  Settings values = held_parameters(job);
  std::erase_if(values, [&](const auto& held) { return names_file(held.second); });
  values.insert(fitted.parameters.begin(), fitted.parameters.end());
  for (const auto& [name, value] : values) parameters[fmt::format("{}.{}", fitted_key, name)] = value;
}

Image comparison(const FitJob& job, const Fitted& fitted, const FitInputs& inputs, const ThicknessMap& layers,
                 Journal& journal) {
  RenderOptions options = job.render;
  const PixelSize size = *(options.size = options.size.value_or(comparison_size));
  options.samples = options.samples.value_or(comparison_samples);
  options.light.transparent = options.light.transparent || inputs.cut_out.has_value();
  const Renderer renderer(inputs.surface.mesh, inputs.surface.map, options, WithPasses::no, journal);
  const auto picture_of = [&](const ThicknessMap& map) { return develop(renderer.still(map), options.film); };
  const Image reference = inputs.cut_out ? fitted_within(*inputs.cut_out, size)
                                         : picture_of(inputs.aged ? *inputs.aged : unaged(inputs.surface.map));
  const std::string name = std::filesystem::path(job.growth.recipe.value_or("")).stem();
  return captioned_sheet({reference, picture_of(layers)},
                         {{job.photograph.value_or(job.input).filename().string()},
                          {fmt::format("{}, {:g} years", name, fitted.years), fitted.after.text()}},
                         2);
}

}  // namespace

void FitJob::declare(Parameters& p) {
  p.add("reference", photograph, "a photograph to match, in place of the input's own colours; its alpha is the object");
  p.add("reference-mask", photograph_mask, "an image that is white where the photograph has the object");
  p.add("no-picture", no_picture, "don't render the reference and the result side by side");
  declare_surface(p, surface);
  declare_trial_bake(p, bake);
  p.begin_group("Growth");
  const auto first = std::ssize(p.list());
  growth.declare(p);
  // The rest couldn't be written in a recipe.
  const auto is_unwritable = [](const Parameter& flag) {
    return flag.name != "recipe" && flag.name != "set" && flag.name != "seed" && flag.name != "look";
  };
  p.list().erase(std::remove_if(p.list().begin() + first, p.list().end(), is_unwritable), p.list().end());
  growth.climate.declare(p);
  p.find("recipe")->required().help = "a preset or a file to start from, or several joined as bronze+dust";
  p.find("set")->help = "holds one of the recipe's parameters at a value";
  p.find("look")->help = "with --reference, replace gives the asset the photograph's paint in place of its own";
  p.add("years", years, "the ages to search, such as 20:150, or one to hold; by default up to 8 times the recipe's");
  render.declare(p);
  drop_sequence_flags(p);
  p.find("size")->help = "of each half of the picture, in pixels; 512 unless given";
  p.find("samples")->help = "paths a pixel in the picture; 16 unless given";
}

std::string Fitted::text() const {
  std::string lines = fmt::format("years = {:g}\n", years);
  for (const auto& [name, value] : parameters) lines += fmt::format("{} = {}\n", name, value);
  lines += fmt::format("before: {}\nfitted: {}\n", before.text(), after.text());
  if (other_paint.empty()) return lines;
  lines += "the asset keeps its own paint; with the photograph's,";
  for (const auto& [name, value] : other_paint) lines += fmt::format(" --set '{}={}'", name, value);
  return lines + fmt::format(": {}\n", in_other_paint.text());
}

Fitted fit(const FitJob& given, Journal& journal) {
  const CancellationScope scope(&journal);
  check_fit_job(given);
  FitJob job = given;
  if (!job.photograph) job.growth.look = Look::replace;
  const FitOutputs outputs{job};
  outputs.check(journal);
  const FitInputs inputs(job, journal);
  const PreparedSurface& surface = inputs.surface;
  const ThicknessHeader usual = Growth(job.growth, surface.map.header, nullptr, journal).header_at(0);
  if (!inputs.aged && !inputs.cut_out && std::ranges::all_of(usual.stacks, &Stack::keeps_look)) {
    fail_usage(
        "--recipe: it has no base, so it would lie over the colours that it is to match; join it to one, as in "
        "bronze+dust");
  }

  const SurfaceMap working = coarsened(surface, inputs.cut_out ? working_sites_for_photograph : working_sites);
  Journal trials({.notice = {}, .warning = [&](const std::string& message) { journal.warn(message); }, .progress = {}});
  const Target target = target_of(job, inputs, working, trials);
  for (const std::filesystem::path& file : trials.inputs()) journal.note_input(file);
  outputs.check(journal);  // now against all that was read

  Fitted fitted = search(job, working, target, journal);
  Growth growth(growth_with(job, fitted.parameters), surface.map.header, nullptr, trials);
  ThicknessMap layers;
  if (outputs.are_layers) {
    layers =
        placed_layers(growth, fitted.years, surface, reference_colours(surface, inputs.aged.get(), trials), journal);
    note_fit(job, fitted, layers.header.parameters);
    const Target whole = surface_target(surface, surface.map, inputs.aged.get(), trials);
    fitted.after = closeness(whole.reference, whole.sample(layers));
  } else if (!job.no_picture) {
    layers = grow_layers(growth, surface.map, fitted.years, journal);
  }

  Transaction together(journal);
  if (!job.no_picture) {
    const Image both = comparison(job, fitted, inputs, layers, journal);
    write_file(fitted.picture = outputs.picture.file, encode_png(both, BitDepth::eight, outputs.picture.notes()),
               journal);
  }
  if (outputs.are_layers) {
    const StoredMap stored = outputs.surface.empty() ? StoredMap{inputs.surface_file, hash_file(inputs.surface_file)}
                                                     : save_surface(outputs.surface, surface, journal);
    save_layers(job.output, layers, stored, Precision::full, journal);
  } else {
    write_file(job.output, fitted_recipe(job, fitted, usual.parameters), journal);
  }
  together.commit();
  return fitted;
}

}  // namespace patina
