#pragma once

#include <memory>

#include "expression/graph.h"

namespace patina {

/// An expression's value at each site of a region: never below 0, and always finite.
using FieldValues = std::shared_ptr<const std::vector<float>>;

/// Computes expressions on a region. All that depends on neither the age nor the layers is computed once, in one pass
/// over the sites, when the interpreter is made.
class Interpreter {
 public:
  /// `roots` are all the nodes that will be asked for. The graph and the region must outlive the interpreter.
  Interpreter(const ExpressionGraph& graph, const std::vector<NodeId>& roots, Region& region);

  FieldValues values(NodeId root, const Moment& moment) const;

 private:
  struct Output {
    NodeId node;
    bool is_root;
    std::shared_ptr<std::vector<float>> values = std::make_shared<std::vector<float>>();
  };

  void keep(const Output& output);
  std::vector<NodeId> nodes_for(const std::vector<Output>& outputs) const;
  void compute(const std::vector<Output>& outputs, const Moment& moment) const;

  const ExpressionGraph& graph_;
  std::size_t site_count_;
  std::vector<Kernel> kernels_;
  std::map<NodeId, FieldValues> fixed_roots_;
  std::map<NodeId, FieldValues> fixed_inputs_;  ///< of nodes that vary
};

}  // namespace patina
