#include "patina/mesh/import.h"

#include "assembly.h"
#include "model_space.h"
#include "patina/mesh/normals.h"
#include "repair.h"
#include "selection.h"

namespace patina {
namespace {

void check_uv_set(const SourceFile& source, const std::vector<Placement>& ageing, unsigned uv_set) {
  unsigned count = 0;
  for (const Placement& placement : ageing) count = std::max(count, placement.mesh->GetNumUVChannels());
  if (uv_set > 0 && uv_set >= count) {
    fail("{}: there is no UV set {}; it has {}, counted from 0", source.path().string(), uv_set, count);
  }
}

Mesh read_model(const std::filesystem::path& file, const ImportOptions& options, Journal& journal) {
  const SourceFile source(file, journal);
  const Selection selection = select_parts(source, options, journal);
  check_uv_set(source, selection.ageing, options.uv_set);
  Mesh mesh;
  check_size(source, selection.ageing, mesh);
  mesh.source_to_model = choose_model_space(source, selection.ageing, options, journal);
  append_placements(source, selection.ageing, Role::ageing, options.uv_set, mesh, journal);
  check_size(source, selection.occluding, mesh);
  append_placements(source, selection.occluding, Role::occluding, 0, mesh, journal);
  return mesh;
}

}  // namespace

Mesh import_mesh(const std::filesystem::path& file, const ImportOptions& options, Journal& journal) {
  if (options.scale && options.model_height) fail_usage("--scale and --model-height both set the size; give only one");
  Mesh mesh = read_model(file, options, journal);
  for (const std::filesystem::path& occluder : options.occluders) {
    const SourceFile source(occluder, journal);
    const std::vector<Placement> placements = select_parts(source, {}, journal).ageing;
    check_size(source, placements, mesh);
    append_placements(source, placements, Role::surrounding, 0, mesh, journal);
  }

  merge_vertices(mesh);
  drop_bad_faces(mesh, journal);
  if (mesh.parts.empty() || mesh.parts.front().occluder) {
    fail("{}: no face has an area and finite corners; export it again", file.string());
  }
  for (const Part& part : mesh.parts) {
    if (part.object.find("\ufffd") == std::string::npos) continue;
    journal.warn(fmt::format("{}: the name '{}' is not UTF-8; match it with *, or save the file as UTF-8",
                             file.string(), part.object));
  }
  orient_faces(mesh, journal);
  merge_vertices(mesh);
  fill_normals(mesh);
  return mesh;
}

}  // namespace patina
