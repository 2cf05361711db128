#include "unevenness.h"

#include <numeric>

#include "patina/core/parallel.h"

namespace patina {
namespace {

struct Octave {
  float cells;  ///< along the model's diagonal
  float bump;
  float blotch;
};

constexpr std::array<Octave, 7> octaves{{{13, 0.1F, 0.9F},
                                         {31, 0.3F, 0.9F},
                                         {73, 0.35F, 0.9F},
                                         {170, 0.7F, 1},
                                         {400, 1.4F, 1.2F},
                                         {930, 1.4F, 1.2F},
                                         {2200, 1.2F, 1}}};

/// How many texels of the mean size would lie along a length.
float texels_along(const SurfaceMap& surface, float length_m) {
  const std::vector<float>& areas = surface.channel("area.Y");
  const double area = std::accumulate(areas.begin(), areas.end(), 1e-30);
  return length_m * static_cast<float>(std::sqrt(static_cast<double>(areas.size()) / area));
}

/// Scaled, turned and shifted, so that a lattice lines up with no wall and with no other lattice.
std::array<Lanes, 3> next_lattice(const std::array<Lanes, 3>& p, float scale) {
  const auto row = [&](float x, float y, float z) {
    return p[0] * (x * scale) + p[1] * (y * scale) + p[2] * (z * scale) + 0.37F;
  };
  return {row(0.36F, 0.48F, -0.8F), row(0.48F, 0.64F, 0.6F), row(0.8F, -0.6F, 0)};
}

}  // namespace

Unevenness::Unevenness(const SurfaceMap& surface) : sites_(surface.site_count()) {
  const std::array<std::span<const float>, 3> positions = surface.vectors("position");
  const auto diagonal = static_cast<float>(surface.header.diagonal_m());
  const float texels = texels_along(surface, diagonal);
  parallel_blocks(sites_.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += lane_count) {
      const std::size_t count = std::min(lane_count, end - first);
      std::array<Lanes, 3> points;
      for (int axis = 0; axis < 3; ++axis) std::copy_n(&positions[axis][first], count, points[axis].values.begin());
      std::array<Lanes, 4> sums;
      Lanes broad_blotch;
      float cells_a_unit = diagonal;
      for (const Octave& octave : octaves) {
        const float weight = stored_one * smoothstep(1.2F, 2.2F, texels / octave.cells);
        if (weight == 0) break;
        points = next_lattice(points, octave.cells / cells_a_unit);
        cells_a_unit = octave.cells;
        add_lattice_noise(points, V4f(octave.bump, octave.bump, octave.bump, octave.blotch) * weight, sums);
        if (&octave == &octaves.front()) broad_blotch = sums[3];
      }
      for (std::size_t lane = 0; lane < count; ++lane) {
        // Bumps come in patches. Spread evenly, they look like a leopard's spots under a glancing sun.
        const float bumpiness = mix(0.25F, 1.1F, smoothstep(-0.2F, 0.6F, broad_blotch[lane] / stored_one));
        for (int noise = 0; noise < 4; ++noise) {
          if (noise < 3) sums[noise][lane] *= bumpiness;
          sites_[first + lane][noise] =
              static_cast<std::int8_t>(std::min(127.0F, std::max(-127.0F, sums[noise][lane])));
        }
      }
    }
  });
}

}  // namespace patina
