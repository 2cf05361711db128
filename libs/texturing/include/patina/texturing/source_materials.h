#pragma once

#include "patina/core/journal.h"
#include "patina/mesh/mesh.h"
#include "patina/picture/image.h"

namespace patina {

/// The asset's own material at a point, with its factors, textures and vertex colours. Colours are linear Rec.709.
struct SourceSample {
  V3f base_colour{0};
  /// 1 on an opaque material. On a cut-out it is a short ramp that passes a half at the hole's edge.
  float alpha = 1;
  float roughness = 0;
  float metalness = 0;
  float specular = 1;   ///< multiplies a non-metal's usual 4% sheen
  float occlusion = 1;  ///< 1 is open
  V3f emission{0};
  float transmission = 0;  ///< the share of a non-metal's diffuse light that goes straight on, tinted by its colour
  V3f normal{0};           ///< unit, in model space, on the front side, with the normal texture's tilt
};

/// How a texture's values are meant.
enum class TextureScale { data, colour };

/// The one evaluator of the source's materials. A texture is decoded when it is first read; one that can't be gets a
/// warning and is left out. UDIM sets are read through a cache of bounded size, and a tile that is damaged, gone or
/// changed throws. All functions may be called from any thread. The mesh and the journal must outlive it.
///
/// `weights` are those of the triangle's second and third corners. `footprint_m` is the width on the model to average
/// over, and 0 gives the textures' finest detail.
class SourceMaterials {
 public:
  SourceMaterials(const Mesh& mesh, Journal& journal);
  ~SourceMaterials();
  SourceMaterials(const SourceMaterials&) = delete;
  SourceMaterials& operator=(const SourceMaterials&) = delete;

  SourceSample at(std::uint32_t triangle, const V2f& weights, float footprint_m) const;

  /// `at(...).alpha` alone, which is quicker.
  float alpha(std::uint32_t triangle, const V2f& weights, float footprint_m = 0) const;

  /// What the normal texture adds to the smooth normal, within the surface; 0 if there is none. The texture is read
  /// `shift_m` further along the triangle's plane, which may be past its edge.
  V3f tilt(std::uint32_t triangle, const V2f& weights, float footprint_m, const V3f& shift_m = V3f(0)) const;

  /// One texture of the triangle's material, such as an extension's. 1 if `use` is none.
  V4f sample(const TextureUse& use, TextureScale scale, std::uint32_t triangle, const V2f& weights,
             float footprint_m) const;

  /// Whether a texture or vertex colours make more than the normal vary over the part.
  bool varies(std::size_t part) const;

  /// Of the part's finest texture of colour, roughness, metalness, opacity or normals, as a mean over its area. 0 if it
  /// has none.
  double texels_per_metre(std::size_t part) const;

  /// Empties the cache of UDIM sets, once some tiles are done with. Nothing may be read meanwhile.
  void release_tiles() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A texture that is not a UDIM set, with what the asset says of its colours. Throws if it can't be read.
Image decode_source_texture(const SourceTexture& texture);

}  // namespace patina
