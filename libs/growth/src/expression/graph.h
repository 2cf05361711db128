#pragma once

#include <functional>
#include <map>
#include <set>

#include "patina/patterns/noise.h"
#include "region_marks.h"

// All the expressions of a region's steps form one graph, in which equal sub-expressions are one node. A node is
// computed for a block of sites at a time, so the cost of interpreting it is shared among them.
namespace patina {

/// What an expression sees besides the surface.
struct Moment {
  const Strata* strata = nullptr;
  const RegionMarks* marks = nullptr;
  double years = 0;
};

inline constexpr std::size_t max_node_inputs = 6;

/// Some sites of a region. Inputs and output have `block_size` values, of which those past `count` mean nothing.
struct Block {
  std::size_t first = 0;
  std::size_t count = 0;
  Moment moment;
  std::array<const float*, max_node_inputs> in{};
  float* out = nullptr;
};

using Kernel = std::function<void(const Block&)>;
using NodeId = std::size_t;

/// What a value measures, as far as its text tells. It lets "0.012mm" be a thickness beside a layer's name.
enum class Dimension { none, metres, micrometres };
inline constexpr const char* percent_hint =
    "a length stands where a plain number belongs; % is a share of the model's size, so for a half write 0.5";

struct Node {
  std::string key;  ///< with the inputs, it tells the node from every other
  std::vector<NodeId> inputs{};
  std::function<Kernel(Region&)> prepare{};
  std::optional<double> constant{};
  Dimension dimension = Dimension::none;
  bool varies = false;  ///< with the age or the layers
  bool follows_marks = false;
};

class ExpressionGraph {
 public:
  /// The node, or an equal one that is there already. A node's inputs have lower numbers than itself.
  NodeId add(Node node);
  NodeId constant(double value, Dimension dimension = Dimension::none);
  /// A channel of the surface map.
  NodeId channel(const std::string& name);
  /// The X, Y and Z of "position" or "normal".
  std::vector<NodeId> vectors(const std::string& name);

  const Node& operator[](NodeId id) const { return nodes_[id]; }
  std::size_t size() const { return nodes_.size(); }

  /// The channels of the surface map that some node or step needs.
  std::set<std::string, std::less<>> channels;
  /// Those of them that a step reads whenever it is applied.
  std::set<std::string, std::less<>> lasting_channels;

 private:
  std::vector<Node> nodes_;
  std::map<std::pair<std::string, std::vector<NodeId>>, NodeId> ids_;
};

/// A node with a value for each site of the whole surface. Those must outlive the graph.
NodeId add_surface_field(ExpressionGraph& graph, const std::string& name,
                         const std::function<std::span<const float>(const SurfaceMap&)>& values_on);

/// A kernel that copies from one value a site.
Kernel copy_from(std::span<const float> values);

}  // namespace patina
