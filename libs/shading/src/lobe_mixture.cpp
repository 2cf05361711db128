#include "patina/shading/lobe_mixture.h"

#include "microfacets.h"
#include "patina/optics/colour.h"

namespace patina {

std::optional<V3f> LobeMixture::sample(const V3f& wo, float choice, const V2f& u) const {
  for (const Glossy& lobe : glossy) {
    if (choice < lobe.share) {
      const V3f wi = mirrored(wo, sample_visible_normal(wo, lobe.alpha, u));
      return wi.z > 0 ? std::optional(wi) : std::nullopt;
    }
    choice -= lobe.share;
  }
  if (choice < through_share) return -sample_cosine_power(through_power, u);
  return sample_cosine_power(diffuse_power, u);
}

float LobeMixture::density(const V3f& wo, const V3f& wi) const {
  if (wi.z <= 0) return through_share > 0 ? through_share * cosine_power_density(-wi.z, through_power) : 0;
  const float sin2 = half_vector_sin2(wo, wi);
  float sum = diffuse_share * cosine_power_density(wi.z, diffuse_power);
  for (const Glossy& lobe : glossy) {
    if (lobe.share == 0) continue;
    // G1 D / 4 cos(wo)
    const float alpha2 = square(lobe.alpha);
    sum +=
        lobe.share * alpha2 / (2 * pi * square(alpha2 + (1 - alpha2) * sin2) * (wo.z + masking_root(wo.z, lobe.alpha)));
  }
  return sum;
}

LobeMixture fitted_mixture(const Appearance& appearance, const Palette& palette, const View& view) {
  const V3f specular = specular_share(appearance, view);
  const float shine = std::max(luminance(specular), 0.0F);
  const float matte = std::max(luminance(appearance.diffuse * (V3f(1) - specular)), 0.0F);
  // A faint highlight is sampled more than its energy asks, because all that energy is in a few directions.
  float glossy_share = shine / (shine + matte + 1e-9F);
  if (glossy_share > 0.002F) glossy_share = std::max(glossy_share, 0.25F * (1 - appearance.roughness));

  LobeMixture mixture;
  mixture.glossy[0] = {glossy_share, ggx_alpha(appearance.roughness)};
  mixture.through_share = (1 - glossy_share) * appearance.translucent;
  mixture.through_power = palette.translucency.cosine_power;
  mixture.diffuse_share = 1 - glossy_share - mixture.through_share;
  // A blend of lobes is left to the plain cosine, which covers them all.
  for (std::size_t i = 0; i < palette.lobe_count; ++i) {
    const DiffuseLobe& lobe = palette.lobes[i];
    if (appearance.lobes[i] > 0.95F) mixture.diffuse_power = lobe.model->cosine_power(lobe.knob);
  }
  return mixture;
}

LobeMixture fixed_mixture(const Palette& palette) {
  LobeMixture mixture;
  const float base_alpha = ggx_alpha(palette.base_roughness);
  if (palette.is_metal) {
    mixture.glossy[0] = {0.4F, base_alpha};
    mixture.glossy[1] = {0.1F, std::clamp(2 * base_alpha, 0.2F, 1.0F)};
  } else {
    mixture.glossy[0] = {0.2F * (1 - palette.base_roughness), base_alpha};
  }
  if (palette.least_roughness < 0.7F * palette.base_roughness)
    mixture.glossy[2] = {0.08F, ggx_alpha(palette.least_roughness)};
  const float matte = 1 - mixture.glossy[0].share - mixture.glossy[1].share - mixture.glossy[2].share;
  mixture.through_share = matte * std::min(palette.translucency.share, 0.5F);
  mixture.through_power = palette.translucency.cosine_power;
  mixture.diffuse_share = matte - mixture.through_share;
  return mixture;
}

}  // namespace patina
