#pragma once

#include "patina/atlas/band.h"
#include "texel_means.h"

namespace patina {

/// A square of a tile that fits the processor's cache, with a margin for its slopes: its patches, and which of them
/// each of its texels shows.
struct TexelBlock {
  Imath::V2i first;  ///< the tile's texel at which its margin starts
  Imath::V2i size;   ///< with the margin
  std::vector<SurfacePatch> patches{};
  std::vector<int> cells{};  ///< of the first patches, which lie in the block; the rest fill its gutters
  std::vector<int> shown = std::vector<int>(static_cast<std::size_t>(size.x) * size.y, -1);  ///< by cell
  /// A small texture is shaded at twice its size, and averaged.
  struct Finer;
  std::shared_ptr<Finer> finer{};

  /// By patch. The result lasts until the block, or the maker, is shaded again.
  std::span<const Texel> shade(TexelMaker& maker) const;

  /// Calls `visit(index, patch)` on each texel within the margin, with its index in a tile `width` wide.
  template <class Visit>
  void for_each_texel(int width, const Visit& visit) const {
    for (int y = relief_margin; y < size.y - relief_margin; ++y) {
      const std::size_t row = static_cast<std::size_t>(first.y + y) * width;
      for (int x = relief_margin; x < size.x - relief_margin; ++x) visit(row + (first.x + x), shown[y * size.x + x]);
    }
  }
};

/// Cuts a tile into strips of rows, and those into blocks. Its arguments must outlive it.
class TileBlocks {
 public:
  static constexpr int strip_rows = 256;

  /// `tiles` are the map's, at the textures' sizes.
  TileBlocks(const TexelMaker::Model& model, const std::vector<Tile>& tiles, std::size_t tile);

  /// Calls `visit` in parallel on runs of the blocks of the strip that starts at the row `top`.
  void visit_strip(int top, const std::function<void(std::span<const TexelBlock>)>& visit) const;

 private:
  /// The tiles at one size, and the bands of ours.
  struct Grid {
    std::vector<Tile> tiles;
    int scale;
    std::vector<Band> bands;
  };

  Grid grid_of(std::vector<Tile> tiles, int scale) const;
  TexelBlock covered_block(const Grid& grid, const Imath::V2i& corner, std::span<const BandSite> sites) const;

  const TexelMaker::Model& model_;
  std::size_t index_;
  std::vector<Grid> grids_;  ///< the texture's, and then any finer one
};

}  // namespace patina
