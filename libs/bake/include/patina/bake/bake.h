#pragma once

#include "patina/atlas/rasterise.h"
#include "patina/weather/wind_rose.h"

namespace patina {

/// Bearings are in degrees, clockwise from north. A size in per cent is a share of the model's diagonal.
struct BakeOptions {
  std::vector<std::string> maps{"all"};
  int rays = 112;
  // Unset, these are real sizes, as far as the model's own size allows.
  std::optional<PatternLength> probe_radius;
  std::optional<PatternLength> curvature_radius;
  std::optional<PatternLength> streak_width;
  std::optional<PatternLength> streak_length;
  std::optional<double> wind_speed;  ///< the mean at the model while it rains, in m/s; unset, the rose's or a usual one
  std::optional<double> wind_from;   ///< unset, the wind comes as the rose says, or from all sides alike
  double wind_spread = 45;
  std::optional<WindRose> wind_rose;
  std::optional<double> latitude;  ///< unset, 45
  double north = 0;

  void declare(Parameters& p);
};

/// runoff.Y is q / (q + this), where q is the level area that drains past a site for each metre across the flow, as a
/// share of the diagonal.
inline constexpr float half_runoff_catchment = 0.05F;

/// The names that `BakeOptions::maps` may hold, besides "all".
std::vector<std::string> baked_map_names();

/// Throws a UsageError for an unknown map. `bake_maps` would too, but only after the mesh has been prepared.
void check_map_names(const BakeOptions& options);

/// Turns round each open piece whose back sees far more sky than its front, and each large panel of one that does.
/// Call it before the mesh is given an atlas.
void turn_sheets_to_sky(Mesh& mesh, Journal& journal);

/// The raster's map, with a channel NAME.Y for each map that was asked for, and with north in its header.
SurfaceMap bake_maps(const Mesh& mesh, Raster raster, const BakeOptions& options, Journal& journal);

/// Gives a map that has run-off but no flow, as those of format version 1, its flow and its splash. The options are
/// those in the map's header.
void bake_missing_flow(const Mesh& mesh, SurfaceMap& map, Journal& journal);

}  // namespace patina
