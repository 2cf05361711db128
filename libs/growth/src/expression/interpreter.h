#pragma once

#include "expression/graph.h"

namespace patina {

/// Computes expressions on a region. All that depends on neither the age nor the layers is computed once, in one pass
/// over the sites, when the interpreter is made. After that it reads no channel of the surface.
class Interpreter {
 public:
  /// `roots` are all the nodes that will be asked for. The graph and the region must outlive the interpreter.
  Interpreter(const ExpressionGraph& graph, const std::vector<NodeId>& roots, Region& region);

  Field values(NodeId root, const Moment& moment) const;

 private:
  struct Output {
    NodeId node;
    bool is_root;
    std::vector<float> values{};
  };

  void keep(Output& output);
  std::vector<NodeId> nodes_for(std::span<const Output> outputs) const;
  void compute(std::span<Output> outputs, const Moment& moment) const;

  const ExpressionGraph& graph_;
  std::size_t site_count_;
  std::vector<Kernel> kernels_;
  std::map<NodeId, Field> fixed_roots_;
  std::map<NodeId, std::vector<float>> fixed_inputs_;  ///< of nodes that vary
};

}  // namespace patina
