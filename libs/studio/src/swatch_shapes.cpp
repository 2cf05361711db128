#include "swatch_shapes.h"

namespace patina {
namespace {

struct GridVertex {
  V3f position;
  V3f normal;
};

/// It faces along cross(d/du, d/dv). Triangles with no area, as at a pole, are left out.
Mesh swatch_grid(int columns, int rows, GridVertex (*vertex_at)(float u, float v)) {
  Mesh mesh;
  mesh.parts = {{"Swatch"}};
  mesh.materials.emplace_back();
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const V2f uv(static_cast<float>(column) / columns, static_cast<float>(row) / rows);
      const GridVertex vertex = vertex_at(uv.x, uv.y);
      mesh.positions.push_back(vertex.position);
      mesh.normals.push_back(vertex.normal);
      mesh.source_uvs.push_back(uv);
      if (row == 0 || column == 0) continue;
      const auto here = static_cast<std::uint32_t>(mesh.positions.size() - 1);
      const std::uint32_t below = here - columns - 1;
      if (mesh.positions[below - 1] != mesh.positions[below]) mesh.triangles.push_back({below - 1, below, here});
      if (mesh.positions[here - 1] != mesh.positions[here]) mesh.triangles.push_back({below - 1, here, here - 1});
    }
  }
  mesh.triangle_parts.resize(mesh.triangles.size());
  mesh.triangle_tiles.resize(mesh.triangles.size());
  return mesh;
}

}  // namespace

Mesh swatch_ball() {
  return swatch_grid(96, 48, [](float u, float v) {
    const float ring = v == 0 || v == 1 ? 0 : std::sin(pi * v);
    const float angle = u == 1 ? 0 : 2 * pi * u;
    const V3f normal(-ring * std::sin(angle), -std::cos(pi * v), -ring * std::cos(angle));
    return GridVertex{(normal + V3f(0, 1, 0)) * 0.05F, normal};
  });
}

Mesh swatch_strip() {
  return swatch_grid(8, 64, [](float u, float v) {
    constexpr float radius = 0.05F;
    constexpr float straight = 0.05F;
    constexpr float bend = radius * pi / 2;
    const float along = v * (2 * straight + bend);
    const float angle = std::clamp(along - straight, 0.0F, bend) / radius;
    const V3f normal(0, std::sin(angle), std::cos(angle));
    const V3f axis((u - 0.5F) * 0.07F, std::min(along, straight), std::min(straight + bend - along, 0.0F));
    return GridVertex{axis + normal * radius, normal};
  });
}

}  // namespace patina
