#pragma once

#include "patina/interchange/export_options.h"
#include "patina/scene/scene.h"

namespace patina {

/// It has one of a value, a node that feeds it, and a texture.
struct GraphInput {
  std::string name;
  std::string type;  ///< MaterialX's
  Json value{};
  std::string node{};
  std::string map{};
  std::string colour_space{};
};

struct GraphNode {
  std::string category;
  std::string name;
  std::string type;
  std::vector<GraphInput> inputs;

  /// The name of its definition in MaterialX's libraries.
  std::string definition() const;
};

/// Our material in MaterialX's nodes, for a document and for USD alike.
struct OpenPbrGraph {
  std::vector<GraphNode> textures;  ///< all that feeds the other two, in the order of its use
  GraphNode surface{"open_pbr_surface", "surface", "surfaceshader", {}};
  GraphNode displacement{"displacement", "displacement", "displacementshader", {}};
};

struct GraphFeatures {
  bool has_opacity = false;
  float film_index = 0;   ///< 0 for no film
  double micrometre = 0;  ///< in the unit of the mesh
};

OpenPbrGraph open_pbr_graph(const ExportOptions& options, const GraphFeatures& features);

/// Each adds a node, and returns an input that it feeds, which has no name until `as_input` gives it one.
GraphInput add_node(OpenPbrGraph& graph, GraphNode node);
GraphInput image_node(OpenPbrGraph& graph, const std::string& map, const std::string& type,
                      const char* colour_space = "");
GraphInput channel_node(OpenPbrGraph& graph, const GraphInput& from, int index);
GraphInput as_input(const char* name, GraphInput input);

/// Each feeds the surface with what a texture stores.
void add_normal_nodes(OpenPbrGraph& graph, const GraphInput& normal);
void add_sheen_nodes(OpenPbrGraph& graph, const GraphInput& sheen);

/// The maps that it points to.
std::vector<std::string> materialx_maps(bool with_opacity);

}  // namespace patina
