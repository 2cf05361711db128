// How long a point stays wet: the water that reaches it, held by its slope, against what dries it. The constants are
// artistic. They keep the order that roofers report: a flat top, then a slope, then a wall, then shelter.
#include "baking.h"
#include "patina/core/parallel.h"

namespace patina {

std::vector<float> bake_wetness(Baking& baking) {
  constexpr float dew = 0.08F;
  const std::vector<float>& exposure = baking.baked("exposure");
  const std::vector<float>& incline = baking.baked("incline");
  const std::vector<float>& rain = baking.baked("rain");
  const std::vector<float>& sun = baking.baked("sun");
  const std::vector<float>& runoff = baking.baked("runoff");

  std::vector<float> wetness(baking.site_count());
  parallel_for(wetness.size(), [&](std::size_t site) {
    // Run-off adds little where rain falls anyway, and a thin sheet of it adds less than a stream.
    const float stream = smoothstep(0.05F, 1, runoff[site]);
    const float water = rain[site] + stream * square(saturate(1 - rain[site]));
    const float held = 1 + 0.5F * square(square(saturate(incline[site])));
    const float drying = 0.6F + 0.25F * exposure[site] + 0.15F * sun[site];
    wetness[site] = 1 - (1 - dew) * std::exp(-water * held / drying);
  });
  return wetness;
}

}  // namespace patina
