#include "gltf_scene.h"

#include <fmt/core.h>

#include "patina/mesh/measures.h"
#include "patina/scene/references.h"

namespace patina {
namespace {

using Imath::M44d;

/// Moves each item that was added into the place of the one that it stands for, if nothing uses that any more. So the
/// source's numbers hold, whatever refers to them.
void take_over_places(Scene& scene, const char* array, const std::map<int, int>& replaced_by_added) {
  if (replaced_by_added.empty()) return;
  std::vector<bool> is_taken = referenced_items(scene, array);
  std::vector<bool> kept(is_taken.size(), true);
  std::map<int, int> moves;
  for (const auto& [added, replaced] : replaced_by_added) {
    if (replaced < 0 || is_taken[replaced]) continue;
    scene.item(array, replaced) = scene.item(array, added);
    is_taken[replaced] = true;
    kept[added] = false;
    moves[added] = replaced;
  }
  for_each_reference(scene.document, array, [&](Json& number) {
    if (const auto move = moves.find(number); move != moves.end()) number = move->second;
  });
  keep_items(scene, array, kept);
}

class Rebinder {
 public:
  Rebinder(Scene& scene, const Mesh& mesh, const std::vector<V4f>& tangents, const MaterialBinding& binding)
      : scene_(scene),
        mesh_(mesh),
        tangents_(tangents),
        binding_(binding),
        pose_(scene),
        triangles_(triangles_by_part(mesh)) {}

  /// `parts` has the changed ones of each instance, with -1 for a node that has no GPU instances.
  void rebind_node(int node, const std::map<int, std::vector<std::size_t>>& parts) {
    const int own_mesh = scene_.item("nodes", node).at("mesh");
    std::vector<Json> instances = instances_of(node);
    std::vector<int> meshes(std::max<std::size_t>(instances.size(), 1), own_mesh);
    for (const auto& [instance, owners] : parts) {
      const auto [entry, is_new] = made_.try_emplace(owners);
      if (is_new) entry->second = make_mesh(own_mesh, owners);
      meshes.at(std::max(instance, 0)) = entry->second;
    }
    if (std::ranges::count(meshes, meshes[0]) == std::ssize(meshes)) {
      scene_.item("nodes", node)["mesh"] = meshes[0];
      return;
    }
    replace_gpu_instances(scene_, node, std::move(instances), meshes);
  }

  void finish() {
    take_over_places(scene_, "meshes", replaced_meshes_);
    take_over_places(scene_, "materials", replaced_materials_);
  }

 private:
  const std::vector<Json>& instances_of(int node) {
    const auto [entry, is_new] = instances_.try_emplace(node);
    if (is_new) entry->second = gpu_instances(scene_, scene_.item("nodes", node));
    return entry->second;
  }

  int make_mesh(int own_mesh, const std::vector<std::size_t>& parts) {
    Json made = scene_.item("meshes", own_mesh);
    std::map<int, Json> replacements;
    for (const std::size_t part : parts) {
      std::size_t first = 0;
      for (const int primitive : mesh_.parts[part].origin.primitives) {
        replacements[primitive] = mapped_pieces(part, made["primitives"].at(primitive), first);
      }
    }
    Json primitives;
    for (int i = 0; i < std::ssize(made["primitives"]); ++i) {
      if (replacements[i].is_null()) primitives.push_back(made["primitives"][i]);
      for (const Json& primitive : replacements[i]) primitives.push_back(primitive);
    }
    made["primitives"] = std::move(primitives);
    const int number = scene_.append("meshes", std::move(made));
    replaced_meshes_[number] = own_mesh;
    return number;
  }

  /// `first` is the number of the primitive's first triangle among the part's, and moves on to the next primitive's.
  Json mapped_pieces(std::size_t part, const Json& primitive, std::size_t& first) {
    const std::vector<Triangle> own = read_triangles(scene_, primitive);
    std::vector<bool> is_mapped(own.size());
    std::map<std::size_t, Piece> pieces;
    for (const std::uint32_t t : triangles_[part]) {
      const std::size_t number = mesh_.triangle_origins.at(t) / 2 - first;
      if (number >= own.size()) continue;
      const std::size_t tile = mesh_.triangle_tiles[t];
      Piece& piece = pieces.try_emplace(tile, Piece{part, tile}).first->second;
      piece.triangles.push_back(t);
      Triangle& corners = piece.corners.emplace_back(own[number]);
      if (mesh_.triangle_origins[t] % 2 != 0) std::swap(corners[1], corners[2]);
      is_mapped[number] = true;
    }
    first += own.size();

    const PartOrigin& origin = mesh_.parts[part].origin;
    const M44d instance = origin.instance < 0 ? M44d() : node_matrix(instances_of(origin.node).at(origin.instance));
    const VertexMatrices to_model(scene_, pose_, origin.node, primitive, instance, mesh_.source_to_model);
    Json all;
    for (const auto& [tile, piece] : pieces) {
      MappedPrimitive mapped = map_primitive(scene_, {mesh_, tangents_, origin.node, primitive, to_model}, piece,
                                             binding_.place, binding_.tile_offsets[tile]);
      const int material = binding_.material(piece, mapped);
      replaced_materials_.try_emplace(material, primitive.value("material", -1));
      mapped.primitive["material"] = material;
      all.push_back(std::move(mapped.primitive));
    }
    // A face that has no area at rest may open as the mesh morphs or bends.
    std::vector<Triangle> folded;
    const bool deforms = primitive.contains("targets") || primitive["attributes"].contains("JOINTS_0");
    for (std::size_t i = 0; i < own.size() && deforms && !all.is_null(); ++i) {
      if (!is_mapped[i]) folded.push_back(own[i]);
    }
    if (folded.empty()) return all;
    all.push_back(primitive);
    all.back().erase("mode");
    all.back()["indices"] = add_triangles(scene_, folded);
    return all;
  }

  Scene& scene_;
  const Mesh& mesh_;
  const std::vector<V4f>& tangents_;
  const MaterialBinding& binding_;
  Pose pose_;
  std::vector<std::vector<std::uint32_t>> triangles_;  ///< by part
  std::map<int, std::vector<Json>> instances_;
  std::map<std::vector<std::size_t>, int> made_;
  std::map<int, int> replaced_meshes_;
  std::map<int, int> replaced_materials_;
};

}  // namespace

void replace_gpu_instances(Scene& scene, int node, std::vector<Json> instances, const std::vector<int>& meshes) {
  Json parent = scene.item("nodes", node);
  for (std::size_t i = 0; i < instances.size(); ++i) {
    instances[i].update({{"name", fmt::format("{}@{}", parent.value("name", "instance"), i + 1)}, {"mesh", meshes[i]}});
    if (parent.contains("weights")) instances[i]["weights"] = parent["weights"];
    parent["children"].push_back(scene.append("nodes", std::move(instances[i])));
  }
  for (const char* key : {"mesh", "weights"}) parent.erase(key);
  parent["extensions"].erase(gpu_instancing);
  if (parent["extensions"].empty()) parent.erase("extensions");
  scene.item("nodes", node) = std::move(parent);
}

void rebind_parts(Scene& scene, const Mesh& mesh, const std::vector<V4f>& map_tangents,
                  const MaterialBinding& binding) {
  std::map<int, std::map<int, std::vector<std::size_t>>> nodes;
  for (std::size_t i = 0; i < mesh.parts.size(); ++i) {
    const Part& part = mesh.parts[i];
    const std::size_t owner = texel_owner(mesh.parts, i);
    if (!part.occluder && binding.changed_parts[owner]) nodes[part.origin.node][part.origin.instance].push_back(owner);
  }
  Rebinder rebinder(scene, mesh, map_tangents, binding);
  for (const auto& [node, parts] : nodes) rebinder.rebind_node(node, parts);
  rebinder.finish();
}

void move_scene(Scene& scene, const Mesh& mesh, MeshSpace space) {
  if (space == MeshSpace::source) return;
  M44d move = mesh.source_to_model;
  move[3][0] = move[3][1] = move[3][2] = 0;
  if (space == MeshSpace::upright) move *= M44d().setScale(1 / (scale_of(move) * scale_of(mesh.declared_to_source)));
  if (move.equalWithAbsError(M44d(), 1e-12)) return;

  const Pose pose(scene);
  bool has_moving_root = false;
  for (const Json& animation : member(scene.document, "animations")) {
    for (const Json& channel : animation.at("channels")) {
      const Json& target = channel.at("target");
      has_moving_root = has_moving_root || !target.contains("node") ||
                        (pose.parents.at(target["node"]) < 0 && member(target, "path") != "weights");
    }
  }
  Json roots = Json::array();
  for (std::size_t node = 0; node < pose.parents.size(); ++node) {
    if (pose.parents[node] >= 0) continue;
    roots.push_back(node);
    if (!has_moving_root) set_node_matrix(scene.item("nodes", node), pose.to_scene[node] * move);
  }
  if (!has_moving_root) return;
  if (member(scene.document, "scenes").empty()) scene.append("scenes", {{"nodes", roots}});
  // A node can have only one parent, so scenes that share a root share its new one.
  std::map<Json, int> holders;
  std::map<Json, int> counts;
  for (const Json& each : scene.document["scenes"]) {
    for (const Json& root : member(each, "nodes")) ++counts[root];
  }
  for (Json& each : scene.document["scenes"]) {
    std::map<Json, Json> groups;
    for (const Json& root : member(each, "nodes")) groups[counts[root] > 1 ? root : Json()].push_back(root);
    each.erase("nodes");
    for (const auto& [key, children] : groups) {
      const auto [holder, is_new] = holders.try_emplace(children);
      if (is_new) holder->second = scene.append("nodes", {{"name", "Root"}, {"children", children}});
      set_node_matrix(scene.item("nodes", holder->second), move);
      each["nodes"].push_back(holder->second);
    }
  }
}

}  // namespace patina
