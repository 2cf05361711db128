#include <set>

#include "gltf_scene.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/normals.h"
#include "patina/scene/usd_translator.h"
#include "usd_model.h"

namespace patina {
namespace {

/// Calls `visit(part, path, primitive, first)` on each primitive of the parts that have aged. `first` is the number of
/// its first triangle among its part's.
template <class Visit>
void for_each_aged_primitive(const UsdModel& model, const Visit& visit) {
  for (std::size_t part = 0; part < model.mesh.parts.size(); ++part) {
    if (!model.is_aged[part]) continue;
    const PartOrigin& origin = model.mesh.parts[part].origin;
    const Json& node = model.scene.item("nodes", origin.node);
    std::size_t first = 0;
    for (const int number : origin.primitives) {
      const Json& primitive = model.scene.item("meshes", node.at("mesh")).at("primitives").at(number);
      visit(part, node.at("extras").at(usd_path_key).get<std::string>(), primitive, first);
      first += triangle_count(model.scene, primitive);
    }
  }
}

/// As the translator takes it: with the frame of our normal texture, in the prim's own space.
struct MappedCorner {
  V2f uv;
  V3f tangent;
  V3f bitangent;
};

V3f local_direction(const V3f& direction, const Imath::M44d& to_local) {
  V3d local;
  to_local.multDirMatrix(V3d(direction), local);
  return V3f(local.normalized());
}

}  // namespace

bool came_from_usd(const Scene& scene) {
  const Json& nodes = member(scene.document, "nodes");
  return scene.document.contains(converted_key) && std::any_of(nodes.begin(), nodes.end(), [](const Json& node) {
           return member(node, "extras").contains(usd_path_key);
         });
}

std::optional<std::string> prim_aged_apart(const UsdModel& model) {
  std::map<std::pair<std::string, int>, std::size_t> owners;
  std::optional<std::string> found;
  for_each_aged_primitive(model, [&](std::size_t part, const std::string& path, const Json& primitive, std::size_t) {
    const std::size_t owner = texel_owner(model.mesh.parts, part);
    if (owners.try_emplace({path, primitive.at("extras").at(usd_group_key)}, owner).first->second != owner)
      found = path;
  });
  return found;
}

Json usd_bindings(const UsdModel& model) {
  const Mesh& mesh = model.mesh;
  const std::vector<std::vector<std::uint32_t>> triangles = triangles_by_part(mesh);
  const std::vector<V4f> tangents = map_tangents(mesh);
  const Pose pose(model.scene);
  std::map<std::string, Json> meshes;
  std::set<std::pair<std::string, int>> done;
  const auto add = [&](std::size_t part, const std::string& path, const Json& primitive, std::size_t first) {
    const Json& extras = primitive.at("extras");
    if (!done.emplace(path, extras.at(usd_group_key)).second) return;
    const std::size_t count = triangle_count(model.scene, primitive);
    std::vector<int> numbers;
    std::vector<MappedCorner> corners;
    const Imath::M44d to_local = (pose.to_scene[mesh.parts[part].origin.node] * mesh.source_to_model).inverse();
    for (const std::uint32_t t : triangles[part]) {
      const std::size_t number = mesh.triangle_origins.at(t) / 2 - first;
      if (number >= count) continue;
      numbers.push_back(static_cast<int>(number));
      const bool is_swapped = mesh.triangle_origins[t] % 2 != 0;
      for (const int k : {0, is_swapped ? 2 : 1, is_swapped ? 1 : 2}) {
        const std::uint32_t vertex = mesh.triangles[t][k];
        const V3f tangent(tangents[vertex].x, tangents[vertex].y, tangents[vertex].z);
        corners.push_back({uv_on_tile(model, t, vertex), local_direction(tangent, to_local),
                           local_direction(mesh.normals[vertex].cross(tangent) * tangents[vertex].w, to_local)});
      }
    }
    Json& item = meshes[path];
    item["path"] = path;
    item["shape"] = extras.at(usd_shape_key);
    item["groups"].push_back({{"number", extras[usd_group_key]},
                              {"material", model.material_of(part)},
                              {"triangles", packed_numbers(numbers)},
                              {"corners", packed_numbers(corners)}});
  };
  for_each_aged_primitive(model, add);
  Json all = Json::array();
  for (auto& [path, item] : meshes) all.push_back(std::move(item));
  return all;
}

}  // namespace patina
