#pragma once

#include "patina/render/options.h"
#include "patina/scene/gltf_camera.h"
#include "patina/trace/tracer.h"

namespace patina {

/// A thin lens or a parallel view, in model space.
struct Camera {
  V3f position{0};
  V3f forward{0, 0, -1};
  /// From the picture's centre to its right and top edges: one unit ahead, or at the camera for a parallel view.
  V3f right{1, 0, 0};
  V3f up{0, 1, 0};
  bool is_parallel = false;
  float lens_radius = 0;  ///< 0 for a pinhole
  float focus_depth = 1;

  float depth_of(const V3f& point) const { return (point - position).dot(forward); }
  /// Half the picture's width at a depth.
  float width_at(float depth) const { return right.length() * (is_parallel ? 1 : depth); }
  /// Across the circle of confusion, at a depth.
  float blur_at(float depth) const { return 2 * lens_radius * std::abs(depth / focus_depth - 1); }
  /// Undoes `ray`.
  V2f film_of(const V3f& point) const {
    const V3f offset = point - position;
    const float depth = is_parallel ? 1 : offset.dot(forward);
    return {offset.dot(right) / (right.length2() * depth), offset.dot(up) / (up.length2() * depth)};
  }

  /// `film` runs from (-1, -1) at the bottom left to (1, 1). The ray is through the lens's centre, and of unit length.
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
  /// `is_outdoors` brings the default view down to eye level.
  CameraRig(const Mesh& mesh, const CameraOptions& options, std::optional<PixelSize> size, bool is_outdoors,
            Journal& journal);

  PixelSize size() const { return size_; }
  bool moves() const;
  /// Whether its focus changes from frame to frame.
  bool pulls_focus() const;
  /// With an f-stop, and no distance or point to focus at, a still camera focuses on what `tracer` finds in the middle
  /// of its view.
  Camera at(double frame, const Tracer* tracer = nullptr) const;
  /// A turntable takes the camera and the light round the model together, by this many radians.
  float turn(double frame) const;

 private:
  double seconds_at(double frame) const;
  Camera from_file(double frame) const;
  void focus(Camera& camera, double frame, const Tracer* tracer) const;

  CameraOptions options_;
  Imath::M44d source_to_model_;
  Imath::M44d declared_to_model_;  ///< from where a glTF camera is: in metres, with +Y up
  float detail_scale_;
  V3f pivot_;
  std::optional<GltfCamera> file_camera_;
  PixelSize size_;
  Camera placed_;
};

}  // namespace patina
