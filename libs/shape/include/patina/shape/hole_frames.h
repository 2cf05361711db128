#pragma once

#include "patina/shape/worn_shape.h"

namespace patina {

/// Bit i stands for frame i.
using FrameSet = std::uint16_t;

/// The holes of several frames side by side, so that one look at a point serves them all. The frames have the same
/// model, stacks and seed. Their shapes need not outlive it.
class HoleFrames {
 public:
  static constexpr int capacity = 16;

  explicit HoleFrames(const WornShape& any);
  ~HoleFrames();

  /// The shape must have holes.
  void store(int frame, const WornShape& shape);

  /// The frames in which the point is a hole. No frame affects another's answer.
  FrameSet at(std::uint32_t triangle, const V2f& weights) const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace patina
