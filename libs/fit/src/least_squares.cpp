// Gauss and Newton's method in a trust region (Nocedal and Wright, Numerical Optimization, chapters 4 and 10). The
// residuals' slopes cost one evaluation a variable and give the whole quadratic, for which a search that saw only their
// sum would need one for each pair of variables. Between such rounds, each step corrects the slopes
// (Broyden 1965). NLopt finds the best step within the region and the bounds.
#include "least_squares.h"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace patina {
namespace {

/// How often the slopes are measured, for a match that can be told from its reference and for one that can't.
constexpr int most_rough_rounds = 2;
constexpr int most_rounds = 14;
constexpr int most_steps_a_round = 8;
/// A variable goes 1 from its usual value only if that lowers the sum by this share.
constexpr double reluctance = 0.025;
/// A sum far below what can be seen.
constexpr double negligible_sum = 1e-4;
/// A sum that can barely be seen.
constexpr double close_sum = 1;
constexpr double hollow_width = 0.15;
constexpr double slight = 0.06;

double inner_product(const std::vector<float>& first, const std::vector<float>& second) {
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

struct Trial {
  SearchPoint point;
  std::vector<float> residuals;
  double merit = 0;  ///< lower is better

  Trial(const SquaresProblem& problem, SearchPoint at) : point(std::move(at)), residuals(problem.residuals(point)) {
    merit = std::log(sum_of_squares(residuals) + negligible_sum);
    for (std::size_t i = 0; i < point.size(); ++i) merit += reluctance * std::pow(point[i] - problem.usual[i], 2);
  }
};

/// The change of the merit by a step s: 2 slope.s + s.curvature.s.
struct Quadratic {
  std::vector<double> slope;
  std::vector<std::vector<double>> curvature;

  static double evaluate(unsigned count, const double* step, double* gradient, void* data) {
    const auto& self = *static_cast<const Quadratic*>(data);
    double value = 0;
    for (unsigned i = 0; i < count; ++i) {
      const double bend = std::inner_product(step, step + count, self.curvature[i].begin(), 0.0);
      value += step[i] * (2 * self.slope[i] + bend);
      if (gradient != nullptr) gradient[i] = 2 * (self.slope[i] + bend);
    }
    return value;
  }
};

/// Of the residuals, by each variable.
using Slopes = std::vector<std::vector<float>>;

Slopes slopes_at(const SquaresProblem& problem, const Trial& here, double probe) {
  Slopes slopes;
  for (std::size_t i = 0; i < here.point.size(); ++i) {
    SearchPoint beside = here.point;
    if (problem.lowest[i] == problem.highest[i]) {
      slopes.emplace_back(here.residuals.size());
      continue;
    }
    const bool has_room_above = problem.highest[i] - beside[i] >= std::min(probe, beside[i] - problem.lowest[i]);
    beside[i] = std::clamp(beside[i] + (has_room_above ? probe : -probe), problem.lowest[i], problem.highest[i]);
    std::vector<float>& slope = slopes.emplace_back(problem.residuals(beside));
    const double run = beside[i] - here.point[i];
    for (std::size_t k = 0; k < slope.size(); ++k) slope[k] = run == 0 ? 0 : (slope[k] - here.residuals[k]) / run;
  }
  return slopes;
}

/// By the least change with which they would have foretold this step.
void correct(Slopes& slopes, const SearchPoint& step, const Trial& from, const Trial& to) {
  const double length2 = std::inner_product(step.begin(), step.end(), step.begin(), 1e-12);
  for (std::size_t k = 0; k < to.residuals.size(); ++k) {
    double surprise = to.residuals[k] - from.residuals[k];
    for (std::size_t i = 0; i < step.size(); ++i) surprise -= slopes[i][k] * step[i];
    for (std::size_t i = 0; i < step.size(); ++i) slopes[i][k] += static_cast<float>(surprise * step[i] / length2);
  }
}

Quadratic quadratic_at(const SquaresProblem& problem, const Trial& here, const Slopes& slopes) {
  const std::size_t count = here.point.size();
  const double sum = sum_of_squares(here.residuals) + negligible_sum;
  Quadratic model{{}, std::vector<std::vector<double>>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    model.slope.push_back(inner_product(slopes[i], here.residuals) / sum +
                          reluctance * (here.point[i] - problem.usual[i]));
    for (std::size_t j = 0; j < count; ++j)
      model.curvature[i].push_back(inner_product(slopes[i], slopes[j]) / sum + (i == j ? reluctance : 0));
  }
  return model;
}

SearchPoint best_within(const SquaresProblem& problem, Quadratic& model, SearchPoint point, double radius) {
  const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> search(nlopt_create(NLOPT_LD_LBFGS, point.size()),
                                                                 nlopt_destroy);
  if (!search) throw std::bad_alloc();
  std::vector<double> lowest;
  std::vector<double> highest;
  for (std::size_t i = 0; i < point.size(); ++i) {
    lowest.push_back(std::clamp(problem.lowest[i] - point[i], -radius, 0.0));
    highest.push_back(std::clamp(problem.highest[i] - point[i], 0.0, radius));
  }
  nlopt_set_lower_bounds(search.get(), lowest.data());
  nlopt_set_upper_bounds(search.get(), highest.data());
  nlopt_set_min_objective(search.get(), Quadratic::evaluate, &model);
  nlopt_set_xtol_abs1(search.get(), 1e-7);
  nlopt_set_maxeval(search.get(), 5000);
  std::vector<double> step(point.size());
  double change = 0;
  // However it ends, it leaves the best step that it found, and that is tried before it is taken.
  nlopt_optimize(search.get(), step.data(), &change);
  for (std::size_t i = 0; i < point.size(); ++i) point[i] += step[i];
  return point;
}

/// Whether it is worth refining past what can be seen.
bool is_close(const SquaresProblem& problem, const Trial& trial) {
  return problem.can_be_exact && sum_of_squares(trial.residuals) < close_sum;
}

Trial descend(const SquaresProblem& problem, SearchPoint start) {
  constexpr double least_radius = 0.02;
  constexpr double least_gain = 0.02;
  Trial best(problem, std::move(start));
  double radius = 0.8;
  for (int round = 0; round < (is_close(problem, best) ? most_rounds : most_rough_rounds) && !best.point.empty();
       ++round) {
    problem.progress(1 - std::exp2(-round));
    Slopes slopes = slopes_at(problem, best, std::clamp(radius / 6, 0.04, 0.1));
    const double first_merit = best.merit;
    for (int steps = 0, idle = 0; steps < most_steps_a_round && idle < 3; ++steps) {
      Quadratic model = quadratic_at(problem, best, slopes);
      Trial trial(problem, best_within(problem, model, best.point, radius));
      SearchPoint step = trial.point;
      double length = 0;
      for (std::size_t i = 0; i < step.size(); ++i) length = std::max(length, std::abs(step[i] -= best.point[i]));
      if (length == 0) break;
      correct(slopes, step, best, trial);
      const double gain = best.merit - trial.merit;
      idle = gain < least_gain ? idle + 1 : 0;
      const double share_of_hope = std::expm1(-gain) / Quadratic::evaluate(step.size(), step.data(), nullptr, &model);
      if (gain > 0 && share_of_hope > 0.6) radius = std::min(1.6 * radius, 1.2);
      if (!(gain > 0) || share_of_hope < 0.25) radius = std::max(length / 2, least_radius);
      if (gain > 0) best = std::move(trial);
    }
    if (first_merit - best.merit < least_gain) break;
    if (!problem.can_be_exact && sum_of_squares(best.residuals) < close_sum) break;
    // Stale slopes may have shrunk it.
    radius = std::max(radius, 0.3);
  }
  return best;
}

/// Slight changes of many variables can stand in for one true change, so it is tried again without them.
Trial descend_and_prune(const SquaresProblem& problem, SearchPoint start) {
  Trial free = descend(problem, std::move(start));
  SquaresProblem fewer = problem;
  fewer.progress = [](double /*share_done*/) {};
  SearchPoint near = free.point;
  for (std::size_t i = 0; i < near.size(); ++i) {
    if (std::abs(near[i] - problem.usual[i]) < slight) near[i] = fewer.lowest[i] = fewer.highest[i] = problem.usual[i];
  }
  if (near == free.point) return free;
  const Trial held = is_close(problem, free) ? descend(fewer, near) : Trial(problem, near);
  return held.merit < free.merit ? held : free;
}

}  // namespace

double sum_of_squares(const std::vector<float>& residuals) {
  return inner_product(residuals, residuals);
}

SearchPoint minimise_squares(SquaresProblem problem, SearchPoint start) {
  Trial best = descend_and_prune(problem, std::move(start));
  problem.progress = [](double /*share_done*/) {};
  // Variables that trade against each other make a long valley with several hollows, so it is searched on either side.
  // The hollows differ so little that the deepest matters only when the match is all but exact.
  for (const double side : {1, -1}) {
    if (!is_close(problem, best) || sum_of_squares(best.residuals) < negligible_sum || best.point.empty()) break;
    SearchPoint beyond = best.point;
    beyond.back() += side * hollow_width;
    if (beyond.back() <= problem.lowest.back() || beyond.back() >= problem.highest.back()) continue;
    SquaresProblem half = problem;
    (side > 0 ? half.lowest : half.highest).back() = beyond.back();
    const Trial other = descend_and_prune(half, beyond);
    if (other.merit < best.merit) best = descend_and_prune(problem, other.point);
  }
  return best.point;
}

}  // namespace patina
