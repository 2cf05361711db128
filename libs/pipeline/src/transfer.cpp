#include "patina/pipeline/transfer.h"

#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/parallel.h"
#include "patina/pipeline/map_saver.h"
#include "patina/stamps/leftovers.h"

namespace patina {
namespace {

/// A single file is one frame, whose number is not used.
InputFrames frames_to_transfer(const TransferJob& job, Journal& journal) {
  if (extension_of(job.output) != ".exr")
    fail_usage("{}: a thickness map's name must end in .exr", job.output.string());
  if (is_frame_pattern(job.input) != is_frame_pattern(job.output) || (job.frames && !is_frame_pattern(job.input))) {
    fail_usage("for a sequence, both the input and -o need a pattern such as aged.%04d.exr");
  }
  return is_frame_pattern(job.input) ? read_input_frames(job.input, job.frames, journal) : InputFrames{{0}, {}, {}};
}

/// The surface map that layers come from, tied to the one that they go to.
struct LinkedSurface {
  std::filesystem::path file;
  PreparedSurface surface;
  std::optional<Transfer> transfer;

  LinkedSurface(std::filesystem::path surface_file, const PreparedSurface& onto, const TransferJob& job,
                Journal& journal)
      : file(std::move(surface_file)), surface(load_surface(file, journal, Transfer::needs_channel)) {
    try {
      transfer.emplace(MappedMesh{surface.mesh, surface.map}, MappedMesh{onto.mesh, onto.map}, job.options, journal);
    } catch (const Error& error) {
      fail("{} onto {}: {}", job.input.string(), job.onto.string(), error.what());
    }
  }
};

}  // namespace

void TransferJob::declare(Parameters& p) {
  p.add("onto", onto, "the surface map that gets the layers").required();
  options.declare(p);
  declare_surface(p, surface);
  p.add("frames", frames, "the frames of a sequence to make, such as 1-100x2,7").incidental();
  p.add("half", half, "store half floats, which saves space in final frames");
}

void transfer(const TransferJob& job, Journal& journal) {
  const CancellationScope scope(&journal);
  const InputFrames input = frames_to_transfer(job, journal);
  const PreparedSurface onto = load_surface(job.onto, journal, Transfer::needs_channel);
  MapSaver saver{{job.onto, hash_file(job.onto)}, precision_of(job.half)};

  std::optional<LinkedSurface> from;
  std::size_t done = 0;
  std::size_t skipped = 0;
  for (const int frame : input.numbers) {
    journal.progress("transferring", static_cast<double>(done) / static_cast<double>(input.numbers.size()));
    const std::filesystem::path map = frame_path(job.input, frame);
    const std::filesystem::path file = frame_path(job.output, frame);
    const ThicknessHeader header = read_thickness_header(map, journal);
    const std::filesystem::path surface_file = locate_surface(map, header, job.surface.value_or(""), journal);
    journal.check_output(file);
    if (!from || from->file != surface_file) from.emplace(surface_file, onto, job, journal);
    if (done++ == 0 && input.range) {
      set_aside(leftover_frames(files_of_pattern(job.output), *input.range, journal), journal);
    }

    saver.start_hash = JobHash("transfer").add(hash_file(map)).add(resolved_settings(job.options)).text();
    const auto sequence = input.sequences.find(frame);
    saver.sequence = sequence == input.sequences.end() ? std::nullopt : std::optional(sequence->second);
    const Transfer& carrier = from->transfer.value();
    // A single file is always written, since Make goes by its date.
    if (is_frame_pattern(job.output) &&
        keep_if_up_to_date(files_of_map(file), saver.stamped(carrier.carry(header), file).job_hash, journal)) {
      ++skipped;
      continue;
    }
    ThicknessMap layers = carrier.carry(read_thickness_map(map, journal));
    saver.save(file, layers, journal);
  }
  journal.progress("transferring", 1);
  tell_skipped_frames(skipped, input.numbers.size(), journal);
}

}  // namespace patina
