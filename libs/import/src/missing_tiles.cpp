#include "missing_tiles.h"

#include <set>

#include "patina/core/error.h"
#include "patina/core/text.h"
#include "patina/mesh/materials.h"
#include "patina/mesh/udim.h"
#include "patina/scene/side_files.h"

namespace patina {
namespace {

/// By texture. 0 stands for all places off the grid.
std::map<int, std::set<int>> tiles_with_faces(const Mesh& mesh) {
  std::map<int, std::set<int>> tiles;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    for_each_texture(mesh.materials[mesh.parts[mesh.triangle_parts[t]].material], [&](const TextureUse& use) {
      const std::vector<V2f>& uvs = use.on_source_uvs ? mesh.source_uvs : mesh.uv_sets[use.uv_set];
      if (mesh.textures[use.texture].tiles.empty() || uvs.empty()) return;
      const auto& [a, b, c] = mesh.triangles[t];
      const V2f centroid = (uvs[a] + uvs[b] + uvs[c]) / 3;
      tiles[use.texture].insert(udim_at(use.on_source_uvs ? centroid : centroid * use.transform));
    });
  }
  return tiles;
}

}  // namespace

void warn_of_missing_tiles(const Mesh& mesh, const std::string& mesh_name, Journal& journal) {
  if (std::ranges::all_of(mesh.textures, [](const SourceTexture& texture) { return texture.tiles.empty(); })) return;
  for (const auto& [number, udims] : tiles_with_faces(mesh)) {
    const SourceTexture& texture = mesh.textures[number];
    std::vector<std::string> missing;
    for (const int udim : udims) {
      if (udim == 0 || std::ranges::count(texture.tiles, udim, &TextureTile::udim) > 0) continue;
      missing.push_back(with_udim(texture.name, udim));
      journal.note_named(std::filesystem::path(texture.tiles[0].file).replace_filename(missing.back()));
    }
    if (!missing.empty()) {
      journal.warn(fmt::format("{}: the {} {} {} missing, so a plain colour stands in there", mesh_name,
                               missing.size() == 1 ? "tile" : "tiles", join(missing, ", "),
                               missing.size() == 1 ? "is" : "are"));
    }
    if (udims.contains(0)) {
      journal.warn(fmt::format("{}: some faces of {} are off the UDIM grid, so a plain colour stands in there",
                               mesh_name, texture.name));
    }
  }
}

}  // namespace patina
