#include "materials.h"

#include <assimp/GltfMaterial.h>

#include "patina/core/files.h"
#include "patina/core/text.h"
#include "patina/mesh/glb_builder.h"
#include "side_files.h"

namespace patina {
namespace {

/// The first of the kinds that the material has.
std::optional<aiTextureType> texture_kind(const aiMaterial& material, std::initializer_list<aiTextureType> kinds) {
  for (const aiTextureType kind : kinds) {
    if (material.GetTextureCount(kind) > 0) return kind;
  }
  return std::nullopt;
}

std::optional<SourceTexture> load_texture(const SourceFile& source, const aiString& path, Journal& journal) {
  const auto [embedded, index] = source.scene().GetEmbeddedTextureAndIndex(path.C_Str());
  // A height of 0 marks an image that is still encoded, and the width is then its size.
  if (embedded != nullptr && embedded->mHeight == 0 && embedded->mWidth > 0) {
    std::string bytes(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
    const std::string_view type = gltf_image_type(bytes);
    const char* extension = type.empty() ? embedded->achFormatHint : type == "image/png" ? "png" : "jpg";
    return SourceTexture{fmt::format("embedded{}.{}", index, extension), std::move(bytes)};
  }
  if (const auto file = find_side_file(source.path().parent_path() / trim(path.C_Str()), source.path())) {
    return SourceTexture{utf8_text(aiString(file->filename().string())), read_file(*file, journal)};
  }
  journal.warn(fmt::format("{}: the texture {} is missing, so a plain colour stands in; put it beside the mesh",
                           source.path().string(), utf8_text(path)));
  return std::nullopt;
}

float unit_factor(float value) {
  return std::isfinite(value) ? saturate(value) : 0;
}

bool has_opacity_image_apart(const aiMaterial& material) {
  aiString opacity;
  aiString colour;
  material.GetTexture(aiTextureType_DIFFUSE, 0, &colour);
  return material.GetTexture(aiTextureType_OPACITY, 0, &opacity) == AI_SUCCESS && opacity != colour;
}

void read_opacity(const aiMaterial& material, bool is_gltf, SourceMaterial& result) {
  if (is_gltf) {
    aiString mode;
    material.Get(AI_MATKEY_GLTF_ALPHAMODE, mode);
    material.Get(AI_MATKEY_GLTF_ALPHACUTOFF, result.alpha_cutoff);
    if (mode == aiString("MASK")) result.alpha_mode = AlphaMode::mask;
    if (mode == aiString("BLEND")) result.alpha_mode = AlphaMode::blend;
    return;
  }
  // Exporters disagree on which end is clear, so a wholly clear material is taken to be opaque.
  float opacity = 1;
  material.Get(AI_MATKEY_OPACITY, opacity);
  result.base_colour.w = opacity > 0 ? unit_factor(opacity) : 1;
  if (material.GetTextureCount(aiTextureType_OPACITY) > 0) result.alpha_mode = AlphaMode::mask;
  if (result.base_colour.w < 1) result.alpha_mode = AlphaMode::blend;
}

}  // namespace

std::optional<TextureLayout> texture_layout(const SourceFile& source, unsigned index) {
  const aiMaterial& material = *source.scene().mMaterials[index];
  const auto kind = texture_kind(material, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE, aiTextureType_NORMALS,
                                            aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_METALNESS});
  if (!kind) return std::nullopt;
  TextureLayout layout;
  int uv_set = 0;
  material.Get(AI_MATKEY_UVWSRC(*kind, 0), uv_set);
  layout.uv_set = std::max(uv_set, 0);
  aiUVTransform transform;
  material.Get(AI_MATKEY_UVTRANSFORM(*kind, 0), transform);
  layout.scale = {transform.mScaling.x, transform.mScaling.y};
  layout.offset = {transform.mTranslation.x, transform.mTranslation.y};
  layout.is_turned = transform.mRotation != 0;
  return layout;
}

SourceMaterial read_material(const SourceFile& source, unsigned index, std::vector<SourceTexture>& textures,
                             Journal& journal) {
  SourceMaterial result;
  if (source.is_default_material(index)) return result;
  const aiMaterial& material = *source.scene().mMaterials[index];
  result.name = utf8_text(material.GetName());
  if (texture_layout(source, index).value_or(TextureLayout()).is_turned) {
    journal.warn(fmt::format("{}: material '{}' turns its textures, which Patina leaves unturned; turn the UVs instead",
                             source.path().string(), result.name));
  }

  const auto use = [&](std::initializer_list<aiTextureType> kinds, int channel) -> TextureUse {
    const std::optional<aiTextureType> kind = texture_kind(material, kinds);
    aiString path;
    if (!kind || material.GetTexture(*kind, 0, &path) != AI_SUCCESS || path.length == 0) return {};
    std::optional<SourceTexture> texture = load_texture(source, path, journal);
    if (!texture) return {};
    const auto is_same = [&](const SourceTexture& other) { return other.bytes == texture->bytes; };
    const auto found = std::find_if(textures.begin(), textures.end(), is_same) - textures.begin();
    if (found == std::ssize(textures)) textures.push_back(std::move(*texture));
    return {static_cast<int>(found), channel};
  };
  const bool is_gltf = source.is_gltf();
  result.base_colour_texture = use({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, 0);
  result.normal_texture = use({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}, 0);
  result.emission_texture = use({aiTextureType_EMISSIVE}, 0);
  // glTF packs roughness in green and metalness in blue.
  result.roughness_texture = use({aiTextureType_DIFFUSE_ROUGHNESS}, is_gltf ? 1 : 0);
  result.metalness_texture = use({aiTextureType_METALNESS}, is_gltf ? 2 : 0);

  aiColor4D colour(0.8F, 0.8F, 0.8F, 1);
  if (material.Get(AI_MATKEY_BASE_COLOR, colour) != AI_SUCCESS) material.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
  material.Get(AI_MATKEY_METALLIC_FACTOR, result.metalness);
  material.Get("$tex.scale", aiTextureType_NORMALS, 0, result.normal_scale);
  float shininess = 0;
  if (material.Get(AI_MATKEY_ROUGHNESS_FACTOR, result.roughness) != AI_SUCCESS &&
      material.Get(AI_MATKEY_SHININESS, shininess) == AI_SUCCESS && shininess > 0) {
    // The inverse of what Blender writes for OBJ's Ns.
    result.roughness = 1 - std::sqrt(shininess / 1000);
  }
  // A glow whose texture is missing would cover the whole part.
  aiColor3D glow(0);
  if (result.emission_texture || !texture_kind(material, {aiTextureType_EMISSIVE})) {
    material.Get(AI_MATKEY_COLOR_EMISSIVE, glow);
  }
  if (!is_gltf) {
    // In the other formats a texture replaces its factor.
    if (result.base_colour_texture) colour = aiColor4D(1);
    if (result.emission_texture) glow = aiColor3D(1);
    if (result.roughness_texture) result.roughness = 1;
    if (result.metalness_texture) result.metalness = 1;
  }
  result.base_colour = {unit_factor(colour.r), unit_factor(colour.g), unit_factor(colour.b), unit_factor(colour.a)};
  result.roughness = unit_factor(result.roughness);
  result.metalness = unit_factor(result.metalness);
  result.emission = {unit_factor(glow.r), unit_factor(glow.g), unit_factor(glow.b)};
  float intensity = 1;
  material.Get(AI_MATKEY_EMISSIVE_INTENSITY, intensity);
  if (std::isfinite(intensity) && intensity > 0) result.emission *= intensity;
  read_opacity(material, is_gltf, result);
  if (has_opacity_image_apart(material)) {
    journal.warn(
        fmt::format("{}: material '{}' has an opacity texture, which is left out; put it in the colour's alpha",
                    source.path().string(), result.name));
  }
  return result;
}

}  // namespace patina
