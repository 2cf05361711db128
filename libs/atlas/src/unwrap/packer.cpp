// Each chart, from the largest down, goes to the lowest place on a grid where its footprint is free, so small ones fill
// the holes between large ones. The scale is found by trial.
#include "unwrap/packer.h"

#include <numeric>
#include <optional>

#include "patina/core/parallel.h"
#include "patina/maps/layout.h"
#include "unwrap/footprint.h"

namespace patina {
namespace {

// Finer maps share this grid's layout, so their gutters widen with them, as mipmaps need.
constexpr int usual_grid_cells = 1024;
constexpr int widest_gap_cells = 2;
constexpr double least_cells_each = 4;
constexpr double first_cover = 0.66;
constexpr double scale_tolerance = 1.012;

struct Spot {
  int x = 0;
  int y = 0;
  int turns = 0;
};

/// Which cells are taken.
class Occupancy {
 public:
  Occupancy(int width, int height) : width_(width), height_(height), runs_((width + 1) * std::size_t(height)) {
    for (int y = 0; y < height; ++y)
      std::iota(std::make_reverse_iterator(row(y) + width), std::make_reverse_iterator(row(y)), 1);
  }

  /// The lowest spot from `first_y` up whose top is below `ceiling`.
  std::optional<Spot> lowest_spot(const Footprint& footprint, int first_y, int ceiling) {
    const std::vector<Footprint::Run>& runs = footprint.runs;
    std::size_t blocked = 0;  // the run that failed last is the likeliest to fail next
    for (int y = first_y; y + footprint.height <= std::min(ceiling, height_); ++y) {
      for (int x = 0; x + footprint.width <= width_;) {
        int skip = obstacle(runs[blocked], x, y);
        for (std::size_t i = 0; skip == 0 && i < runs.size(); ++i) skip = obstacle(runs[blocked = i], x, y);
        if (skip == 0) return Spot{x, y};
        x += skip;
      }
    }
    return std::nullopt;
  }

  void take(const Footprint& footprint, const Spot& spot, int gap) {
    for (const Footprint::Run& run : footprint.runs) {
      for (int y = std::max(spot.y + run.y - gap, 0); y <= std::min(spot.y + run.y + gap, height_ - 1); ++y) {
        take_cells(row(y), std::max(spot.x + run.begin - gap, 0), std::min(spot.x + run.end + gap, width_));
      }
    }
  }

 private:
  std::int16_t* row(int y) { return runs_.data() + (width_ + 1) * std::size_t(y); }

  /// How far right the footprint must move for this run to clear what it hits; 0 if it hits nothing.
  int obstacle(const Footprint::Run& run, int x, int y) {
    const std::int16_t* cell = row(y + run.y) + x + run.begin;
    if (*cell >= run.end - run.begin) return 0;
    return *cell < 0 ? -*cell : *cell - cell[*cell];
  }

  static void take_cells(std::int16_t* cells, int begin, int end) {
    if (-cells[begin] >= end - begin) return;
    for (int x = end - 1; x >= 0; --x) {
      const bool is_taken = x >= begin || cells[x] < 0;
      const int length = is_taken ? std::min<int>(cells[x + 1], 0) - 1 : std::max<int>(cells[x + 1], 0) + 1;
      if (x < begin && cells[x] == length) return;
      cells[x] = static_cast<std::int16_t>(length);
    }
  }

  int width_;
  int height_;
  /// For each cell, how many from it rightward are free, or minus how many are taken. Each row ends with a 0.
  std::vector<std::int16_t> runs_;
};

struct Grid {
  int cells = 0;  ///< along the map's side
  int gap = 0;

  int margin() const { return gap / 2; }
  int room() const { return cells - 2 * margin(); }
};

struct Trial {
  double scale = 0;  ///< cells a metre
  int height = 0;
  std::vector<V2d> centres;
  std::vector<int> turns;
};

Grid choose_grid(std::size_t chart_count, int resolution) {
  const auto count = static_cast<double>(chart_count);
  Grid grid{std::min(resolution, std::max(usual_grid_cells, static_cast<int>(24 * std::sqrt(count)))),
            widest_gap_cells};
  const double cells_each = static_cast<double>(grid.cells) * grid.cells / count;
  // With fewer, the small charts would take every cell and leave the large ones one each.
  if (cells_each < least_cells_each) return {std::min(static_cast<int>(6 * std::sqrt(count)), max_resolution), 0};
  while (grid.gap > 0 && cells_each < 3 * (grid.gap + 2) * (grid.gap + 2)) --grid.gap;
  return grid;
}

/// Packs at one scale, with room to spare above the map so as to tell how far off that scale is.
Trial try_scale(const std::vector<Chart>& charts, const std::vector<V2d>& sizes, const Grid& grid, double scale) {
  std::vector<std::array<Footprint, 4>> shapes(charts.size());
  parallel_for(
      charts.size(), [&](std::size_t i) { shapes[i] = footprints(charts[i], sizes[i], scale); }, 4);
  const int ceiling = grid.room() * 5 / 4;
  Occupancy occupancy(grid.room(), ceiling);
  Trial trial{scale, 0, {}, {}};
  // Where a chart has found no room, one of nearly its size is not worth trying.
  int first_y = 0;
  double size_at_bottom = INFINITY;
  for (const std::array<Footprint, 4>& shape : shapes) {
    const double size = static_cast<double>(shape[0].width) * shape[0].height;
    if (size < 0.85 * size_at_bottom || trial.centres.size() < 64) {
      first_y = 0;
      size_at_bottom = size;
    }
    std::optional<Spot> best;
    int top = ceiling + 1;
    for (int turns = 0; turns < 4; ++turns) {
      if (const std::optional<Spot> spot = occupancy.lowest_spot(shape[turns], first_y, top - 1)) {
        best = {spot->x, spot->y, turns};
        top = spot->y + shape[turns].height;
      }
    }
    if (!best) return {scale, ceiling, {}, {}};
    const Footprint& footprint = shape[best->turns];
    occupancy.take(footprint, *best, grid.gap);
    // A long thin chart may have gone to the top for its shape alone, so the search rises only by degrees.
    first_y = std::clamp(best->y - footprint.height, first_y, first_y + footprint.height + grid.gap);
    trial.height = std::max(trial.height, top);
    trial.centres.emplace_back(best->x + footprint.width / 2.0, best->y + footprint.height / 2.0);
    trial.turns.push_back(best->turns);
  }
  return trial;
}

/// Aligns the charts and sorts them by their boxes, whose sizes it returns.
std::vector<V2d> sort_charts(std::vector<Chart>& charts) {
  std::vector<V2d> sizes(charts.size());
  parallel_for(
      charts.size(), [&](std::size_t i) { sizes[i] = align_chart(charts[i]); }, 4);
  std::vector<std::size_t> order(charts.size());
  std::iota(order.begin(), order.end(), 0);
  const auto bulk = [&](std::size_t i) { return sizes[i].x * sizes[i].y + 0.05 * sizes[i].length2(); };
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return bulk(a) > bulk(b); });
  std::vector<Chart> sorted_charts;
  std::vector<V2d> sorted_sizes;
  for (const std::size_t i : order) {
    sorted_charts.push_back(std::move(charts[i]));
    sorted_sizes.push_back(sizes[i]);
  }
  charts = std::move(sorted_charts);
  return sorted_sizes;
}

}  // namespace

PackedCharts pack_charts(std::vector<Chart>& charts, int resolution) {
  const Grid grid = choose_grid(charts.size(), resolution);
  const std::vector<V2d> sizes = sort_charts(charts);
  double area = 0;
  double longest = 0;
  for (std::size_t i = 0; i < charts.size(); ++i) {
    for (std::size_t face = 0; face < charts[i].faces.size(); ++face) area += charts[i].face(face).signed_area();
    longest = std::max({longest, sizes[i].x, sizes[i].y});
  }

  // This ends, because at a small enough scale each chart is one cell, and the grid was chosen to hold that many.
  Trial best;
  double too_large = std::min(grid.room() / std::sqrt(area), (grid.room() - 0.1) / longest);
  double scale = std::min(too_large, grid.room() * std::sqrt(first_cover / area));
  while (best.scale * scale_tolerance < too_large) {
    Trial trial = try_scale(charts, sizes, grid, scale);
    const double guess = scale * std::sqrt(static_cast<double>(grid.room()) / trial.height);
    if (trial.height <= grid.room()) {
      best = std::move(trial);
    } else {
      too_large = scale;
    }
    const double step = std::min(0.008 * scale, (too_large - best.scale) / 2);
    scale = std::min(std::max(guess, best.scale + step), too_large - step);
    if (guess >= too_large) scale = (best.scale + too_large) / 2;
  }

  for (std::size_t i = 0; i < charts.size(); ++i) {
    for (V2d& point : charts[i].points) {
      point = (quarter_turned(point, best.turns[i]) * best.scale + best.centres[i] + V2d(grid.margin())) / grid.cells;
    }
  }
  const double metres_across = grid.cells / best.scale;
  return {metres_across, area / (metres_across * metres_across), grid.cells};
}

}  // namespace patina
