#include "patina/core/asset_folder.h"

#include <algorithm>

#include "patina/core/error.h"
#include "write_guard.h"

namespace patina {

AssetFolder::AssetFolder(const std::filesystem::path& asset, const std::vector<std::filesystem::path>& allowed)
    : folders_{real_path(asset.parent_path()), real_path(asset).parent_path()} {
  for (const std::filesystem::path& folder : allowed) {
    if (std::error_code unknown; !is_directory(folder, unknown)) {
      fail_usage("--allow-folder {}: there is no such folder", folder.string());
    }
    folders_.push_back(real_path(folder));
  }
}

bool AssetFolder::holds(const std::filesystem::path& file) const {
  const std::filesystem::path real = real_path(file);
  return std::ranges::any_of(folders_, [&](const std::filesystem::path& folder) {
    return (folder / "").native().size() < real.native().size() && real.native().starts_with((folder / "").native());
  });
}

void AssetFolder::require(const std::filesystem::path& file, const std::filesystem::path& owner) const {
  if (holds(file)) return;
  const std::filesystem::path real = real_path(file).lexically_proximate(std::filesystem::current_path());
  fail(
      "{}: it names {}, which is outside the asset's folder, where only images are read; if that file belongs to the "
      "asset, give --allow-folder {}",
      owner.string(), real.string(), real.has_parent_path() ? real.parent_path().string() : ".");
}

std::filesystem::path asset_path(const std::filesystem::path& map_file, const std::filesystem::path& stored) {
  return map_file.empty() ? stored : (real_path(map_file).parent_path() / stored).lexically_normal();
}

}  // namespace patina
