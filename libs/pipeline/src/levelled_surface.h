#pragma once

#include <list>

#include "patina/interchange/exporter.h"
#include "patina/pipeline/stages.h"
#include "patina/transfer/transfer.h"

namespace patina {

/// A surface together with its asset's lower levels of detail, which is what export writes. Each level lies on texture
/// sets of its own, and gets the layers of the finest by a transfer.
class LevelledSurface {
 public:
  /// `finest` and the journal must outlive it.
  LevelledSurface(const PreparedSurface& finest, const ExportOptions& options, ExportKind kind, Journal& journal);

  Exporter& exporter() { return exporter_.value(); }
  /// `layers` are the finest level's. Returns the files.
  std::vector<std::filesystem::path> write(const ExportTarget& target, const ThicknessMap& layers, WithMesh with_mesh);
  /// What is left of an earlier set of that name, which had more keys, is set aside.
  void write_ages(const ExportTarget& target, const AgeSeries& series);

 private:
  struct Level {
    PreparedSurface surface;
    std::optional<Transfer> transfer;
  };

  void add_level(const PreparedSurface& finest, int number, Mesh mesh, Journal& journal);
  ThicknessMap on_all_levels(const ThicknessMap& layers) const;

  std::list<Level> levels_;
  PreparedSurface all_;  ///< empty if there are no lower levels
  ExportOptions options_;
  Journal& journal_;
  std::optional<Exporter> exporter_;
};

}  // namespace patina
