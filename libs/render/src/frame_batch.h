#pragma once

#include "paths.h"
#include "skin.h"

namespace patina {

/// The most frames that one traced path is shaded for.
inline constexpr int batch_size = 16;

/// A colour for each frame of a batch.
struct alignas(64) FrameColours {
  std::array<std::array<float, batch_size>, 3> channels{};

  V3f operator[](int frame) const { return {channels[0][frame], channels[1][frame], channels[2][frame]}; }
  void set(int frame, const V3f& colour) {
    channels[0][frame] = colour.x;
    channels[1][frame] = colour.y;
    channels[2][frame] = colour.z;
  }
};

/// The looks of several frames, side by side for each site, so that one instruction shades them all. No frame affects
/// another's arithmetic.
class FrameBatch {
 public:
  /// An appearance's fields, and the tilt from the bare model's normal.
  static constexpr std::size_t field_count = std::tuple_size_v<AppearanceFields> + 3;

  /// It holds fewer than `frames` if they would take more than a gigabyte or so.
  FrameBatch(std::size_t site_count, int frames);

  int capacity() const { return capacity_; }
  void store(int frame, const Skin& skin, const Skin& bare);

  /// Adds each frame's radiance along a path to `sum`. `limit` is that of `leaving_vertex`.
  void shade(const Path& path, const std::vector<Glance>& glances, float limit, FrameColours& sum) const;

 private:
  int capacity_;
  std::vector<std::int16_t> values_;  ///< by site, field and frame, in fixed point
};

}  // namespace patina
