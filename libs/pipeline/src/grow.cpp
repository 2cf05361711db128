#include "patina/pipeline/grow.h"

#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/version.h"

namespace patina {
namespace {

/// Of all that decides a frame's bytes. The header holds the inputs' hashes and every resolved value.
std::string grow_job_hash(const ThicknessHeader& header, const std::string& start_hash, bool half) {
  std::string text = fmt::format("{} {} {} {} {} {} {}\n", version(), start_hash, half, header.years, header.seed,
                                 header.surface_hash, header.surface_path);
  for (const Stack& stack : header.stacks) text += fmt::format("{} {}\n", stack.base, stack.keeps_look);
  for (const std::string& line : header.history) text += line + '\n';
  for (const Settings* settings : {&header.materials, &header.parameters, &header.inputs}) {
    for (const auto& [name, value] : *settings) text += fmt::format("{}={}\n", name, value);
  }
  return hash_bytes(text);
}

/// The files of a frame that an earlier run made from the same job, or none if it must be made again.
std::vector<std::filesystem::path> finished_frame_files(const std::filesystem::path& file,
                                                        const std::string& job_hash) {
  Journal reader;
  try {
    if (!exists(file) || read_thickness_header(file, reader).job_hash != job_hash) return {};
    read_thickness_map(file, reader);
  } catch (const Error&) {
    return {};
  }
  return reader.inputs();
}

void check_grow_output(const GrowJob& job, std::size_t frame_count) {
  if (extension_of(job.output) != ".exr")
    fail_usage("{}: a thickness map's name must end in .exr", job.output.string());
  if (frame_count > 1 && !is_frame_pattern(job.output)) {
    fail_usage("{}: {} frames need a place for their number in the name, as in aged.%04d.exr", job.output.string(),
               frame_count);
  }
}

}  // namespace

void GrowJob::declare(Parameters& p) {
  p.begin_group("Growth");
  growth.declare(p);
  timeline.declare(p);
  declare_surface(p, surface);
  p.add("half", half, "store half floats, which saves space in final frames");
}

void grow(const GrowJob& job, Journal& journal) {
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
  Growth growth(job.growth, surface_header, start, journal);
  const std::vector<FrameAge> frames = job.timeline.chosen_frames(growth.default_years());
  check_grow_output(job, frames.size());
  for (const FrameAge& frame : frames) journal.check_output(frame_path(job.output, frame.frame));

  // An age that the steps can't reach is refused before the first frame is written.
  const auto [youngest, oldest] = std::ranges::minmax(frames, {}, &FrameAge::years);
  for (const double years : {youngest.years, oldest.years}) growth.header_at(years);

  const std::string surface_hash = hash_file(surface_file);
  const std::string start_hash = start ? hash_file(job.input) : "";
  std::optional<SurfaceMap> surface;
  std::size_t skipped = 0;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    journal.progress("growing", static_cast<double>(i) / static_cast<double>(frames.size()));
    const std::filesystem::path file = frame_path(job.output, frames[i].frame);
    ThicknessHeader header = growth.header_at(frames[i].years);
    header.surface_path = path_from(file, surface_file).generic_string();
    header.surface_hash = surface_hash;
    header.job_hash = grow_job_hash(header, start_hash, job.half);

    // A single file is always written, since Make goes by its date.
    const auto finished =
        file == job.output ? std::vector<std::filesystem::path>() : finished_frame_files(file, header.job_hash);
    for (const std::filesystem::path& output : finished) journal.note_output(output);
    if (!finished.empty()) {
      ++skipped;
      continue;
    }
    if (!surface)
      surface = read_surface_map(surface_file, journal, [&](std::string_view name) { return growth.reads(name); });
    ThicknessMap map = growth.at(*surface, frames[i].years);
    map.header = std::move(header);
    write_thickness_map(file, map, job.half ? Precision::half : Precision::full, journal);
  }
  journal.progress("growing", 1);
  if (skipped > 0)
    journal.notice(fmt::format("skipped {} of {} frames, which were up to date", skipped, frames.size()));
}

}  // namespace patina
