#include "opacity.h"

#include "patina/core/parallel.h"
#include "patina/shading/source_textures.h"

namespace patina {
namespace {

/// A cut-out stays soft this far to each side of its cutoff, so that its edge can fall between texels.
constexpr float cutoff_softness = 0.1F;

}  // namespace

bool has_opacity(const Mesh& mesh) {
  return std::ranges::any_of(mesh.parts, [&](const Part& part) {
    return !part.occluder && mesh.materials[part.material].alpha_mode != AlphaMode::opaque;
  });
}

std::vector<float> own_opacities(const SurfaceMap& surface, const Mesh& mesh, Journal& journal) {
  if (!has_opacity(mesh)) return {};
  std::vector<float> opacities(surface.site_count(), 1);
  for (int index = 0; index < std::ssize(mesh.materials); ++index) {
    const SourceMaterial& material = mesh.materials[index];
    if (material.alpha_mode == AlphaMode::opaque) continue;
    const std::optional<Image> image =
        surface.channels.contains("uv.U") ? decode_texture(mesh, material.base_colour_texture, journal) : std::nullopt;
    const float* u = image ? surface.channel("uv.U").data() : nullptr;
    const float* v = image ? surface.channel("uv.V").data() : nullptr;
    parallel_for(opacities.size(), [&](std::size_t site) {
      if (mesh.parts[surface.parts[site]].material != index) return;
      const float alpha = material.base_colour.w * (image ? sample_bilinear(*image, {u[site], v[site]}).w : 1);
      const float cut = smoothstep(-cutoff_softness, cutoff_softness, alpha - material.alpha_cutoff);
      opacities[site] = material.alpha_mode == AlphaMode::mask ? cut : alpha;
    });
  }
  return opacities;
}

}  // namespace patina
