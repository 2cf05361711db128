#pragma once

#include "texture_maps.h"

namespace patina {

/// A texture of the user's own, as --channels gives it: "NAME=SOURCE,SOURCE,...".
struct ChannelChoice {
  /// Throws unless it has a name and sources.
  explicit ChannelChoice(const std::string& text);

  /// Throws for an unknown source, or if they don't fit in a texture.
  TextureMap map(std::span<const Layer> layers, const ExportOptions& options) const;

  std::string name;
  std::vector<std::string> sources;
};

}  // namespace patina
