#include <unordered_map>

#include "gltf_scene.h"
#include "patina/core/error.h"
#include "patina/mesh/measures.h"
#include "patina/scene/packed_numbers.h"
#include "usd_model.h"

namespace patina {
namespace {

using Imath::M44d;

/// One object's parts as a mesh in its own frame. Its points are welded, and all else lies on its split vertices.
class ObjectMesh {
 public:
  ObjectMesh(const UsdModel& model, const M44d& to_model)
      : model_(model), to_model_(to_model), to_local_(to_model.inverse()) {}

  void add(std::size_t part, const std::vector<std::uint32_t>& triangles) {
    const Mesh& mesh = model_.mesh;
    const bool is_mirrored = to_model_.determinant() < 0;
    for (const std::uint32_t t : triangles) {
      for (const int k : {0, is_mirrored ? 2 : 1, is_mirrored ? 1 : 2}) {
        const auto [entry, is_new] = numbers_.try_emplace(mesh.triangles[t][k], normals_.size());
        if (is_new) add_vertex(part, t, entry->first);
        vertices_.push_back(entry->second);
        corners_.push_back(vertex_points_[entry->second]);
      }
    }
    groups_.push_back({{"material", model_.material_of(part)}, {"count", triangles.size()}});
    is_double_sided_ = is_double_sided_ || mesh.materials[mesh.parts[part].material].double_sided;
  }

  Json json() const {
    Json made{{"points", packed_numbers(points_)},
              {"corners", packed_numbers(corners_)},
              {"vertices", packed_numbers(vertices_)},
              {"normals", packed_numbers(normals_)},
              {"st", packed_numbers(uvs_)},
              {"groups", groups_},
              {"is_double_sided", is_double_sided_}};
    const auto is_same = [](const V2f& a, const V2f& b) { return a.equalWithAbsError(b, 1e-4F); };
    if (!source_uvs_.empty() && !std::ranges::equal(uvs_, source_uvs_, is_same))
      made["st_source"] = packed_numbers(source_uvs_);
    if (std::ranges::count(colours_, V3f(1)) < std::ssize(colours_)) made["displayColor"] = packed_numbers(colours_);
    return made;
  }

 private:
  void add_vertex(std::size_t part, std::uint32_t triangle, std::uint32_t vertex) {
    const Mesh& mesh = model_.mesh;
    const V3f& position = mesh.positions[vertex];
    const auto [point, is_new] = point_numbers_.try_emplace({position.x, position.y, position.z}, points_.size());
    if (is_new) points_.emplace_back(V3d(position) * to_local_);
    vertex_points_.push_back(point->second);
    V3d normal;
    to_model_.transposed().multDirMatrix(V3d(mesh.normals[vertex]), normal);
    normals_.emplace_back(normal.normalized());
    if (!mesh.source_uvs.empty()) source_uvs_.push_back(mesh.source_uvs[vertex]);
    uvs_.push_back(model_.is_aged[part]  ? uv_on_tile(model_, triangle, vertex)
                   : source_uvs_.empty() ? V2f(0)
                                         : source_uvs_.back());
    if (!mesh.colours.empty())
      colours_.emplace_back(mesh.colours[vertex].x, mesh.colours[vertex].y, mesh.colours[vertex].z);
  }

  const UsdModel& model_;
  M44d to_model_;
  M44d to_local_;
  std::map<std::array<float, 3>, int> point_numbers_;
  std::unordered_map<std::uint32_t, int> numbers_;  ///< by the mesh's vertices
  std::vector<int> vertex_points_;
  std::vector<int> corners_;
  std::vector<int> vertices_;
  std::vector<V3f> points_;
  std::vector<V3f> normals_;
  std::vector<V3f> colours_;
  std::vector<V2f> uvs_;
  std::vector<V2f> source_uvs_;
  Json groups_;
  bool is_double_sided_ = false;
};

class AssetNodes {
 public:
  AssetNodes(const UsdModel& model, MeshSpace space)
      : model_(model), pose_(model.scene), moved_(model.scene), triangles_(triangles_by_part(model.mesh)) {
    moved_.document.erase("animations");
    move_scene(moved_, model.mesh, space);
    for (std::size_t i = 0; i < model.mesh.parts.size(); ++i) {
      const Part& part = model.mesh.parts[i];
      if (!part.surroundings && !triangles_[i].empty()) parts_[part.origin.node][part.origin.instance].push_back(i);
    }
  }

  Json roots() const {
    Json all = Json::array();
    for (int node = 0; node < std::ssize(pose_.parents); ++node) {
      if (pose_.parents[node] < 0) add(node, 0, all);
    }
    return all;
  }

 private:
  static Json named_node(const std::string& name, const M44d& matrix) {
    return {{"name", name}, {"matrix", std::vector(matrix.getValue(), matrix.getValue() + 16)}};
  }

  Json mesh_of(const std::vector<std::size_t>& parts, const M44d& to_scene) const {
    ObjectMesh mesh(model_, to_scene * model_.mesh.source_to_model);
    for (const std::size_t part : parts) mesh.add(part, triangles_[part]);
    return mesh.json();
  }

  /// A node with no part or camera beneath it is left out.
  void add(int number, int depth, Json& siblings) const {
    constexpr int deepest = 500;
    if (depth > deepest)
      fail("the scene's nodes lie over {} deep, which is too deep for USD; export to a .glb file", deepest);
    const Json& item = moved_.item("nodes", number);
    Json node = named_node(item.value("name", "node"), node_matrix(item));
    if (item.contains("camera")) node["camera"] = moved_.item("cameras", item["camera"]);
    Json children = Json::array();
    if (const auto own = parts_.find(number); own != parts_.end()) {
      const std::vector<Json> instances = gpu_instances(moved_, item);
      for (const auto& [instance, parts] : own->second) {
        const std::string& object = model_.mesh.parts[parts.front()].object;
        if (instance < 0) {
          node["name"] = item.value("name", object);
          node["mesh"] = mesh_of(parts, pose_.to_scene[number]);
          continue;
        }
        const M44d matrix = node_matrix(instances.at(instance));
        children.push_back(named_node(object, matrix));
        children.back()["mesh"] = mesh_of(parts, matrix * pose_.to_scene[number]);
      }
    }
    for (const Json& child : member(item, "children")) add(child, depth + 1, children);
    if (!children.empty()) node["children"] = std::move(children);
    if (node.contains("mesh") || node.contains("camera") || node.contains("children"))
      siblings.push_back(std::move(node));
  }

  const UsdModel& model_;
  Pose pose_;
  Scene moved_;
  std::vector<std::vector<std::uint32_t>> triangles_;
  std::map<int, std::map<int, std::vector<std::size_t>>> parts_;  ///< by node and instance
};

}  // namespace

Json usd_asset(const UsdModel& model, const std::string& name, MeshSpace space, Journal& journal) {
  if (!member(model.scene.document, "animations").empty() || !member(model.scene.document, "skins").empty()) {
    journal.warn("the USD file has the model in its default pose, with no skin or animation; a GLB keeps them");
  }
  const M44d& to_model = model.mesh.source_to_model;
  const bool is_as_source = space == MeshSpace::source;
  return {{"name", name},
          {"is_z_up", is_as_source && to_model[2][1] > 0},
          {"metres_per_unit", is_as_source ? 1 / scale_of(model.mesh.declared_to_source) : 1},
          {"nodes", AssetNodes(model, space).roots()}};
}

}  // namespace patina
