#include "patina/pipeline/export.h"

#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/version.h"
#include "patina/interchange/exporter.h"
#include "patina/mesh/prepared.h"

namespace patina {
namespace {

/// A surface map, ready to export any thickness map that was grown on it.
struct ExportedModel {
  std::filesystem::path file;
  SurfaceMap surface;
  Mesh mesh;
  Exporter exporter;

  ExportedModel(const std::filesystem::path& surface_file, const ExportOptions& options, Journal& journal)
      : file(surface_file),
        surface(read_surface_map(file, journal, Exporter::needs_channel)),
        mesh(decode_mesh(read_prepared_mesh(file, journal))),
        exporter(surface, mesh, options, journal) {}
};

/// One unnumbered frame if the input is a single file.
std::vector<std::optional<int>> frames_to_export(const ExportJob& job) {
  if (!is_frame_pattern(job.input)) {
    if (job.frames || is_frame_pattern(job.output)) {
      fail_usage("{} is one file; a sequence needs a pattern such as aged.%04d.exr", job.input.string());
    }
    return {std::nullopt};
  }
  const std::vector<int> numbers = (job.frames ? *job.frames : frames_on_disk(job.input)).numbers;
  if (numbers.empty()) fail("{}: no file matches this pattern", job.input.string());
  if (numbers.size() > 1 && !is_frame_pattern(job.output) && export_kind(job.output) != ExportKind::textures) {
    fail_usage("{} is one file, and there are {} frames; put %04d or #### in its name", job.output.string(),
               numbers.size());
  }
  return {numbers.begin(), numbers.end()};
}

/// "aged" for aged.exr and for aged.%04d.exr.
std::string asset_name(const std::filesystem::path& file) {
  if (!is_frame_pattern(file)) return file.stem();
  std::string name = frame_path(file, max_frame_number).stem();
  const std::string number = std::to_string(max_frame_number);
  const std::size_t at = name.rfind(number);
  if (at == std::string::npos) return name;
  const std::size_t kept = name.find_last_not_of("0123456789", at) + 1;
  name.erase(kept, at + number.size() - kept);
  if (kept > 0 && std::string_view("._-").find(name[kept - 1]) != std::string_view::npos) name.erase(kept - 1, 1);
  return name.empty() ? "frame" : name;
}

/// The thickness map's header has the hashes of its other tiles and of its surface, so its own covers all the inputs.
std::string export_hash(const std::filesystem::path& thickness_file, const ExportOptions& options) {
  std::string text = fmt::format("export {} {}", version(), hash_file(thickness_file));
  for (const auto& [name, value] : resolved_settings(options)) text += fmt::format("\n{}={}", name, value);
  return hash_bytes(text);
}

void warn_of_unused_flags(const ExportJob& job, Journal& journal) {
  const ExportKind kind = export_kind(job.output);
  if (kind == ExportKind::textures || kind == ExportKind::materialx) return;
  Settings given = resolved_settings(job.options);
  Settings defaults = resolved_settings(ExportOptions());
  for (const char* flag : texture_folder_flags) {
    if (given[flag] == defaults[flag]) continue;
    journal.warn(fmt::format("--{} does nothing to {}; it is for a folder of textures", flag, job.output.string()));
  }
}

/// Each format keeps the hash as plain text.
bool carries_hash(const std::filesystem::path& file, const std::string& hash) {
  Journal unrecorded;
  return is_regular_file(file) && read_file(file, unrecorded).find(hash) != std::string::npos;
}

}  // namespace

void ExportJob::declare(Parameters& p) {
  declare_surface(p, surface);
  p.add("frames", frames, "the frames of a sequence to make, such as 1-100x2,7").incidental();
  options.declare(p);
}

void export_asset(const ExportJob& job, Journal& journal) {
  const std::string name = asset_name(export_kind(job.output) == ExportKind::textures ? job.input : job.output);
  const std::vector<std::optional<int>> frames = frames_to_export(job);
  for (const std::optional<int>& frame : frames) require_file(frame_path(job.input, frame.value_or(0)), journal);
  warn_of_unused_flags(job, journal);

  std::optional<ExportedModel> model;
  std::size_t skipped = 0;
  for (std::size_t done = 0; done < frames.size(); ++done) {
    const std::optional<int> frame = frames[done];
    const std::filesystem::path input = frame_path(job.input, frame.value_or(0));
    const ThicknessHeader header = read_thickness_header(input, journal);
    const std::filesystem::path surface_file = locate_surface(input, header, job.surface.value_or(""), journal);
    const bool is_new_model = !model || model->file != surface_file;
    if (is_new_model) model.emplace(surface_file, job.options, journal);

    const ExportTarget target{frame_path(job.output, frame.value_or(0)), name, frame, export_hash(input, job.options)};
    const std::vector<std::filesystem::path> files = model->exporter.files(target, header);
    for (const std::filesystem::path& file : files) journal.check_output(file);
    if (frame && std::ranges::all_of(files, [&](const auto& file) { return carries_hash(file, target.job_hash); })) {
      if (is_new_model) model->exporter.write_mesh(target);
      for (const std::filesystem::path& file : files) journal.note_output(file);
      ++skipped;
    } else {
      model->exporter.write(target, read_thickness_map(input, journal), is_new_model ? WithMesh::yes : WithMesh::no);
    }
    journal.progress("exporting", static_cast<double>(done + 1) / static_cast<double>(frames.size()));
  }
  if (skipped > 0) journal.notice(fmt::format("skipped {} of {} frames, which are up to date", skipped, frames.size()));
}

}  // namespace patina
