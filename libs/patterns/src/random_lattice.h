#pragma once

#include <Imath/ImathEuler.h>

#include "patina/core/random.h"
#include "patina/core/vectors.h"

namespace patina {

/// To a lattice that is turned and shifted at random, so that its axes show on no wall, and no two line up.
inline Imath::M44f random_lattice(std::uint32_t key, const V3f& cube_m) {
  const V3f turns(random_unit(key, 0), random_unit(key, 1), random_unit(key, 2));
  Imath::M44f to_lattice =
      Imath::M44f().setScale(V3f(1) / cube_m) * Imath::Eulerf(V3f(0.4F) + turns * 0.75F).toMatrix44();
  for (int axis = 0; axis < 3; ++axis) to_lattice[3][axis] = random_unit(key, 3 + axis);
  return to_lattice;
}

}  // namespace patina
