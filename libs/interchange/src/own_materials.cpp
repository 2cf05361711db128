#include "own_materials.h"

#include "patina/core/error.h"
#include "patina/core/parallel.h"
#include "patina/picture/image_files.h"
#include "patina/scene/references.h"
#include "patina/texturing/bump.h"
#include "texels.h"

namespace patina {
namespace {

Json texture_info(Scene& scene, int image, const TextureUse& use) {
  Json info{{"index", add_texture(scene, image, use)}};
  if (use.uv_set != 0) info["texCoord"] = use.uv_set;
  if (use.transform == Imath::M33f()) return info;
  const Imath::M33f flip_v(1, 0, 0, 0, -1, 0, 0, 1, 1);
  const Imath::M33f m = flip_v * use.transform * flip_v;
  const float turn = m[0][1] == 0 && m[1][0] == 0 ? 0 : std::atan2(-m[0][1], m[0][0]);
  const float c = std::cos(turn);
  const float s = std::sin(turn);
  info["extensions"]["KHR_texture_transform"] = {{"offset", {m[2][0], m[2][1]}},
                                                 {"rotation", turn},
                                                 {"scale", {m[0][0] * c - m[0][1] * s, m[1][0] * s + m[1][1] * c}}};
  return info;
}

int channel_of(const Image& image, const TextureUse& use) {
  return use.channel == 3 && image.channels % 2 != 0 ? 0 : use.channel;
}

/// Engines sort a blended material, so one that is all holes and solid is better as a mask.
bool is_cut_out(const Image& image, int channel) {
  std::size_t soft = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) soft += std::abs(image.rgba(x, y)[channel] - 0.5F) < 0.45F ? 1 : 0;
  }
  return 20 * soft < image.pixel_count();
}

Json factors_of(const SourceMaterial& material) {
  const V4f& colour = material.base_colour;
  Json item = {{"name", material.name},
               {"doubleSided", material.double_sided},
               {"pbrMetallicRoughness",
                {{"baseColorFactor", {saturate(colour.x), saturate(colour.y), saturate(colour.z), saturate(colour.w)}},
                 {"roughnessFactor", saturate(material.roughness)},
                 {"metallicFactor", saturate(material.metalness)}}}};
  if (material.alpha_mode == AlphaMode::blend) item["alphaMode"] = "BLEND";
  if (material.alpha_mode == AlphaMode::mask)
    item.update({{"alphaMode", "MASK"}, {"alphaCutoff", material.alpha_cutoff}});
  if (const float sheen = material.specular; sheen != 1) {
    item["extensions"]["KHR_materials_specular"]["specularColorFactor"] = {sheen, sheen, sheen};
  }
  if (const float strength = emission_strength(material); strength > 0) {
    const V3f glow = material.emission / std::max(strength, 1.0F);
    item["emissiveFactor"] = {saturate(glow.x), saturate(glow.y), saturate(glow.z)};
    if (strength > 1) item["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = strength;
  }
  return item;
}

}  // namespace

/// A texture, and the channels of a packed image that it fills.
struct OwnMaterials::Slot {
  const TextureUse& use;
  int first;
  int count;
};

OwnMaterials::OwnMaterials(Scene& scene, const Mesh& mesh, Journal& journal)
    : scene_(scene),
      mesh_(mesh),
      journal_(journal),
      is_converted_(scene.document.erase(converted_key) > 0),
      own_(member(scene.document, "materials")) {}

const Image* OwnMaterials::image_of(const TextureUse& use) {
  if (!use || mesh_.source_uvs.empty()) return nullptr;
  const auto [entry, is_new] = decoded_.try_emplace(use.texture);
  if (is_new) entry->second = decode_texture(mesh_.textures[use.texture], journal_);
  return entry->second ? &*entry->second : nullptr;
}

std::optional<int> OwnMaterials::add_whole(const TextureUse& use, bool is_colour) {
  const Image* image = image_of(use);
  if (image == nullptr) return std::nullopt;
  const SourceTexture& texture = mesh_.textures[use.texture];
  if (use.may_be_height && is_grey(*image)) {
    return add_image(scene_, texture.name + " as normals", encode_png(normals_from_heights(*image)));
  }
  const auto [entry, is_new] = images_.try_emplace({use.texture, is_colour && image->is_linear});
  if (!is_new) return entry->second;
  return entry->second = add_image(scene_, texture.name,
                                   !gltf_image_type(texture.bytes).empty() ? texture.bytes
                                   : is_colour                             ? encode_png(with_srgb_curve(*image))
                                                                           : encode_png(*image));
}

/// Null if none of the slots has an image. The image lies as the first that has one.
Json OwnMaterials::add_packed(const SourceMaterial& material, const char* name, int channels,
                              std::span<const Slot> slots) {
  const TextureUse* lead = nullptr;
  int width = 1;
  int height = 1;
  for (const Slot& slot : slots) {
    const Image* image = image_of(slot.use);
    if (image == nullptr) continue;
    if (lead == nullptr) lead = &slot.use;
    width = std::max(width, image->width);
    height = std::max(height, image->height);
    if (slot.use.uv_set == lead->uv_set && slot.use.transform == lead->transform) continue;
    journal_.warn(fmt::format("material '{}': glTF has one image for {}, so the second takes the mapping of the first",
                              material.name, name));
  }
  if (lead == nullptr) return {};
  Image packed(width, height, channels, 1);
  for (const Slot& slot : slots) {
    const Image* stored = image_of(slot.use);
    if (stored == nullptr) continue;
    const Image image = slot.count == 3 ? with_srgb_curve(*stored) : *stored;
    parallel_for(packed.pixel_count(), [&](std::size_t pixel) {
      const auto x = static_cast<int>(pixel % width);
      const auto y = static_cast<int>(pixel / width);
      const V4f value = sample_bilinear(image, {(x + 0.5F) / width, 1 - (y + 0.5F) / height});
      for (int k = 0; k < slot.count; ++k)
        packed.at(x, y)[slot.first + k] = value[slot.count == 3 ? k : channel_of(image, slot.use)];
    });
  }
  return texture_info(scene_, add_image(scene_, fmt::format("{} {}", material.name, name), encode_png(packed)), *lead);
}

Json OwnMaterials::convert(int number) {
  SourceMaterial material = mesh_.materials[number];
  const auto fallback = [&](const TextureUse& use) { return use && image_of(use) == nullptr ? use.fallback : V4f(1); };
  material.base_colour *= fallback(material.base_colour_texture);
  material.roughness *= fallback(material.roughness_texture).x;
  material.metalness *= fallback(material.metalness_texture).x;
  material.emission *= fallback(material.emission_texture).x;
  Json item = factors_of(material);
  if (const Json kept = bare(number); kept.contains("alphaMode")) item["alphaMode"] = kept["alphaMode"];

  const auto put = [&](Json& owner, const char* key, const TextureUse& use, bool is_colour) {
    if (const std::optional<int> image = add_whole(use, is_colour)) owner[key] = texture_info(scene_, *image, use);
  };
  Json& pbr = item["pbrMetallicRoughness"];
  const TextureUse& colour = material.base_colour_texture;
  const Image* opacity = image_of(material.opacity_texture);
  if (opacity == nullptr || (material.opacity_texture.texture == colour.texture && opacity->channels % 2 == 0)) {
    put(pbr, "baseColorTexture", colour, true);
  } else {
    pbr["baseColorTexture"] = add_packed(material, "colour and opacity", 4,
                                         std::array{Slot{colour, 0, 3}, Slot{material.opacity_texture, 3, 1}});
  }
  const TextureUse& roughness = material.roughness_texture;
  const TextureUse& metalness = material.metalness_texture;
  if (roughness.channel == 1 &&
      ((metalness.texture == roughness.texture && metalness.channel == 2) || material.metalness == 0)) {
    put(pbr, "metallicRoughnessTexture", roughness, false);
  } else if (Json info = add_packed(material, "roughness and metalness", 3,
                                    std::array{Slot{roughness, 1, 1}, Slot{metalness, 2, 1}});
             !info.is_null()) {
    pbr["metallicRoughnessTexture"] = std::move(info);
  }
  put(item, "normalTexture", material.normal_texture, false);
  if (item.contains("normalTexture")) item["normalTexture"]["scale"] = material.normal_scale;
  put(item, "occlusionTexture", material.occlusion_texture, false);
  if (item.contains("emissiveFactor")) put(item, "emissiveTexture", material.emission_texture, true);
  decoded_.clear();
  return item;
}

const Json& OwnMaterials::whole(int material) {
  if (!is_converted_ && material < std::ssize(own_)) return own_[material];
  const auto [entry, is_new] = wholes_.try_emplace(material);
  if (is_new) entry->second = convert(material);
  return entry->second;
}

Json OwnMaterials::bare(int material) {
  if (!is_converted_ && material < std::ssize(own_)) return own_[material];
  const SourceMaterial& source = mesh_.materials[material];
  Json item = factors_of(source);
  const Image* opacity = image_of(source.opacity_texture);
  if (opacity != nullptr && is_cut_out(*opacity, channel_of(*opacity, source.opacity_texture)))
    item["alphaMode"] = "MASK";
  return item;
}

void OwnMaterials::finish() {
  if (!is_converted_) return;
  const std::vector<bool> used = referenced_items(scene_, "materials");
  for (int i = 0; i < std::ssize(own_); ++i) {
    if (used[i] && scene_.item("materials", i) == own_[i]) scene_.item("materials", i) = whole(i);
  }
  keep_items(scene_, "materials", used);
}

}  // namespace patina
