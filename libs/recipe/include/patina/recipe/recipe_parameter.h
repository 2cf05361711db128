#pragma once

#include <optional>
#include <string>
#include <vector>

namespace patina {

/// `text` is that of a parameter which declares no type, and whose default shows none.
enum class ParameterType { number, length, colour, material, mask, text };

/// The words for those, in order.
const std::vector<std::string>& parameter_type_names();

/// One of a recipe's parameters, as a list, a panel or a search needs it.
struct RecipeParameter {
  std::string name;
  std::string value;  ///< as `--set` takes it. A number's may be an expression
  std::string help;
  ParameterType type = ParameterType::text;
  std::optional<std::pair<double, double>> range{};  ///< a length's is in metres
  std::string unit{};                                ///< that a number is counted in

  /// "a number from 0 to 4", "a colour".
  std::string kind_text() const;
};

}  // namespace patina
