#include "own_materials.h"

#include <nlohmann/json.hpp>

#include "patina/core/parallel.h"
#include "patina/picture/image_files.h"
#include "patina/shading/source_textures.h"

namespace patina {
namespace {

constexpr int gltf_roughness_channel = 1;
constexpr int gltf_metalness_channel = 2;

/// A colour that came from a floating-point file, as a PNG must hold it.
void apply_srgb_curve(Image& image) {
  const int colours = image.channels < 3 ? 1 : 3;
  parallel_for(image.pixel_count(), [&](std::size_t pixel) {
    float* values = &image.values[pixel * image.channels];
    std::transform(values, values + colours, values, srgb_from_linear);
  });
}

/// Copies one channel of a texture, which may be of another size.
void copy_channel(const Image& from, int from_channel, Image& to, int to_channel) {
  parallel_for(
      to.height,
      [&](std::size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < to.width; ++x) {
          const V2f uv((x + 0.5F) / to.width, 1 - (y + 0.5F) / to.height);
          to.at(x, y)[to_channel] = sample_bilinear(from, uv)[from_channel];
        }
      },
      16);
}

}  // namespace

nlohmann::json plain_material(const SourceMaterial& material) {
  const V4f& colour = material.base_colour;
  // Scans are open, and both sides of a sheet age.
  nlohmann::json item = {
      {"name", material.name},
      {"doubleSided", true},
      {"pbrMetallicRoughness",
       {{"baseColorFactor", {saturate(colour.x), saturate(colour.y), saturate(colour.z), saturate(colour.w)}},
        {"roughnessFactor", saturate(material.roughness)},
        {"metallicFactor", saturate(material.metalness)}}}};
  if (material.alpha_mode == AlphaMode::blend) item["alphaMode"] = "BLEND";
  if (material.alpha_mode == AlphaMode::mask)
    item.update({{"alphaMode", "MASK"}, {"alphaCutoff", material.alpha_cutoff}});
  return item;
}

std::optional<int> OwnMaterials::add_whole(const TextureUse& use, bool is_colour) {
  if (!use) return std::nullopt;
  const auto [entry, is_new] = added_.try_emplace({use.texture, is_colour});
  if (!is_new) return entry->second;
  const SourceTexture& texture = mesh_.textures[use.texture];
  if (!gltf_image_type(texture.bytes).empty()) {
    entry->second = glb_.add_texture(texture.name, texture.bytes, true);
  } else if (std::optional<Image> image = decode_texture(mesh_, use, journal_)) {
    if (is_colour && image->is_linear) apply_srgb_curve(*image);
    entry->second = glb_.add_texture(texture.name, encode_png(*image), true);
  }
  return entry->second;
}

std::optional<int> OwnMaterials::add_roughness_and_metalness(const SourceMaterial& material) {
  const TextureUse& roughness = material.roughness_texture;
  const TextureUse& metalness = material.metalness_texture;
  const bool shares_image = metalness.texture == roughness.texture && metalness.channel == gltf_metalness_channel;
  if (roughness && roughness.channel == gltf_roughness_channel && (shares_image || material.metalness == 0)) {
    return add_whole(roughness, false);
  }
  const std::optional<Image> rough = decode_texture(mesh_, roughness, journal_);
  const std::optional<Image> metal = decode_texture(mesh_, metalness, journal_);
  if (!rough && !metal) return std::nullopt;
  Image packed(std::max(rough ? rough->width : 1, metal ? metal->width : 1),
               std::max(rough ? rough->height : 1, metal ? metal->height : 1), 3, 1);
  if (rough) copy_channel(*rough, roughness.channel, packed, gltf_roughness_channel);
  if (metal) copy_channel(*metal, metalness.channel, packed, gltf_metalness_channel);
  return glb_.add_texture(material.name + "_roughness_metalness", encode_png(packed), true);
}

void OwnMaterials::add_emission(const SourceMaterial& material, int uv_set, nlohmann::json& item) {
  const V3f& light = material.emission;
  const float strength = std::max({light.x, light.y, light.z});
  if (!(strength > 0)) return;
  const V3f colour = light / std::max(strength, 1.0F);
  item["emissiveFactor"] = {saturate(colour.x), saturate(colour.y), saturate(colour.z)};
  if (strength > 1) item["extensions"]["KHR_materials_emissive_strength"] = {{"emissiveStrength", strength}};
  if (mesh_.source_uvs.empty()) return;
  if (const std::optional<int> texture = add_whole(material.emission_texture, true)) {
    item["emissiveTexture"] = {{"index", *texture}, {"texCoord", uv_set}};
  }
}

nlohmann::json OwnMaterials::describe(const SourceMaterial& material) {
  nlohmann::json item = plain_material(material);
  add_emission(material, 0, item);
  if (mesh_.source_uvs.empty()) return item;
  if (const std::optional<int> texture = add_whole(material.base_colour_texture, true)) {
    item["pbrMetallicRoughness"]["baseColorTexture"] = {{"index", *texture}};
  }
  if (const std::optional<int> texture = add_roughness_and_metalness(material)) {
    item["pbrMetallicRoughness"]["metallicRoughnessTexture"] = {{"index", *texture}};
  }
  if (const std::optional<int> texture = add_whole(material.normal_texture, false)) {
    item["normalTexture"] = {{"index", *texture}, {"scale", material.normal_scale}};
  }
  return item;
}

}  // namespace patina
