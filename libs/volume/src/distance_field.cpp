#include "patina/volume/distance_field.h"

#include <openvdb/math/Proximity.h>
#include <openvdb/openvdb.h>
#include <openvdb/tools/Interpolation.h>
#include <openvdb/tools/MeshToVolume.h>

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

/// Visits the triangles that are nearest to some voxels, once each.
template <class Accessor, std::size_t Count, class Visit>
void for_each_triangle(const Accessor& nearest, const std::array<openvdb::Coord, Count>& voxels, const Visit& visit) {
  std::array<int, Count> seen{};
  int* seen_end = seen.data();
  for (const openvdb::Coord& voxel : voxels) {
    int triangle = 0;
    if (!nearest.probeValue(voxel, triangle) || std::find(seen.data(), seen_end, triangle) != seen_end) continue;
    *seen_end++ = triangle;
    visit(triangle);
  }
}

}  // namespace

/// Positions and distances are in voxels, from `origin`, so that nothing depends on the model's size or place.
struct DistanceField::Grids {
  V3f origin;
  float voxel_m = 0;
  std::vector<openvdb::Vec3s> corners;
  std::vector<openvdb::Vec3I> triangles;
  openvdb::FloatGrid::Ptr distance;
  openvdb::Int32Grid nearest_triangle;

  openvdb::Vec3d to_voxels(const V3f& point) const {
    const V3f p = (point - origin) / voxel_m;
    return {p.x, p.y, p.z};
  }

  double squared_distance(const openvdb::Vec3d& point, int triangle) const {
    const openvdb::Vec3I& t = triangles[triangle];
    openvdb::Vec3d weights;
    return (openvdb::math::closestPointOnTriangleToPoint(corners[t[0]], corners[t[1]], corners[t[2]], point, weights) -
            point)
        .lengthSqr();
  }

  double squared_distance_to_plane(const openvdb::Vec3d& point, int triangle) const {
    const openvdb::Vec3I& t = triangles[triangle];
    const openvdb::Vec3d a(corners[t[0]]), b(corners[t[1]]), c(corners[t[2]]);
    const openvdb::Vec3d normal = (b - a).cross(c - a);
    const double above = normal.dot(point - a);
    return above * above / (normal.lengthSqr() + 1e-300);
  }

  /// OpenVDB grows its band a leaf at a time, and near a leaf's border can miss the nearest triangle by enough to swamp
  /// a curvature. A neighbouring voxel has it.
  void refine(openvdb::FloatTree::LeafNodeType& leaf) const {
    const auto nearest = nearest_triangle.getConstUnsafeAccessor();
    for (auto voxel = leaf.beginValueOn(); voxel; ++voxel) {
      const openvdb::Coord at = voxel.getCoord();
      std::array<openvdb::Coord, 13> cross;
      cross.fill(at);
      constexpr std::array steps{-2, -1, 1, 2};
      for (int k = 0; k < 12; ++k) cross[k + 1][k / 4] += steps[k % 4];
      std::pair best{std::numeric_limits<double>::infinity(), -1};
      for_each_triangle(nearest, cross, [&](int triangle) {
        best = std::min(best, {squared_distance(at.asVec3d(), triangle), triangle});
      });
      if (best.second < 0) continue;
      // Most triangles of a dense mesh are no voxel's nearest, and the field would dimple between those that are. So
      // each is taken to be half a voxel larger all round.
      const double grown = std::max(best.first - 0.25, squared_distance_to_plane(at.asVec3d(), best.second));
      voxel.setValue(static_cast<float>(std::sqrt(grown)));
    }
  }
};

DistanceField::DistanceField(const Mesh& mesh, float voxel_m, float reach_m) : grids_(std::make_unique<Grids>()) {
  Grids& grids = *grids_;
  grids.origin = ageing_bounds(mesh).center();
  grids.voxel_m = voxel_m;
  grids.corners.reserve(mesh.positions.size());
  for (const V3f& position : mesh.positions) grids.corners.emplace_back(grids.to_voxels(position));
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    if (ages(mesh, t)) grids.triangles.emplace_back(mesh.triangles[t].data());
  }

  // These argument types are the ones that the library has compiled already.
  namespace tools = openvdb::tools;
  openvdb::util::NullInterrupter never;
  const tools::QuadAndTriangleDataAdapter<openvdb::Vec3s, openvdb::Vec3I> polygons(grids.corners, grids.triangles);
  const float band = reach_m / voxel_m;
  grids.distance = tools::meshToVolume<openvdb::FloatGrid>(never, polygons, openvdb::math::Transform(), band, band,
                                                           tools::UNSIGNED_DISTANCE_FIELD, &grids.nearest_triangle);

  std::vector<openvdb::FloatTree::LeafNodeType*> leaves;
  grids.distance->tree().getNodes(leaves);
  parallel_for(
      leaves.size(), [&](std::size_t i) { grids.refine(*leaves[i]); }, 16);
}

DistanceField::~DistanceField() = default;

void DistanceField::interpolate(std::span<const V3f> points, std::span<float> distances) const {
  const auto field = grids_->distance->getConstUnsafeAccessor();
  for (std::size_t i = 0; i < points.size(); ++i) {
    distances[i] = grids_->voxel_m * openvdb::tools::BoxSampler::sample(field, grids_->to_voxels(points[i]));
  }
}

void DistanceField::measure(std::span<const V3f> points, std::span<float> distances) const {
  const auto nearest = grids_->nearest_triangle.getConstUnsafeAccessor();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const openvdb::Vec3d point = grids_->to_voxels(points[i]);
    const openvdb::Coord cell = openvdb::Coord::floor(point);
    double least = square(grids_->distance->background());
    std::array<openvdb::Coord, 8> corners;
    for (int k = 0; k < 8; ++k) corners[k] = cell.offsetBy(k >> 2, (k >> 1) & 1, k & 1);
    for_each_triangle(nearest, corners,
                      [&](int triangle) { least = std::min(least, grids_->squared_distance(point, triangle)); });
    distances[i] = grids_->voxel_m * static_cast<float>(std::sqrt(least));
  }
}

}  // namespace patina
