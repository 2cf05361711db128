#pragma once

#include "lanes.h"
#include "shading_cache.h"

namespace patina {

/// The most frames that one traced path is shaded for.
inline constexpr int batch_size = packet_size;

/// The shadings of several frames, side by side for each entry, so that one instruction shades them all.
class FrameBatch {
 public:
  /// An appearance's fields, and the tilt from the bare model's normal.
  static constexpr std::size_t field_count = ShadingCache::tilt_field + 3;

  /// It holds fewer than `frames` if they would take more than a gigabyte or so.
  FrameBatch(std::size_t entry_count, int frames);

  int capacity() const { return capacity_; }
  void store(int frame, const ShadingCache& shading, const ShadingCache& bare);

  /// By field and frame. A whole batch's size may be read from any field on.
  const std::int16_t* values_of(Site entry) const { return &values_[entry * field_count * capacity_]; }

 private:
  int capacity_;
  std::vector<std::int16_t> values_;
};

}  // namespace patina
