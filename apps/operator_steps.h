#pragma once

#include "patina/cli/program.h"
#include "patina/growth/reference.h"

namespace patina {

/// The operators, as words of a command line.
inline std::vector<StepSyntax> operator_steps() {
  std::vector<StepSyntax> steps;
  for (OperatorReference& step : operator_reference()) {
    for (const Parameter& shared : step_parameters()) step.parameters.push_back(shared);
    steps.push_back({step.name, step.help, step.parameters});
  }
  return steps;
}

}  // namespace patina
