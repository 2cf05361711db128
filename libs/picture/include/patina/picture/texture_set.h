#pragma once

#include <filesystem>
#include <optional>

namespace patina {

/// One channel of an image file.
struct TextureChannel {
  std::filesystem::path file;
  int channel = 0;
  bool is_inverted = false;  ///< the value is 1 minus the channel, as roughness is of gloss
};

/// The files of one material, as scanning libraries and texturing programs name them.
struct TextureSet {
  std::string name;  ///< "wall" for wall_basecolor_2k.jpg
  std::filesystem::path colour;
  bool is_albedo = false;  ///< the colour's name, or another map beside it, says that it holds no light
  std::optional<std::filesystem::path> normal{};
  bool is_green_down = false;  ///< the normal map is DirectX's
  std::optional<TextureChannel> height{};
  std::optional<TextureChannel> roughness{};
  std::optional<TextureChannel> metalness{};
  std::optional<TextureChannel> occlusion{};
};

/// The set that `file` belongs to: the images beside it whose names differ only in the word for the map, such as
/// `diff`, `nor_gl`, `Roughness` or `arm`, and in their format. `file` is any of them, or a folder that holds one set.
/// No image is read. Throws if the set has no colour, or if a folder has several sets.
TextureSet find_texture_set(const std::filesystem::path& file);

}  // namespace patina
