#pragma once

#include "expression/interpreter.h"
#include "step.h"

namespace patina {

/// Runs one region's steps through the years.
///
/// Steps with no time of their own prepare the surface if they come before all that have one, and otherwise finish it:
/// they are applied to each result and never feed back. The state advances from one fixed age to the next: the ends of
/// spans, the events, and a ladder of ages if some span is iterative or reads the age or the layers. Between two of
/// them those expressions are held still, and any age is a part of the way from the earlier one.
class History {
 public:
  struct Start {
    std::function<Strata()> strata;
    double years = 0;
    bool is_new = true;  ///< else the events at `years` have happened
  };

  /// The steps, the graph and the region must outlive it.
  History(std::span<Step> steps, const ExpressionGraph& graph, Region& region, Start start, Journal& journal);

  Strata at(double years);

 private:
  using StepFields = std::map<std::string, FieldValues>;

  void restart();
  void begin_interval(double years, double events_after);
  double next_stop(double after) const;
  void advance(Strata& strata, double years);
  StepFields fields_of(std::size_t step, const Moment& moment);
  void apply(std::size_t step, const StepFields& fields, const Stride& stride, Strata& strata);
  const Grains& grains_of(std::size_t step);

  std::span<Step> steps_;
  const ExpressionGraph& graph_;
  Region& region_;
  Start start_;
  Interpreter interpreter_;
  std::size_t first_timed_ = 0;  ///< 0 if none is
  bool has_ladder_ = false;
  std::vector<std::optional<Grains>> grains_;

  std::optional<Strata> state_;
  double state_years_ = 0;
  double next_years_ = 0;
  std::vector<StepFields> interval_fields_;  ///< empty for a step that is idle until `next_years_`
};

}  // namespace patina
