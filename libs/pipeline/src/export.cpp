#include "patina/pipeline/export.h"

#include "export_ages.h"
#include "export_stamp.h"
#include "levelled_surface.h"
#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/parallel.h"
#include "patina/interchange/exporter.h"
#include "patina/pipeline/picture_stamps.h"
#include "patina/pipeline/stored_maps.h"
#include "patina/stamps/leftovers.h"
#include "patina/stamps/replaced_textures.h"

namespace patina {
namespace {

/// A surface map, ready to export any thickness map that was grown on it.
struct ExportedModel {
  std::filesystem::path file;
  PreparedSurface surface;
  LevelledSurface levels;
  std::string tiles_hash;

  ExportedModel(const std::filesystem::path& surface_file, const ExportJob& job, Journal& journal)
      : file(surface_file),
        surface(load_surface_to_shade(file, journal, Exporter::needs_channel)),
        levels(surface, job.options, export_kind(job.output), journal),
        tiles_hash(hash_of_changed_tiles(surface.mesh, journal)) {}
};

bool is_usd_time_lapse(const ExportJob& job) {
  return is_frame_pattern(job.input) && !is_frame_pattern(job.output) && export_kind(job.output) == ExportKind::usd;
}

bool is_every_age(const ExportJob& job, const InputFrames& input) {
  return input.numbers.size() > 1 && !is_frame_pattern(job.output) && can_hold_every_age(export_kind(job.output));
}

/// A single file is one frame, whose number is not used.
InputFrames frames_to_export(const ExportJob& job, Journal& journal) {
  if (!is_frame_pattern(job.input)) {
    if (job.frames || is_frame_pattern(job.output)) {
      fail_usage("{} is one file; a sequence needs a pattern such as aged.%04d.exr", job.input.string());
    }
    return {{0}, {}, {}};
  }
  InputFrames input = read_input_frames(job.input, job.frames, journal);
  if (input.numbers.size() > 1 && !is_frame_pattern(job.output) && export_kind(job.output) != ExportKind::textures &&
      !is_usd_time_lapse(job) && !is_every_age(job, input)) {
    fail_usage("{} is one file, and there are {} frames; put %04d or #### in its name", job.output.string(),
               input.numbers.size());
  }
  return input;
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

void warn_of_unused_flags(const ExportJob& job, Journal& journal) {
  const ExportKind kind = export_kind(job.output);
  if (kind != ExportKind::glb && kind != ExportKind::page && kind != ExportKind::volume) return;
  Settings given = resolved_settings(job.options);
  Settings defaults = resolved_settings(ExportOptions());
  if (job.options.texture_format == TextureFormat::png16 || job.options.texture_format == TextureFormat::exr)
    journal.warn(fmt::format("--texture-format does nothing to {}, which has 8 bits a channel", job.output.string()));
  for (const char* flag : texture_folder_flags) {
    if (given[flag] == defaults[flag]) continue;
    journal.warn(fmt::format("--{} does nothing to {}; it is for a folder of textures", flag, job.output.string()));
  }
}

/// The files of an earlier export that would be taken for further frames of this one.
std::vector<std::filesystem::path> leftover_exports(const ExportJob& job, const Exporter& exporter, ExportTarget target,
                                                    const ThicknessHeader& header, const FrameRange& range,
                                                    Journal& journal) {
  std::vector<std::filesystem::path> leftovers;
  if (is_frame_pattern(job.output)) leftovers = leftover_frames(files_of_pattern(job.output), range, journal);
  // A number that is in no other part of a texture's name shows where the frame's goes.
  target.frame = max_frame_number;
  for (const std::filesystem::path& texture : exporter.files(target, header)) {
    if (texture == target.output) continue;
    const NumberedFiles frames = files_numbered_like(texture, std::to_string(max_frame_number));
    std::ranges::copy(leftover_frames(frames, range, journal), std::back_inserter(leftovers));
  }
  return leftovers;
}

/// Of the sets that an export of this map leaves in place: its own, and the whole one that it is a part of.
std::vector<std::string> stamps_to_keep(const std::string& map_hash, const std::string& tiles_hash,
                                        ExportOptions options) {
  std::vector<std::string> stamps;
  for (int whole = 0; whole < 2; ++whole) {
    JobHash hash = hash_of_export(map_hash, options);
    stamps.push_back((tiles_hash.empty() ? hash : hash.add(tiles_hash)).text());
    options.textures.reset();
    options.masks_only = false;
  }
  return stamps;
}

/// The file lists each frame of the sequence that has its textures, so that it ends up whole after any order of chunks.
void write_usd_time_lapse(const ExportJob& job, const InputFrames& input, const std::string& name,
                          LevelledSurface& levels, Journal& journal) {
  const ThicknessMap layers = read_thickness_map(frame_path(job.input, input.numbers.back()), journal);
  const FrameRange range = input.range.value_or(FrameRange{input.numbers.front(), input.numbers.back()});
  ExportTarget whole{job.output, name, {}, "", false, input.numbers};
  for (int frame = range.first; frame <= range.last; ++frame) {
    if (std::ranges::count(input.numbers, frame) > 0) continue;
    const auto files = levels.exporter().files({job.output, name, frame, "", true}, layers.header);
    if (std::ranges::all_of(files, [](const std::filesystem::path& file) { return exists(file); }))
      whole.time_samples.push_back(frame);
  }
  std::ranges::sort(whole.time_samples);
  levels.write(whole, layers, WithMesh::no);
}

}  // namespace

void ExportJob::declare(Parameters& p) {
  declare_surface(p, surface);
  p.add("frames", frames, "the frames of a sequence to make, such as 1-100x2,7").incidental();
  options.declare(p);
}

void export_asset(const ExportJob& job, Journal& journal) {
  const CancellationScope scope(&journal);
  const std::string name = asset_name(export_kind(job.output) == ExportKind::textures ? job.input : job.output);
  const InputFrames input = frames_to_export(job, journal);
  warn_of_unused_flags(job, journal);
  if (is_every_age(job, input)) {
    std::vector<std::filesystem::path> maps;
    for (const int frame : input.numbers) maps.push_back(frame_path(job.input, frame));
    return export_ages(job, maps, name, journal);
  }

  if (is_usd_time_lapse(job)) journal.check_output(job.output);

  std::optional<ExportedModel> model;
  ReplacedTextures replaced;
  std::size_t done = 0;
  std::size_t skipped = 0;
  for (const int frame : input.numbers) {
    const std::filesystem::path map = frame_path(job.input, frame);
    const ThicknessHeader header = read_thickness_header(map, journal);
    const std::filesystem::path surface_file = locate_surface(map, header, job.surface.value_or(""), journal);
    const bool is_new_model = !model || model->file != surface_file;
    if (is_new_model) model.emplace(surface_file, job, journal);
    Exporter& exporter = model->levels.exporter();

    const std::vector<std::string> stamps = stamps_to_keep(hash_file(map), model->tiles_hash, job.options);
    const ExportTarget target{frame_path(job.output, frame), name,
                              is_frame_pattern(job.input) ? std::optional(frame) : std::nullopt,
                              input.stamp(frame, stamps[0]), is_usd_time_lapse(job)};
    const std::vector<std::filesystem::path> files = exporter.files(target, header);
    for (const std::filesystem::path& file : files) journal.check_output(file);
    if (done == 0 && input.range) {
      set_aside(leftover_exports(job, exporter, target, header, *input.range, journal), journal);
    }
    // A single file is always written, since Make goes by its date.
    if (target.frame && keep_if_up_to_date(files, target.job_hash, journal)) {
      if (is_new_model) exporter.write_mesh(target);
      ++skipped;
    } else {
      Transaction together(journal);
      const auto written =
          model->levels.write(target, read_thickness_map(map, journal), is_new_model ? WithMesh::yes : WithMesh::no);
      replaced.commit(together, written, name, stamps, journal);
    }
    journal.progress("exporting", static_cast<double>(++done) / static_cast<double>(input.numbers.size()));
  }
  if (model && is_usd_time_lapse(job)) write_usd_time_lapse(job, input, name, model->levels, journal);
  tell_skipped_frames(skipped, input.numbers.size(), journal);
}

}  // namespace patina
