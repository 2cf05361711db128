#pragma once

#include "patina/mesh/mesh.h"

namespace patina {

/// Calls `visit(use)` on each texture that a `SourceMaterial` has. The first is its main one.
template <class AnyMaterial, class Visit>
void for_each_texture(AnyMaterial& material, const Visit& visit) {
  for (auto* use : {&material.base_colour_texture, &material.normal_texture, &material.roughness_texture,
                    &material.metalness_texture, &material.opacity_texture, &material.emission_texture,
                    &material.occlusion_texture}) {
    if (*use) visit(*use);
  }
  if (material.specular_glossiness && material.specular_glossiness->texture)
    visit(material.specular_glossiness->texture);
  for (auto& [key, use] : material.extension_textures) visit(use);
}

/// Sets `on_source_uvs` in each of its textures.
void mark_main_mapping(SourceMaterial& material);

struct MetalColour {
  V3f base_colour;
  float metalness = 0;
};

/// The mix of a metal and a non-metal that has these diffuse and specular colours, or as near as one can.
MetalColour from_specular_workflow(const V3f& diffuse, const V3f& specular);

}  // namespace patina
