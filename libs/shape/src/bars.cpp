// Bars lie where two families of planes cut the face: those of the two axes that are most nearly along it.
#include "bars.h"

namespace patina {

BarSample bar_under(const Structure& structure, const V3f& point, const V3f& normal, const V3f& down,
                    float footprint_m) {
  const float radius_m = structure.bar_diameter_m / 2;
  const float rib_pitch_m = 0.8F * structure.bar_diameter_m;
  const V3f facing(std::abs(normal.x), std::abs(normal.y), std::abs(normal.z));
  const auto through = static_cast<int>(std::max_element(&facing.x, &facing.x + 3) - &facing.x);
  BarSample found;
  // The inner family goes first, and the outer covers it.
  for (const int outer : {0, 1}) {
    const int across = (through + 1 + outer) % 3;
    const float along_m = point[(through + 2 - outer) % 3];
    const float offset_m = std::remainder(point[across] - 0.37F * structure.bar_pitch_m, structure.bar_pitch_m) /
                           std::sqrt(1 - square(normal[across]));
    const float bleed_m = radius_m * (offset_m * down[across] > 0 ? 2.2F + 4 * std::abs(down[across]) : 2.2F);
    found.stain = std::max(found.stain, smoothstep(radius_m + bleed_m, 0, std::abs(offset_m)));
    const float share =
        (std::min(offset_m + footprint_m / 2, radius_m) - std::max(offset_m - footprint_m / 2, -radius_m)) /
        footprint_m;
    if (!(share > found.share / 2)) continue;
    const float ribs =
        std::sin(2 * pi * (along_m + offset_m / 2) / rib_pitch_m) * saturate(2 - 4 * footprint_m / rib_pitch_m);
    found.share = std::max(found.share, share);
    found.height_m = std::sqrt(std::max(square(radius_m) - square(offset_m), 0.0F)) + 0.08F * radius_m * ribs -
                     structure.bar_cover_m - radius_m * (outer == 1 ? 1 : 2);
  }
  return found;
}

}  // namespace patina
