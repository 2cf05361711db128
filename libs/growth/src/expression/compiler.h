#pragma once

#include "expression/builtins.h"
#include "patina/recipe/step_text.h"

namespace patina {

inline constexpr std::size_t max_expression_length = 4096;
inline constexpr int max_expression_depth = 48;
inline constexpr std::size_t max_expression_nodes = 10'000;

bool is_built_in_variable(std::string_view name);

/// Turns text into nodes of a graph.
class Compiler {
 public:
  Compiler(ExpressionGraph& graph, const Scope& scope, std::uint32_t seed);

  /// Gives a name to an expression, which is compiled when it is first used. Its noise is keyed by that name.
  void define(const std::string& name, const SourceText& expression);
  /// Gives a name to a layer's thickness, or to a mask.
  void bind(const std::string& name, const std::function<NodeId()>& build);

  /// Each call of a noise function has a pattern of its own, keyed by `key` and by how many came before it.
  NodeId compile(const SourceText& expression, std::uint32_t key);
  /// A variable, or a name that was defined or bound. Within a process, the only definitions are its own.
  NodeId look_up(const std::string& typed, const Call& call);

  ExpressionGraph& graph() const { return graph_; }
  const Scope& scope() const { return scope_; }

 private:
  ExpressionGraph& graph_;
  const Scope& scope_;
  std::uint32_t seed_;
  std::map<std::string, std::function<NodeId()>> builders_;
  std::set<std::string> bound_;
  std::map<std::string, NodeId> built_;
  std::vector<std::string> open_names_;
};

}  // namespace patina
