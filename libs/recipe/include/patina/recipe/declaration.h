#pragma once

#include "patina/recipe/inputs.h"
#include "patina/recipe/recipe_parameter.h"
#include "patina/recipe/source_text.h"

namespace patina {

/// What a recipe says of one of its parameters, besides the value.
struct Declaration {
  std::optional<ParameterType> type;  ///< with none, any text will do
  std::string help;
  std::string unit;
  std::optional<std::pair<double, double>> range;
  /// The materials that a colour is given to. The first takes it, and the others change in proportion.
  std::vector<SourceText> tinted;
  bool was_set = false;  ///< by `--set`, or by a recipe that includes the one that declares it

  /// Takes the keys of a table in [parameters], over those that it has. Returns the default, if the table has one.
  std::optional<SourceText> read(const TomlNode& table);

  /// The value that `given` stands for, in the place of `present`. Throws if it is of the wrong type or out of range.
  SourceText accept(SourceText given, const SourceText& present) const;

  /// Whether an expression can use it by name.
  bool is_variable() const { return type != ParameterType::colour && type != ParameterType::material; }
  /// Whether the value names an image or a volume.
  bool is_painted(const SourceText& value) const;

  RecipeParameter describe(const std::string& name, const SourceText& value, Journal& journal) const;

  /// The materials that this colour changes, as resolved, by name. There are none while its value is empty.
  Settings tinted_materials(const SourceText& value, Journal& journal) const;
};

}  // namespace patina
