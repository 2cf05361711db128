#pragma once

#include "patina/mesh/mesh.h"

namespace patina {

/// A sheet of water breaks into rivulets, which then keep to the paths that they have wetted. This is a field of such
/// paths: unseen grooves that run downhill. It is tied to the model, so it moves and turns with it.
class Rivulets {
 public:
  Rivulets(const Mesh& mesh, float width_m);

  struct Lie {
    float pull = 0;    ///< towards the nearest groove, along `across`; about -1 to 1
    float thirst = 0;  ///< how fast water dries here; about -1 to 1
  };
  /// `across` is the level unit vector that lies in the surface.
  Lie at(const V3f& point, const V3f& across) const;

 private:
  static constexpr int facing_count = 8;
  V3f origin_{0};
  std::array<V3f, facing_count> axes_;
  float width_m_;
};

}  // namespace patina
