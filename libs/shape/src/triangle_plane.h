#pragma once

#include "patina/mesh/mesh.h"

namespace patina {

/// Turns steps along a triangle's plane into steps of its weights.
class TrianglePlane {
 public:
  TrianglePlane(const Mesh& mesh, std::uint32_t triangle) {
    const auto& [a, b, c] = mesh.triangles[triangle];
    const V3f first = mesh.positions[b] - mesh.positions[a];
    const V3f second = mesh.positions[c] - mesh.positions[a];
    const V3f across = first.cross(second);
    normal = across.normalized();
    duals_ = {second.cross(normal) / across.length(), normal.cross(first) / across.length()};
  }

  /// A long step is cut short, since a sliver's plane says little of what lies far beside it.
  V2f step(const V3f& offset) const {
    constexpr float longest = 8;
    const V2f weights(offset.dot(duals_[0]), offset.dot(duals_[1]));
    return weights * (longest / std::max(weights.length(), longest));
  }

  V3f normal;

 private:
  std::array<V3f, 2> duals_;
};

}  // namespace patina
