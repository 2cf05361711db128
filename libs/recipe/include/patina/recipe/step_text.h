#pragma once

#include <memory>

#include "patina/core/parameters.h"
#include "patina/recipe/source_text.h"

namespace patina {

struct Process;

/// Values or expressions, by their names as expressions spell them.
using NamedTexts = std::map<std::string, SourceText>;

/// A step as it was typed, in a recipe or on the command line.
struct StepText {
  SourceText op;                             ///< the operator's name, or the process's
  std::map<std::string, SourceText> values;  ///< by parameter
  std::shared_ptr<const Process> process{};  ///< if it is a `use` step, whose values are the arguments

  /// The value of a parameter, or `op` if it was not given: the place to blame.
  const SourceText& place_of(std::string_view key) const;
  /// Empty if it has none.
  std::string name() const;
};

StepText step_text(const TypedStep& typed);

/// A name in an expression: in lower case, with `_` for `-`.
std::string expression_name(std::string_view name);

/// With the parameters' values in place of each `$name`. A mistake is then most likely the value's, so it takes the
/// blame.
SourceText substitute(SourceText typed, const NamedTexts& parameters);

}  // namespace patina
