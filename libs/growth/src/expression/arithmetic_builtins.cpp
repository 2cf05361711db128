#include "expression/builtins.h"

namespace patina {
namespace {

/// The fixed count and the promise of no overlap are what let the compiler use vector instructions here.
template <class Function, class... Inputs>
void map_block(Function function, float* __restrict out, const Inputs* __restrict... in) {
  for (std::size_t i = 0; i < block_size; ++i) out[i] = function(in[i]...);
}

template <class Function>
Kernel elementwise(Function function) {
  return [function](const Block& block) {
    if constexpr (std::is_invocable_v<Function, float>) {
      map_block(function, block.out, block.in[0]);
    } else if constexpr (std::is_invocable_v<Function, float, float>) {
      map_block(function, block.out, block.in[0], block.in[1]);
    } else {
      map_block(function, block.out, block.in[0], block.in[1], block.in[2]);
    }
  };
}

double fold_constants(const ExpressionGraph& graph, const Kernel& kernel, const std::vector<NodeId>& inputs) {
  std::array<std::array<float, block_size>, max_node_inputs + 1> values{};
  Block block{.moment = {}, .out = values.back().data()};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    values[i].fill(static_cast<float>(graph[inputs[i]].constant.value_or(0)));
    block.in[i] = values[i].data();
  }
  kernel(block);
  return block.out[0];
}

/// Brings the fixed lengths among the inputs into one unit, and returns it. What varies can't be converted, so it
/// decides.
Dimension agree_units(ExpressionGraph& graph, std::string_view name, std::vector<NodeId>& inputs) {
  Dimension dimension = Dimension::none;
  std::optional<Dimension> varying;
  for (const NodeId input : inputs) {
    dimension = std::max(dimension, graph[input].dimension);
    if (!graph[input].constant) varying = std::max(varying.value_or(Dimension::none), graph[input].dimension);
  }
  static const std::set<std::string_view> comparisons{"<", ">", "<=", ">=", "==", "!=", "ramp", "smoothstep"};
  if (comparisons.contains(name) && varying == Dimension::none && dimension == Dimension::metres)
    throw Error(percent_hint);
  if (varying == Dimension::metres && name != "*" && name != "/") dimension = Dimension::metres;
  for (NodeId& input : inputs) {
    const std::optional<double> value = graph[input].constant;
    if (!value || graph[input].dimension == Dimension::none || graph[input].dimension == dimension) continue;
    input = graph.constant(*value * (dimension == Dimension::micrometres ? 1e6 : 1e-6), dimension);
  }
  return dimension;
}

NodeId apply_kernel(ExpressionGraph& graph, std::string_view name, const Kernel& kernel, std::vector<NodeId> inputs) {
  Dimension dimension = agree_units(graph, name, inputs);
  const bool is_constant = std::ranges::all_of(inputs, [&](NodeId input) { return graph[input].constant.has_value(); });
  static const std::set<std::string_view> keep_dimension{"+",   "-",   "*",   "/",    "?",     "neg",
                                                         "min", "max", "abs", "sqrt", "clamp", "mix"};
  const bool is_ratio = name == "/" && graph[inputs[0]].dimension == graph[inputs[1]].dimension;
  if (is_ratio || !keep_dimension.contains(name)) dimension = Dimension::none;
  if (is_constant) return graph.constant(fold_constants(graph, kernel, inputs), dimension);
  return graph.add({.key = std::string(name),
                    .inputs = inputs,
                    .prepare = [kernel](Region& /*region*/) -> const Kernel& { return kernel; },
                    .dimension = dimension});
}

template <class Function>
Builtin arithmetic(const std::string& name, const std::string& arguments, const std::string& help, Function function) {
  return {name, arguments, help, [name, kernel = elementwise(function)](const Call& call) {
            return apply_kernel(call.graph, name, kernel, call.arguments);
          }};
}

// Selections between values that are already computed, unlike std::clamp, become vector instructions.
constexpr auto lesser = [](float a, float b) { return a < b ? a : b; };
constexpr auto greater = [](float a, float b) { return a > b ? a : b; };
constexpr auto truth = [](bool holds) { return holds ? 1.0F : 0.0F; };
constexpr auto ramp = [](float from, float to, float x) { return lesser(greater((x - from) / (to - from), 0), 1); };

/// Whether it is something that varies, times something that doesn't.
bool has_fixed_factor(const ExpressionGraph& graph, NodeId id) {
  const Node& node = graph[id];
  return node.key == "*" && node.varies && !graph[node.inputs[1]].varies;
}

}  // namespace

NodeId apply_symbol(ExpressionGraph& graph, std::string_view symbol, const std::vector<NodeId>& operands) {
  static const std::map<std::string_view, Kernel> kernels{
      {"+", elementwise([](float a, float b) { return a + b; })},
      {"-", elementwise([](float a, float b) { return a - b; })},
      {"*", elementwise([](float a, float b) { return a * b; })},
      {"/", elementwise([](float a, float b) { return a / b; })},
      {"^", elementwise([](float a, float b) { return std::pow(a, b); })},
      {"<", elementwise([](float a, float b) { return truth(a < b); })},
      {">", elementwise([](float a, float b) { return truth(a > b); })},
      {"<=", elementwise([](float a, float b) { return truth(a <= b); })},
      {">=", elementwise([](float a, float b) { return truth(a >= b); })},
      {"==", elementwise([](float a, float b) { return truth(a == b); })},
      {"!=", elementwise([](float a, float b) { return truth(a != b); })},
      {"&&", elementwise([](float a, float b) { return truth(a != 0) * truth(b != 0); })},
      {"||", elementwise([](float a, float b) { return greater(truth(a != 0), truth(b != 0)); })},
      {"!", elementwise([](float a) { return truth(a == 0); })},
      {"neg", elementwise([](float a) { return -a; })},
      {"?", elementwise([](float condition, float a, float b) { return condition != 0 ? a : b; })},
  };
  if (symbol == "^" && graph[operands[1]].constant == 2) return apply_symbol(graph, "*", {operands[0], operands[0]});
  // The fixed factors of a product are gathered at its end, so that they are multiplied and stored once.
  if (symbol == "*" &&
      std::ranges::all_of(operands, [&](NodeId id) { return graph[id].dimension == Dimension::none; })) {
    const auto times = [&](NodeId a, NodeId b) { return apply_symbol(graph, "*", {a, b}); };
    const NodeId a = operands[0];
    const NodeId b = operands[1];
    if (!graph[a].varies && graph[b].varies) return times(b, a);
    for (const auto& [product, other] : {std::pair(a, b), std::pair(b, a)}) {
      if (!has_fixed_factor(graph, product)) continue;
      const std::vector<NodeId> factors = graph[product].inputs;
      return graph[other].varies ? times(times(factors[0], other), factors[1])
                                 : times(factors[0], times(factors[1], other));
    }
  }
  return apply_kernel(graph, symbol, kernels.at(symbol), operands);
}

std::vector<Builtin> arithmetic_builtins() {
  return {
      arithmetic("ramp", "from, to, x", "0 where x is at from, 1 where it is at to, and a straight line between", ramp),
      arithmetic("smoothstep", "from, to, x", "as ramp, with rounded ends; in both, from may be the greater",
                 [](float from, float to, float x) {
                   const float t = ramp(from, to, x);
                   return t * t * (3 - 2 * t);
                 }),
      arithmetic("mix", "a, b, t", "a where t is 0, and b where it is 1",
                 [](float a, float b, float t) { return mix(a, b, t); }),
      arithmetic("clamp", "x, low, high", "x, kept from low to high",
                 [](float x, float low, float high) { return lesser(greater(x, low), high); }),
      arithmetic("saturate", "x", "x, kept from 0 to 1", [](float x) { return lesser(greater(x, 0), 1); }),
      arithmetic("min", "a, b", "the lesser", lesser),
      arithmetic("max", "a, b", "the greater", greater),
      arithmetic("abs", "x", "x without its sign", [](float x) { return std::abs(x); }),
      arithmetic("floor", "x", "x, rounded down", [](float x) { return std::floor(x); }),
      arithmetic("sqrt", "x", "the square root", [](float x) { return std::sqrt(x); }),
      arithmetic("exp", "x", "e to the power x", [](float x) { return std::exp(x); }),
      arithmetic("log", "x", "the natural logarithm", [](float x) { return std::log(x); }),
      arithmetic("sin", "x", "the sine of x radians", [](float x) { return std::sin(x); }),
      arithmetic("cos", "x", "the cosine of x radians", [](float x) { return std::cos(x); }),
  };
}

}  // namespace patina
