#pragma once

#include "lanes.h"

namespace patina {

struct alignas(64) SamplePairs {
  Scalars x;
  Scalars y;
};

/// The numbers of one packet of a pixel's paths: Sobol points with Owen's scrambling, a pair of dimensions at a time
/// (Burley 2020). Neighbouring pixels take neighbouring runs of one sequence, so that their errors cancel when seen
/// together (Ahmed and Wonka 2020).
class PacketSamples {
 public:
  /// The paths from `first` on, of the `count` that the pixel has.
  PacketSamples(std::uint32_t seed, int x, int y, int first, int count);

  /// Uniform in [0, 1)². Each `dimension` is independent of the others.
  SamplePairs pairs(int dimension) const;
  /// A key for as many plain random numbers as one path needs.
  std::uint32_t key(int lane, int dimension) const;

 private:
  std::uint32_t seed_;
  std::uint32_t first_index_;
};

}  // namespace patina
