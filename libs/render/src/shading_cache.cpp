#include "shading_cache.h"

#include <cstring>

#include "patina/core/parallel.h"

namespace patina {
namespace {

/// A band shades the rows around it too, for its slopes.
constexpr std::size_t band_rows = 30;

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

}  // namespace

ShadingCache::ShadingCache(const WornShape& shape, const SiteGroups& groups, const FilmGrid& grid)
    : entries(groups.leaders.size() + grid.patches().size()),
      palettes(shape.shader().palettes()),
      grid_(grid),
      first_patch_(groups.leaders.size()) {
  shape.shader().shade_sites(
      groups.leaders, [&](std::size_t group, const Shade& shade) { entries[group] = fixed_fields(shade, V3f(0)); });
  parallel_blocks(grid.height(), band_rows, [&](std::size_t top, std::size_t bottom) {
    shade_rows(shape, static_cast<int>(top), static_cast<int>(bottom));
  });
}

void ShadingCache::shade_rows(const WornShape& shape, int top, int bottom) {
  const int first_row = std::max(top - relief_margin, 0);
  const int end_row = std::min(bottom + relief_margin, grid_.height());
  const auto cell_of = [&](int x, int y) { return static_cast<std::size_t>(y) * grid_.width() + x; };
  struct Place {
    int x;
    int y;
    std::uint32_t patch;
  };
  std::vector<Place> places;
  std::vector<SurfacePatch> patches;
  // The shader is quickest on squares of four by four.
  constexpr int strip_rows = 4;
  for (int strip = first_row; strip < end_row; strip += strip_rows) {
    for (int x = 0; x < grid_.width(); ++x) {
      for (int y = strip; y < std::min(strip + strip_rows, end_row); ++y) {
        const std::uint32_t patch = grid_.patch_at(x, y);
        if (patch == FilmGrid::none) continue;
        places.push_back({x, y, patch});
        patches.push_back(grid_.patches()[patch]);
      }
    }
  }
  if (patches.empty()) return;
  std::vector<PatchShade> shades(patches.size());
  shape.shader().shade(patches, shades);
  shape.wear(patches, shades);

  std::vector<ReliefPoint> points(cell_of(0, end_row - first_row));
  for (std::size_t i = 0; i < places.size(); ++i) {
    ReliefPoint& point = points[cell_of(places[i].x, places[i].y - first_row)] = grid_.relief_point(places[i].patch);
    point.height_m = shades[i].height_um * shape.shader().metres_per_um(point.part);
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto [x, y, patch] = places[i];
    if (y < top || y >= bottom) continue;
    const Relief relief = relief_at(points, grid_.width(), x, y - first_row);
    PatchShade& seen = shades[i];
    if (grid_.is_back(patch)) shape.turn_inside_out(patches[i], seen.shade);
    seen.shade.appearance.diffuse *= relief.openness * relief.pallor;
    const V3f tilt = unit(seen.source.normal + relief.tilt) - points[cell_of(x, y - first_row)].normal;
    entries[first_patch_ + patch] = fixed_fields(seen.shade, tilt);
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
