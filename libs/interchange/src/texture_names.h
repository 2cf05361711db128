#pragma once

#include "texture_encoding.h"

namespace patina {

/// Names a target's textures by the user's pattern. Its arguments must outlive it.
class TextureNames {
 public:
  /// `others` are maps that `texture_map` doesn't know.
  TextureNames(const ExportTarget& target, const Layout& layout, const ExportOptions& options,
               std::span<const TextureMap> others = {});

  /// The folder that the names start from.
  const std::filesystem::path& folder() const { return folder_; }

  /// Each map of each tile, tile by tile. Throws if the pattern gives two of them one name.
  std::vector<std::filesystem::path> files(const std::vector<std::string>& maps) const;

  /// How a material refers to all tiles of a set: from the folder, and with `<UDIM>` if there are such tiles.
  std::string reference(const std::string& map, const std::string& texture_set) const;

  bool has_udims() const { return has_udims_; }

 private:
  std::string expand(const std::string& map, const std::string& texture_set, const std::string& udim) const;

  const ExportTarget& target_;
  const Layout& layout_;
  const ExportOptions& options_;
  std::span<const TextureMap> others_;
  TextureEncoding encoding_;
  std::filesystem::path folder_;
  bool has_udims_;
};

}  // namespace patina
