#pragma once

#include "patina/scene/scene.h"
#include "texture_maps.h"

namespace patina {

/// The glTF extension of a material that holds every age.
inline constexpr const char* ages_extension = "PATINA_materials_ages";

/// The textures of an aged tile. The first four are base colour, ORM, normal and sheen. There is one for each thing of
/// the asset's own that layers cover, such as a clear coat, if a material of `kept` has it. Those are the mesh's, in
/// glTF's terms, for the parts whose layers lie on their own material; the rest are null. All arguments must outlive
/// the maps.
std::vector<TextureMap> aged_maps(const Mesh& mesh, const SourceMaterials& source, const std::vector<Json>& kept,
                                  bool may_show_film);

/// What a tile's textures are on a primitive.
struct AgedTextures {
  std::function<Json(const std::string& map)> info;  ///< null if there is no such texture
  float film_index = 0;                              ///< 0 if no film shows
  bool keeps_look = true;
  std::optional<float> even_sheen{};  ///< in place of its texture
};

/// The asset's own material with our textures. Its extensions keep those of theirs that layers don't bear on.
Json aged_material(Json own, const AgedTextures& textures, Journal& journal);

}  // namespace patina
