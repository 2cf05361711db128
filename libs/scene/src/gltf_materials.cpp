// glTF 2.0, sections 3.8 and 3.9, and the KHR_materials and KHR_texture_transform extensions.
#include "patina/scene/gltf_materials.h"

#include "patina/core/error.h"
#include "patina/mesh/materials.h"
#include "patina/scene/glb_format.h"
#include "patina/scene/references.h"

namespace patina {
namespace {

constexpr std::size_t max_uv_sets = 32;

struct MaterialSource {
  const Scene& scene;
  const std::vector<SourceTexture>& textures;
};

float number_in(const Json& owner, const char* key, float absent) {
  const float number = owner.contains(key) ? owner[key].get<float>() : absent;
  return std::isfinite(number) ? number : absent;
}

V4f numbers_in(const Json& owner, const char* key, V4f values) {
  const Json& list = member(owner, key);
  for (int k = 0; k < std::min<int>(list.size(), 4); ++k)
    values[k] = std::clamp(list.at(k).get<float>(), -1e20F, 1e20F);
  return values;
}

V3f colour_in(const Json& owner, const char* key, float absent) {
  const V4f values = numbers_in(owner, key, V4f(absent));
  return {saturate(values.x), saturate(values.y), saturate(values.z)};
}

TextureWrap wrap_in(const Json& sampler, const char* key) {
  const std::size_t code = whole_number(sampler, key);
  return code == 33071 ? TextureWrap::clamp : code == 33648 ? TextureWrap::mirror : TextureWrap::repeat;
}

Imath::M33f uv_transform(const Json& transform) {
  const V4f scale = numbers_in(transform, "scale", V4f(1));
  const V4f offset = numbers_in(transform, "offset", V4f(0));
  const float c = std::cos(number_in(transform, "rotation", 0));
  const float s = std::sin(number_in(transform, "rotation", 0));
  const Imath::M33f flip_v(1, 0, 0, 0, -1, 0, 0, 1, 1);
  return flip_v * Imath::M33f(c * scale.x, -s * scale.x, 0, s * scale.y, c * scale.y, 0, offset.x, offset.y, 1) *
         flip_v;
}

TextureUse texture_in(const MaterialSource& source, const Json& owner, const char* key, int channel = 0) {
  const Json& info = member(owner, key);
  if (info.is_null()) return {};
  const Json& texture = source.scene.item("textures", info.at("index"));
  // The plain image is a fallback where there is a WebP, and is as good to us.
  TextureUse use{.channel = channel};
  for (const Json* image : {&member(extension(texture, "EXT_texture_webp"), "source"), &member(texture, "source")}) {
    if (!image->is_null() && !source.textures.at(whole_number(*image)).is_missing()) use.texture = image->get<int>();
  }
  if (!use) return {};
  const Json& transform = extension(info, "KHR_texture_transform");
  const std::size_t uv_set = whole_number(transform, "texCoord", whole_number(info, "texCoord"));
  if (uv_set >= max_uv_sets) fail("a texture lies on UV set {}, and the limit is {}", uv_set, max_uv_sets - 1);
  use.uv_set = static_cast<int>(uv_set);
  use.transform = uv_transform(transform);
  if (texture.contains("sampler")) {
    const Json& sampler = source.scene.item("samplers", texture["sampler"]);
    use.wrap = {wrap_in(sampler, "wrapS"), wrap_in(sampler, "wrapT")};
    use.is_nearest = member(sampler, "magFilter") == 9728;
  }
  return use;
}

void read_specular_glossiness(const MaterialSource& source, const Json& stored, SourceMaterial& result) {
  const SpecularGlossiness older{colour_in(stored, "diffuseFactor", 1), colour_in(stored, "specularFactor", 1),
                                 saturate(number_in(stored, "glossinessFactor", 1)),
                                 texture_in(source, stored, "specularGlossinessTexture")};
  const auto [colour, metalness] = from_specular_workflow(older.diffuse, older.specular);
  result.base_colour = {colour.x, colour.y, colour.z, saturate(numbers_in(stored, "diffuseFactor", V4f(1)).w)};
  result.metalness = metalness;
  result.roughness = 1 - older.glossiness;
  result.base_colour_texture = texture_in(source, stored, "diffuseTexture");
  result.roughness_texture = result.metalness_texture = {};
  result.specular_glossiness = older;
}

SourceMaterial read_gltf_material(const MaterialSource& source, const Json& material) {
  SourceMaterial result;
  result.name = material.value("name", "");
  const Json& pbr = member(material, "pbrMetallicRoughness");
  result.base_colour = numbers_in(pbr, "baseColorFactor", V4f(1));
  for (int k = 0; k < 4; ++k) result.base_colour[k] = saturate(result.base_colour[k]);
  result.roughness = saturate(number_in(pbr, "roughnessFactor", 1));
  result.metalness = saturate(number_in(pbr, "metallicFactor", 1));
  result.base_colour_texture = texture_in(source, pbr, "baseColorTexture");
  result.roughness_texture = texture_in(source, pbr, "metallicRoughnessTexture", 1);
  result.metalness_texture = texture_in(source, pbr, "metallicRoughnessTexture", 2);
  result.alpha_mode = member(material, "alphaMode") == "MASK"    ? AlphaMode::mask
                      : member(material, "alphaMode") == "BLEND" ? AlphaMode::blend
                                                                 : AlphaMode::opaque;
  result.alpha_cutoff = number_in(material, "alphaCutoff", 0.5F);
  result.double_sided = material.value("doubleSided", false);
  if (!extension(material, "KHR_materials_unlit").is_null()) {
    result.roughness = 1;
    result.metalness = 0;
    result.roughness_texture = result.metalness_texture = {};
    return result;
  }

  result.normal_texture = texture_in(source, material, "normalTexture");
  result.normal_scale = number_in(member(material, "normalTexture"), "scale", 1);
  result.occlusion_texture = texture_in(source, material, "occlusionTexture");
  result.occlusion_strength = saturate(number_in(member(material, "occlusionTexture"), "strength", 1));
  result.emission_texture = texture_in(source, material, "emissiveTexture");
  result.emission_texture.fallback = V4f(0);
  // A glow whose texture is missing would cover the whole part.
  if (result.emission_texture || !material.contains("emissiveTexture")) {
    result.emission =
        colour_in(material, "emissiveFactor", 0) *
        std::max(number_in(extension(material, "KHR_materials_emissive_strength"), "emissiveStrength", 1), 0.0F);
  }
  if (!result.emission_texture) result.emission_texture = {};
  result.transmission = saturate(number_in(extension(material, "KHR_materials_transmission"), "transmissionFactor", 0));
  const Json& specular = extension(material, "KHR_materials_specular");
  const V4f tint = numbers_in(specular, "specularColorFactor", V4f(1));
  result.specular = saturate(number_in(specular, "specularFactor", 1)) * std::max({tint.x, tint.y, tint.z, 0.0F});

  Json extensions = member(material, "extensions");
  if (const Json& older = member(extensions, "KHR_materials_pbrSpecularGlossiness"); !older.is_null()) {
    read_specular_glossiness(source, older, result);
    extensions.erase("KHR_materials_pbrSpecularGlossiness");
  }
  for_each_texture_info(extensions, [&](const Json& holder, const std::string& key) {
    if (const TextureUse use = texture_in(source, holder, key.c_str())) result.extension_textures[key] = use;
  });
  return result;
}

}  // namespace

std::vector<SourceMaterial> read_gltf_materials(const Scene& scene, const std::vector<SourceTexture>& textures) {
  std::vector<SourceMaterial> materials;
  for (const Json& material : member(scene.document, "materials"))
    mark_main_mapping(materials.emplace_back(read_gltf_material({scene, textures}, material)));
  return materials;
}

}  // namespace patina
