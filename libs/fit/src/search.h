#pragma once

#include "target.h"

namespace patina {

/// The job's growth with these values too.
GrowthOptions growth_with(const FitJob& job, const Settings& parameters);

/// The age and the parameters that bring the job's recipe nearest to the target, as it grows on `working`. Where the
/// asset keeps its own paint, the reference's paint is found too, so that it is not mistaken for weathering.
Fitted search(const FitJob& job, const SurfaceMap& working, const Target& target, Journal& journal);

}  // namespace patina
