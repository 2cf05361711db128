#pragma once

#include <functional>
#include <vector>

namespace patina {

using SearchPoint = std::vector<double>;

/// A sum of squares that is costly to evaluate. A step of 1 in any variable is a large change, and 0.02 a slight one.
struct SquaresProblem {
  SearchPoint usual;  ///< where a variable stays unless moving it helps
  SearchPoint lowest;
  SearchPoint highest;
  /// It may round the point to one that it can evaluate.
  std::function<std::vector<float>(SearchPoint&)> residuals;
  std::function<void(double share_done)> progress;
  bool can_be_exact = false;  ///< some point may have no residuals at all, and is then worth finding
};

double sum_of_squares(const std::vector<float>& residuals);

/// A local minimum. At each point, the variables are varied in order, so put first those that reuse its work. A close
/// match is searched again on either side of the last variable, so put last the one that trades against the others.
SearchPoint minimise_squares(SquaresProblem problem, SearchPoint start);

}  // namespace patina
