#pragma once

#include "patina/shape/budgeted_mesh.h"

namespace patina {

/// The asset with its worn shape in place of its own, in its mesh and in its scene. Every attribute of the source's
/// vertices is carried over, skins and morph targets too.
class WornAsset {
 public:
  /// `source` is the shape's mesh, with a scene.
  WornAsset(const Mesh& source, const WornShape& shape, std::size_t most_triangles);

  const Mesh& mesh() const { return budgeted_.mesh; }
  /// For the map's UVs.
  const std::vector<V4f>& tangents() const { return tangents_; }
  bool has_flakes(std::size_t part) const { return have_flakes_[part]; }
  const MapLocator& locator() const { return *locator_; }

 private:
  BudgetedMesh budgeted_;
  std::vector<V4f> tangents_;
  std::vector<bool> have_flakes_;
  std::optional<MapLocator> locator_;
};

}  // namespace patina
