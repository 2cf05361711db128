#include "placements.h"

#include <set>

#include "patina/core/error.h"
#include "patina/scene/glb_format.h"
#include "patina/scene/references.h"
#include "patina/scene/side_files.h"

namespace patina {
namespace {

constexpr std::size_t max_placements = 1'000'000;
constexpr std::size_t max_group_names = 64;

/// In the order of a walk from the roots.
std::vector<int> shown_nodes(const Scene& scene, const Pose& pose) {
  std::vector<int> pending;
  if (member(scene.document, "scenes").empty()) {
    for (int node = 0; node < std::ssize(pose.parents); ++node) {
      if (pose.parents[node] < 0) pending.push_back(node);
    }
  } else {
    for (const Json& root : member(scene.item("scenes", whole_number(scene.document, "scene")), "nodes"))
      pending.push_back(root);
  }
  std::ranges::reverse(pending);
  std::vector<int> nodes;
  std::vector<bool> seen(pose.parents.size());
  while (!pending.empty()) {
    const int node = pending.back();
    pending.pop_back();
    if (seen[node]) continue;
    seen[node] = true;
    nodes.push_back(node);
    const Json& children = member(scene.item("nodes", node), "children");
    pending.insert(pending.end(), children.rbegin(), children.rend());
  }
  return nodes;
}

std::vector<std::string> names_of_node(const SourceFile& source, const Pose& pose, int node) {
  std::vector<std::string> names;
  for (std::size_t steps = 0; node >= 0 && steps < max_group_names; node = pose.parents[node], ++steps) {
    const Json& item = source.scene.item("nodes", node);
    std::string name = utf8_text(item.value("name", ""));
    if (name.empty() && steps == 0) name = utf8_text(source.scene.item("meshes", item["mesh"]).value("name", ""));
    if (!name.empty()) names.push_back(std::move(name));
  }
  if (names.empty()) names.push_back(utf8_text(source.path.stem().string()));
  return names;
}

/// Takes a node that has nothing left out of its parent's children or its scene's roots.
void detach_node(Scene& scene, int node, int parent) {
  const auto erase_from = [&](Json& owner, const char* key) {
    if (!owner.contains(key)) return;
    std::erase(owner[key].get_ref<Json::array_t&>(), node);
    if (owner[key].empty()) owner.erase(key);
  };
  if (parent >= 0) erase_from(scene.item("nodes", parent), "children");
  for (std::size_t i = 0; parent < 0 && i < member(scene.document, "scenes").size(); ++i) {
    erase_from(scene.item("scenes", i), "nodes");
  }
}

/// Returns the new number of each node.
std::vector<int> drop_emptied_nodes(Scene& scene, const std::vector<int>& emptied) {
  const Pose pose(scene);
  std::vector<int> uses(pose.parents.size());
  for_each_reference(scene.document, "nodes", [&](const Json& node) { ++uses[whole_number(node)]; });
  std::vector<bool> kept(uses.size(), true);
  for (const int node : emptied) {
    const Json& item = scene.item("nodes", node);
    if (uses[node] > 1 || item.contains("children") || item.contains("camera") || item.contains("extensions")) continue;
    detach_node(scene, node, pose.parents[node]);
    kept[node] = false;
  }
  const std::vector<bool> still_used = referenced_items(scene, "nodes");
  for (std::size_t node = 0; node < kept.size(); ++node) kept[node] = kept[node] || still_used[node];
  return keep_items(scene, "nodes", kept);
}

/// What animates the morphs of a node that has lost its mesh would be an error.
void drop_stray_weights(Scene& scene) {
  if (!scene.document.contains("animations")) return;
  auto& animations = scene.document["animations"].get_ref<Json::array_t&>();
  for (Json& animation : animations) {
    std::erase_if(animation.at("channels").get_ref<Json::array_t&>(), [&](const Json& channel) {
      const Json& target = channel.at("target");
      return member(target, "path") == "weights" && target.contains("node") &&
             !scene.item("nodes", target["node"]).contains("mesh");
    });
  }
  std::erase_if(animations, [](const Json& animation) { return animation["channels"].empty(); });
}

}  // namespace

const Json& primitive_of(const Scene& scene, const Placement& placement) {
  return scene.item("meshes", scene.item("nodes", placement.node).at("mesh")).at("primitives").at(placement.primitive);
}

std::vector<Placement> find_placements(const SourceFile& source, Journal& journal) {
  const Scene& scene = source.scene;
  const Pose pose(scene);
  std::vector<Placement> found;
  std::vector<bool> is_hidden(pose.parents.size());
  std::map<std::string, int> name_counts;
  std::size_t loose_points = source.loose_points;
  for (const int node : shown_nodes(scene, pose)) {
    const Json& item = scene.item("nodes", node);
    is_hidden[node] = member(extension(item, "KHR_node_visibility"), "visible") == false ||
                      (pose.parents[node] >= 0 && is_hidden[pose.parents[node]]);
    if (!item.contains("mesh")) continue;
    const Json& primitives = scene.item("meshes", item["mesh"]).at("primitives");
    const std::vector<Json> instances = gpu_instances(scene, item);
    if (found.size() + std::max<std::size_t>(instances.size(), 1) * primitives.size() > max_placements) {
      fail("it has over {} parts, and the limit is {}; join some objects", max_placements, max_parts);
    }
    Placement placement{.node = node, .names = names_of_node(source, pose, node), .is_hidden = is_hidden[node]};
    for (int instance = instances.empty() ? -1 : 0; instance < std::ssize(instances); ++instance) {
      placement.instance = instance;
      if (instance >= 0) placement.instance_matrix = node_matrix(instances[instance]);
      const std::string& name = placement.names[0];
      placement.object = name;
      while (name_counts[placement.object] > 0) placement.object = fmt::format("{}@{}", name, ++name_counts[name]);
      name_counts[placement.object] = 1;
      for (placement.primitive = 0; placement.primitive < std::ssize(primitives); ++placement.primitive) {
        const Json& primitive = primitives[placement.primitive];
        placement.material =
            primitive.contains("material") ? source.materials.at(whole_number(primitive["material"])).name : "";
        if (triangle_count(scene, primitive) > 0) found.push_back(placement);
        if (triangle_count(scene, primitive) == 0) loose_points += vertex_count(scene, primitive);
      }
    }
  }
  if (found.empty() && source.non_finite_faces > 0) fail("no face has an area and finite corners; export it again");
  if (found.empty() && loose_points > 0) {
    fail("a point cloud or curves, with {} points and no faces; build a surface from it first", loose_points);
  }
  if (found.empty()) fail("it holds no mesh");
  if (source.loose_points > 0) {
    journal.warn(fmt::format("{}: dropped its points and lines, which have {} vertices and no surface",
                             source.path.string(), source.loose_points));
  }
  return found;
}

void remove_placements(Scene& scene, const std::vector<Placement>& removed, std::vector<Placement>& kept) {
  if (removed.empty()) return;
  std::map<int, std::set<int>> gone;
  for (const Placement& placement : removed) gone[placement.node].insert(placement.primitive);
  std::map<std::pair<int, std::set<int>>, int> remainders;
  std::vector<int> emptied;
  for (const auto& [node, primitives] : gone) {
    Json& item = scene.item("nodes", node);
    Json mesh = scene.item("meshes", item["mesh"]);
    for (auto last = primitives.rbegin(); last != primitives.rend(); ++last) mesh["primitives"].erase(*last);
    if (mesh["primitives"].empty()) {
      for (const char* key : {"mesh", "skin", "weights"}) item.erase(key);
      if (item.contains("extensions")) item["extensions"].erase(gpu_instancing);
      emptied.push_back(node);
      continue;
    }
    const auto [entry, is_new] = remainders.try_emplace({item["mesh"], primitives});
    if (is_new) entry->second = scene.append("meshes", std::move(mesh));
    item["mesh"] = entry->second;
  }
  for (Placement& placement : kept) {
    const std::set<int>& earlier = gone[placement.node];
    placement.primitive -= static_cast<int>(std::distance(earlier.begin(), earlier.lower_bound(placement.primitive)));
  }
  drop_stray_weights(scene);
  if (!can_renumber(scene)) return;
  keep_items(scene, "meshes", referenced_items(scene, "meshes"));
  const std::vector<int> numbers = drop_emptied_nodes(scene, emptied);
  for (Placement& placement : kept) placement.node = numbers[placement.node];
}

}  // namespace patina
