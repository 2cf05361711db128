#pragma once

#include "frame_batch.h"
#include "paths.h"

namespace patina {

/// Radiance, summed by what the camera saw.
struct alignas(64) RadianceSums {
  Triples mesh{};
  Triples ground{};
  Triples specular{};  ///< the part of `mesh` that last left it by the specular lobe, if that is asked for
};

// `limit` is the most that a path's bounced light may add, since a rare bright path would be a firefly.

/// Adds each path that is the same in every frame to its own lane. For every path that starts on the ground,
/// `unshadowed` gains what the same directions would have brought with no mesh there.
void add_fixed_paths(const PathPacket& paths, float limit, bool with_specular, RadianceSums& by_path,
                     Triples& unshadowed);

/// Adds the other paths to the lanes of all the batch's frames. No frame affects another's arithmetic.
void add_glancing_paths(const PathPacket& paths, const FrameBatch& batch, float limit, bool with_specular,
                        RadianceSums& by_frame);

}  // namespace patina
