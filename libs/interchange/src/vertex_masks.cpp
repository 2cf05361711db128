#include "vertex_masks.h"

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"

namespace patina {

std::vector<std::map<std::uint32_t, V4f>> vertex_masks(const Mesh& mesh, std::span<const std::uint32_t> triangles,
                                                       const SurfaceShader& shader, std::size_t layer_count,
                                                       std::span<const TextureMap> maps) {
  // Each corner of a triangle takes the third of it that is nearest.
  const std::array<V2f, 3> thirds{V2f(7, 7) / 36, V2f(22, 7) / 36, V2f(7, 22) / 36};
  const auto third_m2 = [&](std::size_t corner) {
    return static_cast<float>(area_vector(mesh, triangles[corner / 3]).length() / 3) + 1e-18F;
  };
  std::vector<V4f> values(3 * triangles.size() * maps.size());
  parallel_blocks(3 * triangles.size(), 512, [&](std::size_t begin, std::size_t end) {
    std::vector<SurfacePatch> patches;
    for (std::size_t i = begin; i < end; ++i)
      patches.push_back({triangles[i / 3], thirds[i % 3], std::sqrt(third_m2(i))});
    std::vector<PatchShade> shades(patches.size());
    std::vector<float> masks(patches.size() * layer_count);
    std::vector<float> thickness_um(masks.size());
    shader.shade(patches, shades, masks, thickness_um);
    for (std::size_t i = 0; i < patches.size(); ++i) {
      Texel texel;
      texel.masks = std::span(masks).subspan(i * layer_count, layer_count);
      texel.thickness_um = std::span(thickness_um).subspan(i * layer_count, layer_count);
      for (std::size_t map = 0; map < maps.size(); ++map)
        maps[map].values({&texel, 1}, {&values[(begin + i) * maps.size() + map], 1});
    }
  });

  std::vector<std::map<std::uint32_t, V4f>> means(maps.size());
  std::map<std::uint32_t, float> areas_m2;
  for (std::size_t i = 0; i < 3 * triangles.size(); ++i) {
    const std::uint32_t vertex = mesh.triangles[triangles[i / 3]][i % 3];
    const float share = third_m2(i) / (areas_m2[vertex] += third_m2(i));
    for (std::size_t map = 0; map < maps.size(); ++map) {
      V4f& mean = means[map].try_emplace(vertex, 0).first->second;
      mean = mix(mean, values[i * maps.size() + map], share);
    }
  }
  return means;
}

}  // namespace patina
