#include "camera.h"

#include "framing.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

/// With unit axes, and level.
Camera looking_along(const V3f& forward, float orbit) {
  Camera camera;
  camera.forward = forward;
  const V3f level = forward.cross(V3f(0, 1, 0));
  camera.right = level.length() > 1e-5F ? level.normalized() : V3f(std::cos(orbit), 0, -std::sin(orbit));
  camera.up = camera.right.cross(forward);
  return camera;
}

/// A long model, such as an animal, is seen more from its side.
double orbit_degrees_for(const V3f& extent) {
  return mix(25.0F, 55.0F, smoothstep(1.1F, 2.2F, extent.z / std::max(extent.x, 1e-30F)));
}

/// A statue is seen from nearly level, and a coin from above.
double elevation_degrees_for(const V3f& extent) {
  const float tallness = extent.y / std::max({extent.x, extent.z, extent.y / 100});
  return mix(42.0F, 14.0F, smoothstep(0, 0.6F, tallness)) - 8 * smoothstep(0.8F, 2, tallness);
}

/// No higher than a standing person's eye, and low enough to show the horizon over anything but a flat model.
double outdoor_elevation_degrees(const V3f& extent_m, const CameraOptions& options) {
  constexpr float eye_m = 1.65F;
  const double distance_m = extent_m.length() * options.focal_length_mm / options.film_back_mm;
  const double eye_level = std::atan2(eye_m - extent_m.y / 2, distance_m) / radians(1);
  const float tallness = extent_m.y / std::max({extent_m.x, extent_m.z, extent_m.y / 100});
  return mix(42.0, std::min(eye_level, 5.0), smoothstep(0.02F, 0.2F, tallness));
}

/// About 0.8 megapixels, in multiples of 16 for the sake of video.
PixelSize size_of_shape(double aspect) {
  const auto side = [](double pixels) { return 16 * std::clamp(static_cast<int>(std::lround(pixels / 16)), 1, 256); };
  return {side(896 * std::sqrt(aspect)), side(896 / std::sqrt(aspect))};
}

}  // namespace

float Camera::orbit() const {
  return std::atan2(-right.z, right.x);
}

CameraRig::CameraRig(const Mesh& mesh, const CameraOptions& options, std::optional<PixelSize> size, bool is_outdoors,
                     Journal& journal)
    : options_(options),
      source_to_model_(mesh.source_to_model),
      declared_to_model_(mesh.declared_to_source * mesh.source_to_model),
      detail_scale_(static_cast<float>(mesh.detail_scale)) {
  const Imath::Box3f bounds = ageing_bounds(mesh);
  pivot_ = bounds.center();
  if (options.file) {
    file_camera_ = read_gltf_camera(*options.file, options.name.value_or(""), journal);
    size_ = size.value_or(size_of_shape(file_camera_->aspect_ratio.value_or(16.0 / 9)));
    return;
  }

  const V3f target = options.look_at ? V3f(*options.look_at * source_to_model_) : pivot_;
  const float orbit = radians(options.orbit_degrees.value_or(orbit_degrees_for(bounds.size())));
  const float elevation = radians(
      options.elevation_degrees.value_or(is_outdoors ? outdoor_elevation_degrees(bounds.size() * detail_scale_, options)
                                                     : elevation_degrees_for(bounds.size())));
  V3f forward = -turned({0, std::sin(elevation), std::cos(elevation)}, std::cos(orbit), std::sin(orbit));
  if (options.position) {
    forward = (target - V3f(*options.position * source_to_model_)).normalized();
    if (!(forward.length2() > 0.5F)) fail("--camera-position is the point that it looks at; move it, or --look-at");
  }
  placed_ = looking_along(forward, orbit);

  const std::vector<V3f> outline = options.turntable_frames ? swept_outline(mesh, pivot_) : ageing_points(mesh);
  size_ = size.value_or(size_of_shape(std::clamp(outline_aspect(outline, placed_), 0.72F, 16.0F / 9)));
  const auto spread = static_cast<float>(options.film_back_mm / 2 / options.focal_length_mm);
  const V2f spreads(spread, spread * size_.height / size_.width);
  if (options.position) {
    placed_.position = V3f(*options.position * source_to_model_);
  } else {
    placed_.position = framing_position(outline, placed_, spreads);
    if (options.look_at) placed_.position = target - forward * (pivot_ - placed_.position).dot(forward);
  }
  placed_.right *= spreads.x / options.zoom;
  placed_.up *= spreads.y / options.zoom;
}

bool CameraRig::moves() const {
  return options_.turntable_frames || (file_camera_ && file_camera_->last_second > file_camera_->first_second);
}

bool CameraRig::pulls_focus() const {
  return options_.focus && options_.focus->keys.size() > 1;
}

float CameraRig::turn(double frame) const {
  if (!options_.turntable_frames) return 0;
  const int period = *options_.turntable_frames;
  return radians(-360.0 * std::fmod(frame - options_.first_frame, period) / period);
}

double CameraRig::seconds_at(double frame) const {
  // Exporters put the first frame at no time, or at its own number. A later first key leaves the camera standing.
  const double start =
      std::min(file_camera_->first_second, std::max(options_.first_frame, 0) / options_.frames_a_second);
  return start + (frame - options_.first_frame) / options_.frames_a_second;
}

Camera CameraRig::from_file(double frame) const {
  const Imath::M44d to_model = file_camera_->camera_to_scene(seconds_at(frame)) * declared_to_model_;
  const auto axis = [&](int row) {
    return V3f(V3d(to_model[row][0], to_model[row][1], to_model[row][2]).normalized());
  };
  Camera camera;
  camera.is_parallel = file_camera_->vertical_fov_radians == 0;
  const double scale = scale_of(declared_to_model_);
  const double half_height = camera.is_parallel ? file_camera_->orthographic_height * scale / 2
                                                : std::tan(file_camera_->vertical_fov_radians / 2);
  camera.position = V3f(to_model.translation());
  camera.forward = -axis(2);
  camera.up = axis(1) * static_cast<float>(half_height / options_.zoom);
  camera.right = axis(0) * (camera.up.length() * size_.width / size_.height);
  return camera;
}

void CameraRig::focus(Camera& camera, double frame, const Tracer* tracer) const {
  if (!options_.f_stop) return;
  if (camera.is_parallel) fail("--f-stop needs a lens, and this camera is orthographic");
  if (options_.focus) {
    camera.focus_depth = static_cast<float>(options_.focus->metres_at(frame)) / detail_scale_;
  } else if (file_camera_ && file_camera_->focus_distance) {
    const V3d unit_length(declared_to_model_[0][0], declared_to_model_[0][1], declared_to_model_[0][2]);
    camera.focus_depth = static_cast<float>(file_camera_->focus_distance(seconds_at(frame)) * unit_length.length());
  } else {
    const Hit middle =
        tracer != nullptr && !options_.look_at && !moves() ? tracer->intersect(camera.ray({0, 0})) : Hit();
    const V3f target = options_.look_at ? V3f(*options_.look_at * source_to_model_) : pivot_;
    camera.focus_depth = middle ? middle.distance : std::abs(camera.depth_of(target));
  }
  camera.focus_depth = std::max(camera.focus_depth, 1e-6F);
  // A lens that is focused close stands further than its focal length from the film.
  const float to_film_m = static_cast<float>(options_.film_back_mm) / 2000 / camera.right.length() / detail_scale_;
  const float focal_length_m = to_film_m / (1 + to_film_m / camera.focus_depth);
  camera.lens_radius = focal_length_m / static_cast<float>(2 * *options_.f_stop);
}

Camera CameraRig::at(double frame, const Tracer* tracer) const {
  Camera camera = file_camera_ ? from_file(frame) : placed_;
  focus(camera, frame, tracer);
  if (const float angle = turn(frame); angle != 0) {
    const auto round = [&](const V3f& vector) { return turned(vector, std::cos(angle), std::sin(angle)); };
    camera = {pivot_ + round(camera.position - pivot_),
              round(camera.forward),
              round(camera.right),
              round(camera.up),
              camera.is_parallel,
              camera.lens_radius,
              camera.focus_depth};
  }
  return camera;
}

}  // namespace patina
