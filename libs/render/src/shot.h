#pragma once

#include "camera.h"
#include "environment.h"
#include "samples.h"
#include "scene.h"

namespace patina {

/// All of a picture but the model's surface.
struct Shot {
  const Scene& scene;
  const RenderOptions& options;
  PixelSize size;
  Camera camera;
  Environment environment;

  /// Of a place in pixels from the top left.
  V2f film_point(float x, float y) const { return {2 * x / size.width - 1, 1 - 2 * y / size.height}; }

  /// Spread by a tent two pixels wide, which is the picture's filter.
  std::array<Ray, packet_size> camera_rays(int x, int y, const PacketSamples& samples) const {
    const auto tent = [](float u) { return std::copysign(1 - std::sqrt(1 - std::abs(2 * u - 1)), u - 0.5F); };
    const PacketSamples::Pairs u = samples.pairs(0);
    std::array<Ray, packet_size> rays;
    for (int lane = 0; lane < packet_size; ++lane) {
      rays[lane] = camera.ray(film_point(x + 0.5F + tent(u.x[lane]), y + 0.5F + tent(u.y[lane])));
    }
    return rays;
  }
};

}  // namespace patina
