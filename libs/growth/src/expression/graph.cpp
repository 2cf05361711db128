#include "expression/graph.h"

namespace patina {

NodeId ExpressionGraph::add(Node node) {
  for (const NodeId input : node.inputs) {
    node.varies = node.varies || nodes_[input].varies;
    node.follows_marks = node.follows_marks || nodes_[input].follows_marks;
  }
  const auto [entry, is_new] = ids_.try_emplace({node.key, node.inputs}, nodes_.size());
  if (is_new) nodes_.push_back(std::move(node));
  return entry->second;
}

NodeId ExpressionGraph::constant(double value, Dimension dimension) {
  const Kernel fill = [value](const Block& block) { std::fill_n(block.out, block_size, static_cast<float>(value)); };
  return add({.key = fmt::format("{} in {}", value, static_cast<int>(dimension)),
              .prepare = [fill](Region& /*region*/) -> const Kernel& { return fill; },
              .constant = value,
              .dimension = dimension});
}

NodeId ExpressionGraph::channel(const std::string& name) {
  channels.insert(name);
  return add({.key = name, .prepare = [name](Region& region) { return copy_from(region.channel(name)); }});
}

std::vector<NodeId> ExpressionGraph::vectors(const std::string& name) {
  return {channel(name + ".X"), channel(name + ".Y"), channel(name + ".Z")};
}

NodeId add_surface_field(ExpressionGraph& graph, const std::string& name,
                         const std::function<std::span<const float>(const SurfaceMap&)>& values_on) {
  const auto prepare = [values_on](Region& region) {
    return [values = values_on(region.surface()), &region](const Block& block) {
      for (std::size_t i = 0; i < block.count; ++i) block.out[i] = values[region.surface_site(block.first + i)];
    };
  };
  return graph.add({.key = "mask " + name, .prepare = prepare});
}

Kernel copy_from(std::span<const float> values) {
  return [values](const Block& block) { std::copy_n(values.data() + block.first, block.count, block.out); };
}

}  // namespace patina
