#include "patina/pipeline/timelapse.h"

#include <fmt/format.h>

#include "patina/core/hash.h"
#include "patina/mesh/prepared.h"
#include "patina/picture/lettering.h"
#include "video_writer.h"
#include "whole_run.h"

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

std::vector<FrameAge> frames_to_film(Timeline timeline, double default_years) {
  if (!timeline.years_at && !timeline.frame_count) timeline.frame_count = default_frame_count;
  return timeline.chosen_frames(default_years);
}

/// Throws unless the output is a video, or a pattern of pictures, that can hold what is asked for.
WithPasses check_film_output(const TimelapseJob& job) {
  const std::string name = job.output.string();
  if (is_video_file(job.output)) {
    if (job.render.light.transparent) fail_usage("-o {}: --transparent needs PNG or EXR frames", name);
    return WithPasses::no;
  }
  if (!is_frame_pattern(job.output)) {
    fail_usage("-o {}: give a .mp4, .mov, .mkv, .webm or .gif file, or frames such as 'f/aged.%04d.png'", name);
  }
  if (job.caption && extension_of(job.output) == ".exr")
    fail_usage("-o {}: --caption needs PNG frames or a video", name);
  return passes_for(job.output, job.render.film);
}

/// Writes the maps that --keep-maps asks for, as the stages would take them.
class MapKeeper {
 public:
  MapKeeper(const TimelapseJob& job, const PreparedSurface& surface, Journal& journal)
      : stem_(*job.keep_maps / job.input.stem()),
        precision_(job.grow.half ? Precision::half : Precision::full),
        journal_(journal) {
    write_surface_map(surface_file(), surface.map, encode_mesh(surface.mesh), journal);
    surface_hash_ = hash_file(surface_file());
  }

  void keep(int frame, ThicknessMap& map) const {
    map.header.surface_path = surface_file().filename();
    map.header.surface_hash = surface_hash_;
    write_thickness_map(fmt::format("{}.aged.{:04}.exr", stem_, frame), map, precision_, journal_);
  }

 private:
  std::filesystem::path surface_file() const { return stem_ + ".surface.exr"; }

  std::string stem_;
  Precision precision_;
  Journal& journal_;
  std::string surface_hash_;
};

}  // namespace

void TimelapseJob::declare(Parameters& p) {
  p.add("caption", caption, "write the age in the corner of each frame");
  p.add("keep-maps", keep_maps, "also write the surface map and each frame's thickness map here").shown_as("FOLDER");
  preprocess.declare(p);
  grow.declare(p);
  render.declare(p);
  drop_flags(p, {"surface"});
}

void timelapse(const TimelapseJob& job, Journal& journal) {
  const WithPasses passes = check_film_output(job);
  check_before_baking(job.grow, job.render, journal);
  std::optional<VideoWriter> video;
  if (is_video_file(job.output)) video.emplace(job.output, job.render.camera.frames_a_second, journal);

  std::optional<Growth> growth;
  std::map<int, double> years_of;
  std::vector<int> frames;
  PreprocessJob baking = job.preprocess;
  baking.input = job.input;
  const PreparedSurface surface = prepare_surface(baking, journal, [&](const SurfaceHeader& header) {
    growth.emplace(job.grow.growth, header, nullptr, journal);
    for (const FrameAge& frame : frames_to_film(job.grow.timeline, growth->default_years())) {
      frames.push_back(frame.frame);
      years_of[frame.frame] = frame.years;
    }
  });
  RenderOptions filming = job.render;
  if (const auto& keyed = job.grow.timeline.years_at) filming.camera.first_frame = keyed->keys.front().frame;
  const Renderer renderer(surface.mesh, surface.map, filming, passes, journal);
  std::optional<MapKeeper> keeper;
  if (job.keep_maps) keeper.emplace(job, surface, journal);

  const auto thickness_of = [&](int frame) {
    ThicknessMap map = growth->at(surface.map, years_of.at(frame));
    if (keeper) keeper->keep(frame, map);
    return map;
  };
  renderer.sequence(frames, thickness_of, [&](int frame, const Picture& picture) {
    if (!video && !job.caption) return write_picture(frame_path(job.output, frame), picture, job.render.film, journal);
    Image image = develop(picture, job.render.film);
    if (job.caption) draw_caption(image, years_of.at(frame));
    if (video) return video->add(image);
    write_png(frame_path(job.output, frame), image, BitDepth::eight, journal);
  });
  if (video) video->finish();
}

}  // namespace patina
