#pragma once

#include "patina/mesh/gltf_camera.h"
#include "patina/render/options.h"
#include "patina/trace/tracer.h"

namespace patina {

/// A pinhole or a parallel view, in model space.
struct Camera {
  V3f position{0};
  V3f forward{0, 0, -1};
  /// From the picture's centre to its right and top edges: one unit ahead, or at the camera for a parallel view.
  V3f right{1, 0, 0};
  V3f up{0, 1, 0};
  bool is_parallel = false;

  /// `film` runs from (-1, -1) at the bottom left to (1, 1). The direction is a unit vector.
  Ray ray(const V2f& film) const {
    const V3f offset = right * film.x + up * film.y;
    if (is_parallel) return {position + offset, forward};
    const V3f direction = forward + offset;
    return {position, direction * (1 / std::sqrt(direction.length2()))};
  }

  /// How far round the model it looks from, in radians from +Z towards +X.
  float orbit() const;
};

/// `point` turned about +Y, from +Z towards +X.
inline V3f turned(const V3f& point, float cosine, float sine) {
  return {cosine * point.x + sine * point.z, point.y, cosine * point.z - sine * point.x};
}

/// The camera of each frame, and the picture's size.
class CameraRig {
 public:
  CameraRig(const Mesh& mesh, const CameraOptions& options, std::optional<PixelSize> size, Journal& journal);

  PixelSize size() const { return size_; }
  bool moves() const;
  Camera at(int frame) const;
  /// A turntable takes the camera and the light round the model together, by this many radians.
  float turn(int frame) const;

 private:
  Camera from_file(int frame) const;

  CameraOptions options_;
  Imath::M44d source_to_model_;
  V3f pivot_;
  std::optional<GltfCamera> file_camera_;
  PixelSize size_;
  Camera placed_;
};

}  // namespace patina
