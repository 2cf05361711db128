#include "expression/builtins.h"

namespace patina {
namespace {

NodeId add_piece_figure(const Call& call, const std::string& name, std::vector<float> PieceSites::*figure,
                        float plain) {
  if (!call.scope.has_layout) return call.graph.constant(plain);
  call.graph.vectors("position");
  call.graph.vectors("normal");
  return call.graph.add(
      {.key = name, .prepare = [figure](Region& region) { return copy_from(region.pieces().*figure); }});
}

Builtin piece_builtin(const std::string& name, std::vector<float> PieceSites::*figure, float plain,
                      const std::string& help) {
  return {name, "", help, [=](const Call& call) { return add_piece_figure(call, name, figure, plain); }};
}

NodeId add_pace(const Call& call) {
  ExpressionGraph& graph = call.graph;
  const double spread = call.number(0, "spread", 0, 1);
  const NodeId piece = add_piece_figure(call, "piece", &PieceSites::piece, 0.5F);
  return apply_symbol(graph, "+",
                      {graph.constant(1 - spread), apply_symbol(graph, "*", {piece, graph.constant(2 * spread)})});
}

}  // namespace

std::vector<Builtin> layout_builtins() {
  return {
      piece_builtin("joint", &PieceSites::joint, 0, "the share that lies in a layout's joints or on its fasteners"),
      piece_builtin("near_joint", &PieceSites::near_joint, 0, "1 in a joint, and fading to 0 a finger or two from it"),
      piece_builtin("below_joint", &PieceSites::below_joint, 0,
                    "1 just under a joint or a fastener, and fading in drips"),
      piece_builtin("piece", &PieceSites::piece, 0.5F,
                    "one random value from 0 to 1 for each of a layout's pieces; 0.5 with none"),
      {"pace", "spread", "a factor for each piece, from 1 - spread to 1 + spread; 1 with no layout", add_pace},
  };
}

}  // namespace patina
