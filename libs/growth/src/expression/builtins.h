#pragma once

#include "expression/graph.h"
#include "patina/maps/thickness_map.h"
#include "patina/recipe/inputs.h"
#include "patina/weather/climate.h"

namespace patina {

/// What the built-in functions of an expression may know of the job.
struct Scope {
  const SurfaceHeader& surface;
  const std::vector<Stack>& stacks;
  const std::vector<Imath::M44d>& rest_frames;  ///< by part
  const std::vector<PlannedMarks>& marks;       ///< of the parts that the expression is for
  const Settings& layer_materials;              ///< by the layer's name
  const std::vector<std::string>& layers;       ///< of those parts, by `LayerId`
  const std::string& base;
  const Climate& climate;
  double pattern_size_m;
  Inputs& inputs;
  Journal& journal;
  bool has_layout = false;
  bool has_barrier = false;  ///< some layer can shield the base
};

/// One use of a builtin.
struct Call {
  ExpressionGraph& graph;
  const Scope& scope;
  std::vector<NodeId> arguments{};
  std::string text{};     ///< between the brackets, as typed
  std::string origin{};   ///< "file:line", for a warning
  std::string process{};  ///< the use that the expression is within, such as "paint.", or empty
  std::uint32_t key = 0;  ///< for random numbers

  /// An argument that must be the same everywhere and lie in a range, or `fallback` if it was left out.
  double number(std::size_t index, std::string_view name, double low, double high, double fallback = 0) const;
  /// An argument that must be a constant length, in metres.
  double length(std::size_t index, std::string_view name) const;
  /// Three constant arguments, from `index` on.
  V3d vector(std::size_t index) const;
};

/// A variable or a function.
struct Builtin {
  std::string name;
  /// "size, [stretch]": the optional ones are in brackets. Empty for a variable. One in quotes is text.
  std::string arguments;
  std::string help;
  std::function<NodeId(const Call&)> build;
  bool is_random = false;
};

std::vector<Builtin> arithmetic_builtins();
std::vector<Builtin> climate_builtins();
std::vector<Builtin> layout_builtins();
std::vector<Builtin> look_builtins();
std::vector<Builtin> pattern_builtins();
std::vector<Builtin> state_builtins();
std::vector<Builtin> surface_builtins();

/// All those lists.
const std::vector<Builtin>& all_builtins();

/// Applies an operator such as "+" or "<=". "neg" is unary minus, and "?" takes a condition and two values.
NodeId apply_symbol(ExpressionGraph& graph, std::string_view symbol, const std::vector<NodeId>& operands);

}  // namespace patina
