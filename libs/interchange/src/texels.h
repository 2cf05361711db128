#pragma once

#include "patina/atlas/rasterise.h"
#include "patina/shading/evaluator.h"

namespace patina {

/// What other renderers are told of one site.
struct Texel {
  MetallicRoughness material;
  float height_um = 0;
  float film_nm = 0;
  float film_weight = 0;  ///< see `clear_film_weight`
  V3f normal{0, 0, 1};    ///< in tangent space, green up
  float occlusion = 1;    ///< 1 is open
};

/// A thickness map as a metallic-roughness material.
struct TexelMap {
  std::vector<Texel> sites;
  std::vector<float> film_indices;  ///< one a part; 0 where no film shows
};

/// Reduces what the evaluator says of a model, frame by frame. Its arguments must outlive it.
class TexelMaker {
 public:
  /// `tangents` are the mesh's, for its map UVs.
  TexelMaker(const SurfaceMap& surface, const Mesh& mesh, const std::vector<V4f>& tangents, Journal& journal);

  TexelMap make(const ThicknessMap& thickness) const;

 private:
  const SurfaceMap& surface_;
  const Mesh& mesh_;
  const std::vector<V4f>& tangents_;
  Evaluator evaluator_;
  std::vector<SurfacePoint> points_;
};

}  // namespace patina
