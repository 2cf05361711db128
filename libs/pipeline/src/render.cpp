#include "patina/pipeline/render.h"

#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/parallel.h"
#include "patina/core/text.h"
#include "patina/core/version.h"
#include "patina/mesh/gltf_camera.h"
#include "patina/mesh/prepared.h"
#include "patina/shading/evaluator.h"

namespace patina {
namespace {

constexpr const char* picture_hash_key = "patina:job_hash";

/// The frames to make. A still has none.
std::vector<int> frames_to_render(const RenderJob& job) {
  const CameraOptions& camera = job.options.camera;
  if (!is_frame_pattern(job.output)) {
    if (is_frame_pattern(job.input) || job.frames || camera.turntable_frames) {
      fail_usage("{}: a sequence needs a place for the frame's number, as in -o 'frames/aged.%04d.png'",
                 job.output.string());
    }
    return {};
  }
  if (job.frames) return job.frames->numbers;
  if (is_frame_pattern(job.input)) {
    std::vector<int> found = frames_on_disk(job.input).numbers;
    if (found.empty()) fail("{}: no file has this pattern", job.input.string());
    return found;
  }
  if (!camera.turntable_frames) fail_usage("{}: say which frames to make, as in --frames 1-48", job.output.string());
  std::vector<int> turn(*camera.turntable_frames);
  for (std::size_t i = 0; i < turn.size(); ++i) turn[i] = camera.first_frame + static_cast<int>(i);
  return turn;
}

/// All that decides a picture, but for its thickness map and its frame.
std::string describe_shot(const RenderOptions& options, Journal& journal) {
  std::string text = fmt::format("{}\n", version());
  for (const auto& [name, value] : resolved_settings(options)) text += fmt::format("{}={}\n", name, value);
  const auto environment = options.light.environment_file();
  text += environment ? hash_bytes(read_file(*environment, journal)) : lower_case(options.light.environment);
  if (options.camera.file) {
    // Its animation may be in a file beside it, which only reading it finds.
    Journal reading;
    read_gltf_camera(*options.camera.file, options.camera.name.value_or(""), reading);
    for (const std::filesystem::path& file : reading.inputs()) text += hash_bytes(read_file(file, journal));
  }
  return text;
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
  job.options.check();
  const WithPasses passes = passes_for(job.output, job.options.film);
  const std::vector<int> frames = frames_to_render(job);

  const std::filesystem::path first_map = frames.empty() ? job.input : frame_path(job.input, frames.front());
  const ThicknessHeader first_header = read_thickness_header(first_map, journal);
  const std::filesystem::path surface_file = locate_surface(first_map, first_header, job.surface.value_or(""), journal);
  const std::string mesh_bytes = read_prepared_mesh(surface_file, journal);

  // This tells the journal what the map was made from.
  read_surface_header(surface_file, journal);

  const std::string shot = frames.empty() ? "" : describe_shot(job.options, journal);
  std::map<int, std::string> hashes;
  std::vector<int> stale;
  for (const int frame : frames) {
    const std::filesystem::path map = frame_path(job.input, frame);
    if (read_thickness_header(map, journal).surface_hash != first_header.surface_hash) {
      fail("{}: it was grown on another surface map than {}; render them apart", map.string(), first_map.string());
    }
    const std::filesystem::path picture = frame_path(job.output, frame);
    journal.check_output(picture);
    hashes[frame] = hash_bytes(fmt::format("{}\n{}\n{}", shot, hash_file(map), frame));
    if (read_image_notes(picture)[picture_hash_key] == hashes[frame]) {
      journal.note_output(picture);
    } else {
      stale.push_back(frame);
    }
  }
  if (stale.size() < frames.size()) {
    journal.notice(fmt::format("{} of {} pictures are up to date", frames.size() - stale.size(), frames.size()));
    if (stale.empty()) return;
  }
  journal.check_output(job.output);

  // Each of these has serial stretches, which the other fills.
  Mesh mesh;
  SurfaceMap surface;
  parallel_invoke([&] { mesh = decode_mesh(mesh_bytes); },
                  [&] { surface = read_surface_map(surface_file, journal, Evaluator::needs_channel); });
  const auto thickness_of = [&](int frame) { return read_thickness_map(frame_path(job.input, frame), journal); };
  if (frames.empty()) {
    std::optional<Renderer> renderer;
    ThicknessMap thickness;
    parallel_invoke([&] { renderer.emplace(mesh, surface, job.options, passes, journal); },
                    [&] { thickness = thickness_of(0); });
    write_picture(job.output, renderer->still(thickness), job.options.film, journal);
    return;
  }
  const Renderer renderer(mesh, surface, job.options, passes, journal);
  renderer.sequence(stale, thickness_of, [&](int frame, const Picture& picture) {
    write_picture(frame_path(job.output, frame), picture, job.options.film, journal,
                  {{picture_hash_key, hashes[frame]}});
  });
}

}  // namespace patina
