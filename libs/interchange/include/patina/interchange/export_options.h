#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "patina/core/parameters.h"
#include "patina/picture/image_files.h"

namespace patina {

enum class Packing { gltf, unreal, hdrp, separate };
enum class MaskPacking { none, rgba, vertices };
enum class TextureFormat { automatic, png, png16, exr, jpeg, webp };

/// Where an exported mesh stands.
enum class MeshSpace {
  upright,  ///< the source's size and origin, turned so that +Y is up, as glTF requires
  source,   ///< the source's own coordinates
  metres,   ///< as `upright`, at the size that it was aged at
};

struct ExportOptions {
  MeshSpace space = MeshSpace::upright;
  bool masks_only = false;
  MaskPacking mask_packing = MaskPacking::none;
  Packing packing = Packing::gltf;
  TextureFormat texture_format = TextureFormat::automatic;
  int texture_quality = 90;
  bool three_textures = false;
  Primaries texture_primaries = Primaries::rec709;
  std::optional<std::vector<std::string>> textures;
  std::vector<std::string> channels;  ///< "NAME=SOURCE,SOURCE,..."
  std::optional<std::vector<std::string>> mask_layers;
  std::string texture_name = "{name}_{set}_{map}.{udim}.{frame}";
  std::optional<int> texture_size;
  std::optional<int> max_triangles;
  Thickness height_range{32'767.5};  ///< so that a 16-bit step is a micrometre
  std::optional<Thickness> mask_thickness;
  std::optional<PatternLength> voxel_size;

  void declare(Parameters& p);
};

/// The flags that only a folder of textures heeds.
inline constexpr std::array texture_folder_flags{"packing",  "channels",     "texture-colour-space",
                                                 "textures", "texture-name", "height-range"};

}  // namespace patina
