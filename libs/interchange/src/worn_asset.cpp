#include "worn_asset.h"

#include <fmt/core.h>

#include <unordered_map>

#include "gltf_scene.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/normals.h"
#include "patina/scene/origins.h"
#include "patina/scene/pose.h"
#include "patina/scene/references.h"

namespace patina {
namespace {

/// A new vertex, as a mixture of three of a primitive's.
struct VertexMixture {
  Triangle vertices;
  V3f shares;

  std::uint32_t nearest() const { return vertices[std::max_element(&shares.x, &shares.x + 3) - &shares.x]; }
};

/// Whole numbers that are not quantised values, such as a feature's number, can't be mixed.
Elements mixed_elements(const Elements& own, std::span<const VertexMixture> mixtures, bool is_quantity) {
  if (!is_quantity && own.type != ComponentType::float32 && !own.is_normalised) {
    std::vector<std::uint32_t> places;
    for (const VertexMixture& mixture : mixtures) places.push_back(mixture.nearest());
    return own.gathered(places);
  }
  const std::vector<V4f> values = own.as<V4f>();
  std::vector<float> numbers;
  for (const auto& [vertices, shares] : mixtures) {
    const V4f value = interpolate(values, vertices, V2f(shares.y, shares.z));
    const auto [low, high] = std::pair(own.is_normalised ? -1.0F : -3e38F, own.is_normalised ? 1.0F : 3e38F);
    for (std::size_t c = 0; c < own.components; ++c)
      numbers.push_back(std::clamp(value[static_cast<int>(c)], low, high));
  }
  Elements made = float_elements(numbers);
  made.components = own.components;
  return made;
}

/// Each vertex keeps the strongest of its three vertices' joints, as many as the primitive has room for.
void mix_skin(Scene& scene, const Json& own, std::span<const VertexMixture> mixtures, Json& attributes) {
  std::vector<std::vector<V4f>> joints;
  std::vector<std::vector<V4f>> weights;
  const auto name = [](const char* semantic, std::size_t set) { return fmt::format("{}_{}", semantic, set); };
  for (std::size_t set = 0; own.contains(name("JOINTS", set)) && own.contains(name("WEIGHTS", set)); ++set) {
    joints.push_back(read_accessor(scene, own[name("JOINTS", set)]).as<V4f>());
    weights.push_back(read_accessor(scene, own[name("WEIGHTS", set)]).as<V4f>());
  }
  const std::size_t slots = 4 * joints.size();
  std::vector<Elements> new_joints(joints.size(), {ComponentType::uint16, 4});
  std::vector<std::vector<V4f>> new_weights(joints.size(), std::vector<V4f>(mixtures.size()));
  for (std::size_t vertex = 0; vertex < mixtures.size() && slots > 0; ++vertex) {
    std::map<std::uint16_t, float> sums;
    for (std::size_t i = 0; i < 3 * slots; ++i) {
      const std::uint32_t from = mixtures[vertex].vertices[i / slots];
      const auto [set, slot] = std::pair(i % slots / 4, static_cast<int>(i % 4));
      const float weight = weights[set][from][slot] * mixtures[vertex].shares[static_cast<int>(i / slots)];
      if (weight > 0) sums[static_cast<std::uint16_t>(joints[set][from][slot])] += weight;
    }
    std::vector<std::pair<std::uint16_t, float>> strongest(sums.begin(), sums.end());
    std::ranges::stable_sort(strongest, {}, [](const auto& entry) { return -entry.second; });
    strongest.resize(slots);
    float total = 1e-30F;
    for (const auto& entry : strongest) total += entry.second;
    for (std::size_t i = 0; i < slots; ++i) {
      new_joints[i / 4].bytes.append(reinterpret_cast<const char*>(&strongest[i].first), sizeof(std::uint16_t));
      new_weights[i / 4][vertex][static_cast<int>(i % 4)] = strongest[i].second / total;
    }
  }
  for (std::size_t set = 0; set < joints.size(); ++set) {
    attributes[name("JOINTS", set)] = add_accessor(scene, std::move(new_joints[set]));
    attributes[name("WEIGHTS", set)] = add_accessor(scene, float_elements(new_weights[set]));
  }
}

/// Puts the worn mesh's triangles in the scene, and notes in the mesh where they are.
class SceneWearer {
 public:
  SceneWearer(Scene& scene, const Mesh& source, const std::vector<SceneTriangle>& places, BudgetedMesh& worn)
      : scene_(scene), source_(source), places_(places), worn_(worn), triangles_(triangles_by_part(worn.mesh)) {}

  void wear() && {
    Mesh& mesh = worn_.mesh;
    mesh.triangle_origins.resize(mesh.triangles.size());
    part_gpu_instances();
    const Pose pose(scene_);
    std::map<int, std::vector<std::size_t>> nodes;
    for (std::size_t part = 0; part < mesh.parts.size(); ++part) {
      if (!mesh.parts[part].occluder) nodes[mesh.parts[part].origin.node].push_back(part);
    }
    std::map<std::vector<std::size_t>, Json> made;
    std::vector<bool> was_used = referenced_items(scene_, "meshes");
    std::map<int, std::vector<std::size_t>> owners;
    for (const auto& [node, parts] : nodes) {
      for (const std::size_t part : parts) owners[node].push_back(texel_owner(mesh.parts, part));
      if (made.contains(owners[node])) continue;
      Json item = scene_.item("meshes", scene_.item("nodes", node).at("mesh"));
      for (const std::size_t owner : owners[node]) wear_part(pose, owner, item["primitives"]);
      made[owners[node]] = scene_.append("meshes", std::move(item));
    }
    for (const auto& [node, key] : owners) scene_.item("nodes", node)["mesh"] = made[key];
    if (!can_renumber(scene_)) return;
    std::vector<bool> kept = referenced_items(scene_, "meshes");
    for (std::size_t i = 0; i < was_used.size(); ++i) kept[i] = kept[i] || !was_used[i];
    keep_items(scene_, "meshes", kept);
  }

 private:
  /// Each may have a shape of its own now, so each becomes a node.
  void part_gpu_instances() {
    std::map<int, int> first_children;
    for (Part& part : worn_.mesh.parts) {
      if (part.origin.instance < 0) continue;
      const auto [entry, is_new] = first_children.try_emplace(part.origin.node, scene_.document["nodes"].size());
      if (is_new) {
        const std::vector<Json> instances = gpu_instances(scene_, scene_.item("nodes", part.origin.node));
        const Json own_mesh = scene_.item("nodes", part.origin.node).at("mesh");
        replace_gpu_instances(scene_, part.origin.node, instances, std::vector<int>(instances.size(), own_mesh));
      }
      part.origin = {entry->second + part.origin.instance, -1, part.origin.primitives};
    }
  }

  void wear_part(const Pose& pose, std::size_t part, Json& primitives) {
    const PartOrigin& origin = worn_.mesh.parts[part].origin;
    std::vector<std::vector<std::uint32_t>> by_primitive(origin.primitives.size());
    for (const std::uint32_t t : triangles_[part])
      by_primitive[places_[worn_.origins[worn_.mesh.triangles[t][0]].triangle].primitive].push_back(t);
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < by_primitive.size(); ++i) {
      Json& primitive = primitives.at(origin.primitives[i]);
      const VertexMatrices to_model(scene_, pose, origin.node, primitive, {}, source_.source_to_model);
      for (const std::uint32_t t : by_primitive[i])
        worn_.mesh.triangle_origins[t] = 2 * count++ + (to_model.is_mirrored() ? 1 : 0);
      if (by_primitive[i].empty()) {
        count += triangle_count(scene_, primitive);
      } else {
        primitive = worn_primitive(primitive, by_primitive[i], to_model);
      }
    }
  }

  Json worn_primitive(const Json& own, const std::vector<std::uint32_t>& triangles, const VertexMatrices& to_model) {
    const Mesh& mesh = worn_.mesh;
    std::unordered_map<std::uint32_t, std::uint32_t> numbers;
    std::vector<VertexMixture> mixtures;
    std::vector<V3f> shifts;
    std::vector<V3f> normals;
    std::vector<Triangle> corners;
    for (const std::uint32_t t : triangles) {
      Triangle& made = corners.emplace_back();
      for (int k = 0; k < 3; ++k) {
        const std::uint32_t vertex = mesh.triangles[t][k];
        const auto [entry, is_new] = numbers.try_emplace(vertex, mixtures.size());
        made[k] = entry->second;
        if (!is_new) continue;
        const auto& [from, weights] = worn_.origins[vertex];
        mixtures.push_back({places_[from].vertices, {1 - weights.x - weights.y, weights.x, weights.y}});
        const std::uint32_t nearest = mixtures.back().nearest();
        const V3f shift = mesh.positions[vertex] - interpolate(source_.positions, source_.triangles[from], weights);
        to_model[nearest].inverse().multDirMatrix(shift, shifts.emplace_back());
        const V3f normal = to_model.local_normal(nearest, mesh.normals[vertex]);
        normals.push_back(normal == V3f(0) ? V3f(0, 1, 0) : normal);
      }
      if (to_model.is_mirrored()) std::swap(made[1], made[2]);
    }

    Json primitive = own;
    const auto mix_all = [&](Json& attributes, bool is_target) {
      attributes.erase("TANGENT");
      for (const auto& [name, accessor] : attributes.items()) {
        if (name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_")) continue;
        Elements elements = mixed_elements(read_accessor(scene_, accessor), mixtures, !name.starts_with("_"));
        if (name == "POSITION" && !is_target) {
          std::vector<V3f> positions = elements.as<V3f>();
          for (std::size_t i = 0; i < positions.size(); ++i) positions[i] += shifts[i];
          elements = float_elements(positions);
        }
        accessor = add_accessor(scene_, std::move(elements),
                                name == "POSITION" ? AccessorUse::positions : AccessorUse::attribute);
      }
    };
    mix_all(primitive["attributes"], false);
    mix_skin(scene_, own["attributes"], mixtures, primitive["attributes"]);
    if (primitive.contains("targets")) {
      for (Json& target : primitive["targets"]) mix_all(target, true);
    }
    primitive["attributes"]["NORMAL"] = add_accessor(scene_, float_elements(normals));
    primitive["indices"] = add_triangles(scene_, corners);
    primitive.erase("mode");
    return primitive;
  }

  Scene& scene_;
  const Mesh& source_;
  const std::vector<SceneTriangle>& places_;
  BudgetedMesh& worn_;
  PartTriangles triangles_;
};

}  // namespace

WornAsset::WornAsset(const Mesh& source, const WornShape& shape, std::size_t most_triangles)
    : have_flakes_(source.parts.size()) {
  Scene scene(*source.scene);
  const std::vector<SceneTriangle> places = scene_triangles(scene, source);
  std::vector<std::uint32_t> groups(places.size());
  std::ranges::transform(places, groups.begin(), &SceneTriangle::primitive);
  budgeted_ = budgeted_mesh(shape, groups, most_triangles);
  budgeted_.mesh.parts = source.parts;
  budgeted_.mesh.declared_to_source = source.declared_to_source;
  SceneWearer(scene, source, places, budgeted_).wear();
  budgeted_.mesh.scene = std::make_shared<const std::string>(scene.to_glb());
  tangents_ = map_tangents(budgeted_.mesh);
  for (std::size_t t = 0; t < budgeted_.are_flakes.size(); ++t) {
    if (budgeted_.are_flakes[t]) have_flakes_[budgeted_.mesh.triangle_parts[t]] = true;
  }
  locator_.emplace(budgeted_);
}

}  // namespace patina
