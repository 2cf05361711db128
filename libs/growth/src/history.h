#pragma once

#include "step_runner.h"

namespace patina {

/// Runs all regions through the years together, since water joins them.
///
/// The state advances from one fixed age to the next: the events, the ends of spans, and a ladder of ages if some span
/// needs one. Between two of them expressions are held still, and any age is a part of the way from the earlier one.
class History {
 public:
  struct State {
    std::vector<Strata> regions;
    MatterBudgets budgets;
  };

  struct Start {
    std::function<State()> state;
    double years = 0;
    bool is_new = true;  ///< else the events at `years` have happened
  };

  /// There is a runner for each region. They and the water must outlive it. `climate_stops` are fixed ages too.
  History(std::vector<StepRunner*> runners, Water& water, Start start, std::span<const double> climate_stops);

  /// Unless `keeps_state`, the next call starts again.
  State at(double years, bool keeps_state);

 private:
  void restart();
  void begin_interval(double years, double events_after);
  double next_stop(double after) const;
  /// Calls `act(runner, strata)` for each region, and then lets the water flow.
  void run(State& state, const std::function<void(StepRunner&, Strata&)>& act);

  std::vector<StepRunner*> runners_;
  Water& water_;
  Start start_;
  bool has_ladder_;
  std::vector<double> stops_;  ///< the spans' and the climate's, rising

  std::optional<State> state_;
  AgeRange interval_;  ///< the state is at its start
};

}  // namespace patina
