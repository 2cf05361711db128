#include "patina/render/options.h"

#include "denoise.h"
#include "patina/core/frames.h"
#include "patina/core/memory.h"
#include "patina/core/text.h"

namespace patina {

double FocusKeys::metres_at(double frame) const {
  const auto next = std::ranges::find_if(keys, [&](const auto& key) { return key.first > frame; });
  if (next == keys.begin()) return next->second.metres;
  const auto& [from, distance] = *std::prev(next);
  if (next == keys.end()) return distance.metres;
  const float t = smoothstep(0, 1, static_cast<float>((frame - from) / (next->first - from)));
  return 1 / mix(1 / distance.metres, 1 / next->second.metres, t);
}

void parse_value(std::string_view text, FocusKeys& value) {
  value.keys.clear();
  const bool has_frames = text.find(':') != std::string_view::npos;
  for (const std::string& key : has_frames ? split(text, ",") : std::vector{"0:" + std::string(text)}) {
    const std::vector<std::string> halves = split(key, ":");
    if (halves.size() != 2) fail("'{}' is not a frame and a distance, such as 48:2.5m", key);
    const auto distance = parse<Length>(halves[1]);
    if (!(distance.metres > 0)) fail("'{}' is no distance to focus at; give one above 0", halves[1]);
    if (!value.keys.emplace(parse<int>(halves[0]), distance).second) fail("frame {} has two distances", halves[0]);
  }
}

std::string format_value(const FocusKeys& value) {
  std::vector<std::string> keys;
  for (const auto& [frame, distance] : value.keys)
    keys.push_back(value.keys.size() == 1 ? format_value(distance)
                                          : fmt::format("{}:{}", frame, format_value(distance)));
  return join(keys, ",");
}

void CameraOptions::declare(Parameters& p) {
  p.begin_group("Camera");
  p.add("orbit", orbit_degrees, "degrees round the model, from its front (+Z) towards +X; else 25 to 55, by its shape")
      .range(-360, 360);
  p.add("elevation", elevation_degrees, "degrees above the level; else by its shape, or at eye level under the sky")
      .range(-90, 90);
  p.add("zoom", zoom, "magnifies the view").range(0.01, 1000);
  p.add("look-at", look_at, "the point at the picture's centre");
  p.add("camera-position", position, "where the camera is, instead of on an orbit");
  p.add("focal-length", focal_length_mm, "of the lens, in millimetres").range(1, 10'000);
  p.add("film-back", film_back_mm, "the width of the sensor, in millimetres").range(1, 1000);
  p.add("f-stop", f_stop, "gives depth of field").range(0.5, 256);
  p.add("focus-distance", focus,
        "along the view, or keys such as 1:3m,48:80cm; else as the --camera file says, or at --look-at, or on the "
        "middle of the picture");
  p.add("camera", file, "a glTF or USD file with a camera, which may be animated");
  p.add("camera-name", name, "which camera of that file; else the first");
  p.add("turntable", turntable_frames, "turns the model once in this many frames").range(2, max_frames);
  p.add("first-frame", first_frame, "the frame at which a turntable or an animated camera starts")
      .range(0, max_frame_number);
  p.add("fps", frames_a_second, "frames a second").range(0.1, 1000);
  p.add("shutter", shutter_frames,
        "blurs a camera's or a turntable's motion over this share of a frame; 0.5 is a film's 180 degrees")
      .range(0, 1);
}

void LightOptions::declare(Parameters& p) {
  p.begin_group("Light");
  p.add("env", environment, "soft boxes, sun and sky, or a latitude-longitude HDR or EXR image")
      .shown_as("studio|sky|FILE")
      .incidental();
  p.add("env-rotation", rotation_degrees,
        "turns the light as --orbit turns the camera; else a panorama lights the front, unless the camera is placed")
      .range(-360, 360);
  p.add("sun-bearing", sun_bearing_degrees, "degrees clockwise from north; else over the camera's left shoulder")
      .range(-360, 360);
  p.add("sun-elevation", sun_elevation_degrees, "degrees above the horizon; else 42").range(2, 90);
  p.add("sun-size", sun_size_degrees, "degrees across: the larger, the softer the shadows; else 3").range(0.5, 60);
  p.add("no-ground", no_ground, "leaves out the ground and its shadow");
  p.add("ground-colour", ground, "of the ground and the sweep; else grey, or as an image shows it");
  p.add_choice("backdrop", backdrop, {"auto", "sweep", "env"},
               "what is behind the model: a seamless sweep or the environment; auto gives the studio a sweep");
  p.add("transparent", transparent, "no backdrop: the shadow goes into alpha");
  p.add_each("holdout", holdouts, "objects or materials that hide the model and show the backdrop in their place")
      .shown_as("GLOB");
  p.add_each("shadow-catcher", shadow_catchers, "the same, but they show the model's shadow, as the ground does")
      .shown_as("GLOB");
}

bool LightOptions::is_sky() const {
  return lower_case(environment) == "sky";
}

std::optional<std::filesystem::path> LightOptions::environment_file() const {
  const std::string word = lower_case(environment);
  if (word == "sky" || word == "studio") return std::nullopt;
  return environment;
}

void FilmOptions::declare(Parameters& p) {
  p.begin_group("Film");
  p.add("exposure", exposure_stops, "stops brighter").range(-20, 20);
  p.add_choice("tone-curve", tone_curve, {"filmic", "none"}, "of a PNG: filmic rolls highlights off, and keeps hues");
  p.add_choice("colour-space", primaries, {"rec709", "acescg"}, "of an EXR, which is always linear");
  p.add("no-passes", no_passes, "leaves all but R, G, B and A out of an EXR");
  p.add("denoise", denoise, "filters the noise with Open Image Denoise, if this build has it");
}

void RenderOptions::declare(Parameters& p) {
  p.begin_group("Rendering");
  p.add("size", size, "in pixels; else about 0.8 megapixels, in the model's shape").range(1, 16'384);
  p.add("samples", samples,
        "paths a pixel; else 16 to 256 as each needs, or 64 to 112 in a sequence with a still camera")
      .range(1, 65'536);
  p.add("bounces", bounces, "of indirect light").range(0, 64);
  p.add("noise-seed", noise_seed, "changes the noise, and nothing else");
  camera.declare(p);
  light.declare(p);
  film.declare(p);
}

void RenderOptions::check() const {
  if (size) require_memory(2.0 * sizeof(V4f) * size->width * size->height, "the picture", "lower --size");
  if (camera.file && (camera.position || camera.look_at || camera.orbit_degrees || camera.elevation_degrees)) {
    fail_usage("--camera places the camera, so leave out --camera-position, --look-at, --orbit and --elevation");
  }
  if (camera.position && (camera.orbit_degrees || camera.elevation_degrees)) {
    fail_usage("--camera-position places the camera, so leave out --orbit and --elevation");
  }
  if (camera.focus && !camera.f_stop)
    fail_usage("--focus-distance needs a lens, since a pinhole is sharp at any distance; add --f-stop 4");
  if (camera.name && !camera.file) fail_usage("--camera-name needs the file that holds it: add --camera FILE");
  const auto file = light.environment_file();
  if (file && !file->has_extension() && !exists(*file)) {
    fail_usage("--env: '{}' is not studio, sky or an image file", light.environment);
  }
  const bool places_sun = light.sun_bearing_degrees || light.sun_elevation_degrees || light.sun_size_degrees;
  if (places_sun && !light.is_sky()) {
    fail_usage("only --env sky has a sun to place; turn '{}' with --env-rotation instead", light.environment);
  }
  if (film.denoise) require_denoiser();
}

}  // namespace patina
