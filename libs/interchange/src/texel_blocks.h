#pragma once

#include "patina/atlas/band.h"
#include "texels.h"

namespace patina {

/// A square of a tile that fits the processor's cache, with a margin for its slopes: its patches, and which of them
/// each of its texels shows.
struct TexelBlock {
  Imath::V2i first;  ///< the tile's texel at which its margin starts
  Imath::V2i size;   ///< with the margin
  std::vector<SurfacePatch> patches{};
  std::vector<int> cells{};  ///< of the first patches, which lie in the block; the rest fill its gutters
  std::vector<int> shown = std::vector<int>(static_cast<std::size_t>(size.x) * size.y, -1);  ///< by cell

  std::span<const Texel> shade(TexelMaker& maker) const { return maker.make(patches, cells, size.x, size.y); }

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
  TexelBlock block_at(const Imath::V2i& corner, std::span<const BandSite> sites) const;

  const TexelMaker::Model& model_;
  const std::vector<Tile>& tiles_;
  std::size_t index_;
  std::vector<Band> bands_;
};

}  // namespace patina
