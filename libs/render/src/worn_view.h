#pragma once

#include "patina/shape/worn_mesh.h"
#include "shot.h"

namespace patina {

/// The worn shape as one camera needs it, at any age. Its facets are cut once, so they stand still from frame to frame.
class WornView {
 public:
  /// `whole` is a shot of the model as it was new, which must outlive this.
  explicit WornView(const Shot& whole);

  /// There are none if the model's own triangles will do.
  std::optional<WornMesh> facets(const WornShape& shape);

 private:
  float pixel_m(float depth) const;
  float pixel_in_ball_m(const V3f& centre, float radius_m) const;
  bool is_hidden(const V3f& point, float slack_m) const;
  /// From 0, where a pixel hides the relief, to 1.
  float relief_strength(const SurfaceShader& shader) const;

  const TracedMesh& model_;
  Camera camera_;
  float pixel_;  ///< on the film
  bool has_ground_;
  std::vector<SurfacePatch> samples_;                            ///< of what is in view, each a pixel wide
  std::map<std::pair<bool, bool>, Tessellation> tessellations_;  ///< by whether they are for relief, and for sagging
};

}  // namespace patina
