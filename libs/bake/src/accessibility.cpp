// Miller 1994, "Efficient Algorithms for Local and Global Accessibility Shading". A ball that rests on a site has its
// centre one radius along the normal, and fits if nothing is nearer to that centre than the site is.
#include "baking.h"
#include "patina/core/parallel.h"

namespace patina {

std::vector<float> bake_accessibility(Baking& baking) {
  const auto radius = static_cast<float>(baking.options.probe_radius.metres(baking.diagonal()));
  const DistanceField& field = baking.distance_field(radius, "--probe-radius");
  // The field has no sides, so a centre that has passed through a wall would seem free. Smaller balls find the wall.
  constexpr std::array<float, 3> ball_sizes{1, 0.6F, 0.3F};

  std::vector<float> fits(baking.site_count(), 1);
  parallel_blocks(fits.size(), 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<V3f> centres(end - begin);
    std::vector<float> room(end - begin);
    for (const float size : ball_sizes) {
      for (std::size_t site = begin; site < end; ++site) {
        centres[site - begin] = baking.position(site) + baking.normal(site) * (size * radius);
      }
      field.measure(centres, room);
      for (std::size_t site = begin; site < end; ++site) {
        // A smooth normal leans away from its facet's, which costs a little room where nothing is in the way.
        constexpr float slack = 0.97F;
        fits[site] = std::min(fits[site], room[site - begin] / (slack * size * radius));
      }
    }
  });
  return fits;
}

}  // namespace patina
