#pragma once

#include "export_model.h"
#include "patina/interchange/age_series.h"

namespace patina {

/// Writes an asset that holds every age: a GLB, a page, or a JSON or MaterialX file with its textures beside it.
/// `side_files` are the hashes of other files that it goes with, by name. Returns the textures' files.
std::vector<std::filesystem::path> write_ages_files(ExportModel& model, const ExportTarget& target,
                                                    const AgeSeries& series, const Settings& side_files);

}  // namespace patina
