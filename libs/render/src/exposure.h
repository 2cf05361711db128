#pragma once

#include "frame_batch.h"
#include "shot.h"

namespace patina {

/// Told the share of the picture that is done, from any thread.
using Progress = std::function<void(double share)>;

/// Premultiplied RGBA.
Image expose_still(const Shot& shot, const Skin& skin, const Progress& progress);

/// The first `count` frames of the batch, from the same paths.
std::vector<Image> expose_frames(const Shot& shot, const Skin& bare, const FrameBatch& batch, int count,
                                 const Progress& progress);

}  // namespace patina
