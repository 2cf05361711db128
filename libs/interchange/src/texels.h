#pragma once

#include "patina/atlas/rasterise.h"
#include "patina/shading/evaluator.h"

namespace patina {

/// A value from 0 to 1 in 16 bits, which is as much as any texture holds.
class Fraction {
 public:
  Fraction(float value = 0) : steps_(value > 0 ? std::lrint(std::min(value, 1.0F) * most) : 0) {}
  operator float() const { return steps_ / most; }

 private:
  static constexpr float most = 65535;
  std::uint16_t steps_;
};

/// What other renderers are told of one site. It is small because a large map has 60 million.
struct Texel {
  float height_um = 0;
  std::array<Fraction, 3> base_colour;  ///< linear
  std::array<Fraction, 3> normal;       ///< in tangent space, green up, with a half for 0
  Fraction roughness, metalness, specular;
  Fraction film_weight;  ///< see `clear_film_weight`
  Fraction film_um;
  Fraction occlusion{1};  ///< 1 is open
  Fraction opacity{1};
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
  void fill_normals(const ThicknessMap& thickness, std::vector<Texel>& texels) const;

  const SurfaceMap& surface_;
  const Mesh& mesh_;
  const std::vector<V4f>& tangents_;
  Evaluator evaluator_;
  std::vector<SurfacePoint> points_;
  std::vector<float> opacities_;
};

}  // namespace patina
