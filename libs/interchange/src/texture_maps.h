#pragma once

#include "patina/interchange/export_options.h"
#include "patina/picture/image_files.h"
#include "texels.h"

namespace patina {

/// One image of a texture set.
struct TextureMap {
  enum class Scale { data, colour, height };

  std::string name;
  int channels = 1;
  Scale scale = Scale::data;
  std::function<V4f(Site)> value;  ///< linear; a height is in micrometres
};

/// The name of a layer's mask.
std::string mask_name(const std::string& layer);

/// The maps that the options ask for in a folder. Throws for an unknown name.
std::vector<std::string> chosen_maps(const ExportOptions& options, const ThicknessHeader& header, bool with_opacity);

/// Any map but a mask. `texels` must outlive it.
TextureMap material_map(const std::string& name, const TexelMap& texels, Packing packing);

/// `thickness` must outlive it.
TextureMap mask_map(const Layer& layer, const ThicknessMap& thickness, const ExportOptions& options);

/// Calls `encode` with each number below `count`, for as many images of the tile at once as memory allows.
void for_each_map(std::size_t count, const Tile& tile, const std::function<void(std::size_t)>& encode);

/// The bytes of a map's file for one tile. `sites` are its `filled_sites`.
std::string encode_texture(const TextureMap& map, const Tile& tile, std::span<const Site> sites, TextureFormat format,
                           Thickness height_range = {1}, ImageNotes notes = {});

}  // namespace patina
