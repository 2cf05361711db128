#pragma once

#include "expression/graph.h"
#include "operator.h"
#include "patina/growth/timeline.h"
#include "patina/recipe/step_text.h"

namespace patina {

/// What every step has.
struct StepOptions {
  Formula where{"1"};
  std::optional<AgeRange> during;
  std::optional<Age> at;
  std::optional<Age> every;
  bool afresh = false;
  std::optional<PatternLength> granularity;
  std::optional<std::string> name;

  void declare(Parameters& p);
};

/// A step with its values parsed, for one region.
struct Step {
  StepText text;
  StepOptions options;
  std::unique_ptr<Operator> op;
  std::string line;                            ///< as resolved, for the history
  std::map<std::string, SourceText> formulas;  ///< by parameter
  std::map<std::string, NodeId> fields{};      ///< the same, compiled
  std::vector<SourceText> masks{};             ///< that scale its `where`: those of the processes that it is within
  std::uint32_t key = 0;
  float cell_m = 0;

  /// The years through which it works steadily, if it does.
  std::optional<AgeRange> span() const;
  /// The first age past `after` at which it happens at once, if there is one.
  std::optional<double> next_event(double after) const;
  /// The last age, up to this one, at which it happens at once, if there is one.
  std::optional<double> last_event(double years) const;
  /// Throws if it would have happened too often by that age.
  void check_repeats(double years) const;
  /// Whether it is timed, and does nothing after that age.
  bool is_over_by(double years) const;
  bool is_timed() const { return span() || options.at || options.every; }
};

/// `parameters` are the recipe's, by name, which take the place of `$name`.
Step parse_step(const StepText& text, const NamedTexts& parameters);

}  // namespace patina
