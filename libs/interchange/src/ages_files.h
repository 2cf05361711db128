#pragma once

#include "export_model.h"
#include "patina/interchange/age_series.h"

namespace patina {

/// Writes an asset that holds every age: a GLB, a page, or a JSON or MaterialX file with its textures beside it.
void write_ages_files(ExportModel& model, const ExportTarget& target, const AgeSeries& series);

}  // namespace patina
