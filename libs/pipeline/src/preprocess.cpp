#include "patina/pipeline/preprocess.h"

#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/mesh/prepared.h"

namespace patina {

void PreprocessJob::declare(Parameters& p) {
  import.declare(p);
  atlas.declare(p);
  bake.declare(p);
}

PreparedSurface prepare_surface(const PreprocessJob& job, Journal& journal, const HeaderCheck& before_baking) {
  check_map_names(job.bake);
  // The journal may be shared with other stages, and the header must list only what this one reads.
  Journal own({.notice = [&](const std::string& message) { journal.notice(message); },
               .warning = [&](const std::string& message) { journal.warn(message); },
               .progress = [&](std::string_view task, double share) { journal.progress(task, share); }});
  PreparedSurface surface{import_mesh(job.input, job.import, own), {}};
  Settings hashes;
  for (const std::filesystem::path& file : own.inputs()) {
    journal.note_input(file);
    record_hash(hashes, file.filename().string(), file);
  }

  const Atlas atlas = make_atlas(surface.mesh, job.atlas, journal);
  Raster raster = rasterise(surface.mesh, atlas);
  if (before_baking) before_baking(raster.map.header);
  surface.map = bake_maps(surface.mesh, std::move(raster), job.bake, journal);
  surface.map.header.parameters = resolved_settings(job);
  surface.map.header.inputs = std::move(hashes);
  round_as_stored(surface.map);
  return surface;
}

void preprocess(const PreprocessJob& job, Journal& journal, const HeaderCheck& before_baking) {
  if (extension_of(job.output) != ".exr") {
    fail_usage("{}: a surface map is an EXR file; end its name with .exr", job.output.string());
  }
  const PreparedSurface surface = prepare_surface(job, journal, before_baking);
  write_surface_map(job.output, surface.map, encode_mesh(surface.mesh), journal);
}

}  // namespace patina
