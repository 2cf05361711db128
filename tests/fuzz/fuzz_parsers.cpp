// The libFuzzer target. An input's first line names a parser, and the rest is its text. A refusal is a good answer.
// A crash, another kind of exception, or a value that doesn't come back from its own text is not.
#include <fstream>

#include "patina/core/file_names.h"
#include "patina/core/udim.h"
#include "patina/exemplar/exemplar.h"
#include "patina/growth/growth.h"
#include "patina/growth/timeline.h"
#include "patina/import/import.h"
#include "patina/maps/flow_graph.h"
#include "patina/optics/colour.h"
#include "patina/optics/material.h"
#include "patina/optics/tables.h"
#include "patina/picture/bare_image.h"
#include "patina/picture/texture_set.h"
#include "patina/scene/prepared.h"
#include "patina/weather/weather_file.h"
#include "support/scratch.h"

namespace patina::test {
namespace {

template <class T>
void round_trip(std::string_view text) {
  std::string printed;
  if (error_of([&] { printed = format_value(parse<T>(text)); }) != "no error") return;
  std::string again;
  const std::string error = error_of([&] { again = format_value(parse<T>(printed)); });
  if (again != printed) throw std::logic_error(fmt::format("'{}' came back as '{}': {}", printed, again, error));
}

template <class... Types>
void round_trips(std::string_view text) {
  (round_trip<Types>(text), ...);
}

std::filesystem::path as_file(const char* name, std::string_view bytes) {
  static const Scratch scratch;
  std::ofstream(scratch / name, std::ios::binary) << bytes;
  return scratch / name;
}

void feed_map(std::string_view bytes, Journal& journal) {
  const std::filesystem::path file = as_file("map.exr", bytes);
  if (map_kind(file, journal) == MapKind::surface) {
    read_surface_map(file, journal);
  } else {
    read_thickness_map(file, journal);
  }
}

/// Plans a growth, which reads all that its options name.
void plan_growth(const GrowthOptions& options, Journal& journal) {
  SurfaceHeader surface;
  surface.parts = {{"Statue", "metal"}};
  surface.bounds_max = V3d(1);
  const Growth growth(options, surface, nullptr, journal);
}

void feed_growth(std::string_view parser, std::string_view text, Journal& journal) {
  // The presets that a recipe names by their paths.
  const Settings steps{{"process", "use = 'preset.toml'"},
                       {"kind", "op = 'marks'\ncover = 1\nkind = 'preset.toml'"},
                       {"layout", "op = 'layout'\npattern = 'preset.toml'"}};
  GrowthOptions options;
  if (parser == "recipe") {
    options.recipe = as_file("recipe.toml", text);
  } else if (const auto step = steps.find(std::string(parser)); step != steps.end()) {
    as_file("preset.toml", text);
    options.recipe = as_file("recipe.toml", "base = 'steel'\n[[step]]\n" + step->second);
  } else if (parser == "strokes") {
    options.strokes = as_file("strokes.obj", text);
  } else if (parser == "place") {
    options.parts = {std::string(text)};
  } else {
    return;
  }
  plan_growth(options, journal);
}

/// The text is the damage to a sound one.
void feed_exemplar(std::string_view damage) {
  std::string bytes =
      pack_exemplar({PixelGrid<ExemplarPixel>(smallest_exemplar, smallest_exemplar), smallest_exemplar});
  bytes.resize(std::max(bytes.size(), damage.size()));
  std::transform(damage.begin(), damage.end(), bytes.begin(), bytes.begin(), std::bit_xor<char>());
  unpack_exemplar(bytes);
}

void feed_names(const std::string& name) {
  with_udim(name, 1012);
  udim_pattern_of(name);
  file_safe_name(name);
  find_texture_set(as_file((file_safe_name(name) + ".png").c_str(), ""));
}

void feed(std::string_view parser, std::string_view text) {
  Journal journal;
  if (parser == "value") {
    round_trips<int, double, V3d, Thickness, Length, PatternLength, Age, PixelSize, Colour>(text);
    round_trips<FrameList, AgeRange, AgeKeys, Trend, WindRose>(text);
    frame_path(text, 7);
  }
  if (parser == "index") parse_index_table(text, "table");
  if (parser == "reflectance") parse_reflectance_table(text, "table");
  if (parser == "weather") parse_weather(text, "weather", journal);
  if (parser == "material") parse_material("material", text);
  feed_growth(parser, text, journal);
  if (parser == "name") feed_names(std::string(text));
  if (parser == "flow") decode_flow(text);
  if (parser == "exemplar") feed_exemplar(text);
  if (parser == "image") bare_image(text, "image");
  if (parser == "prepared") decode_mesh(text);
  if (parser == "map") feed_map(text, journal);
  for (const std::string format : {"gltf", "glb", "ply", "obj", "stl", "dae", "fbx"}) {
    if (parser == format) import_mesh(as_file(("mesh." + format).c_str(), text), {}, journal);
  }
  if (parser == "mtl") {
    as_file("mesh.mtl", text);
    import_mesh(as_file("mesh.obj", "mtllib mesh.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), {}, journal);
  }
}

}  // namespace
}  // namespace patina::test

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view bytes(data, size);
  const std::size_t end = bytes.find('\n');
  if (end == std::string_view::npos) return 0;
  patina::test::error_of([&] { patina::test::feed(bytes.substr(0, end), bytes.substr(end + 1)); });
  return 0;
}
