#include "patina/shading/appearance.h"

#include "patina/optics/colour.h"
#include "reflection_parts.h"

namespace patina {
namespace {

V3f saturate_each(const V3f& rgb) {
  return {saturate(rgb.x), saturate(rgb.y), saturate(rgb.z)};
}

/// Gold's red is 1.04 in Rec.709. Dimming it part of the way, and clipping the rest, changes it less than either alone.
V3f within_gamut(const V3f& rgb) {
  const float excess = std::max({rgb.x, rgb.y, rgb.z}) - 1;
  return saturate_each(excess > 0 ? rgb / (1 + 0.6F * excess) : rgb);
}

/// The albedo of the diffuse lobes for a white surface.
float matte_albedo(const Appearance& appearance, const Palette& palette) {
  float sum = 0;
  for (std::size_t lobe = 0; lobe < palette.lobe_count; ++lobe)
    sum += appearance.lobes[lobe] * palette.mean_albedos[lobe];
  return mix(sum, 1.0F, appearance.translucent);
}

}  // namespace

void flatten(const ReflectionParts& parts, Appearance& appearance) {
  const V3f facing = within_gamut(parts.facing);
  appearance.diffuse = saturate_each(parts.diffuse / (V3f(1 + 1e-6F) - facing));
  appearance.facing = mix(facing, V3f(1), parts.sheen * sheen_facing);
  appearance.oblique = mix(within_gamut(parts.oblique), V3f(1), parts.sheen * sheen_oblique);
  appearance.grazing = mix(parts.grazing, 1.0F, parts.sheen);
}

ReflectionParts parts_of(const MetallicRoughness& material) {
  const float metal = material.metalness;
  return {.diffuse = material.base_colour * (1 - metal),
          .facing = material.base_colour * metal,
          .oblique = mix(material.base_colour, V3f(1), schlick_rim) * metal,
          .grazing = metal,
          .sheen = (1 - metal) * material.specular};
}

Appearance appearance_of(const MetallicRoughness& material) {
  Appearance appearance;
  flatten(parts_of(material), appearance);
  appearance.roughness = material.roughness;
  return appearance;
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
