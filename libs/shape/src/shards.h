#pragma once

#include <cstdint>

#include "patina/core/vectors.h"

namespace patina {

/// How glass breaks. Cracks run out from scattered blows and others join them, and the shards between go whole, from
/// each blow outward. So the last ones stand in the frame.
class Shards {
 public:
  /// The blows are about `spacing_m` apart.
  Shards(std::uint32_t key, float spacing_m) : key_(key), spacing_m_(spacing_m) {}

  /// A point of a pane, laid flat at z = 0. Both faces give nearly the same, and parallel panes differ.
  static V3f flattened(const V3f& point, const V3f& normal);

  struct Shard {
    float order;        ///< its place in the order of falling, from 0 to 1
    float crack_m;      ///< how far off the nearest crack is,
    float crack_order;  ///< and its place there in the order of cracking
  };
  /// At a flattened point.
  Shard at(const V3f& point) const;

 private:
  std::uint32_t key_;
  float spacing_m_;
};

}  // namespace patina
