#include "export_model.h"

#include "export_kinds.h"
#include "gltf_scene.h"
#include "patina/core/memory.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/normals.h"
#include "patina/mesh/tiling.h"
#include "texture_sizes.h"

namespace patina {

ExportModel::ExportModel(const SurfaceMap& surface_map, const Mesh& prepared, const ExportOptions& asked, Journal& run)
    : surface(surface_map),
      mesh(prepared),
      options(asked),
      journal(run),
      tangents_(map_tangents(mesh)),
      evaluator_(surface, mesh, journal),
      shape_(surface, mesh, evaluator_),
      textured_{surface, mesh, tangents_, evaluator_, shape_} {
  if (is_tiling(surface.header.parameters)) repeating_.emplace(mesh).map_uvs = mesh.source_uvs;
}

const std::vector<Tile>& ExportModel::tiles() {
  if (tiles_.empty()) tiles_ = texture_tiles(textured_, options, journal);
  return tiles_;
}

TextureBaker ExportModel::baker(ExportKind kind, const ThicknessMap& thickness) {
  // The files are encoded in memory. Those of their own are written a tile at a time, and one for all is held whole.
  constexpr double bytes_per_texel = 7;
  double texels = 0;
  for (const Tile& tile : tiles()) {
    const auto own = static_cast<double>(tile.texel_count());
    texels = has_texture_files(kind) ? std::max(texels, own) : texels + own;
  }
  require_memory(Evaluator::bytes_per_site * static_cast<double>(surface.site_count()) + bytes_per_texel * texels,
                 "this export", "lower --texture-size, or bake at a lower resolution");
  if (!options.max_triangles) return {textured_, tiles_, thickness};
  if (!(kind == ExportKind::glb || is_usd(kind)) || gives_only_masks(options))
    fail_usage("--max-triangles gives the worn mesh with its aged materials; write those to a .glb or a USD file");
  const Mesh flat = mesh.scene ? Mesh() : with_flat_scene(mesh, surface.header.parameters);
  return {textured_, tiles_, thickness, mesh.scene ? &mesh : &flat, static_cast<std::size_t>(*options.max_triangles)};
}

double ExportModel::micrometre(MeshSpace space) const {
  const double in_model = 1e-6 / mesh.detail_scale;
  if (space == MeshSpace::metres) return in_model;
  return in_model / scale_of(mesh.source_to_model) /
         (space == MeshSpace::source ? 1 : scale_of(mesh.declared_to_source));
}

}  // namespace patina
