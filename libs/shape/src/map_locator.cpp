#include "patina/mesh/measures.h"
#include "patina/shape/budgeted_mesh.h"

namespace patina {

MapLocator::MapLocator(const BudgetedMesh& budgeted) : mesh_(budgeted.mesh) {
  const std::size_t tiles = std::ranges::max(mesh_.triangle_tiles) + 1;
  side_ = static_cast<int>(std::sqrt(static_cast<double>(mesh_.triangles.size()) / static_cast<double>(tiles))) + 1;
  cells_.resize(tiles * side_ * side_);
  for (std::uint32_t t = 0; t < mesh_.triangles.size(); ++t) {
    if (!ages(mesh_, t) || budgeted.are_flakes[t] || mesh_.parts[mesh_.triangle_parts[t]].shares_with >= 0) continue;
    Imath::Box2f box;
    for (const std::uint32_t vertex : mesh_.triangles[t]) box.extendBy(mesh_.map_uvs[vertex]);
    const float margin = 0.25F / side_;
    for (int y = cell_of(box.min.y - margin); y <= cell_of(box.max.y + margin); ++y) {
      for (int x = cell_of(box.min.x - margin); x <= cell_of(box.max.x + margin); ++x)
        cells_[(std::size_t{mesh_.triangle_tiles[t]} * side_ + y) * side_ + x].push_back(t);
    }
  }
}

int MapLocator::cell_of(float coordinate) const {
  return std::min(static_cast<int>(saturate(coordinate) * side_), side_ - 1);
}

std::optional<SurfacePoint> MapLocator::find(std::size_t part, std::size_t tile, const V2f& uv) const {
  const std::size_t cell = (tile * side_ + cell_of(uv.y)) * side_ + cell_of(uv.x);
  std::optional<SurfacePoint> nearest;
  if (cell >= cells_.size()) return nearest;
  float least = std::numeric_limits<float>::max();
  for (const std::uint32_t t : cells_[cell]) {
    if (mesh_.triangle_parts[t] != part) continue;
    const auto& [a, b, c] = mesh_.triangles[t];
    const V2f first = mesh_.map_uvs[b] - mesh_.map_uvs[a];
    const V2f second = mesh_.map_uvs[c] - mesh_.map_uvs[a];
    const V2f offset = uv - mesh_.map_uvs[a];
    const V2f exact = V2f(offset.cross(second), first.cross(offset)) / first.cross(second);
    V2f weights(std::max(exact.x, 0.0F), std::max(exact.y, 0.0F));
    weights /= std::max(weights.x + weights.y, 1.0F);
    if (weights == exact) return SurfacePoint{t, weights};
    if (const float distance = (first * weights.x + second * weights.y - offset).length2(); distance < least) {
      least = distance;
      nearest = {t, weights};
    }
  }
  return nearest;
}

}  // namespace patina
