#include "patina/pipeline/age.h"

#include "export_stamp.h"
#include "patina/atlas/rasterise.h"
#include "patina/core/files.h"
#include "patina/interchange/exporter.h"
#include "patina/picture/texture_set.h"
#include "patina/pipeline/age_steps.h"
#include "patina/pipeline/map_saver.h"
#include "patina/pipeline/whole_run.h"
#include "patina/shading/evaluator.h"

namespace patina {
namespace {

/// As x.gltf and x.mp4 do, and x.v2 and x.bronze don't.
bool looks_like_a_file(const std::filesystem::path& output) {
  const std::string extension = extension_of(output);
  const auto letters = std::ranges::count_if(extension, [](char letter) { return letter >= 'a' && letter <= 'z'; });
  return (extension == ".blend" || (extension.size() <= 5 && letters >= 2)) && !is_directory(output);
}

std::string name_of_input(const AgeJob& job) {
  if (!job.preprocess.import.tile) return job.input.stem();
  return job.input.empty() ? "tile" : find_texture_set(job.input).name;
}

void check_texture_flags(const AgeJob& job) {
  Settings given = resolved_settings(job.export_asset.options);
  Settings defaults = resolved_settings(ExportOptions());
  for (const char* flag : texture_folder_flags) {
    if (given[flag] == defaults[flag] || job.preprocess.import.tile) continue;
    fail_usage("--{} is for a folder of textures, which --tile or patina export makes", flag);
  }
}

AgedFiles name_aged_files(const AgeJob& job) {
  const bool is_tile = job.preprocess.import.tile.has_value();
  if (job.input.empty() && !is_tile) fail_usage("a mesh is required, or --tile for a material that tiles");
  const std::string extension = extension_of(job.output);
  const bool names_picture = extension == ".png" || extension == ".exr";
  if (names_picture && job.no_picture) fail_usage("-o names a picture, but --no-picture is given; name a folder");
  if (names_picture && is_tile) fail_usage("-o names a picture, but --tile makes a texture set; name a folder");
  if (!names_picture && looks_like_a_file(job.output)) {
    fail_usage("-o {}: name a folder, with a slash at its end, or a .png or .exr picture; the GLB goes beside it",
               job.output.string());
  }

  const std::string stem =
      names_picture ? job.output.parent_path() / job.output.stem() : job.output / name_of_input(job);
  AgedFiles files{stem + ".surface.exr", stem + ".aged.exr", {}, {}};
  if (is_frame_pattern(files.thickness_map)) {
    fail_usage("{}: this name would be taken for a frame pattern; give a plain one, as in -o out/aged.png", stem);
  }
  if (is_tile) {
    files.textures = job.output / "";
    return files;
  }
  if (!job.no_picture) files.picture = names_picture ? job.output.string() : stem + ".aged.png";
  if (!job.no_glb) files.glb = stem + ".aged.glb";
  return files;
}

}  // namespace

void check_aged_files(const AgeJob& job, const AgedFiles& files, Journal& journal) {
  check_surface_output(files.surface_map, journal);
  for (const auto& file : {files.thickness_map, files.glb, files.picture}) {
    if (!file.empty()) journal.check_output(file);
  }
  if (job.overwrite) return;
  if (!job.input.empty()) check_same_mesh(files.surface_map, job.input);
  // A file that the command doesn't name is taken for ours only beside what an earlier run has left.
  if (exists(files.surface_map) || read_stamp(files.thickness_map) || read_stamp(files.glb)) return;
  for (const auto& file : {files.thickness_map, files.glb, files.picture}) {
    if (file != job.output && exists(file))
      fail("{}: this would be replaced, and Patina didn't make it; give another -o, or --overwrite", file.string());
  }
}

void AgeJob::declare(Parameters& p) {
  p.add("no-picture", no_picture, "don't render");
  p.add("no-glb", no_glb, "don't export");
  declare_overwrite(p, overwrite);
  declare_bake_without_climate(p, preprocess);
  grow.declare(p);
  render.declare(p);
  export_asset.declare(p);
  drop_flags(
      p, {"surface", "frames", "frame-count", "first-frame", "easing", "years-at", "turntable", "fps", "voxel-size"});
  p.find("years")->shown_as("YEARS").help = "the age, such as 25 or 6months; by default the recipe's";
}

AgedFiles check_age_job(const AgeJob& job, Journal& journal) {
  AgedFiles files = name_aged_files(job);
  const Timeline& timeline = job.grow.timeline;
  if (timeline.is_sequence() || timeline.frames) {
    fail_usage("patina age makes one picture of one age; for frames, run patina timelapse");
  }
  const RenderOptions& shot = job.render.options;
  check_texture_flags(job);
  if (!files.picture.empty()) passes_for(files.picture, shot.film);
  check_before_baking(job.preprocess.bake, job.grow, shot, journal);
  check_aged_files(job, files, journal);
  return files;
}

void fit_asset_to_job(Asset& asset, const AgeJob& job, const AgedFiles& files, Journal& journal) {
  plan_growth(asset, job.grow.growth, job.grow.timeline, journal);
  check_aged_files(job, files, journal);  // now against the asset's own files
}

void show_aged(const AgeJob& job, const AgedFiles& files, const PreparedSurface& surface, const ThicknessMap& layers,
               const StoredMap& stored_layers, Journal& journal) {
  if (!files.glb.empty()) {
    const ExportOptions& options = job.export_asset.options;
    export_layers(surface, layers, options, files.glb, files.glb.stem(), journal,
                  hash_of_export(stored_layers.hash, options).text());
  }
  if (!files.picture.empty()) {
    const RenderOptions& shot = job.render.options;
    const WithPasses passes = passes_for(files.picture, shot.film);
    write_picture(files.picture, render_picture(surface, layers, shot, passes, journal), shot.film, journal);
  }
}

void export_aged_textures(const AgeJob& job, const AgedFiles& files, Journal& journal) {
  if (files.textures.empty()) return;
  ExportJob textures = job.export_asset;
  textures.input = files.thickness_map;
  textures.output = files.textures;
  export_asset(textures, journal);
}

AgedFiles age(const AgeJob& job, Journal& journal) {
  AgedFiles files = check_age_job(job, journal);
  Asset asset = import_asset(job.input, job.preprocess.import, journal);
  fit_asset_to_job(asset, job, files, journal);

  std::optional<Transaction> together(std::in_place, journal);
  PreparedSurface surface = bake_for_growth(std::move(asset), job.preprocess, job.grow, journal);
  const StoredMap stored_surface = save_surface(files.surface_map, surface, journal);
  const Timeline& timeline = job.grow.timeline;
  const std::optional<double> years = timeline.years ? std::optional(timeline.years->from) : std::nullopt;
  ThicknessMap layers = grow_layers(job.grow.growth, surface.map, years, journal);
  const StoredMap stored =
      save_layers(files.thickness_map, layers, stored_surface, precision_of(job.grow.half), journal);
  std::erase_if(surface.map.channels, [](const auto& channel) {
    return !Exporter::needs_channel(channel.first) && !Evaluator::needs_channel(channel.first);
  });
  show_aged(job, files, surface, layers, stored, journal);
  check_aged_files(job, files, journal);  // in case another run has ended meanwhile
  together->commit();
  together.reset();
  surface = {};
  layers = {};
  export_aged_textures(job, files, journal);
  return files;
}

}  // namespace patina
