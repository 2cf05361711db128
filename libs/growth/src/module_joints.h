#pragma once

#include "region.h"

namespace patina {

/// Whether two parts have one material. `ModuleJoints` then reads the positions and the normals.
bool may_have_modules(const SurfaceHeader& surface);

/// Where the modules of a kit abut, their faces are one wall. Each has its own patterns, and those that share their
/// texels have one bake, so what ages them would change in a step there. This fades it into its mirror image.
class ModuleJoints {
 public:
  explicit ModuleJoints(Region& region);

  bool empty() const { return links_.empty(); }

  /// `values` has one for each of the region's sites. They come to agree on the two sides of every joint.
  void level(std::vector<float>& values) const;

  /// A site near a joint, and the one that lies as far beyond it.
  struct Link {
    Site site;
    Site mirrored;
    float weight;  ///< 1 at the joint
  };

 private:
  std::vector<Link> links_;  ///< in the order of their sites
};

}  // namespace patina
