#include "patina/picture/quilt.h"

#include <limits>
#include <optional>

#include "patina/core/parallel.h"

namespace patina {
namespace {

/// The cut is found on a grid with at most this many cells across the overlap.
constexpr int quilt_cells = 48;

/// An image seen along one axis: `x` runs across the overlap, and `line` along it.
struct FoldedView {
  const Image& image;
  int axis;
  Quilt::Axis own;
  int first_line;
  int lines;

  const float* at(int x, int line) const {
    return axis == 0 ? image.at(own.start + x, first_line + line) : image.at(first_line + line, own.start + x);
  }
  int cell() const { return (own.overlap + quilt_cells - 1) / quilt_cells; }

  /// For each cell, the mean of the repeat's start less the overlap, or of its magnitude.
  Image differences(bool is_signed) const {
    const int side = cell();
    Image means(own.overlap / side, (lines + side - 1) / side, image.channels);
    parallel_for(
        means.height,
        [&](std::size_t row) {
          const int top = static_cast<int>(row) * side;
          const int bottom = std::min(top + side, lines);
          const std::ptrdiff_t step = at(1, 0) - at(0, 0);
          const std::ptrdiff_t fold = own.repeat * step;
          for (int column = 0; column < means.width; ++column) {
            for (int c = 0; c < image.channels; ++c) {
              float sum = 0;
              for (int line = top; line < bottom; ++line) {
                const float* start = at(column * side, line) + c;
                for (int x = 0; x < side; ++x) {
                  const float difference = start[x * step] - start[x * step + fold];
                  sum += is_signed ? difference : std::abs(difference);
                }
              }
              means.at(column, static_cast<int>(row))[c] = sum / static_cast<float>(side * (bottom - top));
            }
          }
        },
        8);
    return means;
  }
};

/// The columns are folded first, over all the rows that the second fold needs.
FoldedView view_for(const Image& image, int axis, const std::array<Quilt::Axis, 2>& axes) {
  if (axis == 0) return {image, 0, axes[0], axes[1].start, axes[1].repeat + axes[1].overlap};
  return {image, 1, {0, axes[1].repeat, axes[1].overlap}, 0, axes[0].repeat};
}

/// Each cell becomes the mean of those within `reach`. The rows go round.
Image box_blurred(const Image& cells, const Imath::V2i& reach) {
  Image blurred(cells.width, cells.height, cells.channels);
  for (int y = 0; y < cells.height; ++y) {
    for (int x = 0; x < cells.width; ++x) {
      for (int dy = -reach.y; dy <= reach.y; ++dy) {
        for (int dx = -reach.x; dx <= reach.x; ++dx) {
          const float* other =
              cells.at(std::clamp(x + dx, 0, cells.width - 1), (y + dy + reach.y * cells.height) % cells.height);
          for (int c = 0; c < cells.channels; ++c)
            blurred.at(x, y)[c] += other[c] / ((2 * reach.x + 1) * (2 * reach.y + 1));
        }
      }
    }
  }
  return blurred;
}

/// The column in each row of the cheapest path down, which keeps `margin` from the sides. With a `loop`, it starts and
/// ends in that column.
std::vector<int> cheapest_path(const Image& costs, int margin, std::optional<int> loop) {
  constexpr float barred = std::numeric_limits<float>::infinity();
  Image totals(costs.width, costs.height, 1, barred);
  const auto best_above = [&](int x, int y) {
    int best = x;
    for (const int other : {std::max(x - 1, 0), std::min(x + 1, costs.width - 1)}) {
      if (*totals.at(other, y - 1) < *totals.at(best, y - 1)) best = other;
    }
    return best;
  };
  for (int y = 0; y < costs.height; ++y) {
    for (int x = margin; x < costs.width - margin; ++x) {
      // Where nothing differs, it keeps to the middle.
      float cost = 1e-6F * square(2.0F * x / costs.width - 1);
      for (int c = 0; c < costs.channels; ++c) cost += square(costs.at(x, y)[c]);
      *totals.at(x, y) = cost + (y > 0 ? *totals.at(best_above(x, y), y - 1) : loop.value_or(x) == x ? 0 : barred);
    }
  }
  const float* last = totals.at(0, costs.height - 1);
  std::vector<int> path(costs.height, loop.value_or(std::min_element(last, last + costs.width) - last));
  for (int y = costs.height - 1; y > 0; --y) path[y - 1] = best_above(path[y], y);
  return path;
}

/// Half the width of the blend at the cut, in pixels. Streaks run down, so they need longer to fade.
float feather_of(const FoldedView& view) {
  return static_cast<float>(view.own.overlap) / (view.axis == 0 ? 24.0F : 8.0F);
}

std::vector<float> find_cut(const FoldedView& view) {
  const int side = view.cell();
  const int margin = static_cast<int>(feather_of(view)) / side;
  const Image costs = box_blurred(view.differences(false), {margin, 1});
  const std::vector<int> path = cheapest_path(costs, margin, cheapest_path(costs, margin, std::nullopt).back());
  std::vector<float> cut(view.lines);
  for (int line = 0; line < view.lines; ++line) {
    const std::size_t row = line / side;
    const float share = static_cast<float>(line % side) / side;
    cut[line] = (mix<float>(path[row], path[std::min(row + 1, path.size() - 1)], share) + 0.5F) * side;
  }
  return cut;
}

Image folded(const FoldedView& view, const std::vector<float>& cut) {
  const int channels = view.image.channels;
  const int side = view.cell();
  const float feather = feather_of(view);
  const Image tones = box_blurred(box_blurred(view.differences(true), {6, 0}), {0, 6});
  Image result(view.axis == 0 ? view.own.repeat : view.lines, view.axis == 0 ? view.lines : view.own.repeat, channels);
  const auto fold_row = [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    std::copy_n(view.axis == 0 ? view.at(0, y) : view.at(y, 0), result.width * channels, result.at(0, y));
    const int blended = view.axis == 0 ? view.own.overlap : y < view.own.overlap ? result.width : 0;
    for (int column = 0; column < blended; ++column) {
      const int x = view.axis == 0 ? column : y;
      const int line = view.axis == 0 ? y : column;
      float* out = result.at(column, y);
      const float* start = view.at(x, line);
      const float* overlap = view.at(x + view.own.repeat, line);
      const float sharp = smoothstep(-feather, feather, x + 0.5F - cut[line]);
      const float wide = smoothstep(0, static_cast<float>(view.own.overlap), x + 0.5F);
      const float* tone = tones.at(std::min(x / side, tones.width - 1), line / side);
      for (int c = 0; c < channels; ++c) {
        out[c] = std::clamp(mix(overlap[c], start[c], sharp) + tone[c] * (wide - sharp), std::min(start[c], overlap[c]),
                            std::max(start[c], overlap[c]));
      }
    }
  };
  parallel_for(result.height, fold_row, 16);
  return result;
}

}  // namespace

Quilt::Quilt(const Image& guide, const Axis& across, const Axis& down) : axes_{across, down} {
  cuts_[0] = find_cut(view_for(guide, 0, axes_));
  cuts_[1] = find_cut(view_for(folded(view_for(guide, 0, axes_), cuts_[0]), 1, axes_));
}

Image Quilt::wrapped(const Image& image) const {
  return folded(view_for(folded(view_for(image, 0, axes_), cuts_[0]), 1, axes_), cuts_[1]);
}

}  // namespace patina
