#include "runoff/rivulets.h"

#include "patina/core/random.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

struct GrooveSize {
  float spacing;  ///< in streak widths
  float length;
  float pull;
  float thirst;
};
constexpr std::array<GrooveSize, 3> groove_sizes{
    {{2.3F, 45, 0.5F, 0.5F}, {6.1F, 90, 0.6F, 0.6F}, {17, 170, 0.35F, 0.5F}}};

/// Two values in -1..1, eased between the corners of a lattice whose columns are staggered, so that no row shows.
V2f groove_noise(std::uint32_t key, float across, float down) {
  const float column = std::floor(across);
  const auto column_value = [&](int side) {
    const std::uint32_t column_key = mix_bits(key + static_cast<std::uint32_t>(static_cast<int>(column) + side));
    const float place = down + unit_float(column_key);
    const float row = std::floor(place);
    const auto corner = [&](int below) {
      const std::uint32_t bits = mix_bits(column_key + static_cast<std::uint32_t>(static_cast<int>(row) + below));
      return V2f(static_cast<float>(bits >> 16), static_cast<float>(bits & 0xffffU)) * 0x1p-15F - V2f(1);
    };
    return mix(corner(0), corner(1), smoothstep(0, 1, place - row));
  };
  return mix(column_value(0), column_value(1), smoothstep(0, 1, across - column));
}

/// The largest steep triangle. Of near equals it is the first, so that rounding can't change the choice.
std::size_t main_wall(const Mesh& mesh) {
  std::size_t wall = 0;
  double largest = 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const V3d area = area_vector(mesh, t);
    const double upright = area.x * area.x + area.z * area.z;
    if (!ages(mesh, t) || upright <= 1.03 * largest) continue;
    wall = t;
    largest = upright;
  }
  return wall;
}

}  // namespace

Rivulets::Rivulets(const Mesh& mesh, float width_m) : width_m_(width_m) {
  const std::size_t wall = main_wall(mesh);
  origin_ = mesh.positions[mesh.triangles[wall][0]];
  const V3d facing = area_vector(mesh, wall);
  for (int i = 0; i < facing_count; ++i) {
    const auto angle = static_cast<float>(std::atan2(facing.z, facing.x) + std::numbers::pi * i / facing_count);
    axes_[i] = {std::cos(angle), 0, std::sin(angle)};
  }
}

Rivulets::Lie Rivulets::at(const V3f& point, const V3f& across) const {
  // Solid noise would wander on a slope. So each facing has a flat pattern of its own, which depends only on the height
  // and on the place across the fall line.
  int facing = 0;
  float agreement = 0;
  for (int i = 0; i < facing_count; ++i) {
    const float cosine = axes_[i].dot(across);
    if (std::abs(cosine) <= std::abs(agreement)) continue;
    facing = i;
    agreement = cosine;
  }
  const V3f place = (point - origin_) / width_m_;
  Lie lie;
  std::uint32_t key = random_bits(facing, agreement > 0);
  for (const GrooveSize& size : groove_sizes) {
    key = mix_bits(key);
    const V2f noise = groove_noise(key, place.dot(axes_[facing]) / size.spacing, place.y / size.length);
    lie.pull += size.pull * noise.x;
    lie.thirst += size.thirst * noise.y;
  }
  return lie;
}

}  // namespace patina
