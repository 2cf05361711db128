#pragma once

#include "patina/shape/worn_shape.h"
#include "pitting.h"

namespace patina {

/// How a model settles under its own weight. It is a smooth function of position, so it opens no cracks.
class Slump {
 public:
  /// There is none if nothing gives way.
  static std::optional<Slump> of(const WornShape::State& state);

  /// What stands on the ground and can't give way stays as it is, as do the surroundings.
  bool moves(std::size_t part) const { return are_moved_[part]; }
  V3f moved(const V3f& point) const;
  /// Takes a normal there, as `normal * turn`, to one of the moved surface. That is not a unit vector.
  Imath::M33f turn_at(const V3f& point) const;

 private:
  Slump(const Imath::Box3f& bounds, std::uint32_t key);

  Imath::Box3f bounds_;
  Pitting folds_;
  /// By node of a lattice: how far it has dropped, how far it has leant, and the depth of its folds.
  std::vector<V3f> nodes_;
  std::vector<bool> are_moved_;
};

}  // namespace patina
