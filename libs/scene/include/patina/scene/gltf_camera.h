#pragma once

#include <Imath/ImathMatrix.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "patina/core/journal.h"

namespace patina {

/// A camera of a glTF file. In its own space it looks along -Z, with +Y up.
struct GltfCamera {
  std::string name;
  double vertical_fov_radians = 0;     ///< 0 for an orthographic camera
  double orthographic_height = 0;      ///< of the whole view, in the file's units; 0 for a perspective camera
  std::optional<double> aspect_ratio;  ///< width over height
  double first_second = 0;             ///< the span of its animation and its parents'; both 0 if it stands still
  double last_second = 0;
  /// At a time in seconds, as `point * matrix`. It holds still outside its span.
  std::function<Imath::M44d(double seconds)> camera_to_scene;
  /// Likewise, along its view and in the file's units. It is empty if the file doesn't say.
  std::function<double(double seconds)> focus_distance;
};

/// Reads the camera or node called `name` from a glTF or USD file, or the first camera if `name` is empty.
GltfCamera read_gltf_camera(const std::filesystem::path& file, const std::string& name, Journal& journal);

}  // namespace patina
