#pragma once

#include "patina/shading/relief.h"
#include "shot.h"

namespace patina {

/// The patches of surface that the camera sees through a grid on its film. They are shaded once, at their own
/// footprints, and each path that starts on one takes its look (after Cook, Carpenter and Catmull 1987).
class FilmGrid {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  /// With `density` points along a pixel's side.
  FilmGrid(const Shot& shot, float density);

  int width() const { return width_; }
  int height() const { return height_; }
  /// Row by row.
  std::span<const SurfacePatch> patches() const { return patches_; }
  std::uint32_t patch_at(int x, int y) const { return cells_[static_cast<std::size_t>(y) * width_ + x]; }

  /// Whether the camera sees the patch from behind.
  bool is_back(std::uint32_t patch) const { return are_backs_[patch]; }
  /// All but the height.
  ReliefPoint relief_point(std::uint32_t patch) const;

  /// The patch that shows a point, if one does.
  std::uint32_t find(const MeshPoint& point) const;

 private:
  /// The points that a patch may show lie on its part, round where the camera saw it.
  struct Reach {
    V3f position;
    float radius2;
    std::uint32_t part;
  };

  const Mesh& mesh_;
  Camera camera_;
  int width_;
  int height_;
  std::vector<std::uint32_t> cells_;
  std::vector<SurfacePatch> patches_;
  std::vector<Reach> reaches_;  ///< by patch
  std::vector<bool> are_backs_;
};

}  // namespace patina
