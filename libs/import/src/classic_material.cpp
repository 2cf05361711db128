#include "classic_material.h"

#include "patina/scene/gltf_file.h"
#include "patina/scene/side_files.h"

namespace patina {

void let_textures_replace_factors(SourceMaterial& material) {
  V4f& colour = material.base_colour;
  if (material.base_colour_texture) {
    material.base_colour_texture.fallback = {colour.x, colour.y, colour.z, 1};
    colour = {1, 1, 1, colour.w};
  }
  if (material.roughness_texture) material.roughness_texture.fallback = V4f(std::exchange(material.roughness, 1));
  if (material.metalness_texture) material.metalness_texture.fallback = V4f(std::exchange(material.metalness, 1));
  if (material.emission_texture) {
    material.emission_texture.fallback = V4f(0);
    material.emission = V3f(std::max({1.0F, material.emission.x, material.emission.y, material.emission.z}));
  }
  if (material.opacity_texture) {
    material.opacity_texture.channel = 3;
    colour.w = 1;
    material.alpha_mode = AlphaMode::blend;
  }
}

void set_opacity(SourceMaterial& material, float opacity) {
  material.base_colour.w = opacity > 0 ? unit_factor(opacity) : 1;
  material.alpha_mode = material.base_colour.w < 1 ? AlphaMode::blend : AlphaMode::opaque;
}

void leave_out_texture(std::string_view slot, const std::string& name, const std::filesystem::path& owner,
                       const SourceFile& source, Journal& journal) {
  find_side_file(name, owner, journal, source.path);
  journal.warn(fmt::format("{}: its {} texture {} has no place in a metallic-roughness material, and is left out",
                           source.path.string(), slot, one_line(name)));
}

}  // namespace patina
