#pragma once

#include <Imath/ImathMatrix.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "patina/core/vectors.h"

namespace patina {

inline constexpr std::uint32_t no_flow_node = ~std::uint32_t{0};

/// A node that water goes on to, and the share that does.
struct Outlet {
  std::uint32_t node = no_flow_node;
  float share = 0;
};

/// The surface of one part within one cube of a lattice, as far as it faces one way.
struct FlowNode {
  Imath::V3i cube{0};
  V3f normal{0};
  std::uint16_t part = 0;
  float area = 0;    ///< in faces of a cube
  float run = 0;     ///< how far water runs over it, in sides of a cube
  float drying = 0;  ///< see `shower_drying`
  /// The used ones come first. What their shares lack of 1 leaves the model.
  std::array<Outlet, 4> outlets{};
};

/// A share 1 - exp(-shower_drying * drying) of a shower's water dries on a node.
inline constexpr float shower_drying = 0.15F;

/// A point on the course of a run: a narrow path that water keeps to on a steep face. All is in model space.
struct RunPoint {
  V3f position{0};
  V3f normal{0};
  float half_width_m = 0;
  float strength = 0;     ///< up to 1; 0 at the last point of a run, and only there
  std::uint32_t key = 0;  ///< of its run, for the details that are left to chance
};

/// The surface map's channel of `RunField::at` for each texel.
inline constexpr std::string_view runs_channel = "runoff_runs.Y";

/// Where rain goes on a model. It follows from the mesh alone, and not from any texels. Dry places have no nodes.
struct FlowGraph {
  Imath::M44f to_cubes;  ///< from model space; it turns about up, moves and scales
  float cube_m = 1;
  std::vector<FlowNode> nodes;
  std::vector<RunPoint> runs{};  ///< one run after another, each from its source down
};

/// The nodes, each before all that it drains to. Those in a loop, and below one, are left out.
std::vector<std::uint32_t> downstream_order(std::span<const FlowNode> nodes);

/// As an EXR file with a pixel for each node, and a second part with one for each point of a run. It rounds them.
std::string encode_flow(const FlowGraph& flow);
/// Throws an Error that doesn't name the file if the bytes are damaged.
FlowGraph decode_flow(std::string_view bytes);
/// So that a graph in memory equals the same graph read back.
void round_as_stored(FlowGraph& flow);

/// Finds the nodes that stand for a point of the surface.
class FlowIndex {
 public:
  /// A point draws on the nodes within `reach` cubes, along each axis.
  explicit FlowIndex(const FlowGraph& flow, int reach = 1);

  /// Calls `visit(node, weight)` for each node of the part that is near and faces the same way. Weights are above 0,
  /// vary smoothly with the point, and count the node's area.
  template <class Visit>
  void for_each_near(const V3f& position, const V3f& normal, std::uint16_t part, const Visit& visit) const {
    V3f place;
    to_cubes_.multDirMatrix(position, place);
    place += to_cubes_.translation() - V3f(0.5F);
    const Imath::V3i low = bucket_of(cube_of(place) + Imath::V3i(1 - reach_));
    const Imath::V3i high = bucket_of(cube_of(place) + Imath::V3i(reach_));
    const auto tent = [&](float offset) { return std::max(0.0F, 1 - std::abs(offset) * per_reach_); };
    for (int x = low.x; x <= high.x; ++x) {
      for (int z = low.z; z <= high.z; ++z) {
        const std::uint32_t end = starts_[slot_of({x, high.y, z}) + 1];
        for (std::uint32_t i = starts_[slot_of({x, low.y, z})]; i < end; ++i) {
          const Entry& node = entries_[i];
          if (((node.part ^ part) | (node.cube.x >> shift_ ^ x) | (node.cube.z >> shift_ ^ z)) != 0) continue;
          const V3f offset = V3f(node.cube) - place;
          const float facing = std::max(0.0F, node.normal.dot(normal) - 0.15F);
          const float weight = tent(offset.x) * tent(offset.y) * tent(offset.z) * facing * node.area;
          if (weight > 0) visit(node.number, weight);
        }
      }
    }
  }

 private:
  struct Entry {
    Imath::V3i cube;
    V3f normal;
    float area;
    std::uint32_t number;
    std::uint16_t part;
  };

  Imath::V3i bucket_of(const Imath::V3i& cube) const { return {cube.x >> shift_, cube.y >> shift_, cube.z >> shift_}; }
  /// Buckets above one another have neighbouring slots, so that their nodes are read in one run.
  std::size_t slot_of(const Imath::V3i& bucket) const {
    const std::uint32_t column = (bucket.x * 0x9e3779b1U + bucket.z * 0x85ebca77U) >> 4;
    return (column & column_mask_) + std::clamp<std::int64_t>(std::int64_t{bucket.y} - lowest_, 0, height_);
  }

  Imath::M44f to_cubes_;
  int reach_;
  float per_reach_;
  int shift_;
  std::uint32_t column_mask_;
  std::int64_t lowest_ = 0;  ///< of the buckets
  std::int64_t height_ = 0;
  std::vector<std::uint32_t> starts_;  ///< of each slot's entries, and then their count
  std::vector<Entry> entries_;
};

/// The reach at which sites of this mean width leave no node between them unused.
inline int flow_reach_for(const FlowGraph& flow, float texel_m) {
  return std::max(1, static_cast<int>(std::min(texel_m / flow.cube_m + 0.4F, 1e4F)));
}

}  // namespace patina
