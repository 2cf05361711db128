// All the figures are artistic. Lengths are in spacings of the blows, and angles in rays.
#include "shards.h"

#include "patina/core/random.h"

namespace patina {
namespace {

constexpr int rays_of_a_blow = 13;

struct Blow {
  std::uint32_t key = 0;
  V2f offset{9};  ///< from it to the point
};

/// The nearest and the next.
std::array<Blow, 2> blows_near(std::uint32_t key, const V2f& point) {
  const Imath::V2i cell(static_cast<int>(std::floor(point.x)), static_cast<int>(std::floor(point.y)));
  std::array<Blow, 2> blows;
  for (int y = cell.y - 1; y <= cell.y + 1; ++y) {
    for (int x = cell.x - 1; x <= cell.x + 1; ++x) {
      const std::uint32_t own = random_bits(key, x, y);
      const Blow blow{own, point - V2f(x, y) - V2f(0.1F) - V2f(random_unit(own, 0), random_unit(own, 1)) * 0.8F};
      if (blow.offset.length2() < blows[1].offset.length2()) blows[1] = blow;
      if (blows[1].offset.length2() < blows[0].offset.length2()) std::swap(blows[0], blows[1]);
    }
  }
  return blows;
}

std::uint32_t ray_key(const Blow& blow, int ray) {
  return random_bits(blow.key, 2, (ray + 2 * rays_of_a_blow) % rays_of_a_blow);
}

/// Each curves its own way.
float ray_angle(const Blow& blow, int ray, float radius) {
  const std::uint32_t key = ray_key(blow, ray);
  return static_cast<float>(ray) + 0.7F * (random_unit(key, 0) - 0.5F) +
         0.1F * std::sin(7 * radius + 2 * pi * random_unit(key, 1));
}

}  // namespace

V3f Shards::flattened(const V3f& point, const V3f& normal) {
  // The weights keep a pane at 45 degrees from lying between two axes.
  const std::array facing{std::abs(normal.x), 0.87F * std::abs(normal.y), 0.93F * std::abs(normal.z)};
  const auto axis = static_cast<int>(std::ranges::max_element(facing) - facing.begin());
  return {point[(axis + 1) % 3] + 0.23F * point[axis], point[(axis + 2) % 3] - 0.13F * point[axis], 0};
}

Shards::Shard Shards::at(const V3f& point) const {
  const V2f place(std::clamp(point.x / spacing_m_, -1e6F, 1e6F), std::clamp(point.y / spacing_m_, -1e6F, 1e6F));
  const auto [blow, next] = blows_near(key_, place);
  constexpr float radians_a_ray = 2 * pi / rays_of_a_blow;
  const float radius = blow.offset.length();
  const float angle = std::atan2(blow.offset.y, blow.offset.x) / radians_a_ray;
  const auto nearest_ray = static_cast<int>(std::round(angle));
  const int ray = angle < ray_angle(blow, nearest_ray, radius) ? nearest_ray - 1 : nearest_ray;
  const std::uint32_t wedge = ray_key(blow, ray);

  // Straight cracks cross each wedge, each twice as far out as the last.
  const float slant = (static_cast<float>(ray) + 0.5F - angle) * radians_a_ray + 1.1F * (random_unit(wedge, 2) - 0.5F);
  const float along = radius * std::cos(slant) + 0.04F;
  const float rings = std::log2(along) + random_unit(wedge, 3);
  const float ring = std::floor(rings);
  const float middle = std::exp2(ring + 0.5F - random_unit(wedge, 3));

  const float struck = random_unit(blow.key, 3);
  const float order =
      0.45F * saturate(middle / 0.65F) + 0.3F * struck + 0.25F * random_unit(wedge, 4, static_cast<int>(ring));
  Shard shard{smoothstep(0.14F, 0.96F, order), spacing_m_, 1};
  const auto add_crack = [&](float distance, float crack_order) {
    if (distance * spacing_m_ < shard.crack_m) shard = {shard.order, distance * spacing_m_, crack_order};
  };
  for (const int side : {ray, ray + 1}) {
    add_crack(std::abs(angle - ray_angle(blow, side, radius)) * radians_a_ray * radius,
              0.3F * struck + 0.9F * radius * random_unit(ray_key(blow, side), 5));
  }
  add_crack(std::abs(rings - std::round(rings)) * along * std::numbers::ln2_v<float>,
            0.3F * struck + 0.5F * radius + 0.6F * random_unit(wedge, 6, static_cast<int>(std::round(rings))));
  add_crack((next.offset.length2() - square(radius)) / (2 * (next.offset - blow.offset).length()), 0.9F);
  return shard;
}

}  // namespace patina
