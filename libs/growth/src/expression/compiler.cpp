#include "expression/compiler.h"

#include "expression/parser.h"
#include "patina/core/random.h"
#include "patina/core/text.h"

namespace patina {

bool is_built_in_variable(std::string_view name) {
  return std::ranges::any_of(all_builtins(), [&](const Builtin& builtin) {
    return builtin.arguments.empty() && builtin.name == expression_name(name);
  });
}

Compiler::Compiler(ExpressionGraph& graph, const Scope& scope, std::uint32_t seed)
    : graph_(graph), scope_(scope), seed_(seed) {}

void Compiler::define(const std::string& name, const SourceText& expression) {
  if (builders_.contains(expression_name(name))) {
    expression.reject(fmt::format("'{}' is already the name of a parameter or a layer; choose another", name));
  }
  const std::uint32_t key = random_bits(seed_, name_key(expression_name(name)));
  builders_[expression_name(name)] = [=, this] { return compile(expression, key); };
}

void Compiler::bind(const std::string& name, const std::function<NodeId()>& build) {
  builders_[expression_name(name)] = build;
  bound_.insert(expression_name(name));
}

NodeId Compiler::compile(const SourceText& expression, std::uint32_t key) {
  if (expression.text.size() > max_expression_length) {
    expression.reject(
        fmt::format("the expression is longer than the limit of {} characters; name parts of it in [define]",
                    max_expression_length));
  }
  const NodeId root = parse_expression(expression, key, *this);
  if (graph_.size() > max_expression_nodes) {
    expression.reject(fmt::format("the expressions pass the limit of {} operations in all", max_expression_nodes));
  }
  return root;
}

NodeId Compiler::look_up(const std::string& typed, const Call& call) {
  const bool is_own = builders_.contains(call.process + typed);
  if (!is_own && !bound_.contains(typed)) {
    std::vector<std::string> known(bound_.begin(), bound_.end());
    for (const Builtin& builtin : all_builtins()) {
      if (builtin.name == typed && builtin.arguments.empty()) return builtin.build(call);
      if (builtin.name == typed) fail("write {}({})", typed, builtin.arguments);
      if (builtin.arguments.empty()) known.push_back(builtin.name);
    }
    for (const auto& builder : builders_) {
      if (builder.first.starts_with(call.process)) known.push_back(builder.first.substr(call.process.size()));
    }
    throw Error(unknown_name("name", typed, known));
  }

  const std::string name = is_own ? call.process + typed : typed;
  if (built_.contains(name)) return built_[name];
  if (std::count(open_names_.begin(), open_names_.end(), name) > 0) {
    fail("'{}' is defined by way of itself: {} uses {}", name, join(open_names_, " uses "), name);
  }
  if (open_names_.size() >= max_expression_depth) fail("names go more than {} deep", max_expression_depth);
  open_names_.push_back(name);
  const NodeId node = builders_[name]();
  open_names_.pop_back();
  return built_[name] = node;
}

}  // namespace patina
