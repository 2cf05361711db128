#pragma once

#include <array>
#include <memory>
#include <span>

#include "runoff/trail.h"

namespace patina {

/// Marks as brush strokes, laid out for vector instructions. A stroke's ends are ramps, so that those of one path add
/// up to an even line.
class Strokes {
 public:
  static constexpr std::size_t lanes = 16;
  enum Field {
    x,
    y,
    z,
    along_x,
    along_y,
    along_z,
    normal_x,
    normal_y,
    normal_z,
    ramps,
    narrowness,
    height,
    source,
    fields
  };
  struct alignas(64) Block {
    std::array<std::array<float, lanes>, fields> values;
  };

  /// Stroke i is in block i / lanes. All must be set before any is read. Each is widened by `blur_m`.
  Strokes(std::size_t count, float streak_width_m, float blur_m);
  void set(std::size_t i, const TrailMark& mark);

  /// No stroke paints further than this from its mark's middle.
  float reach_m() const;
  std::uint16_t source_of(std::size_t i) const { return blocks_[i / lanes].values[source][i % lanes]; }

  struct Sum {
    float all = 0;
    float from_source = 0;
  };
  /// The water that the strokes of some blocks carry past a point, for each metre across its flow.
  Sum flux_at(std::span<const std::uint32_t> blocks, const V3f& position, const V3f& normal, std::uint16_t part) const;

 private:
  std::unique_ptr<Block[]> blocks_;
  float streak_width_m_;
  float blur_m_;
  float ramp_m_;
  float depth_m_;  ///< how far a stroke reaches above and below its own plane, as the surface curves away from it
};

}  // namespace patina
