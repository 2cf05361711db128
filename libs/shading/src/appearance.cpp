#include "patina/shading/appearance.h"

#include "patina/optics/colour.h"
#include "reflection_parts.h"

namespace patina {
namespace {

V3f saturate_each(const V3f& rgb) {
  return {saturate(rgb.x), saturate(rgb.y), saturate(rgb.z)};
}

/// The albedo of the diffuse lobes for a white surface.
float matte_albedo(const Appearance& appearance, const Palette& palette) {
  float sum = 0;
  for (std::size_t lobe = 0; lobe < palette.lobe_count; ++lobe)
    sum += appearance.lobes[lobe] * palette.mean_albedos[lobe];
  return mix(sum, 1.0F, appearance.translucent);
}

}  // namespace

Appearance appearance_of(const MetallicRoughness& material) {
  const V3f& colour = material.base_colour;
  ReflectionParts<float> parts = parts_of({colour.x, colour.y, colour.z}, material.metalness, material.specular);
  flatten(parts);
  const auto rgb = [](const std::array<float, 3>& values) { return V3f(values[0], values[1], values[2]); };
  return {rgb(parts.diffuse), rgb(parts.facing), rgb(parts.oblique), parts.grazing, material.roughness};
}

MetallicRoughness metallic_roughness(const Appearance& appearance, const Finish& finish, const Palette& palette) {
  const float sheen = finish.sheen * sheen_facing;
  const V3f mirror = saturate_each((appearance.facing - V3f(sheen)) / (1 - sheen));
  const V3f diffuse = appearance.diffuse * (V3f(1) - mirror) * matte_albedo(appearance, palette);
  const auto metal_share = [&](const V3f& shine) {
    return saturate(luminance(shine) / (luminance(shine + diffuse) + 1e-7F));
  };
  // glTF's metal has no sheen, so that of wax over a mirror goes into the mirror's colour.
  const V3f shine = mix(mirror, V3f(1), sheen_facing * std::max(finish.sheen + metal_share(mirror) - 1, 0.0F));
  MetallicRoughness material;
  material.base_colour = saturate_each(shine + diffuse);
  material.metalness = metal_share(shine);
  material.roughness = appearance.roughness;
  material.specular = material.metalness < 0.999F ? saturate(finish.sheen / (1 - material.metalness)) : 1;
  return material;
}

V3f albedo(const Appearance& appearance, const Palette& palette) {
  return appearance.facing + appearance.diffuse * (V3f(1) - appearance.facing) * matte_albedo(appearance, palette);
}

}  // namespace patina
