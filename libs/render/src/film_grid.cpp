#include "film_grid.h"

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

/// In footprints: how far off a point of the same surface may be.
constexpr float patch_reach = 6;

struct SeenPatch {
  int x;
  SurfacePatch patch;
  V3f position;
  bool is_back;
};

std::vector<SeenPatch> see_row(const Shot& shot, int width, int height, int y) {
  // A patch is a little wider than its cell, or the finest grain would sparkle as the camera moves.
  const float cell = std::min(2.0F / shot.size.width, 2.4F / width);
  std::vector<SeenPatch> seen;
  RayPacket rays;
  std::array<Hit, packet_size> hits;
  for (int left = 0; left < width; left += packet_size) {
    for (int lane = 0; lane < packet_size; ++lane)
      rays.set(lane, shot.camera.ray({(2 * (left + lane) + 1.0F) / width - 1, 1 - (2 * y + 1.0F) / height}));
    const LaneSet lanes = lane_bit(std::min(packet_size, width - left)) - 1;
    for_each_lane(shot.model.intersect(rays, lanes, Beam::narrow, hits), [&](int lane) {
      const V3f direction = triple_at(rays.direction, lane);
      const MeshPoint point = shot.model.place_of(hits[lane], direction);
      const float depth = shot.camera.depth_of(point.position);
      // What the lens blurs anyway would only be noise.
      const float across = std::max(shot.camera.width_at(depth) * cell, shot.camera.blur_at(depth) / 4);
      const float slant = std::max(std::abs(point.normal.dot(direction)), 0.1F);
      seen.push_back(
          {left + lane, {point.triangle, point.weights, across / std::sqrt(slant)}, point.position, point.side < 0});
    });
  }
  return seen;
}

}  // namespace

FilmGrid::FilmGrid(const Shot& shot, float density)
    : mesh_(shot.model.mesh()),
      camera_(shot.camera),
      width_(static_cast<int>(std::ceil(shot.size.width * density))),
      height_(static_cast<int>(std::ceil(shot.size.height * density))),
      cells_(static_cast<std::size_t>(width_) * height_, none) {
  std::vector<std::vector<SeenPatch>> rows(height_);
  parallel_for(
      rows.size(), [&](std::size_t y) { rows[y] = see_row(shot, width_, height_, static_cast<int>(y)); }, 4);
  std::size_t count = 0;
  for (const std::vector<SeenPatch>& row : rows) count += row.size();
  patches_.reserve(count);
  reaches_.reserve(count);
  for (std::size_t y = 0; y < rows.size(); ++y) {
    for (const SeenPatch& seen : std::vector(std::move(rows[y]))) {
      cells_[y * width_ + seen.x] = patches_.size();
      patches_.push_back(seen.patch);
      reaches_.push_back(
          {seen.position, square(patch_reach * seen.patch.footprint_m), mesh_.triangle_parts[seen.patch.triangle]});
      are_backs_.push_back(seen.is_back);
    }
  }
}

ReliefPoint FilmGrid::relief_point(std::uint32_t patch) const {
  const auto& [triangle, weights, footprint_m] = patches_[patch];
  return {interpolate(mesh_.positions, mesh_.triangles[triangle], weights),
          unit(interpolate(mesh_.normals, mesh_.triangles[triangle], weights)), 0, patch_reach * footprint_m,
          mesh_.triangle_parts[triangle]};
}

std::uint32_t FilmGrid::find(const MeshPoint& point) const {
  const V2f film = camera_.film_of(point.position);
  const V2f place(saturate((1 + film.x) / 2) * width_, saturate((1 - film.y) / 2) * height_);
  if (!std::isfinite(place.x + place.y)) return none;
  const Imath::V2i own(std::min(static_cast<int>(place.x), width_ - 1),
                       std::min(static_cast<int>(place.y), height_ - 1));
  const auto shows = [&](std::uint32_t patch) {
    return patch != none && reaches_[patch].part == point.part &&
           (reaches_[patch].position - point.position).length2() < reaches_[patch].radius2;
  };
  if (const std::uint32_t patch = patch_at(own.x, own.y); shows(patch)) return patch;
  // At an outline, the cell's own ray may have passed it by.
  for (int y = std::max(own.y - 1, 0); y <= std::min(own.y + 1, height_ - 1); ++y) {
    for (int x = std::max(own.x - 1, 0); x <= std::min(own.x + 1, width_ - 1); ++x) {
      if (shows(patch_at(x, y))) return patch_at(x, y);
    }
  }
  return none;
}

}  // namespace patina
