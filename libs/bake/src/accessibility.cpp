// Miller 1994, "Efficient Algorithms for Local and Global Accessibility Shading". A ball that rests on a site fits if
// nothing is nearer to its centre than the site is.
#include "blur.h"
#include "patina/core/parallel.h"
#include "probe.h"

namespace patina {

std::vector<float> bake_accessibility(Baking& baking) {
  const float radius_m = baking.length_or(baking.options.probe_radius, 2 * baking.usual_curvature_radius());
  const Probe probe(baking, radius_m, ProbeFeels::occluders_too);
  // This hides the facets of a coarse mesh.
  std::vector<float> fits = blur_over_surface(
      baking, [&](Site site, int /*parity*/) { return probe.room(site); }, probe.buried(), 0.6F * radius_m);
  // The blur takes this much from the room at the edge of a crease's band. Giving it back keeps the band's true width.
  constexpr float slack = 0.075F;
  parallel_for(fits.size(), [&](std::size_t site) { fits[site] = saturate(fits[site] / (1 - slack)); });
  const std::vector<float>& roominess = baking.relief().roominess;
  parallel_for(roominess.size(), [&](std::size_t site) { fits[site] = std::min(fits[site], roominess[site]); });
  return fits;
}

}  // namespace patina
