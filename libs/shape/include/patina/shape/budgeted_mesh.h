#pragma once

#include "patina/atlas/rasterise.h"
#include "patina/shape/worn_shape.h"

namespace patina {

/// A model's worn shape and its flakes as a mesh for other programs. It has the model's parts, materials and UVs.
struct BudgetedMesh {
  /// Its triangles are in the order of their parts and groups. It has no tangents, no origins and no scene.
  Mesh mesh;
  std::vector<SurfacePoint> origins;  ///< where each vertex was on the model
  std::vector<bool> are_flakes;       ///< by triangle
};

/// No triangle joins vertices of two of the `groups`, which are by the model's triangles and rise within a part. Parts
/// that don't age stay as they are, and count. The model's own vertices are all kept if there is room. Throws if its
/// seams alone need more triangles.
BudgetedMesh budgeted_mesh(const WornShape& shape, std::span<const std::uint32_t> groups, std::size_t most_triangles);

/// Finds the points of such a mesh by their places on the map. The mesh must outlive it.
class MapLocator {
 public:
  explicit MapLocator(const BudgetedMesh& budgeted);

  /// On the part's nearest triangle, and never on a flake. There is none far from any.
  std::optional<SurfacePoint> find(std::size_t part, std::size_t tile, const V2f& uv) const;

 private:
  int cell_of(float coordinate) const;

  const Mesh& mesh_;
  int side_ = 1;
  std::vector<std::vector<std::uint32_t>> cells_;  ///< by tile, row and column: the triangles there
};

}  // namespace patina
