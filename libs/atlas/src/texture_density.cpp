#include "texture_density.h"

#include <Imath/ImathBox.h>

#include "patina/mesh/materials.h"
#include "patina/picture/image_files.h"

namespace patina {
namespace {

/// Of the largest of those on the material's main mapping.
double own_texel_count(const Mesh& mesh, const SourceMaterial& material) {
  double most = 0;
  for_each_texture(material, [&](const TextureUse& use) {
    const SourceTexture& texture = mesh.textures[use.texture];
    if (!use.on_source_uvs || texture.bytes.empty()) return;
    const Imath::V2d size(decode_image_size(texture.bytes, texture.name));
    most = std::max(most, size.x * size.y);
  });
  return most;
}

}  // namespace

int tiles_for_own_textures(const Mesh& mesh, std::span<const std::uint32_t> triangles, double cover) {
  constexpr double tile_texels = 4096.0 * 4096;
  constexpr double most_tiles = 16;
  // Mirrored halves often lie a whole square apart.
  constexpr float widest_layout = 2.1F;
  if (mesh.source_uvs.empty() || mesh.textures.empty()) return 1;
  std::map<int, std::pair<double, Imath::Box2f>> layouts;  // each material's area and bounds
  for (const std::uint32_t t : triangles) {
    auto& [area, bounds] = layouts[mesh.parts[mesh.triangle_parts[t]].material];
    const auto& [a, b, c] = mesh.triangles[t];
    area += std::abs((mesh.source_uvs[b] - mesh.source_uvs[a]).cross(mesh.source_uvs[c] - mesh.source_uvs[a])) / 2;
    for (const std::uint32_t vertex : {a, b, c}) bounds.extendBy(mesh.source_uvs[vertex]);
  }
  double texels = 0;
  for (const auto& [material, layout] : layouts) {
    const V2f size = layout.second.size();
    if (std::max(size.x, size.y) <= widest_layout)
      texels += layout.first * own_texel_count(mesh, mesh.materials[material]);
  }
  return static_cast<int>(std::clamp(std::ceil(texels / (cover * tile_texels)), 1.0, most_tiles));
}

}  // namespace patina
