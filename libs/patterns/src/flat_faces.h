#pragma once

#include "patina/patterns/rest_frame.h"

namespace patina {

/// The planes of one part.
struct PartFaces {
  std::vector<FlatFace> faces;  ///< from the largest
  float large_share = 0;        ///< of its area
};

/// By part; only those that are `wanted` are looked at. It samples the sites, so it is quick on any map.
std::vector<PartFaces> find_flat_faces(const SurfaceMap& surface, std::span<const RestFrame> frames,
                                       const std::vector<bool>& wanted);

}  // namespace patina
