#include "texture_sizes.h"

#include <bit>

#include "patina/mesh/measures.h"
#include "patina/mesh/tiling.h"
#include "tiling_textures.h"

namespace patina {
namespace {

/// On a fresh unwrap. Tiling bricks would ask for any size.
constexpr int largest_default = 4096;

/// For each tile, how many times finer than the map the finest of the asset's textures on it is.
std::vector<double> own_fineness(const TexelMaker::Model& model) {
  const Mesh& mesh = model.mesh;
  std::vector<double> areas(mesh.parts.size());
  std::vector<double> texels(mesh.parts.size());
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    if (!ages(mesh, t)) continue;
    const double area = area_vector(mesh, t).length();
    areas[mesh.triangle_parts[t]] += area;
    texels[mesh.triangle_parts[t]] += area / square(model.evaluator.texel_m(t));
  }
  std::vector<double> fineness(model.surface.layout->tiles.size());
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const std::size_t part = mesh.triangle_parts[t];
    if (!ages(mesh, t)) continue;
    double& most = fineness[mesh.triangle_tiles[t]];
    most = std::max(
        most, model.evaluator.source().texels_per_metre(part) * std::sqrt(areas[part] / std::max(texels[part], 1.0)));
  }
  return fineness;
}

Tile with_longest_side(Tile tile, int side) {
  const double scale = static_cast<double>(side) / std::max(tile.width, tile.height);
  for (int* length : {&tile.width, &tile.height}) *length = std::max(static_cast<int>(std::lround(*length * scale)), 1);
  return tile;
}

}  // namespace

std::vector<Tile> texture_tiles(const TexelMaker::Model& model, const ExportOptions& options, Journal& journal) {
  if (is_tiling(model.surface.header.parameters)) return {tiling_plane_size(model, options)};
  std::vector<Tile> tiles = model.surface.layout->tiles;
  if (options.texture_size) {
    for (Tile& tile : tiles) tile = with_longest_side(tile, *options.texture_size);
  }
  if (options.texture_size || options.masks_only) return tiles;

  const std::vector<double> fineness = own_fineness(model);
  const int limit = model.surface.header.kept_uvs ? max_resolution : largest_default;
  double most_unmet = 0;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    constexpr double slack = 1.02;
    const int side = std::max(tiles[i].width, tiles[i].height);
    const double wanted = side * fineness[i];
    if (wanted <= side * slack) continue;
    if (wanted > limit * slack) most_unmet = std::max(most_unmet, wanted);
    const auto enough = std::bit_ceil(static_cast<unsigned>(std::min<double>(wanted / slack, limit)));
    tiles[i] = with_longest_side(tiles[i], std::max(side, static_cast<int>(enough)));
  }
  if (most_unmet > 0) {
    journal.warn(
        fmt::format("the asset's own textures would need {:.0f} texels a side to keep their detail, and ours stop "
                    "at {}; --masks-only keeps its textures as they are, and --texture-size goes further",
                    most_unmet, limit));
  }
  return tiles;
}

bool is_supersampled(const TexelMaker::Model& model, const std::vector<Tile>& tiles, std::size_t tile) {
  constexpr int largest = 512;
  if (std::max(tiles[tile].width, tiles[tile].height) > largest) return false;
  // It would blur an asset's own textures, where they have about as many texels as ours.
  const double own = own_fineness(model)[tile] * model.surface.layout->tiles[tile].width / tiles[tile].width;
  return own == 0 || own > 1.5;
}

}  // namespace patina
