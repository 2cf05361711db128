#pragma once

#include <Imath/ImathMatrix.h>

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "patina/core/texel_pair.h"
#include "patina/core/vectors.h"

namespace patina {

inline constexpr std::size_t max_triangles = 100'000'000;
inline constexpr std::size_t max_parts = 65'535;

/// One file of a UDIM set.
struct TextureTile {
  int udim = 1001;
  std::string file;
  std::string hash;  ///< as it was when the mesh was imported

  bool operator==(const TextureTile&) const = default;
};

/// What the asset says of an image's colours. If it says nothing, integers are sRGB and floats are linear.
enum class TextureColours { unstated, linear, acescg };

/// An image of the asset, still encoded as it was in its file; or a UDIM set, whose files stay where they are.
struct SourceTexture {
  std::string name;                  ///< a file name, whose extension gives the format
  std::string bytes;                 ///< empty if the file is missing, and for a UDIM set
  std::vector<TextureTile> tiles{};  ///< in the order of their numbers
  TextureColours colours = TextureColours::unstated;

  bool is_missing() const { return bytes.empty() && tiles.empty(); }
};

/// A texture, the channel of it to read, and how it lies on the surface.
struct TextureUse {
  int texture = -1;  ///< into `Mesh::textures`; -1 for none
  int channel = 0;   ///< 3 is alpha, or the grey of an image that has none
  int uv_set = 0;    ///< as the source numbers them
  /// From that set to the image, as `uv * transform`. V is up in both.
  Imath::M33f transform{};
  /// `Mesh::source_uvs` are that set, already transformed. Otherwise the set is in `Mesh::uv_sets`.
  bool on_source_uvs = true;
  std::array<TextureWrap, 2> wrap{};  ///< in u and in v
  bool is_nearest = false;            ///< enlarged, its texels are sharp squares
  bool may_be_height = false;         ///< a bump slot, which files fill with normals or with grey heights
  V4f fallback{1};                    ///< stands in if the image can't be read
  V4f gain{1};                        ///< the image's values are multiplied by this,
  V4f bias{0};                        ///< and then this is added

  explicit operator bool() const { return texture >= 0; }
};

/// What a material's opacity does: nothing, cut holes, or let light through.
enum class AlphaMode { opaque, mask, blend };

/// The older workflow of KHR_materials_pbrSpecularGlossiness. The base colour's texture multiplies `diffuse`.
struct SpecularGlossiness {
  V3f diffuse{1};
  V3f specular{1};
  float glossiness = 1;
  TextureUse texture{};  ///< the specular colour in sRGB, and glossiness in alpha
};

/// The asset's own material, in glTF's metallic-roughness terms. A texture multiplies its factor. `SourceMaterials`
/// evaluates it at a point.
struct SourceMaterial {
  std::string name;
  V4f base_colour{0.8F, 0.8F, 0.8F, 1};  ///< linear Rec.709, and opacity
  float roughness = 0.5F;
  float metalness = 0;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float transmission = 0;
  float specular = 1;  ///< multiplies a non-metal's usual 4% sheen
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;  ///< for a mask
  V3f emission{0};            ///< linear
  bool double_sided = true;
  TextureUse base_colour_texture;  ///< sRGB, with opacity in its alpha unless there is an `opacity_texture`
  TextureUse opacity_texture;
  TextureUse roughness_texture;
  TextureUse metalness_texture;
  TextureUse normal_texture;  ///< tangent space, green up
  TextureUse occlusion_texture;
  TextureUse emission_texture;  ///< sRGB
  /// Those of glTF's material extensions, by their keys, such as "transmissionTexture".
  std::map<std::string, TextureUse> extension_textures;
  /// If there is one, the base colour, roughness and metalness above are what its factors come to.
  std::optional<SpecularGlossiness> specular_glossiness;
};

/// Where a part stands in the source's scene.
struct PartOrigin {
  int node = -1;
  int instance = -1;              ///< among the node's GPU instances, if it has any
  std::vector<int> primitives{};  ///< of the node's mesh
};

/// The triangles of one object that have one material. Users choose parts by either name.
struct Part {
  std::string object;         ///< no two objects have one name: later ones are "Bolt@2", "Bolt@3"...
  int material = 0;           ///< into `Mesh::materials`
  bool occluder = false;      ///< it shelters the others, has no texels and doesn't age
  bool surroundings = false;  ///< an occluder from another file, so no part of the asset
  /// Turns and moves the object's own frame to where it stands in model space. It has no scale.
  Imath::M44d placement{};
  PartOrigin origin{};
  bool spared = false;   ///< an occluder only because no recipe touches it; it still counts for bounds and framing
  int shares_with = -1;  ///< an earlier instance of the same mesh, whose texels are this one's too
};

using Triangle = std::array<std::uint32_t, 3>;

/// Triangles in model space: metres, +Y up, counter-clockwise seen from outside. A vertex belongs to one part and one
/// tile, and is split wherever an attribute differs. UVs have V up.
struct Mesh {
  std::vector<V3f> positions;
  std::vector<V3f> normals;     ///< unit
  std::vector<V2f> source_uvs;  ///< as the part's main texture sees them; empty if the source had none
  std::vector<V2f> map_uvs;     ///< 0..1 within the triangle's tile; empty until the mesh has an atlas
  std::vector<V4f> colours;     ///< linear RGBA; empty if the source had none
  /// The frame of the source's normal textures, as glTF's TANGENT. Empty, or zero on a part, if there is none.
  std::vector<V4f> tangents;
  /// By the source's numbers. A set is empty unless a texture needs it, not being `on_source_uvs`.
  std::vector<std::vector<V2f>> uv_sets;

  std::vector<Triangle> triangles;
  std::vector<std::uint16_t> triangle_parts;  ///< into `parts`
  std::vector<std::uint16_t> triangle_tiles;  ///< into the map's tiles; meaningless for an occluder
  /// Twice the triangle's number among those of its part's primitives, plus 1 if its last two corners are swapped.
  std::vector<std::uint32_t> triangle_origins;

  std::vector<Part> parts;
  std::vector<SourceMaterial> materials;
  std::vector<SourceTexture> textures;

  /// Takes the source file's coordinates to model space, as `point * source_to_model`.
  Imath::M44d source_to_model;
  /// From metres with +Y up to the source file's coordinates, by the unit and the axis that the file declares.
  Imath::M44d declared_to_source;
  /// The source's `Scene`, encoded. Null, with no origins, if the mesh was made in memory or stored in version 1.
  std::shared_ptr<const std::string> scene;
  double detail_scale = 1;  ///< see `detail_scale_of`
};

}  // namespace patina
