// Precedence climbing. The grammar is our own because its numbers carry units, and because the result is a graph over
// blocks of sites, where a general expression library gives one number a call.
#include "expression/parser.h"

#include <charconv>

#include "patina/core/random.h"
#include "patina/core/text.h"

namespace patina {
namespace {

struct BinarySymbol {
  std::string_view text;
  int precedence;
};

constexpr int unary_precedence = 7;
constexpr BinarySymbol binary_symbols[] = {{"?", 1}, {"||", 2}, {"&&", 3}, {"<=", 4}, {">=", 4}, {"==", 4}, {"!=", 4},
                                           {"<", 4}, {">", 4},  {"+", 5},  {"-", 5},  {"*", 6},  {"/", 6},  {"^", 8}};

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Bytes past ASCII count as letters, for µ.
bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
}

class Parser {
 public:
  Parser(const SourceText& source, std::uint32_t key, Compiler& compiler)
      : source_(source), rest_(source.text), key_(key), compiler_(compiler), graph_(compiler.graph()) {}

  NodeId whole() {
    const NodeId root = expression(0);
    if (take(",")) fail("a comma only separates a function's arguments; decimals take a point");
    if (!rest_.empty()) expected("an operator such as + or *");
    return root;
  }

 private:
  [[noreturn]] void expected(std::string_view what) const {
    if (rest_.empty()) fail("{} is missing at the end", what);
    fail("{} is needed before '{}'", what, rest_.substr(0, std::min(rest_.find_first_of("\r\n"), std::size_t{24})));
  }

  bool take(std::string_view text) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string take_name() {
    rest_ = trim(rest_);
    std::size_t length = 0;
    const auto goes_on = [&] { return length > 0 && (is_digit(rest_[length]) || rest_[length] == '.'); };
    while (length < rest_.size() && (is_letter(rest_[length]) || goes_on())) ++length;
    const std::string_view name = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return lower_case(trim(name));
  }

  NodeId expression(int least_precedence) {
    if (++depth_ > max_expression_depth) fail("brackets go more than {} deep", max_expression_depth);
    NodeId left = operand();
    const auto takes = [&](const BinarySymbol& next) { return next.precedence >= least_precedence && take(next.text); };
    for (const BinarySymbol* symbol = nullptr;
         (symbol = std::find_if(binary_symbols, std::end(binary_symbols), takes)) != std::end(binary_symbols);) {
      std::vector<NodeId> operands{left};
      if (symbol->text == "?") {
        operands.push_back(expression(0));
        if (!take(":")) expected("':'");
      }
      const bool groups_right = symbol->text == "?" || symbol->text == "^";
      operands.push_back(expression(symbol->precedence + (groups_right ? 0 : 1)));
      left = apply_symbol(graph_, symbol->text, operands);
    }
    --depth_;
    return left;
  }

  NodeId operand() {
    if (take("-")) return apply_symbol(graph_, "neg", {expression(unary_precedence)});
    if (take("!")) return apply_symbol(graph_, "!", {expression(unary_precedence)});
    if (take("+")) return expression(unary_precedence);
    if (take("(")) {
      const NodeId inner = expression(0);
      if (!take(")")) expected("')'");
      return inner;
    }
    if (!rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.')) return number();
    take("$");
    const std::string name = take_name();
    if (name.empty()) expected("a number or a name");
    if (take("(")) return function(name);
    return compiler_.look_up(name, begin_call(false));
  }

  NodeId number() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc{}) expected("a number");
    rest_.remove_prefix(end - rest_.data());
    const std::string unit = take("%") ? "%" : take_name();
    if (unit.empty()) return graph_.constant(value);

    const std::string text = format_value(value) + unit;
    const double metres = parse<PatternLength>(text).metres(compiler_.scope().pattern_size_m);
    const bool is_thickness = unit != "%" && parse<Length>("1" + unit).metres < 1e-3;
    if (is_thickness) return graph_.constant(parse<Thickness>(text).micrometres, Dimension::micrometres);
    return graph_.constant(metres, Dimension::metres);
  }

  Call begin_call(bool is_random) {
    return {.graph = graph_,
            .scope = compiler_.scope(),
            .origin = source_.origin,
            .process = source_.scope,
            .key = is_random ? random_bits(key_, ++pattern_count_) : key_};
  }

  NodeId function(const std::string& name) {
    std::vector<std::string> names;
    for (const Builtin& builtin : all_builtins()) {
      if (builtin.arguments.empty()) continue;
      if (builtin.name == name) return call_builtin(builtin);
      names.push_back(builtin.name);
    }
    throw Error(unknown_name("function", name, names));
  }

  /// A name or a glob, with or without quotes.
  std::string_view text_argument() {
    const std::string_view quote = take("'") ? "'" : take("\"") ? "\"" : "";
    const std::string_view text = rest_.substr(0, rest_.find(quote.empty() ? ")" : quote));
    rest_.remove_prefix(text.size());
    take(quote);
    return trim(text);
  }

  NodeId call_builtin(const Builtin& builtin) {
    Call call = begin_call(builtin.is_random);
    if (builtin.arguments.starts_with('\'')) {
      call.text = text_argument();
    } else {
      const char* start = rest_.data();
      do {
        call.arguments.push_back(expression(0));
      } while (take(","));
      call.text.assign(start, rest_.empty() ? start : rest_.data());
      const std::size_t most = split(builtin.arguments, ",").size();
      const std::size_t least = most - std::count(builtin.arguments.begin(), builtin.arguments.end(), '[');
      if (call.arguments.size() < least || call.arguments.size() > most) {
        fail("{} has {} arguments, but takes ({})", builtin.name, call.arguments.size(), builtin.arguments);
      }
    }
    if (!take(")")) expected("')'");
    try {
      return builtin.build(call);
    } catch (const Error& error) {
      fail("{}: {}", builtin.name, error.what());
    }
  }

  const SourceText& source_;
  std::string_view rest_;
  std::uint32_t key_;
  Compiler& compiler_;
  ExpressionGraph& graph_;
  int pattern_count_ = 0;
  int depth_ = 0;
};

}  // namespace

NodeId parse_expression(const SourceText& expression, std::uint32_t key, Compiler& compiler) {
  return expression.blame([&] { return Parser(expression, key, compiler).whole(); });
}

}  // namespace patina
