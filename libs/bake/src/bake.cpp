#include "patina/bake/bake.h"

#include "map_table.h"
#include "own_material.h"
#include "patina/core/text.h"
#include "runoff/drainage.h"
#include "significant_digits.h"

namespace patina {
namespace {

bool asks_for(const BakeOptions& options, std::string_view map) {
  return std::ranges::any_of(
      options.maps, [&](const std::string& name) { return lower_case(name) == map || lower_case(name) == "all"; });
}

}  // namespace

void BakeOptions::declare(Parameters& p) {
  p.begin_group("Baking");
  p.add("maps", maps, "which maps to bake: all, or some of " + join(baked_map_names(), ", "));
  p.add("rays", rays,
        "rays a texel for exposure; rain and sun take a third as many, and an intricate mesh half of each")
      .range(1, 4096);
  p.add("probe-radius", probe_radius,
        "the radius of the ball that accessibility probes with; by default twice the curvature's")
      .range(1e-6, 1e4);
  p.add("curvature-radius", curvature_radius,
        "the radius that curvature is measured over; by default 15mm, as far as the model's size allows")
      .range(1e-6, 1e4);
  p.add("streak-width", streak_width, "the width of the finest runs of water; by default 4mm").range(1e-6, 1e4);
  p.add("streak-length", streak_length,
        "how far run-off typically gets before it dries; by default 1.2m, or more on a large model")
      .range(1e-6, 1e6);
  p.add("wind-speed", wind_speed, "the mean wind at the model while it rains, in m/s; by default the climate's, or 1.4")
      .range(0, 30);
  p.add("wind-from", wind_from,
        "the bearing of the prevailing wind, in degrees; by default the climate's, or all sides")
      .range(-360, 360);
  p.add("wind-spread", wind_spread, "how far the wind strays to each side of --wind-from, in degrees").range(0, 180);
  p.add("wind-rose", wind_rose,
        "the rain that the wind drives from each of 16 bearings in open country, as shares of the rainfall");
  p.add("latitude", latitude, "for the sun, in degrees; south is negative; by default the climate's, or 45")
      .range(-90, 90);
  p.add("north", north, "where north is: degrees clockwise from -Z, seen from above").range(-360, 360);
}

std::vector<std::string> baked_map_names() {
  std::vector<std::string> names;
  for (const BakedMap& map : map_table()) names.emplace_back(map.name);
  return names;
}

void check_map_names(const BakeOptions& options) {
  std::vector<std::string> known = baked_map_names();
  known.emplace_back("all");
  for (const std::string& name : options.maps) {
    if (std::ranges::count(known, lower_case(name)) == 0) fail_usage("--maps: {}", unknown_name("map", name, known));
  }
}

SurfaceMap bake_maps(const Mesh& mesh, Raster raster, const BakeOptions& options, Journal& journal) {
  check_map_names(options);
  if (!options.wind_from && options.wind_spread != BakeOptions().wind_spread)
    fail_usage("--wind-spread needs --wind-from; without that the wind is the climate's, or comes from all sides");
  Baking baking(mesh, raster, options, journal);
  for (const BakedMap& map : map_table()) {
    if (asks_for(options, map.name)) baking.baked(map.name);
  }
  record_own_material(baking);
  // Drop the maps that were baked only because another needed them.
  for (const BakedMap& map : map_table()) {
    if (asks_for(options, map.name)) continue;
    std::erase_if(raster.map.channels, [&](const auto& channel) { return channel.first.starts_with(map.name); });
  }
  if (!asks_for(options, "runoff")) raster.map.flow = nullptr;
  raster.map.header.north_degrees = options.north;
  keep_significant_digits(raster.map);
  return std::move(raster.map);
}

void bake_missing_flow(const Mesh& mesh, SurfaceMap& map, Journal& journal) {
  BakeOptions options;
  Parameters parameters;
  options.declare(parameters);
  for (const auto& [name, value] : map.header.parameters) {
    if (parameters.find(name) != nullptr) parameters.set(name, value);
  }
  Raster raster{std::move(map), {}};
  Baking baking(mesh, raster, options, journal);
  Channels stored;
  std::ranges::copy_if(raster.map.channels, std::inserter(stored, stored.end()),
                       [](const auto& channel) { return channel.first.starts_with("runoff"); });
  bake_runoff(baking);
  map = std::move(raster.map);
  // Runs that the stored map doesn't know of can't be drawn from it.
  map.channels.erase(std::string(runs_channel));
  for (const auto& [name, values] : stored) map.channels[name] = values;
  round_as_stored(map);
}

}  // namespace patina
