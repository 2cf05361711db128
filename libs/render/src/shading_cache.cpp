#include "shading_cache.h"

#include <cstring>
#include <utility>

#include "patina/core/parallel.h"

namespace patina {
namespace {

/// A band shades the rows around it too, for its slopes.
constexpr std::size_t band_rows = 24;

ShadingCache::Fields fixed_fields(const Shade& shade, const V3f& tilt) {
  std::array<float, std::tuple_size_v<ShadingCache::Fields>> values{};
  std::memcpy(values.data(), static_cast<const void*>(&shade.appearance), sizeof(Appearance));
  std::copy_n(&tilt.x, 3, &values[ShadingCache::tilt_field]);
  values.back() = shade.finish.bare;
  ShadingCache::Fields fields;
  for (std::size_t field = 0; field < values.size(); ++field) {
    const float value = values[field] > -1.99F ? values[field] : -1.99F;
    // Shifted, so that truncating rounds.
    const auto shifted = static_cast<int>((value < 1.99F ? value : 1.99F) * ShadingCache::fixed_one + 32'768.5F);
    fields[field] = static_cast<std::int16_t>(shifted - 32'768);
  }
  return fields;
}

/// With the cells beside and above and below those that are set.
std::vector<char> widened(const std::vector<char>& cells, std::size_t width) {
  std::vector<char> wider = cells;
  for (const std::size_t step : {std::size_t{1}, width}) {
    for (std::size_t i = step; i < cells.size(); ++i) {
      if (cells[i] != cells[i - step]) wider[i] = wider[i - step] = 1;
    }
  }
  return wider;
}

}  // namespace

ShadingCache::ShadingCache(const WornShape& shape, const SiteGroups& groups, std::span<const FilmGrid> grids)
    : palettes(shape.shader().palettes()), grids_(grids) {
  std::size_t count = groups.leaders.size();
  for (const FilmGrid& grid : grids) first_patches_.push_back(std::exchange(count, count + grid.patches().size()));
  entries.resize(count);
  shape.shader().shade_sites(
      groups.leaders, [&](std::size_t group, const Shade& shade) { entries[group] = fixed_fields(shade, V3f(0)); });
  const int width = grids.front().width();
  const int height = grids.front().height();
  std::vector<char> shown(static_cast<std::size_t>(width) * height, 1);
  for (std::size_t layer = 0; layer < grids.size(); ++layer) {
    std::vector<char> open(shown.size());
    parallel_blocks(height, band_rows, [&](std::size_t top, std::size_t bottom) {
      shade_rows(shape, layer, shown, open, static_cast<int>(top), static_cast<int>(bottom));
    });
    if (layer + 1 < grids.size()) shown = widened(open, width);
  }
}

void ShadingCache::shade_rows(const WornShape& shape, std::size_t layer, std::span<const char> shown,
                              std::span<char> open, int top, int bottom) {
  const FilmGrid& grid = grids_[layer];
  const int first_row = std::max(top - relief_margin, 0);
  const int end_row = std::min(bottom + relief_margin, grid.height());
  const auto cell_of = [&](int x, int y) { return static_cast<std::size_t>(y) * grid.width() + x; };
  struct Place {
    int x;
    int y;
    std::uint32_t patch;
  };
  std::vector<Place> places;
  std::vector<SurfacePatch> patches;
  for (int y = first_row; y < end_row; ++y) {
    for (int x = 0; x < grid.width(); ++x) {
      const std::uint32_t patch = grid.patch_at(x, y);
      if (patch == FilmGrid::none) continue;
      if (shown[cell_of(x, y)] != 0) {
        places.push_back({x, y, patch});
        patches.push_back(grid.patches()[patch]);
      } else if (y >= top && y < bottom && grid.coarse_entry(patch) != no_site) {
        entries[first_patches_[layer] + patch] = entries[grid.coarse_entry(patch)];
      }
    }
  }
  if (patches.empty()) return;
  std::vector<PatchShade> shades(patches.size());
  shape.shader().shade(patches, shades);
  shape.wear(patches, shades);

  std::vector<ReliefPoint> points(cell_of(0, end_row - first_row));
  for (std::size_t i = 0; i < places.size(); ++i) {
    ReliefPoint& point = points[cell_of(places[i].x, places[i].y - first_row)] = grid.relief_point(places[i].patch);
    point.height_m = shades[i].height_um * shape.shader().metres_per_um(point.part);
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto [x, y, patch] = places[i];
    if (y < top || y >= bottom) continue;
    const Relief relief = relief_at(points, grid.width(), x, y - first_row);
    PatchShade& seen = shades[i];
    if (grid.is_back(patch)) shape.turn_inside_out(patches[i], seen.shade);
    seen.shade.appearance.diffuse *= relief.openness * relief.pallor;
    const V3f tilt = unit(seen.source.normal + relief.tilt) - points[cell_of(x, y - first_row)].normal;
    entries[first_patches_[layer] + patch] = fixed_fields(seen.shade, tilt);
    open[cell_of(x, y)] = seen.source.alpha < 1 ? 1 : 0;
  }
}

ShadingCache::Spot ShadingCache::at(const TracedMesh& model, const MeshPoint& point, const V3f& to_viewer) const {
  Spot spot{{}, point.normal};
  if (point.has_entry()) {
    std::array<float, std::tuple_size_v<Fields>> values{};
    const Fields& fields = entries[point.entry];
    // In two runs, since the first fills whole vectors.
    for (std::size_t field = 0; field < tilt_field; ++field) values[field] = fields[field] / fixed_one;
    for (std::size_t field = tilt_field; field < values.size(); ++field) values[field] = fields[field] / fixed_one;
    std::memcpy(static_cast<void*>(&spot.appearance), values.data(), sizeof(Appearance));
    const V3f tilt(values[tilt_field], values[tilt_field + 1], values[tilt_field + 2]);
    spot.normal = unit(point.normal + tilt * point.side);
  } else {
    spot.appearance = appearance_of(metallic_roughness(model.source_at(point)));
  }
  constexpr float least_cosine = 0.02F;
  const float cosine = spot.normal.dot(to_viewer);
  if (cosine < least_cosine) spot.normal = unit(spot.normal + to_viewer * (least_cosine - cosine));
  return spot;
}

}  // namespace patina
