#pragma once

#include "patina/fit/fit.h"

namespace patina {

/// Whether a parameter's value starts with the path of a file that is there.
bool names_file(const std::string& value);

/// The text of a recipe that includes the job's, with the fitted values. `grown` is the parameters of a map that was
/// grown in the fit, whose climate the recipe carries.
std::string fitted_recipe(const FitJob& job, const Fitted& fitted, const Settings& grown);

}  // namespace patina
