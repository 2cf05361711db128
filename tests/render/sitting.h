#pragma once

#include <gtest/gtest.h>

#include "patina/atlas/rasterise.h"
#include "patina/optics/material.h"
#include "patina/render/renderer.h"
#include "support/scratch.h"
#include "support/shapes.h"

namespace patina::test {

/// A material file for a grey that follows Lambert's law and nothing else.
inline std::string lambert_grey(float albedo) {
  return fmt::format("colour = '{0},{0},{0}'\nhiding-thickness = '1um'\ngloss = 0\ngrit = 0\nmottle = 0\n", albedo);
}

inline std::string plain_metal(float roughness) {
  return fmt::format("n = [0.2, 0.2, 0.2]\nk = [3, 3, 3]\nroughness = {}\ngrit = 0\nmottle = 0\n", roughness);
}

/// A shape of one material, with no ground, under a sky whose radiance is 1 everywhere.
struct Sitting {
  Journal journal;
  Scratch scratch;
  Mesh mesh;
  SurfaceMap surface;
  ThicknessMap map;
  RenderOptions options;

  Sitting(Mesh shape, const std::string& base_toml) : mesh(std::move(shape)) {
    surface = rasterise(mesh, make_atlas(mesh, {64, std::nullopt}, journal)).map;
    map.layout = surface.layout;
    map.loss_um = map.polish = std::vector<float>(surface.site_count());
    map.header.materials["base"] = load_material(scratch.write("base.toml", base_toml).string(), journal).resolved;
    map.header.stacks.assign(mesh.parts.size(), {"base", false, {}});
    options.size = {32, 32};
    options.samples = 64;
    options.light.no_ground = true;
    light_with(Image(1, 1, 3, 1));
  }

  void light_with(const Image& panorama) {
    scratch.write("panorama.exr", encode_exr({{&panorama, {"R", "G", "B"}}}));
    options.light.environment = scratch / "panorama.exr";
  }

  /// One bright texel, half a degree across, that gives an irradiance of pi. Returns the direction to it.
  V3f light_with_sun(float degrees_from_x_to_z, float elevation_degrees, float sky = 0) {
    Image panorama(720, 360, 3, sky);
    const int x = static_cast<int>(360 + 2 * degrees_from_x_to_z);
    const int y = static_cast<int>(180 - 2 * elevation_degrees);
    const float longitude = radians((x + 0.5 - 360) / 2);
    const float latitude = radians((180 - y - 0.5) / 2);
    std::fill_n(panorama.at(x, y), 3, pi / (square(radians(0.5)) * std::cos(latitude)));
    light_with(panorama);
    return {std::cos(longitude) * std::cos(latitude), std::sin(latitude), std::sin(longitude) * std::cos(latitude)};
  }

  void look(const V3d& from, const V3d& at, double focal_length_mm) {
    options.camera.position = from;
    options.camera.look_at = at;
    options.camera.focal_length_mm = focal_length_mm;
  }

  /// The base under a green crust, whose thickness follows the height.
  ThicknessMap crusted(const std::function<float(float y)>& thickness_um) {
    ThicknessMap aged = map;
    aged.header.materials["brochantite"] = load_material("brochantite", journal).resolved;
    for (Stack& stack : aged.header.stacks) stack.layers = {"green"};
    aged.layers = {{"green", "brochantite", surface.channel("position.Y")}};
    for (float& value : aged.layers[0].thickness_um) value = thickness_um(value);
    return aged;
  }

  Renderer renderer(WithPasses passes = WithPasses::no) { return {mesh, surface, options, passes, journal}; }
  Image still() { return renderer().still(map).colour; }
};

inline Mesh unit_ball(int segments = 48) {
  return sphere({0, 0, 0}, 1, segments);
}

inline double channel_mean(const Image& image, int channel = 1) {
  double sum = 0;
  for (std::size_t i = channel; i < image.values.size(); i += image.channels) sum += image.values[i];
  return sum / static_cast<double>(image.pixel_count());
}

inline double rms_difference(const Image& first, const Image& second) {
  double sum = 0;
  for (std::size_t i = 0; i < first.values.size(); ++i) sum += square(first.values[i] - second.values[i]);
  return std::sqrt(sum / static_cast<double>(first.values.size()));
}

}  // namespace patina::test
