#pragma once

#include <filesystem>
#include <vector>

namespace patina {

/// The files that belong to an asset: those in and below its folder, or a folder that the user allows. An asset may
/// come from anyone, and may name any file, so only these may be copied into an output as they are.
class AssetFolder {
 public:
  /// It holds nothing.
  AssetFolder() = default;
  /// If `asset` is a symbolic link, the folders of both the link and its target count.
  explicit AssetFolder(const std::filesystem::path& asset, const std::vector<std::filesystem::path>& allowed = {});

  /// Symbolic links are resolved.
  bool holds(const std::filesystem::path& file) const;
  /// Throws unless it holds `file`, which `owner` names.
  void require(const std::filesystem::path& file, const std::filesystem::path& owner) const;

 private:
  std::vector<std::filesystem::path> folders_;
};

/// Where a file of the asset is, from the path that a map stores for it: see `path_from`.
std::filesystem::path asset_path(const std::filesystem::path& map_file, const std::filesystem::path& stored);

}  // namespace patina
