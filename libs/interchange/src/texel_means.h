#pragma once

#include "texels.h"

namespace patina {

/// Texels that are each the mean of four finer ones.
class TexelMeans {
 public:
  using Quarters = std::array<int, 4>;

  /// One for each of `patches`, from those of `fine` that its quarters name. The result lasts until the next call.
  std::span<const Texel> of(std::span<const SurfacePatch> patches, std::span<const Quarters> quarters,
                            std::span<const Texel> fine);

 private:
  std::vector<Texel> texels_;
  std::vector<float> layers_;
};

}  // namespace patina
