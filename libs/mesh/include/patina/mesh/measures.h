#pragma once

#include <Imath/ImathBox.h>

#include <span>

#include "patina/mesh/mesh.h"

namespace patina {

/// Whether the triangle has texels, which an occluder's don't.
inline bool ages(const Mesh& mesh, std::size_t triangle) {
  return !mesh.parts[mesh.triangle_parts[triangle]].occluder;
}

/// Whether the triangle counts for the model's size and for framing it.
inline bool is_subject(const Mesh& mesh, std::size_t triangle) {
  return ages(mesh, triangle) || mesh.parts[mesh.triangle_parts[triangle]].spared;
}

/// The part itself, or the earlier instance whose texels it shares.
inline std::size_t texel_owner(std::span<const Part> parts, std::size_t part) {
  return parts[part].shares_with < 0 ? part : parts[part].shares_with;
}

/// The triangle's geometric normal times its area.
inline V3d area_vector(const Mesh& mesh, std::size_t triangle) {
  const auto& [a, b, c] = mesh.triangles[triangle];
  const V3d origin(mesh.positions[a]);
  return (V3d(mesh.positions[b]) - origin).cross(V3d(mesh.positions[c]) - origin) / 2;
}

/// A vertex attribute inside a triangle. `weights` are those of its second and third corners, as Embree's u and v are.
template <class T>
T interpolate(const std::vector<T>& values, const Triangle& triangle, const V2f& weights) {
  const T& origin = values[triangle[0]];
  return origin + (values[triangle[1]] - origin) * weights.x + (values[triangle[2]] - origin) * weights.y;
}

using PartTriangles = std::vector<std::vector<std::uint32_t>>;

PartTriangles triangles_by_part(const Mesh& mesh);

double area_of(const Mesh& mesh, std::span<const std::uint32_t> triangles);

/// Of the parts that age, and those that are spared.
Imath::Box3f ageing_bounds(const Mesh& mesh);

/// Of the parts that age, in m².
double ageing_area(const Mesh& mesh);

}  // namespace patina
