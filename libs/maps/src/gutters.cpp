// The exact Euclidean distance transform of Meijster, Roerdink and Hesselink (2000), keeping the nearest texel and not
// its distance: down each column first, then along each row as the lower envelope of parabolas.
#include <algorithm>
#include <cstdlib>

#include "patina/core/parallel.h"
#include "patina/maps/layout.h"

namespace patina {
namespace {

// Farther than this from any chart, only coarse mipmaps see the gutter. There whole blocks take one site, which makes
// the file smaller and quicker to write.
constexpr int fine_gutter_texels = 16;
constexpr int gutter_block_texels = 16;
constexpr std::int16_t no_row = -1;
static_assert(max_resolution <= 32767);

/// For each texel, the row of the nearest site in its column.
std::vector<std::int16_t> nearest_rows(const std::vector<Site>& sites, std::size_t width, int height) {
  std::vector<std::int16_t> rows(sites.size());
  parallel_blocks(width, 256, [&](std::size_t begin, std::size_t end) {
    for (int y = 0; y < height; ++y) {
      for (std::size_t i = y * width + begin; i < y * width + end; ++i) {
        rows[i] = sites[i] != no_site ? static_cast<std::int16_t>(y) : y > 0 ? rows[i - width] : no_row;
      }
    }
    for (int y = height - 2; y >= 0; --y) {
      for (std::size_t i = y * width + begin; i < y * width + end; ++i) {
        const std::int16_t below = rows[i + width];
        if (below > y && (rows[i] == no_row || below - y < y - rows[i])) rows[i] = below;
      }
    }
  });
  return rows;
}

/// For each texel of row `y`, the column of the nearest site. Some column must have one.
std::vector<int> nearest_columns(std::span<const std::int16_t> rows, int y) {
  struct Parabola {
    int column;
    int height;  ///< the squared distance at x is x² - 2 x column + height
    int start;   ///< the first x at which it is the lowest
  };
  const int width = static_cast<int>(rows.size());
  std::vector<Parabola> envelope;
  envelope.reserve(width);
  for (int x = 0; x < width; ++x) {
    if (rows[x] == no_row) continue;
    Parabola next{x, x * x + (rows[x] - y) * (rows[x] - y), 0};
    while (!envelope.empty() &&
           next.height - envelope.back().height < 2 * (x - envelope.back().column) * envelope.back().start) {
      envelope.pop_back();
    }
    if (!envelope.empty()) next.start = (next.height - envelope.back().height) / (2 * (x - envelope.back().column)) + 1;
    if (next.start < width) envelope.push_back(next);
  }
  std::vector<int> columns(width);
  for (int x = width - 1; x >= 0; --x) {
    while (envelope.back().start > x) envelope.pop_back();
    columns[x] = envelope.back().column;
  }
  return columns;
}

}  // namespace

std::vector<Site> filled_sites(const Layout& layout, std::size_t tile) {
  std::vector<Site> sites = covered_sites(layout, tile);
  if (layout.first_sites[tile] == layout.first_sites[tile + 1]) return sites;
  const std::size_t width = layout.tiles[tile].width;
  const int height = layout.tiles[tile].height;
  const std::vector<std::int16_t> rows = nearest_rows(sites, width, height);

  // Only gutter texels are written and only covered ones are read from other bands, so this works in place.
  parallel_blocks(height, gutter_block_texels, [&](std::size_t top, std::size_t bottom) {
    for (int y = static_cast<int>(top); y < static_cast<int>(bottom); ++y) {
      const std::span<const std::int16_t> row(rows.data() + y * width, width);
      const std::vector<int> columns = nearest_columns(row, y);
      for (int x = 0; x < static_cast<int>(width); ++x) {
        const int column = columns[x];
        const int distance = std::max(std::abs(column - x), std::abs(row[column] - y));
        const std::size_t corner = top * width + (x - x % gutter_block_texels);
        const std::size_t texel = y * width + x;
        if (distance == 0) continue;
        sites[texel] = sites[distance > fine_gutter_texels && texel != corner ? corner : row[column] * width + column];
      }
    }
  });
  return sites;
}

}  // namespace patina
