#include "patina/pipeline/render.h"

#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/parallel.h"
#include "patina/picture/reader_loading.h"
#include "patina/pipeline/picture_stamps.h"
#include "patina/pipeline/stored_maps.h"
#include "patina/scene/prepared.h"
#include "patina/shading/evaluator.h"
#include "patina/stamps/leftovers.h"

namespace patina {
namespace {

void render_still(const RenderJob& job, WithPasses passes, Journal& journal) {
  if (is_frame_pattern(job.input) || job.frames || job.options.camera.turntable_frames) {
    fail_usage("{}: a sequence needs a place for the frame's number, as in -o 'frames/aged.%04d.png'",
               job.output.string());
  }
  const ThicknessHeader header = read_thickness_header(job.input, journal);
  const std::filesystem::path surface_file = locate_surface(job.input, header, job.surface.value_or(""), journal);
  PreparedSurface surface;
  ThicknessMap layers;
  parallel_invoke([&] { surface = load_surface_to_shade(surface_file, journal, Evaluator::needs_channel); },
                  [&] {
                    if (job.options.light.environment_file()) load_image_reader();
                    layers = read_thickness_map(job.input, journal);
                  });
  journal.check_output(job.output);
  write_picture(job.output, render_picture(surface, layers, job.options, passes, journal), job.options.film, journal);
}

/// One map that stands for every frame, while the camera moves.
InputFrames frames_of_one_map(const RenderJob& job, Journal& journal) {
  const CameraOptions& camera = job.options.camera;
  InputFrames input;
  if (camera.turntable_frames) input.range = {camera.first_frame, camera.first_frame + *camera.turntable_frames - 1};
  if (job.frames) {
    input.numbers = job.frames->numbers;
    if (input.range && !(input.range->contains(input.numbers.front()) && input.range->contains(input.numbers.back()))) {
      input.range.reset();
    }
  } else if (input.range) {
    for (int frame = input.range->first; frame <= input.range->last; ++frame) input.numbers.push_back(frame);
  } else {
    fail_usage("{}: say which frames to make, as in --frames 1-48", job.output.string());
  }
  if (input.range) {
    for (const int frame : input.numbers) input.sequences[frame] = {*input.range, hash_bytes("turntable")};
  }
  require_file(job.input, journal);
  return input;
}

void render_frames(const RenderJob& job, WithPasses passes, Journal& journal) {
  const bool has_one_map = !is_frame_pattern(job.input);
  InputFrames input = has_one_map ? frames_of_one_map(job, journal) : read_input_frames(job.input, job.frames, journal);
  const std::filesystem::path first_map = frame_path(job.input, input.numbers.front());
  const ThicknessHeader first_header = read_thickness_header(first_map, journal);
  const std::filesystem::path surface_file = locate_surface(first_map, first_header, job.surface.value_or(""), journal);
  // This tells the journal what the map was made from.
  read_surface_header(surface_file, journal);

  const JobHash shot =
      hash_of_shot(job.options, journal)
          .add(hash_of_changed_tiles(decode_mesh(read_prepared_mesh(surface_file, journal), surface_file), journal));
  std::map<int, std::string> stamps;
  std::vector<int> stale;
  std::string map_hash;
  for (const int frame : input.numbers) {
    const std::filesystem::path map = frame_path(job.input, frame);
    if (read_thickness_header(map, journal).surface_hash != first_header.surface_hash) {
      fail("{}: it was grown on another surface map than {}; render them apart", map.string(), first_map.string());
    }
    if (!has_one_map || map_hash.empty()) map_hash = hash_file(map);
    stamps[frame] = input.stamp(frame, JobHash(shot).add(map_hash).add(std::to_string(frame)).text());
    if (!keep_if_up_to_date(std::array{frame_path(job.output, frame)}, stamps[frame], journal)) stale.push_back(frame);
  }
  if (input.range) set_aside(leftover_frames(files_of_pattern(job.output), *input.range, journal), journal);
  tell_skipped_frames(input.numbers.size() - stale.size(), input.numbers.size(), journal);
  if (stale.empty()) return;

  const PreparedSurface surface = load_surface_to_shade(surface_file, journal, Evaluator::needs_channel);
  const Renderer renderer(surface.mesh, surface.map, job.options, passes, journal);
  renderer.sequence(
      stale, [&](int frame) { return read_thickness_map(frame_path(job.input, frame), journal); },
      [&](int frame, const Picture& picture) {
        write_picture(frame_path(job.output, frame), picture, job.options.film, journal, stamp_note(stamps[frame]));
      });
}

}  // namespace

void RenderJob::declare(Parameters& p) {
  declare_surface(p, surface);
  p.add("frames", frames, "which frames of a sequence to make, such as 1-100x2,7").incidental();
  options.declare(p);
}

WithPasses passes_for(const std::filesystem::path& picture_file, const FilmOptions& film) {
  const std::string extension = extension_of(picture_file);
  if (extension != ".png" && extension != ".exr") {
    fail_usage("{}: a picture's name must end in .png or .exr", picture_file.string());
  }
  if (extension == ".png" && film.primaries != Primaries::rec709) {
    fail_usage("{}: a PNG is always sRGB; for --colour-space, write an .exr file", picture_file.string());
  }
  return extension == ".exr" && !film.no_passes ? WithPasses::yes : WithPasses::no;
}

void write_picture(const std::filesystem::path& file, const Picture& picture, const FilmOptions& film, Journal& journal,
                   const ImageNotes& notes) {
  const bool is_linear = extension_of(file) == ".exr";
  write_file(
      file,
      is_linear ? encode_linear(picture, film, notes) : encode_png(develop(picture, film), BitDepth::eight, notes),
      journal);
}

void render(const RenderJob& job, Journal& journal) {
  const CancellationScope scope(&journal);
  job.options.check();
  const WithPasses passes = passes_for(job.output, job.options.film);
  (is_frame_pattern(job.output) ? render_frames : render_still)(job, passes, journal);
}

}  // namespace patina
