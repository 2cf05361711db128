#pragma once

#include <memory>
#include <span>

#include "patina/mesh/mesh.h"

namespace patina {

/// The unsigned distance to the parts of a mesh that age, so it needs no closed surface. It is held in voxels out to
/// `reach_m`, and further points get about that much. Queries may run on any thread.
class DistanceField {
 public:
  DistanceField(const Mesh& mesh, float voxel_m, float reach_m);
  ~DistanceField();
  DistanceField(const DistanceField&) = delete;
  DistanceField& operator=(const DistanceField&) = delete;

  /// Interpolated between voxels: quick and smooth, but it rounds off the ridge between two surfaces.
  void interpolate(std::span<const V3f> points, std::span<float> distances) const;
  /// Measured to the triangles that are nearest to the voxels around each point, so that no voxel shows.
  void measure(std::span<const V3f> points, std::span<float> distances) const;

 private:
  struct Grids;
  std::unique_ptr<Grids> grids_;
};

}  // namespace patina
