#include "patina/import/import.h"

#include "assembly.h"
#include "model_space.h"
#include "patina/mesh/normals.h"
#include "patina/scene/gltf_file.h"
#include "patina/scene/references.h"
#include "repair.h"
#include "selection.h"
#include "tile_sets.h"
#include "tiling_plane.h"

namespace patina {
namespace {

void check_uv_set(const Scene& scene, const std::vector<Placement>& ageing, int uv_set) {
  int count = 0;
  for (const Placement& placement : ageing) {
    while (primitive_of(scene, placement)["attributes"].contains(fmt::format("TEXCOORD_{}", count))) ++count;
  }
  if (uv_set > 0 && uv_set >= count) fail("there is no UV set {}; it has {}, counted from 0", uv_set, count);
}

/// The mesh before its repair.
struct RawMesh {
  Mesh mesh;
  std::size_t non_finite_faces = 0;
  bool is_converted = false;
  bool states_unit = false;
};

RawMesh read_model(const std::filesystem::path& file, const ImportOptions& options, Journal& journal) {
  SourceFile source = (options.tile ? read_tiling_plane : read_source_file)(file, options, journal);
  Scene& scene = source.scene;
  const Selection selection = select_parts(source, options, journal);
  check_uv_set(scene, selection.ageing, options.uv_set);
  Mesh mesh;
  check_size(scene, selection.ageing, mesh);
  if (!options.tile) choose_model_space(source, selection.ageing, options, mesh, journal);
  take_materials(source, mesh);
  append_placements(scene, selection.ageing,
                    {Role::ageing, mesh.source_to_model, 0, options.uv_set, options.instances == Instances::shared},
                    mesh);
  check_size(scene, selection.occluding, mesh);
  append_placements(scene, selection.occluding, {Role::occluding, mesh.source_to_model}, mesh);
  settle_tile_sets(mesh, 0, source, journal);
  for (const char* array : {"accessors", "bufferViews"}) {
    if (can_renumber(scene)) keep_items(scene, array, referenced_items(scene, array));
  }
  mesh.scene = std::make_shared<const std::string>(scene.to_glb());
  return {std::move(mesh), source.non_finite_faces, scene.document.contains(converted_key),
          source.stated_metres_per_unit.has_value()};
}

/// Two files that both declare their units meet in those; otherwise they share their coordinates.
void add_surroundings(const std::filesystem::path& file, const ImportOptions& options, RawMesh& raw, Journal& journal) {
  SourceFile source = read_source_file(file, options, journal);
  const std::vector<Placement> placements = select_parts(source, {}, journal).ageing;
  Mesh& mesh = raw.mesh;
  check_size(source.scene, placements, mesh);
  const Imath::M44d to_source = raw.states_unit && source.stated_metres_per_unit
                                    ? source_to_declared(source) * mesh.declared_to_source
                                    : Imath::M44d();
  const std::size_t first_texture = mesh.textures.size();
  append_placements(source.scene, placements,
                    {Role::surrounding, to_source * mesh.source_to_model, take_materials(source, mesh)}, mesh);
  settle_tile_sets(mesh, first_texture, source, journal);
  raw.non_finite_faces += source.non_finite_faces;
}

/// Gives the parts that have a normal texture and no tangents those that glTF prescribes.
void fill_tangents(Mesh& mesh) {
  const auto frame_set = [&](std::size_t t) {
    const TextureUse& use = mesh.materials[mesh.parts[mesh.triangle_parts[t]].material].normal_texture;
    const bool is_given = !mesh.tangents.empty() && std::ranges::all_of(mesh.triangles[t], [&](std::uint32_t vertex) {
      return mesh.tangents[vertex].w != 0;
    });
    return !use || is_given ? nullptr : use.on_source_uvs ? &mesh.source_uvs : &mesh.uv_sets[use.uv_set];
  };
  std::vector<const std::vector<V2f>*> sets;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const std::vector<V2f>* uvs = frame_set(t);
    if (uvs != nullptr && !uvs->empty() && std::ranges::find(sets, uvs) == sets.end()) sets.push_back(uvs);
  }
  for (const std::vector<V2f>* uvs : sets) {
    split_at_mirrors(mesh, *uvs);
    const std::vector<V4f> made = vertex_tangents(mesh, *uvs);
    mesh.tangents.resize(made.size(), V4f(0));
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
      if (frame_set(t) != uvs) continue;
      for (const std::uint32_t vertex : mesh.triangles[t]) mesh.tangents[vertex] = made[vertex];
    }
  }
}

}  // namespace

void finish_surface(Mesh& mesh, Journal& journal) {
  orient_faces(mesh, journal);
  merge_vertices(mesh);
  fill_normals(mesh);
  fill_tangents(mesh);
}

Mesh import_mesh(const std::filesystem::path& file, const ImportOptions& options, Journal& journal) {
  if (options.scale && options.model_height) fail_usage("--scale and --model-height both set the size; give only one");
  if (!options.tile && options.tile_pose != TilePose::wall)
    fail_usage("--tile-as needs --tile, with the texture's width");
  RawMesh raw = blaming(file, [&] { return read_model(file, options, journal); });
  for (const std::filesystem::path& occluder : options.occluders) {
    blaming(occluder, [&] { add_surroundings(occluder, options, raw, journal); });
  }

  Mesh mesh = std::move(raw.mesh);
  if (options.tile) surround_tiling_plane(mesh);
  if (!raw.is_converted) merge_vertices(mesh);
  drop_bad_faces(mesh, raw.non_finite_faces, journal);
  if (mesh.parts.empty() || mesh.parts.front().occluder) {
    fail("{}: no face has an area and finite corners; export it again", file.string());
  }
  for (const Part& part : mesh.parts) {
    if (part.object.find("\ufffd") == std::string::npos) continue;
    journal.warn(fmt::format("{}: the name '{}' is not UTF-8; match it with *, or save the file as UTF-8",
                             file.string(), part.object));
  }
  warn_of_missing_tiles(mesh, file.string(), journal);
  finish_surface(mesh, journal);
  return mesh;
}

}  // namespace patina
