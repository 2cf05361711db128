// MaterialX 1.39 with OpenPBR Surface 1.1, both of the Academy Software Foundation.
#include "open_pbr_graph.h"

namespace patina {
namespace {

void feed_surface(OpenPbrGraph& graph, const char* name, const GraphInput& from) {
  graph.surface.inputs.push_back(as_input(name, from));
}

void add_film_nodes(OpenPbrGraph& graph, float index) {
  const GraphInput film = image_node(graph, "film", "vector3");
  feed_surface(graph, "thin_film_weight", channel_node(graph, film, 0));
  feed_surface(graph, "thin_film_thickness", channel_node(graph, film, 1));
  graph.surface.inputs.push_back({"thin_film_ior", "float", index});
}

void add_height_nodes(OpenPbrGraph& graph, const ExportOptions& options, double micrometre) {
  const bool is_in_micrometres = options.texture_format == TextureFormat::exr;
  const GraphInput stored = as_input("in1", image_node(graph, "height", "float"));
  const GraphInput height =
      add_node(graph, {"subtract", "signed_height", "float", {stored, {"in2", "float", is_in_micrometres ? 0 : 0.5}}});
  const double scale = micrometre * (is_in_micrometres ? 1 : 2 * options.height_range.micrometres);
  graph.displacement.inputs = {as_input("displacement", height), {"scale", "float", scale}};
}

}  // namespace

std::string GraphNode::definition() const {
  // Most are named after what they give. These give one type, and are named after what they take.
  const std::string taken = category == "extract"                                   ? "vector3"
                            : category == "normalmap" || category == "displacement" ? "float"
                                                                                    : type;
  return "ND_" + category + "_" + taken;
}

GraphInput add_node(OpenPbrGraph& graph, GraphNode node) {
  graph.textures.push_back(std::move(node));
  return {.name = "", .type = graph.textures.back().type, .node = graph.textures.back().name};
}

GraphInput as_input(const char* name, GraphInput input) {
  input.name = name;
  return input;
}

GraphInput image_node(OpenPbrGraph& graph, const std::string& map, const std::string& type, const char* colour_space) {
  return add_node(
      graph, {"image", map, type, {{.name = "file", .type = "filename", .map = map, .colour_space = colour_space}}});
}

GraphInput channel_node(OpenPbrGraph& graph, const GraphInput& from, int index) {
  return add_node(graph, {"extract",
                          fmt::format("{}_{}", from.node, "rgba"[index]),
                          "float",
                          {as_input("in", from), {"index", "integer", index}}});
}

void add_normal_nodes(OpenPbrGraph& graph, const GraphInput& normal) {
  feed_surface(graph, "geometry_normal",
               add_node(graph, {"normalmap", "bent_normal", "vector3", {as_input("in", normal)}}));
}

/// OpenPBR's specular_weight would dim the metal in a texel too. So the sheen sets the index instead, whose excess over
/// 1 goes nearly as the root of the reflectance.
void add_sheen_nodes(OpenPbrGraph& graph, const GraphInput& sheen) {
  const GraphInput root = as_input("mix", add_node(graph, {"sqrt", "sheen", "float", {as_input("in", sheen)}}));
  feed_surface(graph, "specular_ior",
               add_node(graph, {"mix", "sheen_index", "float", {{"bg", "float", 1.01}, {"fg", "float", 1.5}, root}}));
}

OpenPbrGraph open_pbr_graph(const ExportOptions& options, const GraphFeatures& features) {
  OpenPbrGraph graph;
  const char* linear = options.texture_primaries == Primaries::acescg ? "acescg" : "lin_rec709";
  const char* space = options.texture_format == TextureFormat::exr ? linear : "srgb_texture";
  feed_surface(graph, "base_color", image_node(graph, "basecolor", "color3", space));
  feed_surface(graph, "base_metalness", image_node(graph, "metalness", "float"));
  feed_surface(graph, "specular_roughness", image_node(graph, "roughness", "float"));
  add_normal_nodes(graph, image_node(graph, "normal", "vector3"));
  add_sheen_nodes(graph, image_node(graph, "specular", "float"));
  if (features.has_opacity) feed_surface(graph, "geometry_opacity", image_node(graph, "opacity", "float"));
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
