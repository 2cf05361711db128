#include "patina/pipeline/grow.h"

#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/parallel.h"
#include "patina/pipeline/map_saver.h"
#include "patina/stamps/leftovers.h"

namespace patina {
namespace {

void check_grow_output(const GrowJob& job, std::size_t frame_count) {
  if (extension_of(job.output) != ".exr")
    fail_usage("{}: a thickness map's name must end in .exr", job.output.string());
  if (frame_count > 1 && !is_frame_pattern(job.output)) {
    fail_usage("{}: {} frames need a place for their number in the name, as in aged.%04d.exr", job.output.string(),
               frame_count);
  }
}

/// "+30" is 30 years after the map's age, and "+0:30" runs from that age.
Timeline timeline_after(const GrowJob& job, double start) {
  Timeline timeline = job.timeline;
  if (!job.counts_on || !timeline.years) return timeline;
  AgeRange& ages = *timeline.years;
  if (timeline.frame_count && ages.from == ages.to) ages.from = 0;
  ages = {start + ages.from, start + ages.to};
  if (std::isfinite(ages.to) && ages.to > max_years)
    fail_usage("--years: the map would be {} years old, and the limit is {}", ages.to, max_years);
  return timeline;
}

/// A map that was fitted to a scan grows on with the values that were found, unless they are set.
GrowthOptions with_fitted_values(GrowthOptions options, const SurfaceHeader& surface, const ThicknessMap* start) {
  if (start == nullptr || !start->header.parameters.contains(fitted_key) || !options.recipe) return options;
  Journal unheard;
  for (const RecipeParameter& parameter : Growth(options, surface, nullptr, unheard).parameters()) {
    const auto found = start->header.parameters.find(fmt::format("{}.{}", fitted_key, parameter.name));
    if (found != start->header.parameters.end())
      options.settings.insert(options.settings.begin(), parameter.name + "=" + found->second);
  }
  return options;
}

}  // namespace

void GrowJob::declare(Parameters& p) {
  p.begin_group("Growth");
  growth.declare(p);
  timeline.declare(p);
  Parameter& years = *p.find("years");
  years.help =
      "the total age, such as 25 or 6months; +30 for so many more; or a range such as 0:40. By default the recipe's";
  years.assign = [this, assign = years.assign](std::string_view text) {
    counts_on = text.find('+') == 0 || text.find(":+") != std::string_view::npos;
    return assign(text);
  };
  declare_surface(p, surface);
  p.add("half", half, "store half floats, which saves space in final frames");
}

void grow(const GrowJob& job, Journal& journal) {
  const CancellationScope scope(&journal);
  if (is_frame_pattern(job.input) && !exists(job.input)) {
    fail_usage("{}: a sequence grows from one map; put the frame pattern in the output", job.input.string());
  }
  std::shared_ptr<const ThicknessMap> start;
  std::filesystem::path surface_file = job.input;
  if (map_kind(job.input, journal) == MapKind::thickness) {
    start = std::make_shared<ThicknessMap>(read_thickness_map(job.input, journal));
    surface_file = locate_surface(job.input, start->header, job.surface.value_or(""), journal);
  }
  const SurfaceHeader surface_header = read_surface_header(surface_file, journal);
  Growth growth(with_fitted_values(job.growth, surface_header, start.get()), surface_header, start, journal);
  const Timeline timeline = timeline_after(job, start ? start->header.years : 0);
  const std::vector<FrameAge> frames = timeline.chosen_frames(growth.default_years());
  check_grow_output(job, frames.size());
  for (const FrameAge& frame : frames) journal.check_output(frame_path(job.output, frame.frame));

  // An age that the steps can't reach is refused before the first frame is written.
  const auto [youngest, oldest] = std::ranges::minmax(frames, {}, &FrameAge::years);
  for (const double years : {youngest.years, oldest.years}) growth.header_at(years);

  MapSaver saver{{surface_file, hash_file(surface_file)}, precision_of(job.half), start ? hash_file(job.input) : ""};
  // A single file is always written, since Make goes by its date.
  const bool has_frames = is_frame_pattern(job.output);
  if (has_frames && timeline.is_sequence()) {
    const FrameRange range = saver.begin_sequence(timeline.all_frames(growth.default_years()), growth);
    set_aside(leftover_frames(files_of_pattern(job.output), range, journal), journal);
  }

  std::optional<SurfaceMap> surface;
  std::size_t skipped = 0;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    journal.progress("growing", static_cast<double>(i) / static_cast<double>(frames.size()));
    const std::filesystem::path file = frame_path(job.output, frames[i].frame);
    if (has_frames && keep_if_up_to_date(files_of_map(file),
                                         saver.stamped(growth.header_at(frames[i].years), file).job_hash, journal)) {
      ++skipped;
      continue;
    }
    if (!surface) growth.take_over(surface.emplace(load_surface_to_grow(surface_file, growth, journal)));
    ThicknessMap layers = grow_layers(growth, *surface, frames[i].years, journal,
                                      i + 1 < frames.size() ? MoreAges::follow : MoreAges::none);
    saver.save(file, layers, journal);
  }
  journal.progress("growing", 1);
  tell_skipped_frames(skipped, frames.size(), journal);
}

void take_climate(SurfaceHeader& surface, const ThicknessHeader& grown) {
  const std::optional<Climate> climate = stored_climate(grown.parameters);
  if (!climate || !grown.parameters.contains("climate")) return;
  store_climate(*climate, surface.parameters);
  surface.parameters["climate"] = grown.parameters.at("climate");
}

ThicknessMap unaged(const SurfaceMap& surface) {
  GrowthOptions options;
  options.steps = {{"polish", {{"where", "0"}}}};
  Journal unheard;
  return grow_layers(options, surface, 0, unheard);
}

}  // namespace patina
