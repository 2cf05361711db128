#pragma once

#include "patina/pipeline/age.h"

// What one run of `age` and the runs of an `AgeSession` have in common.
namespace patina {

/// Throws for any mistake that shows before the mesh is read.
AgedFiles check_age_job(const AgeJob& job, Journal& journal);

/// Spares the parts that don't age, and throws for any mistake that shows before the bake.
void fit_asset_to_job(Asset& asset, const AgeJob& job, const AgedFiles& files, Journal& journal);

void check_aged_files(const AgeJob& job, const AgedFiles& files, Journal& journal);

/// The GLB and the picture, as far as `files` names them.
void show_aged(const AgeJob& job, const AgedFiles& files, const PreparedSurface& surface, const ThicknessMap& layers,
               const StoredMap& stored_layers, Journal& journal);

/// The texture set, if `files` names one, from the maps on disk.
void export_aged_textures(const AgeJob& job, const AgedFiles& files, Journal& journal);

}  // namespace patina
