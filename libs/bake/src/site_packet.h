#pragma once

#include "visibility.h"

namespace patina {

/// Sites that lie close together and look in the same directions. Vectors are stored as [axis][lane]. A lane that has
/// not been set is idle.
struct alignas(64) SitePacket {
  std::array<RayPacket::Column, 3> origin{};
  std::array<RayPacket::Column, 3> normal{};
  std::array<RayPacket::Column, 3> face_normal{};

  void set(std::size_t lane, const Baking::Footing& footing, const V3f& smooth_normal) {
    for (int axis = 0; axis < 3; ++axis) {
      origin[axis][lane] = footing.origin[axis];
      normal[axis][lane] = smooth_normal[axis];
      face_normal[axis][lane] = footing.face_normal[axis];
    }
  }
};

struct SampleSums {
  RayPacket::Column open{};      ///< of the samples that nothing blocks
  RayPacket::Column unshaded{};  ///< of all that are above the site's horizon
};

SampleSums sum_samples(const Tracer& tracer, const SitePacket& sites, std::span<const SkySample> samples);

/// `SampleSums::unshaded` alone, which needs only the normals.
RayPacket::Column sum_unshaded(const SitePacket& sites, std::span<const SkySample> samples);

}  // namespace patina
