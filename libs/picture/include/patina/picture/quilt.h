#pragma once

#include <array>

#include "patina/picture/image.h"

namespace patina {

/// Makes images wrap. Each holds one repeat and then an overlap, which is folded back over the repeat's start. The two
/// meet along the line where a guide image differs least (Efros and Freeman 2001), so marks stay whole, and a
/// difference of tone fades over the whole overlap.
class Quilt {
 public:
  /// In pixels, along one axis. What lies before `start` or after the overlap is not used.
  struct Axis {
    int start = 0;
    int repeat = 0;
    int overlap = 0;
  };

  Quilt(const Image& guide, const Axis& across, const Axis& down);

  /// One repeat of an image of the guide's size.
  Image wrapped(const Image& image) const;

 private:
  std::array<Axis, 2> axes_;
  std::array<std::vector<float>, 2>
      cuts_;  ///< where in the overlap the cut is, for each line of pixels that crosses it
};

}  // namespace patina
