// MaterialX 1.39 with OpenPBR Surface 1.1, both of the Academy Software Foundation.
#include "open_pbr_graph.h"

namespace patina {
namespace {

GraphInput fed_by(const std::string& name, const std::string& type, const std::string& node) {
  return {.name = name, .type = type, .node = node};
}

void add_image_node(OpenPbrGraph& graph, const std::string& map, const std::string& type,
                    const std::string& colour_space = "") {
  graph.textures.push_back(
      {"image", map, type, {{.name = "file", .type = "filename", .map = map, .colour_space = colour_space}}});
}

/// Feeds the surface with the last node.
void connect_last(OpenPbrGraph& graph, const std::string& input) {
  graph.surface.inputs.push_back(fed_by(input, graph.textures.back().type, graph.textures.back().name));
}

void connect_image(OpenPbrGraph& graph, const std::string& map, const std::string& input) {
  add_image_node(graph, map, "float");
  connect_last(graph, input);
}

void add_surface_nodes(OpenPbrGraph& graph, const ExportOptions& options) {
  const char* linear = options.texture_primaries == Primaries::acescg ? "acescg" : "lin_rec709";
  add_image_node(graph, "basecolor", "color3", options.texture_format == TextureFormat::exr ? linear : "srgb_texture");
  connect_last(graph, "base_color");
  connect_image(graph, "metalness", "base_metalness");
  connect_image(graph, "roughness", "specular_roughness");
  add_image_node(graph, "normal", "vector3");
  graph.textures.push_back({"normalmap", "bent_normal", "vector3", {fed_by("in", "vector3", "normal")}});
  connect_last(graph, "geometry_normal");
}

void add_film_nodes(OpenPbrGraph& graph, float index) {
  add_image_node(graph, "film", "vector3");
  for (const auto& [channel, input] : {std::pair{0, "thin_film_weight"}, std::pair{1, "thin_film_thickness"}}) {
    graph.textures.push_back(
        {"extract", input, "float", {fed_by("in", "vector3", "film"), {"index", "integer", channel}}});
    connect_last(graph, input);
  }
  graph.surface.inputs.push_back({"thin_film_ior", "float", index});
}

void add_height_nodes(OpenPbrGraph& graph, const ExportOptions& options, double micrometre) {
  const bool is_in_micrometres = options.texture_format == TextureFormat::exr;
  add_image_node(graph, "height", "float");
  graph.textures.push_back({"subtract",
                            "signed_height",
                            "float",
                            {fed_by("in1", "float", "height"), {"in2", "float", is_in_micrometres ? 0 : 0.5}}});
  const double scale = micrometre * (is_in_micrometres ? 1 : 2 * options.height_range.micrometres);
  graph.displacement.inputs = {fed_by("displacement", "float", "signed_height"), {"scale", "float", scale}};
}

}  // namespace

std::string GraphNode::definition() const {
  // Most are named after what they give. These give one type, and are named after what they take.
  const std::string taken = category == "extract"                                   ? "vector3"
                            : category == "normalmap" || category == "displacement" ? "float"
                                                                                    : type;
  return "ND_" + category + "_" + taken;
}

/// OpenPBR's specular_weight would dim the metal in a texel too. So the sheen sets the index instead, whose excess over
/// 1 goes nearly as the root of the reflectance.
void add_sheen_nodes(OpenPbrGraph& graph, const std::string& sheen_node) {
  graph.textures.push_back({"sqrt", "sheen", "float", {fed_by("in", "float", sheen_node)}});
  graph.textures.push_back(
      {"mix", "sheen_index", "float", {{"bg", "float", 1.01}, {"fg", "float", 1.5}, fed_by("mix", "float", "sheen")}});
  connect_last(graph, "specular_ior");
}

OpenPbrGraph open_pbr_graph(const ExportOptions& options, const GraphFeatures& features) {
  OpenPbrGraph graph;
  add_surface_nodes(graph, options);
  add_image_node(graph, "specular", "float");
  add_sheen_nodes(graph, "specular");
  if (features.has_opacity) connect_image(graph, "opacity", "geometry_opacity");
  if (features.film_index > 0) add_film_nodes(graph, features.film_index);
  add_height_nodes(graph, options, features.micrometre);
  return graph;
}

std::vector<std::string> materialx_maps(bool with_opacity) {
  std::vector<std::string> maps = {"basecolor", "metalness", "roughness", "specular", "normal", "film", "height"};
  if (with_opacity) maps.emplace_back("opacity");
  return maps;
}

}  // namespace patina
