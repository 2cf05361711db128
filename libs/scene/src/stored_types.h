#pragma once

#include "patina/mesh/mesh.h"
#include "patina/scene/scene.h"

// The mesh's plain types as JSON. What a stored file lacks gets its default.
namespace patina {

/// An Imath vector or matrix, as a flat list.
template <class Type, class Number>
struct FlatList {
  using Numbers = std::array<Number, sizeof(Type) / sizeof(Number)>;

  static void to_json(Json& json, const Type& value) {
    const auto* first = reinterpret_cast<const Number*>(&value);
    json = std::vector<Number>(first, first + Numbers().size());
  }
  static void from_json(const Json& json, Type& value) {
    std::ranges::copy(json.get<Numbers>(), reinterpret_cast<Number*>(&value));
  }
};

}  // namespace patina

template <>
struct nlohmann::adl_serializer<Imath::V3f> : patina::FlatList<Imath::V3f, float> {};
template <>
struct nlohmann::adl_serializer<Imath::V4f> : patina::FlatList<Imath::V4f, float> {};
template <>
struct nlohmann::adl_serializer<Imath::M33f> : patina::FlatList<Imath::M33f, float> {};
template <>
struct nlohmann::adl_serializer<Imath::M44d> : patina::FlatList<Imath::M44d, double> {};

namespace patina {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TextureUse, texture, channel, uv_set, transform, on_source_uvs, wrap,
                                                is_nearest, may_be_height, fallback, gain, bias)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TextureTile, udim, file, hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SpecularGlossiness, diffuse, specular, glossiness, texture)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SourceMaterial, normal_scale, occlusion_strength, transmission,
                                                specular, alpha_mode, alpha_cutoff, emission, double_sided,
                                                base_colour_texture, opacity_texture, roughness_texture,
                                                metalness_texture, normal_texture, occlusion_texture, emission_texture,
                                                extension_textures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PartOrigin, node, instance, primitives)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Part, object, material, occluder, surroundings, spared, placement,
                                                origin, shares_with)

}  // namespace patina
