#pragma once

#include "pixel_sums.h"
#include "shading_cache.h"

namespace patina {

/// The ground's shadow, traced for squares of pixels. Away from the model it is mostly so smooth that the pixels can
/// take it from there, with less noise than paths of their own would give (after Ward, Rubinstein and Clear 1988).
class GroundLattice {
 public:
  /// `batch` is null for a still. A square gets the paths that a pixel would, and in a shadow, where the noise is, up
  /// to `shadow_effort` times as many.
  GroundLattice(const Shot& shot, const ShadingCache& shading, const FrameBatch* batch, int frame_count,
                int shadow_effort);

  /// Whether the pixel needs no paths. That is the same in all frames.
  bool serves(int x, int y) const;
  /// Of such a pixel, in each frame.
  void resolve(int x, int y, const V3f& backdrop, std::span<PixelLight> frames) const;

 private:
  struct Corner {
    std::size_t square;
    float weight;
  };

  /// The share of the backdrop that shows in a square, and about how far that is off by chance.
  struct Level {
    float light;
    float noise;
  };
  /// By square. There is none where the mesh shows.
  using Levels = std::vector<std::optional<Level>>;

  std::array<Corner, 4> corners_of(int x, int y) const;
  void find_smooth(const Levels& levels, float tolerance);
  void even_out(const Levels& levels);

  PixelSize pixels_;
  PixelSize squares_;
  std::size_t frame_count_;
  std::vector<PixelLight> lights_;  ///< by square and frame, before a white backdrop
  std::vector<char> are_smooth_;    ///< by square
};

}  // namespace patina
