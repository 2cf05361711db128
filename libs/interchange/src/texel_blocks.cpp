#include "texel_blocks.h"

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "texture_sizes.h"

namespace patina {

struct TexelBlock::Finer {
  TexelBlock block;
  std::vector<TexelMeans::Quarters> quarters{};  ///< by the coarser block's patches
  TexelMeans means{};
};

namespace {

constexpr int block_rows = 64;
constexpr int block_columns = 64;
constexpr int task_columns = 8 * block_columns;

/// Each band has its margins.
std::vector<Band> bands_of(const Mesh& mesh, int tile, int height, int rows) {
  std::vector<Band> bands;
  for (int top = 0; top < height; top += rows)
    bands.push_back({tile, std::max(top - relief_margin, 0), std::min(top + rows + relief_margin, height), {}});
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    if (!ages(mesh, t) || mesh.triangle_tiles[t] != tile || mesh.parts[mesh.triangle_parts[t]].shares_with >= 0)
      continue;
    const auto& [a, b, c] = mesh.triangles[t];
    const auto [low, high] = std::minmax({mesh.map_uvs[a].y, mesh.map_uvs[b].y, mesh.map_uvs[c].y});
    const auto band_at = [&](float v, int margin) {
      return std::clamp(static_cast<int>(saturate(1 - v) * height) + margin, 0, height - 1) / rows;
    };
    for (int band = band_at(high, -relief_margin - 1); band <= band_at(low, relief_margin + 1); ++band)
      bands[band].triangles.push_back(t);
  }
  return bands;
}

/// The patches go down each column of a few rows, so that those which are shaded together lie in a square.
void add_covered(TexelBlock& block, std::span<const BandSite> sites, const Tile& tile, const Evaluator& evaluator,
                 float fineness) {
  constexpr int square_rows = 4;
  auto& [first, size, patches, cells, shown, finer] = block;
  patches.reserve(shown.size());
  cells.reserve(shown.size());
  for (int top = 0; top < size.y; top += square_rows) {
    const int rows = std::min(square_rows, size.y - top);
    const auto texel_at = [&](int x, int row) { return (block.first.y + top + row) * tile.width + x; };
    std::array<std::span<const BandSite>::iterator, square_rows> next;
    for (int row = 0; row < rows; ++row)
      next[row] = std::ranges::lower_bound(
          sites, static_cast<std::uint32_t>(std::max(texel_at(std::max(first.x, 0), row), 0)), {}, &BandSite::texel);
    for (int x = std::max(first.x, 0); x < std::min(first.x + size.x, tile.width); ++x) {
      for (int row = 0; row < rows; ++row) {
        if (next[row] == sites.end() || static_cast<int>(next[row]->texel) != texel_at(x, row)) continue;
        const SurfacePoint& point = next[row]++->point;
        cells.push_back((top + row) * size.x + x - first.x);
        shown[cells.back()] = static_cast<int>(patches.size());
        patches.push_back({point.triangle, point.weights, evaluator.texel_m(point.triangle) / fineness});
      }
    }
  }
}

/// At a chart's border a texel's centre may lie just outside its triangle. On the asset's own UVs the patch goes
/// there all the same, so that its textures come back texel for texel.
void centre_patches(TexelBlock& block, const Mesh& mesh, const Tile& tile) {
  auto& [first, size, patches, cells, shown, finer] = block;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    V2f& weights = patches[i].weights;
    if (std::min({weights.x, weights.y, 1 - weights.x - weights.y}) > 1e-3F) continue;
    const Imath::V2i texel = first + Imath::V2i(cells[i] % size.x, cells[i] / size.x);
    const Triangle& corners = mesh.triangles[patches[i].triangle];
    const V2f& origin = mesh.map_uvs[corners[0]];
    const V2f centre = V2f((texel.x + 0.5F) / tile.width, 1 - (texel.y + 0.5F) / tile.height) - origin;
    const V2f u = mesh.map_uvs[corners[1]] - origin;
    const V2f v = mesh.map_uvs[corners[2]] - origin;
    const V2f exact = V2f(centre.cross(v), u.cross(centre)) / u.cross(v);
    // A sliver's plane says little of what lies beside it.
    if (exact.length() < 30) weights = exact;
  }
}

/// A gutter shows a covered texel beside it, or else the site that fills it in the map.
void fill_gutters(TexelBlock& block, std::size_t tile_index, const Tile& tile, const Evaluator& evaluator) {
  auto& [first, size, patches, cells, shown, finer] = block;
  static_assert(relief_margin >= 1);
  constexpr int around[][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
  const std::vector<int> covered = shown;
  std::map<Site, int> fillers;
  std::pair<Site, int> last{no_site, -1};
  for (int y = relief_margin; y < size.y - relief_margin; ++y) {
    for (int x = relief_margin; x < size.x - relief_margin; ++x) {
      int& patch = shown[y * size.x + x];
      for (std::size_t i = 0; patch < 0 && !cells.empty() && i < std::size(around); ++i)
        patch = covered[(y + around[i][1]) * size.x + x + around[i][0]];
      if (patch >= 0) continue;
      const V2f uv((first.x + x + 0.5F) / tile.width, 1 - (first.y + y + 0.5F) / tile.height);
      if (const Site site = evaluator.lookup().nearest(tile_index, uv); site != last.first) {
        const auto [filler, is_new] = fillers.try_emplace(site, patches.size());
        if (is_new) patches.push_back(evaluator.patch_of(site));
        last = *filler;
      }
      patch = last.second;
    }
  }
}

/// A patch takes the finer ones that lie in its texel. With none, as in a gutter, it is shaded itself.
void add_finer(TexelBlock& block, TexelBlock fine) {
  block.finer = std::make_shared<TexelBlock::Finer>(TexelBlock::Finer{std::move(fine)});
  TexelBlock& finer = block.finer->block;
  for (std::size_t i = 0; i < block.patches.size(); ++i) {
    TexelMeans::Quarters& quarters = block.finer->quarters.emplace_back();
    int count = 0;
    for (int quarter = 0; quarter < 4 && i < block.cells.size(); ++quarter) {
      const Imath::V2i cell(block.cells[i] % block.size.x, block.cells[i] / block.size.x);
      const auto [x, y] = std::pair(2 * cell.x + quarter % 2 - relief_margin, 2 * cell.y + quarter / 2 - relief_margin);
      if (x >= 0 && y >= 0 && x < finer.size.x && y < finer.size.y && finer.shown[y * finer.size.x + x] >= 0)
        quarters[count++] = finer.shown[y * finer.size.x + x];
    }
    if (count == 0) {
      quarters[count++] = static_cast<int>(finer.patches.size());
      finer.patches.push_back(block.patches[i]);
    }
    for (int spare = count; spare < 4; ++spare) quarters[spare] = quarters[spare - count];
  }
}

}  // namespace

std::span<const Texel> TexelBlock::shade(TexelMaker& maker) const {
  if (finer) return finer->means.of(patches, finer->quarters, finer->block.shade(maker));
  return maker.make(patches, cells, size.x, size.y);
}

TileBlocks::TileBlocks(const TexelMaker::Model& model, const std::vector<Tile>& tiles, std::size_t tile)
    : model_(model), index_(tile) {
  // This checks that the map fits the mesh, and finds the sites' points with all threads.
  if (model.surface.site_count() > 0) model.evaluator.patch_of(0);
  grids_.push_back(grid_of(tiles, 1));
  if (is_supersampled(model, tiles, tile)) grids_.push_back(grid_of(tiles, 2));
}

TileBlocks::Grid TileBlocks::grid_of(std::vector<Tile> tiles, int scale) const {
  tiles[index_].width *= scale;
  tiles[index_].height *= scale;
  return {tiles, scale, bands_of(model_.mesh, static_cast<int>(index_), tiles[index_].height, scale * block_rows)};
}

TexelBlock TileBlocks::covered_block(const Grid& grid, const Imath::V2i& corner,
                                     std::span<const BandSite> sites) const {
  const Tile& tile = grid.tiles[index_];
  const Imath::V2i first = corner * grid.scale;
  const Imath::V2i size(std::min(grid.scale * block_columns, tile.width - first.x),
                        std::min(grid.scale * block_rows, tile.height - first.y));
  TexelBlock block{first - Imath::V2i(relief_margin), size + Imath::V2i(2 * relief_margin)};
  add_covered(block, sites, tile, model_.evaluator,
              static_cast<float>(tile.width) / model_.surface.layout->tiles[index_].width);
  if (model_.surface.header.kept_uvs && model_.mesh.colours.empty()) centre_patches(block, model_.mesh, tile);
  return block;
}

void TileBlocks::visit_strip(int top, const std::function<void(std::span<const TexelBlock>)>& visit) const {
  const std::size_t first = top / block_rows;
  const std::size_t bands = std::min<std::size_t>(strip_rows / block_rows, grids_[0].bands.size() - first);
  std::vector<std::vector<BandSite>> sites(bands * grids_.size());
  const auto rasterise = [&](std::size_t i) {
    const Grid& grid = grids_[i / bands];
    sites[i] = rasterise_band(model_.mesh, {grid.tiles}, grid.bands[first + i % bands]);
  };
  parallel_for(sites.size(), rasterise, 1);
  const Tile& tile = grids_[0].tiles[index_];
  const int columns = (tile.width + task_columns - 1) / task_columns;
  const auto run_task = [&](int task) {
    const int band = task / columns;
    const int left = task % columns * task_columns;
    std::vector<TexelBlock> blocks;
    for (int x = left; x < std::min(left + task_columns, tile.width); x += block_columns) {
      const Imath::V2i corner(x, top + band * block_rows);
      TexelBlock& block = blocks.emplace_back(covered_block(grids_[0], corner, sites[band]));
      fill_gutters(block, index_, tile, model_.evaluator);
      if (grids_.size() > 1) add_finer(block, covered_block(grids_[1], corner, sites[bands + band]));
    }
    visit(blocks);
  };
  parallel_for(bands * columns, run_task, 1);
}

}  // namespace patina
