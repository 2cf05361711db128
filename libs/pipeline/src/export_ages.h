#pragma once

#include "patina/pipeline/export.h"

namespace patina {

/// Writes one asset that holds the ages of all these thickness maps. Its textures' names start with `name`.
void export_ages(const ExportJob& job, const std::vector<std::filesystem::path>& maps, const std::string& name,
                 Journal& journal);

}  // namespace patina
