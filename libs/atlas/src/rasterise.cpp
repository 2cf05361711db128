#include "patina/atlas/rasterise.h"

#include "copies.h"
#include "patina/atlas/band.h"
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "seams.h"
#include "texel_space.h"

namespace patina {
namespace {

constexpr int band_rows = 16;

std::vector<Band> sort_into_bands(const Mesh& mesh, const Atlas& atlas) {
  std::vector<Band> bands;
  std::vector<std::size_t> first_bands;
  for (int tile = 0; tile < std::ssize(atlas.tiles); ++tile) {
    first_bands.push_back(bands.size());
    const int height = atlas.tiles[tile].height;
    for (int top = 0; top < height; top += band_rows)
      bands.push_back({tile, top, std::min(top + band_rows, height), {}});
  }
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    if (!owns_texels(mesh, t)) continue;
    const std::uint16_t tile = mesh.triangle_tiles[t];
    const CellRange rows = in_texels(mesh, atlas, t).rows(atlas.tiles[tile].height);
    for (int band = rows.begin / band_rows; band * band_rows < rows.end; ++band) {
      bands[first_bands[tile] + band].triangles.push_back(t);
    }
  }
  return bands;
}

/// Fills the layout, the points and the areas.
void place_sites(const Mesh& mesh, const Atlas& atlas, Raster& raster) {
  const std::vector<Band> bands = sort_into_bands(mesh, atlas);
  std::vector<std::vector<BandSite>> found(bands.size());
  parallel_for(
      bands.size(), [&](std::size_t band) { found[band] = rasterise_band(mesh, atlas, bands[band]); }, 1);

  auto layout = std::make_shared<Layout>();
  layout->tiles = atlas.tiles;
  layout->first_sites.resize(atlas.tiles.size() + 1);
  std::vector<Site> starts{0};
  for (std::size_t band = 0; band < bands.size(); ++band) {
    starts.push_back(starts.back() + found[band].size());
    layout->first_sites[bands[band].tile + 1] = starts.back();
  }
  std::vector<float>& areas = raster.map.channels["area.Y"];
  parallel_invoke([&] { raster.points.resize(starts.back()); },
                  [&] {
                    layout->texels.resize(starts.back());
                    areas.resize(starts.back());
                  });
  const auto copy_band = [&](std::size_t band) {
    Site site = starts[band];
    for (const BandSite& entry : found[band]) {
      layout->texels[site] = entry.texel;
      raster.points[site] = entry.point;
      areas[site++] = entry.area;
    }
  };
  parallel_for(bands.size(), copy_band, 1);
  raster.map.layout = std::move(layout);
}

/// Adds a channel for each letter of `components`, from `value(point)`.
template <class Value>
void add_channels(Raster& raster, const std::string& name, std::string_view components, const Value& value) {
  std::vector<std::vector<float>*> channels;
  for (const char component : components) channels.push_back(&raster.map.channels[name + '.' + component]);
  parallel_for(
      channels.size(), [&](std::size_t k) { channels[k]->resize(raster.points.size()); }, 1);
  parallel_for(raster.points.size(), [&](std::size_t site) {
    const auto vector = value(raster.points[site]);
    for (unsigned k = 0; k < vector.dimensions(); ++k) (*channels[k])[site] = vector[k];
  });
}

}  // namespace

void interpolate_attributes(const Mesh& mesh, Raster& raster) {
  const auto at = [&](const auto& values) {
    return [&mesh, &values](const SurfacePoint& point) {
      return interpolate(values, mesh.triangles[point.triangle], point.weights);
    };
  };
  add_channels(raster, "position", "XYZ", at(mesh.positions));
  add_channels(raster, "normal", "XYZ", [&](const SurfacePoint& point) {
    const V3f normal = at(mesh.normals)(point);
    return normal.length2() > 1e-8F ? normal.normalized() : V3f(area_vector(mesh, point.triangle).normalized());
  });
  if (!mesh.source_uvs.empty()) add_channels(raster, "uv", "UV", at(mesh.source_uvs));
  if (!mesh.colours.empty()) add_channels(raster, "colour", "RGBA", at(mesh.colours));
  raster.map.parts.resize(raster.points.size());
  parallel_for(raster.points.size(),
               [&](std::size_t site) { raster.map.parts[site] = mesh.triangle_parts[raster.points[site].triangle]; });
}

SurfaceHeader describe_surface(const Mesh& mesh) {
  SurfaceHeader header;
  for (const Part& part : mesh.parts) {
    const SourceMaterial& material = mesh.materials[part.material];
    header.parts.push_back(
        {part.object, material.name, part.occluder, static_cast<bool>(material.base_colour_texture)});
    header.parts.back().placement = part.placement;
    header.parts.back().shares_with = part.shares_with;
  }
  for (std::size_t t = 0; !mesh.colours.empty() && t < mesh.triangles.size(); ++t) {
    for (const std::uint32_t vertex : mesh.triangles[t]) {
      if (mesh.colours[vertex] != V4f(1)) header.parts[mesh.triangle_parts[t]].textured = true;
    }
  }
  const Imath::Box3f bounds = ageing_bounds(mesh);
  header.bounds_min = bounds.min;
  header.bounds_max = bounds.max;
  header.source_to_model = mesh.source_to_model;
  header.detail_scale = mesh.detail_scale;
  return header;
}

std::vector<SurfacePoint> site_points(const Mesh& mesh, const Atlas& atlas) {
  Raster raster;
  place_sites(mesh, atlas, raster);
  return std::move(raster.points);
}

Raster rasterise(const Mesh& mesh, const Atlas& atlas) {
  Raster raster;
  ChartTopology topology;
  parallel_invoke([&] { topology = find_charts(mesh, atlas); },
                  [&] {
                    raster.map.header = describe_surface(mesh);
                    raster.map.header.kept_uvs = atlas.kept_uvs;
                    place_sites(mesh, atlas, raster);
                    interpolate_attributes(mesh, raster);
                  });
  join_sites(topology, raster);
  link_seams(mesh, atlas, topology, raster);
  return raster;
}

}  // namespace patina
