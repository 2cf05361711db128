#pragma once

#include <deque>

#include "export_model.h"
#include "patina/core/files.h"

// The exports whose textures are files: a folder, MaterialX, and USD, whose package holds them.
namespace patina {

/// The maps that an output of this kind has files for.
std::vector<std::string> map_names(const Mesh& mesh, const ExportOptions& options, ExportKind kind,
                                   const ThicknessHeader& header);

/// Fills a pending file for each texture, and last the document if that is the target. Any others go in front.
/// `side_files` are the hashes of other files that the document goes with, by name.
void fill_texture_files(ExportModel& model, const ExportTarget& target, const ThicknessMap& thickness,
                        Settings side_files, std::deque<PendingFile>& pending);

std::string encode_usd_package(ExportModel& model, const ExportTarget& target, const ThicknessMap& thickness);

/// Writes the USD file of a target that lists its time samples.
void write_usd_samples(ExportModel& model, const ExportTarget& target, const ThicknessMap& thickness);

/// The mesh that the target's textures fit, or null if it has none or the source's UVs will do. Its hash goes into
/// `side_files`.
std::unique_ptr<PendingFile> pending_mesh(const ExportModel& model, const ExportTarget& target, Settings& side_files);

}  // namespace patina
