#include "materialx.h"

#include <set>

#include "open_pbr_graph.h"
#include "patina/core/markup.h"
#include "patina/core/text.h"

namespace patina {
namespace {

/// An element's name has only ASCII letters, digits and underscores, and is unique among its siblings.
std::string element_name(std::string name, std::set<std::string>& taken) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  std::ranges::replace_if(
      name, [&](char c) { return !is_digit(c) && !is_letter(c); }, '_');
  if (name.empty() || is_digit(name[0])) name.insert(0, "_");
  while (!taken.insert(name).second) name += '_';
  return name;
}

std::string input_element(std::string_view name, std::string_view type, std::string_view attributes) {
  return fmt::format(R"(<input name="{}" type="{}" {} />)", name, type, attributes);
}

std::string node_element(int depth, std::string_view category, std::string_view name, std::string_view type,
                         const std::vector<std::string>& inputs) {
  const std::string indent(2 * depth, ' ');
  std::string text = fmt::format("{}<{} name=\"{}\" type=\"{}\">\n", indent, category, name, type);
  for (const std::string& input : inputs) text += fmt::format("{}  {}\n", indent, input);
  return text + fmt::format("{}</{}>\n", indent, category);
}

/// The elements of one texture set: its textures in a node graph, then its two shaders.
std::string graph_elements(const OpenPbrGraph& graph, const std::string& graph_name, const TextureNames& names,
                           const std::string& texture_set) {
  std::string outputs;
  const auto element = [&](const GraphNode& node, bool is_shader) {
    std::vector<std::string> inputs;
    for (const GraphInput& input : node.inputs) {
      std::string attributes = fmt::format(R"(nodename="{}")", input.node);
      if (!input.map.empty()) {
        attributes = fmt::format(R"(value="{}")", markup_text(names.reference(input.map, texture_set)));
        if (!input.colour_space.empty()) attributes += fmt::format(R"( colorspace="{}")", input.colour_space);
      } else if (input.value.is_string()) {
        attributes = fmt::format(R"(value="{}")", markup_text(input.value.get<std::string>()));
      } else if (input.node.empty()) {
        attributes = fmt::format(R"(value="{:.6g}")", input.value.get<double>());
      } else if (is_shader) {
        outputs += fmt::format("    <output name=\"{}_out\" type=\"{}\" {} />\n", input.name, input.type, attributes);
        attributes = fmt::format(R"(nodegraph="{}" output="{}_out")", graph_name, input.name);
      }
      inputs.push_back(input_element(input.name, input.type, attributes));
    }
    return node_element(is_shader ? 1 : 2, node.category, node.name, node.type, inputs);
  };
  std::string nodes;
  for (const GraphNode& node : graph.textures) nodes += element(node, false);
  std::string shaders = element(graph.surface, true);
  if (!graph.displacement.inputs.empty()) shaders += element(graph.displacement, true);
  return fmt::format("  <nodegraph name=\"{}\">\n{}{}  </nodegraph>\n{}", graph_name, nodes, outputs, shaders);
}

/// Each texture set, with the index of the first film that shows in it, or 0.
std::map<std::string, float> film_indices_by_set(const SurfaceMap& surface, const TextureBaker& textures) {
  std::map<std::string, float> indices;
  const Layout& layout = *surface.layout;
  for (std::size_t tile = 0; tile < layout.tiles.size(); ++tile) {
    float& index = indices[layout.tiles[tile].texture_set];
    for (Site site = layout.first_sites[tile]; site < layout.first_sites[tile + 1] && index == 0; ++site) {
      index = textures.film_index(surface.parts[site]);
    }
  }
  return indices;
}

std::string udim_element(const Layout& layout, std::string_view name) {
  std::set<std::string> udims;
  for (const Tile& tile : layout.tiles) udims.insert(std::to_string(tile.udim));
  return fmt::format(
      "  <geominfo name=\"{}\" geom=\"/\">\n    <geomprop name=\"udimset\" type=\"stringarray\" value=\"{}\" />\n"
      "  </geominfo>\n",
      name, join({udims.begin(), udims.end()}, ", "));
}

}  // namespace

std::string materialx_document(const ExportTarget& target, const Layout& layout, const TextureNames& names,
                               const std::map<std::string, OpenPbrGraph>& graphs, const std::string& definitions,
                               const Settings& side_files) {
  std::vector<std::string> listed;
  for (const auto& [file, hash] : side_files) listed.push_back(fmt::format("{}={}", file, hash));
  std::string text = fmt::format(
      "<?xml version=\"1.0\"?>\n<materialx version=\"1.39\" colorspace=\"lin_rec709\" patina_job_hash=\"{}\"\n"
      "           patina_files=\"{}\">\n",
      target.job_hash, markup_text(join(listed, "; ")));

  text += definitions;

  std::set<std::string> taken;
  for (const auto& [texture_set, unnamed] : graphs) {
    OpenPbrGraph graph = unnamed;
    const std::string material = element_name(texture_set.empty() ? target.name : texture_set, taken);
    std::vector<std::string> shaders;
    for (const auto& [shader, suffix] :
         {std::pair{&graph.surface, "_shader"}, {&graph.displacement, "_displacement"}}) {
      shader->name = element_name(material + suffix, taken);
      if (!shader->inputs.empty())
        shaders.push_back(input_element(shader->type, shader->type, fmt::format(R"(nodename="{}")", shader->name)));
    }
    text += graph_elements(graph, element_name(material + "_textures", taken), names, texture_set);
    text += node_element(1, "surfacematerial", material, "material", shaders);
  }
  if (names.has_udims()) text += udim_element(layout, element_name("tiles", taken));
  return text + "</materialx>\n";
}

std::string encode_materialx(const ExportTarget& target, const SurfaceMap& surface, const TextureBaker& textures,
                             const TextureNames& names, const ExportOptions& options, bool with_opacity,
                             double micrometre, const Settings& side_files) {
  std::map<std::string, OpenPbrGraph> graphs;
  for (const auto& [texture_set, film_index] : film_indices_by_set(surface, textures))
    graphs[texture_set] = open_pbr_graph(options, {with_opacity, film_index, micrometre});
  return materialx_document(target, *surface.layout, names, graphs, "", side_files);
}

}  // namespace patina
