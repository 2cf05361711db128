#include "patina/mesh/materials.h"

namespace patina {

void mark_main_mapping(SourceMaterial& material) {
  const TextureUse* main = nullptr;
  for_each_texture(material, [&](TextureUse& use) {
    if (main == nullptr) main = &use;
    use.on_source_uvs = use.uv_set == main->uv_set && use.transform == main->transform;
  });
}

// With base colour c and metalness m, diffuse (1 - max specular) = c (1 - m)(1 - f) and specular = f (1 - m) + c m,
// where f is a non-metal's reflectance. Taking c out leaves a quadratic in m, which is solved for the luminances.
MetalColour from_specular_workflow(const V3f& diffuse, const V3f& specular) {
  constexpr float f = 0.04F;
  const V3f luminance(0.2126F, 0.7152F, 0.0722F);
  const V3f scattered = diffuse * (1 - std::max({specular.x, specular.y, specular.z})) / (1 - f);
  const float mirrored = specular.dot(luminance);
  const float b = scattered.dot(luminance) + mirrored - 2 * f;
  const float metalness = mirrored <= f ? 0 : saturate((std::sqrt(b * b + 4 * f * (mirrored - f)) - b) / (2 * f));
  const V3f colour = scattered + (metalness > 0 ? specular - V3f(f * (1 - metalness)) : V3f(0));
  return {{saturate(colour.x), saturate(colour.y), saturate(colour.z)}, metalness};
}

}  // namespace patina
