#include "patina/pipeline/timelapse.h"

#include <fmt/format.h>

#include "map_keeper.h"
#include "patina/core/parallel.h"
#include "patina/picture/lettering.h"
#include "patina/pipeline/map_saver.h"
#include "patina/pipeline/picture_stamps.h"
#include "patina/pipeline/whole_run.h"
#include "patina/stamps/leftovers.h"
#include "patina/video/video_writer.h"
#include "timelapse_asset.h"

namespace patina {
namespace {

constexpr int default_frame_count = 120;

std::string age_in_words(double years) {
  const auto [count, unit] = years < 1.0 / 12 ? std::pair{years * 365.25, "day"}
                             : years < 2      ? std::pair{years * 12, "month"}
                                              : std::pair{years, "year"};
  const double whole = std::floor(count + 1e-6);
  return fmt::format("{} {}{}", whole, unit, whole == 1 ? "" : "s");
}

/// White on a shadow, which reads on any backdrop.
void draw_caption(Image& image, double years) {
  const int size = std::max(10, std::min(image.width, image.height) / 18);
  const int shadow = std::max(1, size / 16);
  const std::string text = age_in_words(years);
  draw_text(image, text, size * 2 / 3 + shadow, size * 3 / 2 + shadow, size, V3f(0.08F));
  draw_text(image, text, size * 2 / 3, size * 3 / 2, size, V3f(1));
}

Timeline timeline_to_film(Timeline timeline) {
  if (!timeline.years_at && !timeline.frame_count) timeline.frame_count = default_frame_count;
  return timeline;
}

/// Throws unless the output is a video, or a pattern of pictures, that can hold what is asked for.
WithPasses check_film_output(const TimelapseJob& job) {
  const std::string name = job.output.string();
  if (is_video_file(job.output)) {
    if (job.render.light.transparent) fail_usage("-o {}: --transparent needs PNG or EXR frames", name);
    return WithPasses::no;
  }
  if (!is_frame_pattern(job.output)) {
    fail_usage(
        "-o {}: give a .mp4, .mov, .mkv, .webm or .gif file, frames such as 'f/aged.%04d.png', or for an asset of "
        "every age a .glb, .html or .mtlx file or a folder",
        name);
  }
  if (job.caption && extension_of(job.output) == ".exr")
    fail_usage("-o {}: --caption needs PNG frames or a video", name);
  return passes_for(job.output, job.render.film);
}

/// The film as a whole, by which a later one knows its frames.
Sequence sequence_of_film(const TimelapseJob& job, const SurfaceHeader& surface, const Growth& growth,
                          const std::vector<FrameAge>& timeline, Journal& journal) {
  JobHash hash = hash_of_shot(job.render, journal).add(surface.inputs).add(surface.parameters);
  hash.add(hash_of_growth(growth.header_at(timeline.back().years)).text()).add(job.caption ? "caption" : "");
  for (const FrameAge& frame : timeline) hash.add(fmt::format("{}", frame.years));
  return {{timeline.front().frame, timeline.back().frame}, hash.text()};
}

}  // namespace

void TimelapseJob::declare(Parameters& p) {
  p.add("caption", caption, "write the age in the corner of each frame");
  p.add("keep-maps", keep_maps, "also write the surface map and each frame's thickness map here").shown_as("FOLDER");
  declare_overwrite(p, overwrite);
  declare_bake_without_climate(p, preprocess);
  grow.declare(p);
  render.declare(p);
  export_options.declare(p);
  drop_flags(p, {"surface", "masks-only", "pack-masks", "mask-layers", "mask-thickness", "channels", "textures",
                 "three-textures", "texture-colour-space", "height-range", "voxel-size", "max-triangles"});
}

void timelapse(const TimelapseJob& job, Journal& journal) {
  const CancellationScope scope(&journal);
  if (is_asset_output(job.output)) return timelapse_asset(job, timeline_to_film(job.grow.timeline), journal);
  const WithPasses passes = check_film_output(job);
  check_before_baking(job.preprocess.bake, job.grow, job.render, journal);
  std::optional<VideoWriter> video;
  if (is_video_file(job.output)) video.emplace(job.output, job.render.camera.frames_a_second, journal);

  Asset asset = import_asset(job.input, job.preprocess.import, journal);
  const Timeline timeline = timeline_to_film(job.grow.timeline);
  const double default_years = plan_growth(asset, job.grow.growth, timeline, journal);
  const std::vector<FrameAge> whole = timeline.all_frames(default_years);
  std::map<int, double> years_of;
  std::vector<int> frames;
  for (const FrameAge& frame : timeline.chosen_frames(default_years)) {
    journal.check_output(frame_path(job.output, frame.frame));
    frames.push_back(frame.frame);
    years_of[frame.frame] = frame.years;
  }
  std::optional<MapKeeper> keeper;
  if (job.keep_maps) keeper.emplace(job, *job.keep_maps, journal);

  const PreparedSurface surface = bake_for_growth(std::move(asset), job.preprocess, job.grow, journal);
  Growth growth(job.grow.growth, surface.map.header, nullptr, journal);
  RenderOptions filming = job.render;
  if (timeline.years_at) filming.camera.first_frame = timeline.years_at->keys.front().frame;
  const Renderer renderer(surface.mesh, surface.map, filming, passes, journal);
  const Sequence film = sequence_of_film(job, surface.map.header, growth, whole, journal);
  if (!video) set_aside(leftover_frames(files_of_pattern(job.output), film.frames, journal), journal);
  if (keeper) keeper->begin(surface, whole, growth);

  const auto thickness_of = [&](int frame) {
    ThicknessMap layers = grow_layers(growth, surface.map, years_of.at(frame), journal);
    if (keeper) keeper->keep(frame, layers);
    return layers;
  };
  renderer.sequence(frames, thickness_of, [&](int frame, const Picture& picture) {
    const std::filesystem::path file = frame_path(job.output, frame);
    const ImageNotes notes =
        stamp_note(Stamp{JobHash("timelapse").add(film.hash).add(std::to_string(frame)).text(), film}.text());
    if (!video && !job.caption) return write_picture(file, picture, job.render.film, journal, notes);
    Image image = develop(picture, job.render.film);
    if (job.caption) draw_caption(image, years_of.at(frame));
    if (video) return video->add(image);
    write_file(file, encode_png(image, BitDepth::eight, notes), journal);
  });
  if (video) video->finish();
}

}  // namespace patina
