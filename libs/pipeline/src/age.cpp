#include "patina/pipeline/age.h"

#include "patina/core/files.h"
#include "video_writer.h"
#include "whole_run.h"

namespace patina {
namespace {

AgedFiles name_aged_files(const AgeJob& job) {
  const std::string extension = extension_of(job.output);
  const bool names_picture = extension == ".png" || extension == ".exr";
  if (names_picture && job.no_picture) fail_usage("-o names a picture, but --no-picture is given; name a folder");
  if (extension == ".glb" || extension == ".jpg" || extension == ".jpeg" || extension == ".tif" ||
      is_video_file(job.output)) {
    fail_usage("-o {}: name a folder, or a .png or .exr picture; the GLB goes beside it", job.output.string());
  }

  const std::string stem = names_picture ? job.output.parent_path() / job.output.stem() : job.output / job.input.stem();
  AgedFiles files{stem + ".surface.exr", stem + ".aged.exr", {}, {}};
  if (is_frame_pattern(files.thickness_map)) {
    fail_usage("{}: this name would be taken for a frame pattern; give a plain one, as in -o out/aged.png", stem);
  }
  if (!job.no_picture) files.picture = names_picture ? job.output.string() : stem + ".aged.png";
  if (!job.no_glb) files.glb = stem + ".aged.glb";
  return files;
}

template <class Job>
Job with_files(Job job, const std::filesystem::path& input, const std::filesystem::path& output) {
  job.input = input;
  job.output = output;
  return job;
}

}  // namespace

void AgeJob::declare(Parameters& p) {
  p.add("no-picture", no_picture, "don't render");
  p.add("no-glb", no_glb, "don't export");
  preprocess.declare(p);
  grow.declare(p);
  render.declare(p);
  export_asset.declare(p);
  drop_flags(
      p, {"surface", "frames", "frame-count", "first-frame", "easing", "years-at", "turntable", "fps", "voxel-size"});
  for (const char* flag : texture_folder_flags) drop_flags(p, {flag});
  p.find("years")->shown_as("YEARS").help = "the age, such as 25 or 6months; by default the recipe's";
}

AgedFiles age(const AgeJob& job, Journal& journal) {
  AgedFiles files = name_aged_files(job);
  const GrowJob growing = with_files(job.grow, files.surface_map, files.thickness_map);
  if (growing.timeline.is_sequence() || growing.timeline.frames) {
    fail_usage("patina age makes one picture of one age; for frames, run patina timelapse");
  }
  if (!job.no_picture) passes_for(files.picture, job.render.options.film);
  check_before_baking(growing, job.render.options, journal);

  preprocess(with_files(job.preprocess, job.input, files.surface_map), journal, [&](const SurfaceHeader& surface) {
    const Growth checked(growing.growth, surface, nullptr, journal);
    for (const auto& file : {files.thickness_map, files.picture, files.glb}) {
      if (!file.empty()) journal.check_output(file);
    }
  });
  grow(growing, journal);
  if (!job.no_glb) export_asset(with_files(job.export_asset, files.thickness_map, files.glb), journal);
  if (!job.no_picture) render(with_files(job.render, files.thickness_map, files.picture), journal);
  return files;
}

}  // namespace patina
