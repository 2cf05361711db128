#pragma once

#include <memory>
#include <span>
#include <vector>

#include "patina/maps/flow_graph.h"

namespace patina {

/// From 0 where water lies in a sheet, to 1 where the surface is so steep that it breaks into runs.
inline float run_steepness(float normal_y) {
  return smoothstep(0.93F, 0.5F, normal_y);
}

/// What runs make of a layer's thickness, where they cover a share `runs`. If `gathering` is positive, the layer is
/// that much thinner between the runs. If it is negative, the layer is that much thinner in them.
inline float run_factor(float gathering, float runs, float normal_y) {
  return gathering > 0 ? 1 - gathering * run_steepness(normal_y) * (1 - runs) : 1 + gathering * runs;
}

/// Of a layer that the rain rinses.
inline constexpr float washed_gathering = -0.7F;

/// Draws a flow's runs at their true widths. Its queries may run on any thread.
class RunField {
 public:
  /// A wider footprint than `widest_footprint_m` is taken for that.
  RunField(std::span<const RunPoint> points, float widest_footprint_m);

  /// From 0 between runs to 1 in the strongest, as a mean over the footprint. All is in model space. Some runs stop
  /// at a joint that the mesh doesn't have, which lies `below_joint_m` above the point.
  float at(const V3f& position, const V3f& normal, float footprint_m, float below_joint_m = 1e30F) const;
  float widest_footprint_m() const { return widest_footprint_m_; }

 private:
  /// The stretch of a run between two of its points.
  struct Segment {
    std::array<V3f, 2> ends;
    V3f across;
    float reach_m;                ///< to each side, with all its wandering
    std::array<V3f, 2> tangents;  ///< the planes at right angles to these part it from its neighbours
    V3f normal;
    V2f half_widths_m;
    V2f strengths;
    float start_m;  ///< along its run
    float length_m;
    float stop_m;  ///< its run stops at the first joint that is further along it than this
    float size_m;  ///< its run's first half width
    std::uint32_t key;
  };

  static void lay_out(std::span<const RunPoint> run, Segment* segments);
  std::size_t slot_of(const Imath::V3i& cell) const;
  Imath::V3i cell_of(const V3f& point) const;
  static float draw(const Segment& segment, float share, float aside_m, float footprint_m);

  float widest_footprint_m_;
  float per_cell_m_ = 1;
  std::unique_ptr<Segment[]> segments_;
  std::vector<std::uint32_t> starts_;  ///< of each slot's segments, and then their count
  std::vector<std::uint32_t> listed_;
};

}  // namespace patina
