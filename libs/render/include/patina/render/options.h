#pragma once

#include "patina/core/parameters.h"
#include "patina/optics/colour.h"
#include "patina/picture/image_files.h"

namespace patina {

/// A distance that may change from frame to frame: "2.5m", or "1:2.5m,48:80cm".
struct FocusKeys {
  std::map<int, Length> keys;  ///< by frame

  /// It eases from key to key, evenly in the inverse of the distance, as a lens's ring turns.
  double metres_at(double frame) const;
};

void parse_value(std::string_view text, FocusKeys& value);
std::string format_value(const FocusKeys& value);
inline std::string value_hint(const FocusKeys& /*value*/) {
  return "LENGTH|FRAME:LENGTH,...";
}

/// With neither `position` nor `file`, the camera orbits the model and frames it. Points are in the source's space.
struct CameraOptions {
  std::optional<double> orbit_degrees;
  std::optional<double> elevation_degrees;
  double zoom = 1;
  std::optional<V3d> position;
  std::optional<V3d> look_at;
  double focal_length_mm = 85;
  double film_back_mm = 36;
  std::optional<double> f_stop;
  std::optional<FocusKeys> focus;
  std::optional<std::filesystem::path> file;
  std::optional<std::string> name;
  std::optional<int> turntable_frames;
  int first_frame = 1;
  double frames_a_second = 24;
  double shutter_frames = 0;

  void declare(Parameters& p);
};

enum class Backdrop { automatic, sweep, environment };

struct LightOptions {
  std::string environment = "studio";  ///< "studio", "sky" or a file
  /// Else 0; but under a camera that frames the model by itself, a file is turned to light the model's front.
  std::optional<double> rotation_degrees;
  std::optional<double> sun_bearing_degrees;
  std::optional<double> sun_elevation_degrees;
  std::optional<double> sun_size_degrees;
  bool no_ground = false;
  std::optional<Colour> ground;
  Backdrop backdrop = Backdrop::automatic;
  bool transparent = false;
  std::vector<std::string> holdouts;  ///< globs of objects or materials
  std::vector<std::string> shadow_catchers;

  void declare(Parameters& p);
  V3f ground_colour() const { return ground ? ground->rgb : V3f(0.2F, 0.195F, 0.19F); }
  bool is_sky() const;
  /// Empty for a built-in environment.
  std::optional<std::filesystem::path> environment_file() const;
};

enum class ToneCurve { filmic, none };

struct FilmOptions {
  double exposure_stops = 0;
  ToneCurve tone_curve = ToneCurve::filmic;
  Primaries primaries = Primaries::rec709;
  bool no_passes = false;
  bool denoise = false;

  void declare(Parameters& p);
};

struct RenderOptions {
  std::optional<PixelSize> size;  ///< else about 0.8 megapixels, in the shape of the model or of the glTF camera
  std::optional<int> samples;     ///< else a still takes more where it is noisier
  int bounces = 6;
  int noise_seed = 1;
  CameraOptions camera;
  LightOptions light;
  FilmOptions film;

  void declare(Parameters& p);
  /// Throws for options that contradict each other, or that this build lacks. It is quick, and reads no file.
  void check() const;
};

}  // namespace patina
