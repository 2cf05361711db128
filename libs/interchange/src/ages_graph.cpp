#include "ages_graph.h"

#include "key_textures.h"
#include "patina/core/files.h"
#include "patina/core/shipped_files.h"

namespace patina {
namespace {

GraphInput key_image(OpenPbrGraph& graph, const char* kind, std::size_t key, const std::string& type) {
  return image_node(graph, key_map_name(kind, key), type, type.starts_with("color") ? "srgb_texture" : "");
}

GraphInput mix_node(OpenPbrGraph& graph, const GraphInput& from, const GraphInput& to, const GraphInput& weight) {
  return add_node(
      graph, {"mix", "up_to_" + to.node, to.type, {as_input("bg", from), as_input("fg", to), as_input("mix", weight)}});
}

GraphInput local_age_node(OpenPbrGraph& graph, std::span<const double> years, double size) {
  const auto property = [&](const std::string& name, double absent) {
    return add_node(graph,
                    {"geompropvalue", name, "float", {{"geomprop", "string", name}, {"default", "float", absent}}});
  };
  std::vector<GraphInput> inputs{as_input("years", property("patina_years", years.back())),
                                 as_input("seed", property("patina_seed", 0)),
                                 {"first", "float", years.front()},
                                 {"size", "float", size}};
  const GraphInput position = add_node(graph, {"position", "place", "vector3", {{"space", "string", "object"}}});
  for (int axis = 0; axis < 3; ++axis)
    inputs.push_back(as_input(std::array{"x", "y", "z"}[axis], channel_node(graph, position, axis)));
  return add_node(graph, {"patina_local_age", "age", "float", inputs});
}

}  // namespace

OpenPbrGraph ages_graph(std::span<const double> years, double size, bool has_opacity) {
  OpenPbrGraph graph;
  const std::string colour_type = has_opacity ? "color4" : "color3";
  const GraphInput age = local_age_node(graph, years, size);
  GraphInput colour = key_image(graph, "basecolor", 0, colour_type);
  GraphInput surface = key_image(graph, "surface", 0, "vector3");
  GraphInput relief{"", "float", 0};
  for (std::size_t key = 1; key < years.size(); ++key) {
    const GraphInput timing = key_image(graph, "timing", key, "vector3");
    const GraphInput weight = add_node(graph, {"patina_key_weight",
                                               key_map_name("weight", key),
                                               "float",
                                               {as_input("age", age),
                                                {"start", "float", years[key - 1]},
                                                {"end", "float", years[key]},
                                                as_input("mean", channel_node(graph, timing, 0)),
                                                as_input("spread", channel_node(graph, timing, 1))}});
    colour = mix_node(graph, colour, key_image(graph, "basecolor", key, colour_type), weight);
    surface = mix_node(graph, surface, key_image(graph, "surface", key, "vector3"), weight);
    relief = mix_node(graph, relief, channel_node(graph, timing, 2), weight);
  }
  const GraphInput new_normal = key_image(graph, "normal", 0, "vector3");
  const GraphInput normal = mix_node(graph, new_normal, key_image(graph, "normal", 1, "vector3"), relief);

  std::vector<GraphInput>& inputs = graph.surface.inputs;
  if (has_opacity) {
    inputs.push_back(as_input("geometry_opacity", channel_node(graph, colour, 3)));
    colour = add_node(graph, {"convert", "base_colour", "color3", {as_input("in", colour)}});
  }
  inputs.push_back(as_input("base_color", colour));
  inputs.push_back(as_input("specular_roughness", channel_node(graph, surface, 1)));
  inputs.push_back(as_input("base_metalness", channel_node(graph, surface, 2)));
  add_normal_nodes(graph, normal);
  add_sheen_nodes(graph, channel_node(graph, surface, 0));
  return graph;
}

std::string ages_definitions() {
  Journal unrecorded;
  const std::string library = read_file(shipped_file("engines/materialx/patina_ages.mtlx"), unrecorded);
  const std::size_t first = library.find("  <nodedef");
  return library.substr(first, library.rfind("</materialx>") - first);
}

}  // namespace patina
