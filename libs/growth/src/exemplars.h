#pragma once

#include "plan.h"

namespace patina {

void declare_exemplars(Parameters& p, GrowthOptions& options);

/// What is settled before the exemplars are.
struct PlannedParts {
  const std::vector<PartInfo>& parts;
  const std::list<PartGroup>& groups;
  const Settings& tints;  ///< the materials whose colours were set
  const Settings& layer_materials;
};

/// Learns the exemplars that the options name, and gives them to the header's stacks. Adds what it learnt to `notices`.
void add_exemplars(const GrowthOptions& options, const PlannedParts& planned, ThicknessHeader& header, Inputs& inputs,
                   std::vector<std::string>& notices);

}  // namespace patina
