#include <set>

#include "assimp_scene.h"
#include "classic_material.h"
#include "patina/core/files.h"

namespace patina {
namespace {

std::string texture_name(const aiMaterial& material, aiTextureType kind, unsigned layer = 0) {
  aiString path;
  material.GetTexture(kind, layer, &path);
  return {path.data, path.length};
}

SourceTexture load_texture(const aiScene& scene, const std::string& name, const SourceFile& source, Journal& journal) {
  const auto [embedded, index] = scene.GetEmbeddedTextureAndIndex(name.c_str());
  // A height of 0 marks an image that is still encoded, and the width is then its size.
  if (embedded == nullptr || embedded->mHeight != 0 || embedded->mWidth == 0) {
    return read_texture(name, source.path, source, journal);
  }
  std::string bytes(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
  const std::string_view type = gltf_image_type(bytes);
  const std::string format = type.empty() ? utf8_text(embedded->achFormatHint) : type == "image/png" ? "png" : "jpg";
  return {fmt::format("embedded{}.{}", index, format), std::move(bytes)};
}

void read_mapping(const aiMaterial& material, aiTextureType kind, TextureUse& use) {
  material.Get(AI_MATKEY_UVWSRC(kind, 0), use.uv_set);
  use.uv_set = std::clamp(use.uv_set, 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
  aiUVTransform stored;
  material.Get(AI_MATKEY_UVTRANSFORM(kind, 0), stored);
  const float c = std::cos(stored.mRotation);
  const float s = std::sin(stored.mRotation);
  const aiVector2D& scale = stored.mScaling;
  if (std::isfinite(c + scale.SquareLength() + stored.mTranslation.SquareLength())) {
    use.transform = {c * scale.x,           s * scale.x,           0, -s * scale.y, c * scale.y, 0,
                     stored.mTranslation.x, stored.mTranslation.y, 1};
  }
  for (int axis = 0; axis < 2; ++axis) {
    int mode = aiTextureMapMode_Wrap;
    material.Get(axis == 0 ? _AI_MATKEY_MAPPINGMODE_U_BASE : _AI_MATKEY_MAPPINGMODE_V_BASE, kind, 0, mode);
    use.wrap[axis] = mode == aiTextureMapMode_Wrap     ? TextureWrap::repeat
                     : mode == aiTextureMapMode_Mirror ? TextureWrap::mirror
                                                       : TextureWrap::clamp;
  }
}

void read_factors(const aiMaterial& material, bool is_fbx, SourceMaterial& result) {
  aiColor4D colour(0.8F, 0.8F, 0.8F, 1);
  if (material.Get(AI_MATKEY_BASE_COLOR, colour) != AI_SUCCESS) material.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
  result.base_colour = {unit_factor(colour.r), unit_factor(colour.g), unit_factor(colour.b), 1};
  float opacity = 1;
  material.Get(AI_MATKEY_OPACITY, opacity);
  set_opacity(result, opacity);

  // Blender writes metalness as the strength of a reflection in the base colour. Other programs mean a mirror by it.
  aiColor4D reflection(-1);
  material.Get(AI_MATKEY_COLOR_REFLECTIVE, reflection);
  const bool is_as_blender = is_fbx && reflection == colour;
  if (material.Get(AI_MATKEY_METALLIC_FACTOR, result.metalness) != AI_SUCCESS && is_as_blender) {
    material.Get(AI_MATKEY_REFLECTIVITY, result.metalness);
  }
  if (float sheen = 0; is_as_blender && material.Get(AI_MATKEY_SHININESS_STRENGTH, sheen) == AI_SUCCESS) {
    result.specular = 2 * unit_factor(2 * sheen);
  }
  // Without a roughness, that which has the width of Blinn's lobe (Walter et al. 2007). 10 is Assimp's own default.
  float exponent = 0;
  if (material.Get(AI_MATKEY_ROUGHNESS_FACTOR, result.roughness) != AI_SUCCESS &&
      material.Get(AI_MATKEY_SHININESS, exponent) == AI_SUCCESS && exponent > 0 && exponent != 10) {
    result.roughness = std::pow(2 / (exponent + 2), 0.25F);
  }
  result.roughness = unit_factor(result.roughness);
  result.metalness = unit_factor(result.metalness);

  aiColor3D glow(0);
  float intensity = 1;
  material.Get(AI_MATKEY_COLOR_EMISSIVE, glow);
  material.Get(AI_MATKEY_EMISSIVE_INTENSITY, intensity);
  for (int k = 0; k < 3; ++k) result.emission[k] = glow[k] * intensity > 0 ? std::min(glow[k] * intensity, 1e6F) : 0;
  if (float scale = 0; material.Get(AI_MATKEY_BUMPSCALING, scale) == AI_SUCCESS && scale > 0 && scale < 100) {
    result.normal_scale = scale;
  }
}

}  // namespace

SourceMaterial convert_material(const aiScene& scene, const aiMaterial& material, SourceFile& source,
                                Journal& journal) {
  SourceMaterial result;
  read_factors(material, extension_of(source.path) == ".fbx", result);
  // That grey is what Assimp gives a DAE effect that has no highlight.
  aiColor3D highlight(0);
  material.Get(AI_MATKEY_COLOR_SPECULAR, highlight);
  if (extension_of(source.path) == ".dae" && highlight == aiColor3D(0.4F)) result.specular = 0;
  // A glow whose texture is missing would cover the whole part.
  const V3f glow = result.emission;
  std::set<std::string> names_read{""};
  const auto take = [&](std::initializer_list<aiTextureType> kinds, TextureUse& use) {
    const auto* kind =
        std::ranges::find_if(kinds, [&](aiTextureType each) { return !texture_name(material, each).empty(); });
    if (kind == kinds.end()) return false;
    const std::string& name = *names_read.insert(texture_name(material, *kind)).first;
    use = add_texture(load_texture(scene, name, source, journal), source);
    if (use) read_mapping(material, *kind, use);
    use.may_be_height = use && &use == &result.normal_texture;
    return true;
  };
  take({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, result.base_colour_texture);
  take({aiTextureType_OPACITY}, result.opacity_texture);
  take({aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_SHININESS}, result.roughness_texture);
  take({aiTextureType_METALNESS}, result.metalness_texture);
  take({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT, aiTextureType_DISPLACEMENT},
       result.normal_texture);
  take({aiTextureType_AMBIENT_OCCLUSION}, result.occlusion_texture);
  if (take({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}, result.emission_texture)) {
    result.emission = result.emission_texture ? glow : V3f(0);
  }
  for (int kind = aiTextureType_DIFFUSE; kind <= AI_TEXTURE_TYPE_MAX; ++kind) {
    const auto type = static_cast<aiTextureType>(kind);
    for (unsigned layer = 0; layer < material.GetTextureCount(type); ++layer) {
      const std::string name = texture_name(material, type, layer);
      if (!names_read.contains(name))
        leave_out_texture(aiTextureTypeToString(type), name, source.path, source, journal);
    }
  }
  let_textures_replace_factors(result);
  return result;
}

}  // namespace patina
