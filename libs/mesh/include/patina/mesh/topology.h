#pragma once

#include <span>

#include "patina/mesh/mesh.h"

// Corner 3 t + k is the k-th of triangle t, and edge 3 t + k runs from it to the triangle's next corner.
namespace patina {

inline constexpr std::uint32_t no_edge = ~std::uint32_t{0};

constexpr std::uint32_t next_corner(std::uint32_t corner) {
  return corner % 3 == 2 ? corner - 2 : corner + 1;
}

inline std::uint32_t vertex_at(std::span<const Triangle> triangles, std::uint32_t corner) {
  return triangles[corner / 3][corner % 3];
}

/// The triangles with each vertex replaced by the first that has the same position, so that seams and creases close.
std::vector<Triangle> welded_triangles(const Mesh& mesh);

enum class EdgeMatch {
  reversed,       ///< it runs the other way; where more than two faces meet, they are paired off in order
  sole_neighbour  ///< it runs either way, and there is no third
};

/// For each edge, another between the same vertices, or `no_edge`. The relation is mutual.
std::vector<std::uint32_t> opposite_edges(std::span<const Triangle> triangles, EdgeMatch match = EdgeMatch::reversed);

/// Splits vertices until all the corners at each have one label, and drops those that are not used. They are then
/// numbered in order of first use. Returns each one's label.
std::vector<std::uint32_t> split_vertices(Mesh& mesh, std::span<const std::uint32_t> corner_labels);

}  // namespace patina
