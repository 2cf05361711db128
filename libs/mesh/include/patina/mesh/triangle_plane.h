#pragma once

#include "patina/mesh/mesh.h"

namespace patina {

/// Turns steps along a triangle's plane into steps of its weights. One with no area has none.
class TrianglePlane {
 public:
  TrianglePlane(const Mesh& mesh, std::uint32_t triangle) {
    const auto& [a, b, c] = mesh.triangles[triangle];
    const V3d first(mesh.positions[b] - mesh.positions[a]);
    const V3d second(mesh.positions[c] - mesh.positions[a]);
    const V3d across = first.cross(second);
    const V3d per_area = across / (across.length2() + 1e-60);
    normal = V3f(across.normalized());
    duals_ = {V3f(second.cross(per_area)), V3f(per_area.cross(first))};
  }

  V2f step(const V3f& offset) const { return {offset.dot(duals_[0]), offset.dot(duals_[1])}; }

  /// A long step is cut short, since a sliver's plane says little of what lies far beside it.
  V2f short_step(const V3f& offset) const {
    constexpr float longest = 8;
    const V2f weights = step(offset);
    return weights * (longest / std::max(weights.length(), longest));
  }

  V3f normal;

 private:
  std::array<V3f, 2> duals_;
};

}  // namespace patina
