#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "texture_encoding.h"

namespace patina {

/// How the sheen of some texels varies, weighted by how much it adds to their lightness. It sums whole numbers, so
/// their order doesn't matter.
class SheenSpread {
 public:
  void add(const MetallicRoughness& material);
  void add(const SheenSpread& other);

  /// The one level that comes closest to them all.
  float mean() const;
  /// Whether that would be off by a root mean square of more than 1 in CIE lightness.
  bool shows() const;

 private:
  std::array<std::uint64_t, 4> sums_{};  ///< of 1, and of the weight times the sheen to the powers 0, 1 and 2
};

/// Makes the textures of one thickness map, a strip of rows at a time, so that no image is ever held whole. Its
/// arguments must outlive it.
class TextureBaker {
 public:
  /// `tiles` are the map's, at the textures' sizes. With `to_wear`, which is the mesh with a scene, the textures are
  /// for its worn shape in that many triangles.
  TextureBaker(const TexelMaker::Model& model, const std::vector<Tile>& tiles, const ThicknessMap& thickness,
               const Mesh* to_wear = nullptr, std::size_t most_triangles = 0);

  /// The bytes of each map's file for one tile. All are made in one pass, so ask for them together.
  std::vector<std::string> encode(std::size_t tile, std::span<const TextureMap> maps, const TextureEncoding& encoding);

  /// For one thread.
  TexelMaker texel_maker(LayerNeeds needs = {}) const { return {model_, shape_, worn_.get(), layer_count_, needs}; }

  /// For texels that are made other than by `encode`, from any thread. The first `covered` are no gutters.
  void take_note(std::size_t tile, std::span<const Texel> texels, std::size_t covered);

  const SourceMaterials& source() const { return model_.evaluator.source(); }

  const SurfaceShader& shader() const { return shader_; }
  const WornShape& shape() const { return shape_; }
  /// Null if the textures go on the source's mesh.
  const WornAsset* worn() const { return worn_.get(); }

  /// Whether the back of a part's faces can be seen, through its holes or on its flakes.
  bool shows_backs(std::size_t part) const { return shape_.has_holes(part) || (worn_ && worn_->has_flakes(part)); }

  /// Whether any stack can have a film.
  bool may_show_film() const;
  /// Of the part's film, or 0 if none showed in the tiles that were encoded so far.
  float film_index(std::size_t part) const { return shows_film_[part] ? shader_.palettes()[part].film_index : 0; }
  /// The same, whether it showed or not.
  float possible_film_index(std::size_t part) const { return shader_.palettes()[part].film_index; }
  /// The furthest from 0 of those tiles' heights.
  float furthest_um() const { return furthest_um_; }
  /// Of a tile that was encoded.
  const SheenSpread& sheen(std::size_t tile) const { return sheens_[tile]; }

 private:
  /// Gives `take` each map's stored values, a strip at a time, and several maps at once.
  void paint(std::size_t tile, std::span<const TextureMap> maps, const TextureEncoding& encoding,
             const std::function<void(std::size_t map, std::span<const float> rows)>& take);
  std::vector<std::string> encode_tiling(std::span<const TextureMap> maps, const TextureEncoding& encoding);

  const TexelMaker::Model& model_;
  const std::vector<Tile>& tiles_;
  std::size_t layer_count_;
  SurfaceShader shader_;
  WornShape shape_;
  std::unique_ptr<WornAsset> worn_;
  std::deque<std::atomic<bool>> shows_film_;
  std::mutex notes_;
  std::vector<SheenSpread> sheens_;  ///< by tile
  float furthest_um_ = 0;
};

}  // namespace patina
