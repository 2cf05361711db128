#include "tile_sets.h"

#include <set>

#include "outside_images.h"
#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/text.h"
#include "patina/core/udim.h"
#include "patina/mesh/materials.h"
#include "patina/mesh/udim.h"

namespace patina {
namespace {

/// By texture. 0 stands for all places off the grid.
std::map<int, std::set<int>> tiles_with_faces(const Mesh& mesh) {
  std::map<int, std::set<int>> tiles;
  if (std::ranges::all_of(mesh.textures, [](const SourceTexture& texture) { return texture.tiles.empty(); }))
    return tiles;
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

void settle_tile_sets(Mesh& mesh, std::size_t first, const SourceFile& source, Journal& journal) {
  std::map<int, std::set<int>> used = tiles_with_faces(mesh);
  for (std::size_t number = first; number < mesh.textures.size(); ++number) {
    SourceTexture& texture = mesh.textures[number];
    if (!texture.tiles.empty() && !texture.bytes.empty()) {
      const std::set<int>& udims = used[static_cast<int>(number)];
      const auto has_file = [&](int udim) { return std::ranges::count(texture.tiles, udim, &TextureTile::udim) > 0; };
      if (udims.size() < 2 || !std::ranges::all_of(udims, has_file)) {
        texture.tiles.clear();
        continue;
      }
      const std::string set = udim_pattern_of(std::filesystem::path(texture.tiles[0].file).filename()).value_or("");
      journal.notice(fmt::format("took {} for the set {}, since its faces lie on those tiles", texture.name, set));
      texture.name = set;
      texture.bytes.clear();
    }
    admit_outside_tiles(texture, source, journal);
    for (TextureTile& tile : texture.tiles) {
      require_file(tile.file, journal);
      tile.hash = hash_file(tile.file);
    }
  }
}

void warn_of_missing_tiles(const Mesh& mesh, const std::string& mesh_name, Journal& journal) {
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
