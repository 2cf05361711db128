#include "timelapse_asset.h"

#include <utility>

#include "export_stamp.h"
#include "levelled_surface.h"
#include "map_keeper.h"
#include "patina/core/files.h"

namespace patina {
namespace {

constexpr int default_texture_size = 1024;

bool is_folder_output(const std::filesystem::path& output) {
  return !output.has_filename() || is_directory(output);
}

/// Marks and grain are drawn at the textures' own size, so a map with half as many texels a side loses little.
void choose_sizes(AtlasOptions& atlas, ExportOptions& options) {
  if (atlas.resolution || atlas.texel_size) return;
  constexpr int least = 256;
  const int size = options.texture_size.value_or(default_texture_size);
  options.texture_size = size;
  atlas.resolution = std::max(size / 2, least);
}

/// Many even steps, which may be passed over, and both sides of each sudden change.
std::vector<SeriesAge> ages_to_try(double first, double last, const Growth& growth) {
  constexpr int steps = 240;
  const double step = (last - first) / steps;
  std::map<double, bool> is_required{{last, true}};
  for (int i = 0; i < steps; ++i) is_required[first + i * step] = false;
  for (const double sudden : growth.sudden_ages(last)) {
    const double before = sudden - step / 100;
    if (before > first) is_required[before] = is_required[sudden] = true;
  }
  std::vector<SeriesAge> ages;
  ages.reserve(is_required.size());
  for (const auto& [years, required] : is_required) ages.push_back({years, required});
  return ages;
}

}  // namespace

bool is_asset_output(const std::filesystem::path& output) {
  const std::string extension = extension_of(output);
  return is_folder_output(output) || extension == ".glb" || extension == ".html" || extension == ".json" ||
         extension == ".mtlx";
}

void timelapse_asset(const TimelapseJob& job, const Timeline& timeline, Journal& journal) {
  const bool is_folder = is_folder_output(job.output);
  const std::string name = is_folder ? job.input.stem().string() + ".ages" : job.output.stem().string();
  const std::filesystem::path output = is_folder ? job.output / (name + ".json") : job.output;
  if (is_frame_pattern(output))
    fail_usage("-o {}: one file holds every age, so give no frame pattern", output.string());
  if (timeline.frames) fail_usage("--frames: {} holds every age, so give --years", output.string());
  PreprocessJob preprocess = job.preprocess;
  ExportOptions options = job.export_options;
  choose_sizes(preprocess.atlas, options);
  check_ages_output(output, options);
  check_before_baking(preprocess.bake, job.grow, job.render, journal);

  Asset asset = import_asset(job.input, preprocess.import, journal);
  const std::vector<FrameAge> frames = timeline.all_frames(plan_growth(asset, job.grow.growth, timeline, journal));
  std::map<double, std::vector<int>> frames_of;
  for (const FrameAge& frame : frames) frames_of[frame.years].push_back(frame.frame);
  if (frames_of.size() < 2) fail_usage("{} is for a range of ages; give one, such as --years 0:40", output.string());
  const auto [first, last] = std::pair{frames_of.begin()->first, frames_of.rbegin()->first};
  journal.check_output(output);
  std::optional<MapKeeper> keeper;
  if (job.keep_maps) keeper.emplace(job, *job.keep_maps, journal);

  const PreparedSurface surface = bake_for_growth(std::move(asset), preprocess, job.grow, journal);
  Growth growth(job.grow.growth, surface.map.header, nullptr, journal);
  if (keeper) keeper->begin(surface, frames, growth);
  AgeSeries series;
  if (keeper || job.grow.timeline.frame_count || timeline.years_at) {
    for (const auto& [years, numbers] : frames_of) series.ages.push_back({years});
  } else {
    series.ages = ages_to_try(first, last, growth);
  }
  series.layers = [&](std::size_t age) {
    ThicknessMap layers = grow_layers(growth, surface.map, series.ages[age].years, journal);
    if (!keeper) return layers;
    // Each of the asset's variants asks again.
    for (const int frame : std::exchange(frames_of.at(series.ages[age].years), {})) keeper->keep(frame, layers);
    return layers;
  };

  JobHash hash =
      hash_of_growth(growth.header_at(last)).add(surface.map.header.inputs).add(surface.map.header.parameters);
  for (const SeriesAge& age : series.ages) hash.add(fmt::format("{}", age.years));
  LevelledSurface(surface, options, export_kind(output), journal)
      .write_ages({output, name, {}, hash_of_export(hash.text(), options).text()}, series);
}

}  // namespace patina
