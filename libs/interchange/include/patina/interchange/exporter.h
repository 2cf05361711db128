#pragma once

#include <filesystem>
#include <memory>

#include "patina/interchange/age_series.h"
#include "patina/interchange/export_options.h"
#include "patina/interchange/export_target.h"
#include "patina/maps/thickness_map.h"
#include "patina/mesh/mesh.h"

namespace patina {

class ExportModel;

inline bool can_hold_every_age(ExportKind kind) {
  return kind == ExportKind::glb || kind == ExportKind::page || kind == ExportKind::age_textures ||
         kind == ExportKind::materialx;
}

/// Throws unless `Exporter::write_ages` can write to this output with these options. It is quick.
void check_ages_output(const std::filesystem::path& output, const ExportOptions& options);

/// Whether what `write_mesh` writes goes with the other files.
enum class WithMesh { no, yes };

/// Writes a model's thickness maps in other programs' formats. Make one for a model, and call it for each frame. All
/// that it is given must outlive it.
class Exporter {
 public:
  Exporter(const SurfaceMap& surface, const Mesh& mesh, const ExportOptions& options, Journal& journal);
  ~Exporter();
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;

  /// Whether a channel of the surface map is needed here, for `read_surface_map`.
  static bool needs_channel(std::string_view channel);

  /// The files of this target alone, in the order that they are written. The mesh that goes beside textures is not
  /// among them, since all frames share it.
  std::vector<std::filesystem::path> files(const ExportTarget& target, const ThicknessHeader& header) const;

  /// No file is replaced unless all could be written. Returns the files, whose packed masks leave out empty layers.
  std::vector<std::filesystem::path> write(const ExportTarget& target, const ThicknessMap& thickness,
                                           WithMesh with_mesh = WithMesh::no);

  /// Writes one asset that holds every age. All its files appear together. Returns those of its textures.
  std::vector<std::filesystem::path> write_ages(const ExportTarget& target, const AgeSeries& series);

  /// Writes the mesh that the target's textures fit, if it has any and the source's UVs won't do.
  void write_mesh(const ExportTarget& target);

 private:
  std::unique_ptr<ExportModel> model_;
  Settings side_files_;  ///< the hash of the mesh by its name, if that went beside the textures
};

}  // namespace patina
