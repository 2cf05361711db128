#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace patina {

enum class ExportKind {
  glb,
  page,
  textures,
  age_textures,  ///< a JSON file that lists the textures of every age, which lie beside it
  materialx,
  usd,
  usd_package,
  volume
};

/// Judged by the extension. A path with none, or with a closing slash, is a folder for textures.
ExportKind export_kind(const std::filesystem::path& output);

/// Where one thickness map goes.
struct ExportTarget {
  std::filesystem::path output;  ///< a file, or a folder for textures
  std::string name;              ///< starts the names of the textures and of their mesh
  std::optional<int> frame;      ///< in a sequence
  std::string job_hash;          ///< every file carries it, so that a rerun can tell that it is up to date
  /// One USD file holds a whole time-lapse. Each frame is a time sample, and writes only its textures; then a target
  /// that lists the frames writes only that file, given the thickness map of any of them.
  bool is_time_sample = false;
  std::vector<int> time_samples{};
};

}  // namespace patina
