#include "expression/builtins.h"

namespace patina {

double Call::number(std::size_t index, std::string_view name, double low, double high, double fallback) const {
  if (index >= arguments.size()) return fallback;
  const std::optional<double> value = graph[arguments[index]].constant;
  if (!value) fail("the {} must be a fixed number, and not vary over the surface or with age", name);
  if (!(*value >= low && *value <= high)) fail("the {} is {}, but must be from {} to {}", name, *value, low, high);
  return *value;
}

double Call::length(std::size_t index, std::string_view name) const {
  const double value = number(index, name, 1e-9, 1e9);
  const Dimension dimension = graph[arguments[index]].dimension;
  if (dimension == Dimension::none) fail("the {} {} has no unit; write a length such as 2cm or 1.5%", name, value);
  return dimension == Dimension::micrometres ? value * 1e-6 : value;
}

V3d Call::vector(std::size_t index) const {
  constexpr double far = 1e12;
  return {number(index, "x", -far, far), number(index + 1, "y", -far, far), number(index + 2, "z", -far, far)};
}

const std::vector<Builtin>& all_builtins() {
  static const std::vector<Builtin> builtins = [] {
    std::vector<Builtin> all;
    for (const auto& list : {surface_builtins(), state_builtins(), climate_builtins(), look_builtins(),
                             layout_builtins(), pattern_builtins(), arithmetic_builtins()}) {
      all.insert(all.end(), list.begin(), list.end());
    }
    return all;
  }();
  return builtins;
}

}  // namespace patina
