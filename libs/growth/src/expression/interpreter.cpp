#include "expression/interpreter.h"

#include "module_joints.h"
#include "patina/core/parallel.h"

namespace patina {
namespace {

/// Far above any use, and low enough that no product of a field and an amount overflows.
constexpr float max_field_value = 1e6F;

/// Written so that "not a number" becomes 0.
float field_value(float value) {
  return value > 0 ? std::min(value, max_field_value) : 0;
}

/// The weather and the noises, and not the places that a user names.
bool is_levelled_at_joints(const Node& node) {
  constexpr std::array keys{"exposure.",      "rain.",   "sun.",     "wetness.",        "runoff.",
                            "runoff_splash.", "uneven ", "pattern ", "shared elevation"};
  return std::ranges::any_of(keys, [&](const char* key) { return node.key.starts_with(key); });
}

}  // namespace

Interpreter::Interpreter(const ExpressionGraph& graph, const std::vector<NodeId>& roots, Region& region)
    : graph_(graph), site_count_(region.size()), kernels_(graph.size()) {
  std::vector<Output> asked;
  for (const NodeId root : std::set(roots.begin(), roots.end())) {
    if (const std::optional<double> constant = graph[root].constant) {
      fixed_roots_[root] = Field::uniform(field_value(static_cast<float>(*constant)));
    } else {
      asked.push_back({root, true});
    }
  }
  std::set<NodeId> frontier;
  std::vector<Output> levelled;
  for (const NodeId id : nodes_for(asked)) {
    kernels_[id] = graph[id].prepare(region);
    if (is_levelled_at_joints(graph[id])) levelled.push_back({id, false});
    if (!graph[id].varies) continue;
    for (const NodeId input : graph[id].inputs) {
      if (!graph[input].varies && !graph[input].constant) frontier.insert(input);
    }
  }

  if (const ModuleJoints joints(region); !joints.empty()) {
    compute(levelled, {});
    parallel_for(
        levelled.size(), [&](std::size_t i) { joints.level(levelled[i].values); }, 1);
    for (Output& output : levelled) keep(output);
    std::erase_if(frontier, [&](NodeId id) { return fixed_inputs_.contains(id); });
  }

  std::erase_if(asked, [&](const Output& output) { return graph[output.node].varies; });
  for (const NodeId id : frontier) asked.push_back({id, false});
  compute(asked, {});
  for (Output& output : asked) keep(output);
}

void Interpreter::keep(Output& output) {
  if (output.is_root) {
    fixed_roots_[output.node] = Field(std::move(output.values));
  } else {
    kernels_[output.node] = copy_from(fixed_inputs_[output.node] = std::move(output.values));
  }
}

Field Interpreter::values(NodeId root, const Moment& moment) const {
  if (!graph_[root].varies) return fixed_roots_.at(root);
  Output output{root, true};
  compute({&output, 1}, moment);
  return Field(std::move(output.values));
}

/// What must be computed for the outputs, inputs first.
std::vector<NodeId> Interpreter::nodes_for(std::span<const Output> outputs) const {
  std::vector<bool> needed(graph_.size());
  for (const Output& output : outputs) needed[output.node] = true;
  std::vector<NodeId> nodes;
  for (NodeId id = graph_.size(); id-- > 0;) {
    if (!needed[id]) continue;
    nodes.push_back(id);
    if (fixed_inputs_.contains(id)) continue;
    for (const NodeId input : graph_[id].inputs) needed[input] = true;
  }
  std::reverse(nodes.begin(), nodes.end());
  return nodes;
}

void Interpreter::compute(std::span<Output> outputs, const Moment& moment) const {
  const std::vector<NodeId> nodes = nodes_for(outputs);
  std::vector<std::size_t> slots(graph_.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) slots[nodes[i]] = i * block_size;
  parallel_for(
      outputs.size(), [&](std::size_t i) { outputs[i].values.resize(site_count_); }, 1);

  parallel_blocks(site_count_, 128 * block_size, [&](std::size_t begin, std::size_t end) {
    std::vector<float> registers(nodes.size() * block_size);
    for (std::size_t first = begin; first < end; first += block_size) {
      Block block{first, std::min(block_size, end - first), moment};
      for (const NodeId id : nodes) {
        const Node& node = graph_[id];
        if (node.constant && first != begin) continue;
        for (std::size_t i = 0; i < node.inputs.size(); ++i) block.in[i] = &registers[slots[node.inputs[i]]];
        block.out = &registers[slots[id]];
        kernels_[id](block);
      }
      for (Output& output : outputs) {
        const float* values = &registers[slots[output.node]];
        if (output.is_root) {
          std::transform(values, values + block.count, &output.values[first], [](float x) { return field_value(x); });
        } else {
          std::copy_n(values, block.count, &output.values[first]);
        }
      }
    }
  });
}

}  // namespace patina
