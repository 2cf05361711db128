#pragma once

#include "patina/interchange/exporter.h"
#include "patina/scene/scene.h"
#include "texture_baker.h"

namespace patina {

/// Bytes by the name of their map.
using TextureFiles = std::vector<std::pair<std::string, std::string>>;

/// What a GLB is made from, whatever the age.
struct GltfModel {
  const SurfaceMap& surface;
  const Mesh& mesh;
  const std::vector<V4f>& tangents;  ///< for the map UVs
  const ExportOptions& options;
  Journal& journal;
};

/// Of the samplers of our textures.
TextureWrap wrap_of(const SurfaceMap& surface);

/// With the mesh that the baker's textures go on.
GltfModel as_baked(const GltfModel& model, const TextureBaker& baker);

/// Those whose look is replaced, or has anything on it.
std::vector<bool> changed_parts(const SurfaceMap& surface, const ThicknessMap& thickness);

/// Textures that stand in for the base colour, the ORM, the normals and the sheen of one age.
struct ReadyTextures {
  std::vector<bool> changed_parts;
  std::function<TextureFiles(std::size_t tile)> files;
  /// Puts them on a material. `info` gives a texture by its name.
  std::function<void(Json& material, const std::function<Json(const std::string&)>& info, const Scene& scene)> bind;
};

/// The aged model, with a material for each of its own on each tile. Parts that nothing has changed keep theirs.
Scene aged_scene(const GltfModel& model, const ThicknessMap& thickness, TextureBaker& baker, const ExportTarget& target,
                 const ReadyTextures* ready = nullptr);

/// The model as it came, with the layers' masks on a second UV set.
Scene masked_scene(const GltfModel& model, const ThicknessMap& thickness, TextureBaker& baker,
                   const ExportTarget& target);

/// The mesh that texture files fit, with each tile at its UDIM's place.
std::string encode_fitted_glb(const GltfModel& model);

}  // namespace patina
