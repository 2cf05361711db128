#pragma once

#include <set>

#include "gltf_files.h"
#include "gltf_scene.h"
#include "own_materials.h"

namespace patina {

/// A GLB in the making: the source's scene, its new materials without repeats, and the images of its tiles.
class AssetGlb {
 public:
  explicit AssetGlb(const GltfModel& model);

  OwnMaterials& own() { return own_; }
  Scene& scene() { return scene_; }

  /// It is named after the piece's own. If that lies on several texture sets, as on levels of detail, the later ones
  /// add their names; and if on several tiles of a set, each adds its number.
  int add_material(Json material, const Piece& piece, bool is_by_tile);

  /// The numbers of a tile's textures by their names. `encode` gives their files, at the first call for the tile.
  const std::map<std::string, int>& tile_textures(std::size_t index, const std::function<TextureFiles()>& encode);

  /// `extras` go into the document's "asset".
  Scene finish(const Json& extras, MaterialBinding binding);

 private:
  const Tile& tile(std::size_t index) const { return model_.surface.layout->tiles[index]; }

  const GltfModel& model_;
  Mesh flat_;
  const Mesh& mesh_;
  Scene scene_;
  std::size_t image_count_;
  std::map<int, std::set<std::size_t>> material_tiles_;
  std::map<std::pair<int, Json>, int> materials_;
  std::map<std::size_t, std::map<std::string, int>> tile_textures_;
  OwnMaterials own_;
};

void add_extras(Json& owner, const Json& extras);

}  // namespace patina
