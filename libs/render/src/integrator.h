#pragma once

#include "frame_batch.h"
#include "patina/render/picture.h"
#include "shot.h"

namespace patina {

/// Told the share of the picture that is done, from any thread.
using Progress = std::function<void(double share)>;

/// What some paths bring. All but the colours are empty unless the shot has passes.
struct Exposure {
  struct Frame {
    Image colour;  ///< premultiplied RGBA
    Image specular{};
    Image shadow{};
  };

  std::vector<Frame> frames;
  std::vector<Cryptomatte> mattes;
};

/// A frame is seen only for a moment, and by default gets fewer paths than a still.
enum class PictureUse { still, frame };

/// One picture, from paths of its own.
Exposure integrate_alone(const Shot& shot, const ShadingCache& shading, PictureUse use, const Progress& progress);

/// The first `count` frames of the batch, from the same paths.
Exposure integrate_frames(const Shot& shot, const ShadingCache& bare, const FrameBatch& batch, int count,
                          const Progress& progress);

}  // namespace patina
