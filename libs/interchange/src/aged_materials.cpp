#include "aged_materials.h"

namespace patina {
namespace {

/// Something of the asset's own material that shows only where no layer covers it.
struct Veiled {
  const char* extension;  ///< null for the material itself
  const char* factor;
  const char* texture;
  int first_channel;  ///< those that hold its strength
  int channel_count;
  V4f absent{1};
};

const std::array<Veiled, 7> veiled_things{{
    {nullptr, "emissiveFactor", "emissiveTexture", 0, 3},
    {"KHR_materials_sheen", "sheenColorFactor", "sheenColorTexture", 0, 3},
    {"KHR_materials_clearcoat", "clearcoatFactor", "clearcoatTexture", 0, 1},
    {"KHR_materials_transmission", "transmissionFactor", "transmissionTexture", 0, 1},
    {"KHR_materials_iridescence", "iridescenceFactor", "iridescenceTexture", 0, 1},
    {"KHR_materials_diffuse_transmission", "diffuseTransmissionFactor", "diffuseTransmissionTexture", 3, 1},
    {"KHR_materials_anisotropy", "anisotropyStrength", "anisotropyTexture", 2, 1, {1, 0.5F, 1, 1}},
}};

constexpr const char* specular_name = "KHR_materials_specular";

float greatest(const Json& factor) {
  float most = 0;
  for (const Json& number : factor) most = std::max(most, number.is_number() ? number.get<float>() : 0);
  return most;
}

bool has(const Json& material, const Veiled& thing) {
  return greatest(member(thing.extension != nullptr ? extension(material, thing.extension) : material, thing.factor)) >
         0;
}

const TextureUse& own_texture(const SourceMaterial& material, const std::string& key) {
  static const TextureUse none;
  if (key == "emissiveTexture") return material.emission_texture;
  const auto found = material.extension_textures.find(key);
  return found == material.extension_textures.end() ? none : found->second;
}

const SourceMaterial& material_at(const Mesh& mesh, const Texel& texel) {
  return mesh.materials[mesh.parts[mesh.triangle_parts[texel.patch.triangle]].material];
}

TextureMap veiled_map(const Mesh& mesh, const SourceMaterials& source, const Veiled& thing) {
  const bool is_colour = thing.channel_count == 3;
  return {thing.texture, thing.first_channel + thing.channel_count == 1 ? 1 : std::max(thing.first_channel + 1, 3),
          is_colour ? TextureMap::Scale::colour : TextureMap::Scale::data,
          each_texel([&mesh, &source, &thing, is_colour, key = std::string(thing.texture)](const Texel& texel) {
            const auto& [triangle, weights, footprint_m] = texel.patch;
            const TextureUse& use = own_texture(material_at(mesh, texel), key);
            V4f value = use ? source.sample(use, is_colour ? TextureScale::colour : TextureScale::data, triangle,
                                            weights, footprint_m)
                            : thing.absent;
            for (int k = 0; k < thing.channel_count; ++k) value[thing.first_channel + k] *= texel.bare;
            // The glow's hue goes in its texture, since Blender 3.4 drops a factor that is not grey beside one.
            const V3f& glow = material_at(mesh, texel).emission;
            const float most = thing.extension == nullptr ? emission_strength(material_at(mesh, texel)) : 0;
            return most > 0 ? value * V4f(glow.x, glow.y, glow.z, most) / most : value;
          })};
}

/// The texture holds the sheen up to that of a usual non-metal. A stronger one of the asset's own is in this factor.
float sheen_factor(const Json& own) {
  const Json& specular = extension(own, specular_name);
  return std::max(1.0F, greatest(member(specular, "specularColorFactor")) *
                            (specular.is_object() ? specular.value("specularFactor", 1.0F) : 1));
}

/// As the specular colour, since Blender 3.4 drops the texture of the specular factor.
TextureMap sheen_map(const Mesh& mesh, const SourceMaterials& source, const std::vector<Json>& kept) {
  std::vector<V3f> tints(kept.size(), V3f(1));
  std::vector<float> factors(kept.size());
  bool is_grey = true;
  for (std::size_t part = 0; part < kept.size(); ++part) {
    const Json& colour = member(extension(kept[part], specular_name), "specularColorFactor");
    for (int k = 0; k < 3 && greatest(colour) > 0; ++k) tints[part][k] = colour.at(k).get<float>() / greatest(colour);
    factors[part] = kept[part].is_null() ? 0 : sheen_factor(kept[part]);
    is_grey = is_grey && tints[part] == V3f(1) &&
              !own_texture(mesh.materials[mesh.parts[part].material], "specularColorTexture");
  }
  return {"specular", is_grey ? 1 : 3, TextureMap::Scale::colour,
          each_texel([&mesh, &source, tints, factors, key = std::string("specularColorTexture")](const Texel& texel) {
            const auto& [triangle, weights, footprint_m] = texel.patch;
            const std::size_t part = mesh.triangle_parts[triangle];
            if (factors[part] == 0) return V4f(texel.material.specular);
            const V4f own = source.sample(own_texture(material_at(mesh, texel), key), TextureScale::colour, triangle,
                                          weights, footprint_m);
            const V3f tint = mix(V3f(1 / factors[part]), tints[part] * V3f(own.x, own.y, own.z), texel.bare);
            return V4f(tint.x, tint.y, tint.z, 1) * texel.material.specular;
          })};
}

}  // namespace

std::vector<TextureMap> aged_maps(const Mesh& mesh, const SourceMaterials& source, const std::vector<Json>& kept,
                                  bool may_show_film) {
  std::vector<TextureMap> maps;
  for (const char* name : {"basecolor", "orm", "normal"}) maps.push_back(material_map(name, Packing::gltf));
  if (has_opacity(mesh)) maps[0].channels = 4;
  maps.push_back(sheen_map(mesh, source, kept));
  if (may_show_film) maps.push_back(material_map("film", Packing::gltf));
  for (const Veiled& thing : veiled_things) {
    if (std::ranges::any_of(kept, [&](const Json& own) { return has(own, thing); }))
      maps.push_back(veiled_map(mesh, source, thing));
  }
  return maps;
}

Json aged_material(Json own, const AgedTextures& textures, Journal& journal) {
  const float sheen = textures.keeps_look ? sheen_factor(own) : 1;
  const bool is_unlit = !extension(own, "KHR_materials_unlit").is_null();
  Json& extensions = own["extensions"];
  if (!extensions.is_object()) extensions = Json::object();
  std::erase_if(extensions.get_ref<Json::object_t&>(), [&](const auto& entry) {
    const std::string& name = entry.first;
    return name == "KHR_materials_pbrSpecularGlossiness" || name == ages_extension ||
           (name.starts_with("KHR_materials_") && (!textures.keeps_look || is_unlit));
  });
  if (!textures.keeps_look || is_unlit) own.erase("emissiveFactor");
  for (const char* key : {"emissiveTexture", "alphaCutoff"}) own.erase(key);

  Json& pbr = own["pbrMetallicRoughness"];
  pbr["baseColorTexture"] = textures.info("basecolor");
  pbr["metallicRoughnessTexture"] = own["occlusionTexture"] = textures.info("orm");
  for (const char* key : {"baseColorFactor", "roughnessFactor", "metallicFactor"}) pbr.erase(key);
  own["normalTexture"] = textures.info("normal");
  Json specular;
  if (!textures.even_sheen) specular["specularColorTexture"] = textures.info("specular");
  const double level = std::round(sheen * textures.even_sheen.value_or(1) * 100.0) / 100;
  if (level != 1) specular["specularColorFactor"] = {level, level, level};
  extensions.erase(specular_name);
  if (!specular.is_null()) extensions[specular_name] = specular;
  for (const Veiled& thing : veiled_things) {
    if (!has(own, thing)) continue;
    Json& holder = thing.extension != nullptr ? extensions[thing.extension] : own;
    if (Json info = textures.info(thing.texture); !info.is_null()) {
      holder[thing.texture] = std::move(info);
      continue;
    }
    // Left without its texture, it would show through every layer.
    journal.warn(fmt::format("material '{}' loses its {}, which needs a fourth texture", own.value("name", ""),
                             thing.extension != nullptr ? thing.extension : "glow"));
    thing.extension != nullptr ? extensions.erase(thing.extension) : own.erase(thing.factor);
  }
  if (const float glow = greatest(member(own, "emissiveFactor")); glow > 0) own["emissiveFactor"] = {glow, glow, glow};
  if (textures.film_index > 0) {
    extensions["KHR_materials_iridescence"] = {{"iridescenceFactor", 1},
                                               {"iridescenceTexture", textures.info("film")},
                                               {"iridescenceIor", std::max(textures.film_index, 1.0F)},
                                               {"iridescenceThicknessMinimum", 0},
                                               {"iridescenceThicknessMaximum", 1000},
                                               {"iridescenceThicknessTexture", textures.info("film")}};
  }
  if (extensions.empty()) own.erase("extensions");
  return own;
}

}  // namespace patina
