#pragma once

#include <array>
#include <vector>

#include "runoff/trail.h"

namespace patina {

/// The marks near some sites, laid out for vector instructions.
class MarkBatch {
 public:
  static constexpr std::size_t lanes = 16;
  enum Field { x, y, z, along_x, along_y, along_z, normal_x, normal_y, normal_z, narrowness, height, field_count };
  struct alignas(64) Block {
    std::array<std::array<float, lanes>, field_count> fields;
  };

  /// Each mark is spread over an ellipse of `length_m` along its heading, and `width_m` across it.
  void add(const TrailMark& mark, float length_m, float width_m) {
    if (count_ % lanes == 0) blocks_.emplace_back();
    auto& fields = blocks_.back().fields;
    const std::size_t lane = count_++ % lanes;
    const float across = 1 / square(width_m);
    const V3f along = mark.heading * std::sqrt(std::max(across - 1 / square(length_m), 0.0F));
    for (int axis = 0; axis < 3; ++axis) {
      fields[x + axis][lane] = mark.position[axis];
      fields[along_x + axis][lane] = along[axis];
      fields[normal_x + axis][lane] = mark.normal[axis];
    }
    fields[narrowness][lane] = across;
    fields[height][lane] = mark.passage_m3 * 3 / (pi * length_m * width_m);
  }

  bool empty() const { return count_ == 0; }
  /// The water that passes a point, for each metre across its flow.
  float flux_at(const V3f& position, const V3f& normal) const;

 private:
  std::vector<Block> blocks_;
  std::size_t count_ = 0;
};

}  // namespace patina
