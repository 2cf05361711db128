#include "patina/scene/origins.h"

#include "patina/scene/accessors.h"
#include "patina/scene/glb_format.h"

namespace patina {
namespace {

/// Calls `visit(i, primitive)` for each of a part's.
template <class Visit>
void for_each_primitive_of(const Scene& scene, const Part& part, const Visit& visit) {
  if (part.surroundings) return;
  const Json& primitives = scene.item("meshes", scene.item("nodes", part.origin.node).at("mesh")).at("primitives");
  for (std::uint32_t i = 0; i < part.origin.primitives.size(); ++i) visit(i, primitives.at(part.origin.primitives[i]));
}

}  // namespace

std::vector<SceneTriangle> scene_triangles(const Scene& scene, const Mesh& mesh) {
  std::vector<std::vector<SceneTriangle>> by_part(mesh.parts.size());
  for (std::size_t part = 0; part < by_part.size(); ++part) {
    for_each_primitive_of(scene, mesh.parts[part], [&](std::uint32_t i, const Json& primitive) {
      for (const Triangle& vertices : read_triangles(scene, primitive)) by_part[part].push_back({i, vertices});
    });
  }
  std::vector<SceneTriangle> found(mesh.triangles.size());
  for (std::size_t t = 0; t < found.size(); ++t) {
    if (mesh.parts[mesh.triangle_parts[t]].surroundings) continue;
    found[t] = by_part[mesh.triangle_parts[t]].at(mesh.triangle_origins[t] / 2);
    if (mesh.triangle_origins[t] % 2 != 0) std::swap(found[t].vertices[1], found[t].vertices[2]);
  }
  return found;
}

std::vector<std::array<V4f, 3>> second_colours(const Mesh& mesh) {
  if (!mesh.scene || split_glb(*mesh.scene).json.find("\"COLOR_1\"") == std::string_view::npos) return {};
  const Scene scene(*mesh.scene);
  std::vector<std::vector<std::vector<V4f>>> colours(mesh.parts.size());  // by part, primitive and vertex
  for (std::size_t part = 0; part < colours.size(); ++part) {
    for_each_primitive_of(scene, mesh.parts[part], [&](std::uint32_t, const Json& primitive) {
      const Json& accessor = member(primitive.at("attributes"), "COLOR_1");
      colours[part].push_back(accessor.is_null() ? std::vector<V4f>() : read_accessor(scene, accessor).as<V4f>(1));
    });
  }
  const std::vector<SceneTriangle> origins = scene_triangles(scene, mesh);
  std::vector<std::array<V4f, 3>> corners(origins.size(), {V4f(1), V4f(1), V4f(1)});
  for (std::size_t t = 0; t < origins.size(); ++t) {
    const auto& own = colours[mesh.triangle_parts[t]];
    if (own.empty() || own[origins[t].primitive].empty()) continue;
    for (int k = 0; k < 3; ++k) corners[t][k] = own[origins[t].primitive].at(origins[t].vertices[k]);
  }
  return corners;
}

}  // namespace patina
