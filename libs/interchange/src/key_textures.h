#pragma once

#include "keyed_ages.h"
#include "patina/scene/scene.h"

namespace patina {

/// Such as "timing_03". `kind` is "basecolor", "surface", "timing" or "normal".
std::string key_map_name(std::string_view kind, std::size_t key);

/// The textures of an asset that holds every age, as docs/ages.md describes them. Its arguments must outlive it.
class KeyTextures {
 public:
  KeyTextures(const KeyedAges& ages, const std::vector<Tile>& tiles, const TextureEncoding& encoding, Packing packing);

  /// Their names and kinds. They have no `value`.
  const std::vector<TextureMap>& maps() const { return maps_; }
  bool has_opacity() const { return has_opacity_; }
  /// Of the two, the one that is nearer to the last key's normals.
  std::size_t last_normal() const { return last_normal_; }

  /// In the order of `maps`.
  TextureFiles encode(std::size_t tile) const;

  /// The keys' ages and textures, in the format's terms. `refer` gives what stands for a map, by its name.
  Json describe(const std::function<Json(const std::string&)>& refer) const;

 private:
  /// Gives a row of a tile, as its file holds it.
  using RowMaker = std::function<void(std::size_t tile, int y, std::span<float> row)>;

  void add(TextureMap map, const TextureEncoding& encoding, RowMaker rows);
  void choose_normals();
  std::vector<float> relief_shares(std::size_t key, std::size_t tile) const;

  const KeyedAges& ages_;
  const std::vector<Tile>& tiles_;
  bool has_opacity_ = false;
  std::size_t worn_key_ = 0;  ///< the one that has the second normals
  std::size_t last_normal_ = 1;
  std::vector<TextureMap> maps_;
  std::vector<TextureEncoding> encodings_;  ///< by map
  std::vector<RowMaker> rows_;
};

/// The width of the largest of a scene's meshes, in their own coordinates. A seed's pattern is in proportion to it.
double largest_mesh_size(const Scene& scene);

}  // namespace patina
