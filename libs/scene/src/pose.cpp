#include "patina/scene/pose.h"

#include <Imath/ImathMatrixAlgo.h>

#include "patina/core/error.h"
#include "patina/core/memory.h"
#include "patina/scene/glb_format.h"

namespace patina {
namespace {

using Imath::M44d;

constexpr std::size_t max_gpu_instances = 1'000'000;

V3d axis_of(const M44d& matrix, int row) {
  return {matrix[row][0], matrix[row][1], matrix[row][2]};
}

double hand_of(const M44d& m) {
  return axis_of(m, 0).cross(axis_of(m, 1)).dot(axis_of(m, 2)) < 0 ? -1 : 1;
}

V3f unit_or_zero(const V3d& vector) {
  return std::isfinite(vector.length2()) ? V3f(vector.normalized()) : V3f(0);
}

V4f signed_tangent(const V3d& direction, double hand) {
  const V3f unit = unit_or_zero(direction);
  return {unit.x, unit.y, unit.z, unit == V3f(0) ? 0.0F : hand < 0 ? -1.0F : 1.0F};
}

/// The rows of the inverse's transpose, but for a factor above 0. They exist for a flattened node too.
std::array<V3d, 3> dual_axes(const M44d& m) {
  const double hand = hand_of(m);
  return {axis_of(m, 1).cross(axis_of(m, 2)) * hand, axis_of(m, 2).cross(axis_of(m, 0)) * hand,
          axis_of(m, 0).cross(axis_of(m, 1)) * hand};
}

std::vector<M44d> joint_matrices(const Scene& scene, const Pose& pose, const Json& skin, const M44d& onward) {
  std::vector<Imath::M44f> unbound(skin.at("joints").size());
  if (skin.contains("inverseBindMatrices"))
    unbound = read_accessor(scene, skin["inverseBindMatrices"]).as<Imath::M44f>();
  if (unbound.size() < skin["joints"].size()) fail("a skin has more joints than matrices");
  std::vector<M44d> matrices;
  for (const Json& joint : skin["joints"]) {
    matrices.push_back(M44d(unbound[matrices.size()]) * pose.to_scene.at(whole_number(joint)) * onward);
  }
  return matrices;
}

}  // namespace

M44d node_matrix(const Json& node) {
  M44d matrix;
  if (node.contains("matrix")) {
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = node["matrix"].at(i);
    return matrix;
  }
  const auto s = node.value("scale", std::array<double, 3>{1, 1, 1});
  const auto r = node.value("rotation", std::array<double, 4>{0, 0, 0, 1});
  const auto t = node.value("translation", std::array<double, 3>{});
  return matrix.setScale(V3d(s[0], s[1], s[2])) * Imath::Quatd(r[3], r[0], r[1], r[2]).normalized().toMatrix44() *
         M44d().setTranslation(V3d(t[0], t[1], t[2]));
}

void set_node_matrix(Json& node, const M44d& matrix) {
  for (const char* key : {"matrix", "translation", "rotation", "scale"}) node.erase(key);
  V3d scale(axis_of(matrix, 0).length() * hand_of(matrix), axis_of(matrix, 1).length(), axis_of(matrix, 2).length());
  const std::array<V3d, 3> duals = dual_axes(matrix);
  M44d turn;
  for (int i = 0; i < 3; ++i) {
    const V3d axis = scale[i] != 0 ? axis_of(matrix, i) / scale[i] : duals[i].normalized();
    for (int k = 0; k < 3 && axis != V3d(0); ++k) turn[i][k] = axis[k];
  }
  const Imath::Quatd q = Imath::extractQuat(turn).normalized();
  const V3d shift = matrix.translation();
  if (shift != V3d(0)) node["translation"] = {shift.x, shift.y, shift.z};
  if (q.v.length() > 1e-7) node["rotation"] = {q.v.x, q.v.y, q.v.z, q.r};
  if (!scale.equalWithAbsError(V3d(1), 1e-6)) node["scale"] = {scale.x, scale.y, scale.z};
}

std::vector<Json> gpu_instances(const Scene& scene, const Json& node) {
  std::vector<Json> instances;
  for (const auto& [name, accessor] : member(extension(node, gpu_instancing), "attributes").items()) {
    const std::size_t count = whole_number(scene.item("accessors", accessor).at("count"));
    if (count > max_gpu_instances) fail("a node has {} instances, and the limit is {}", count, max_gpu_instances);
    if (!instances.empty() && instances.size() != count) fail("a node's instances have attributes of unequal counts");
    instances.resize(count, Json::object());
    const Elements elements = read_accessor(scene, accessor);
    const std::vector<V4f> values = elements.as<V4f>();
    for (std::size_t i = 0; i < count; ++i) {
      const V4f value = name == "ROTATION" ? values[i].normalized() : values[i];
      Json& kept = name == "TRANSLATION" ? instances[i]["translation"]
                   : name == "ROTATION"  ? instances[i]["rotation"]
                   : name == "SCALE"     ? instances[i]["scale"]
                                         : instances[i]["extras"][name];
      kept = std::vector<float>(&value.x, &value.x + std::min<std::size_t>(elements.components, 4));
    }
  }
  return instances;
}

Pose::Pose(const Scene& scene) {
  const Json& nodes = member(scene.document, "nodes");
  parents.resize(nodes.size(), -1);
  to_scene.resize(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const Json& child : member(nodes.at(i), "children")) {
      scene.item("nodes", child);
      if (std::exchange(parents[whole_number(child)], static_cast<int>(i)) >= 0) fail("a node has two parents");
    }
  }
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (parents[i] < 0) order.push_back(i);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    const std::size_t i = order[next];
    to_scene[i] = parents[i] < 0 ? node_matrix(nodes[i]) : node_matrix(nodes[i]) * to_scene[parents[i]];
    for (const Json& child : member(nodes[i], "children")) order.push_back(whole_number(child));
  }
  if (order.size() < nodes.size()) fail("a node is its own parent");
}

VertexMatrices::VertexMatrices(const Scene& scene, const Pose& pose, int node, const Json& primitive,
                               const M44d& instance, const M44d& onward) {
  const Json& skin = member(scene.item("nodes", node), "skin");
  const Json& attributes = primitive.at("attributes");
  const M44d rigid = instance * pose.to_scene[node] * onward;
  if (skin.is_null() || !attributes.contains("JOINTS_0")) {
    matrices_ = {rigid};
    return;
  }
  const std::vector<M44d> joints = joint_matrices(scene, pose, scene.item("skins", skin), onward);
  matrices_.assign(vertex_count(scene, primitive), M44d(0.0));
  for (int set = 0; attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
    const std::vector<std::uint32_t> numbers =
        read_accessor(scene, attributes[fmt::format("JOINTS_{}", set)]).integers();
    const std::vector<V4f> weights = read_accessor(scene, attributes.at(fmt::format("WEIGHTS_{}", set))).as<V4f>();
    if (numbers.size() != 4 * matrices_.size()) fail("its vertices don't have four joints each");
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const float weight = weights.at(i / 4)[static_cast<int>(i % 4)];
      if (!(weight > 0)) continue;
      if (numbers[i] >= joints.size()) fail("a vertex uses joint {}, and there are only {}", numbers[i], joints.size());
      matrices_[i / 4] += joints[numbers[i]] * weight;
    }
  }
  for (M44d& matrix : matrices_) matrix = matrix[3][3] > 0 ? matrix / double{matrix[3][3]} : rigid;
}

bool VertexMatrices::is_mirrored() const {
  return 2 * std::ranges::count(matrices_, -1.0, hand_of) > std::ssize(matrices_);
}

V3f VertexMatrices::normal(std::size_t vertex, const V3f& local) const {
  const auto [x, y, z] = dual_axes((*this)[vertex]);
  return unit_or_zero(x * local.x + y * local.y + z * local.z);
}

V4f VertexMatrices::tangent(std::size_t vertex, const V4f& local) const {
  const M44d& m = (*this)[vertex];
  return signed_tangent(axis_of(m, 0) * local.x + axis_of(m, 1) * local.y + axis_of(m, 2) * local.z,
                        hand_of(m) * local.w);
}

V3f VertexMatrices::local_normal(std::size_t vertex, const V3f& placed) const {
  const M44d& m = (*this)[vertex];
  const V3d n(placed);
  return unit_or_zero({axis_of(m, 0).dot(n), axis_of(m, 1).dot(n), axis_of(m, 2).dot(n)});
}

V4f VertexMatrices::local_tangent(std::size_t vertex, const V4f& placed) const {
  const auto [x, y, z] = dual_axes((*this)[vertex]);
  const V3d t(placed.x, placed.y, placed.z);
  return signed_tangent({x.dot(t), y.dot(t), z.dot(t)}, hand_of((*this)[vertex]) * placed.w);
}

std::vector<V4f> morphed_attribute(const Scene& scene, int node, const Json& primitive, const char* name, float fill) {
  const Json& accessor = member(primitive.at("attributes"), name);
  if (accessor.is_null()) return {};
  std::vector<V4f> values = read_accessor(scene, accessor).as<V4f>(fill);
  const Json& owner = scene.item("nodes", node);
  const Json& weights =
      owner.contains("weights") ? owner["weights"] : member(scene.item("meshes", owner.at("mesh")), "weights");
  const Json& targets = member(primitive, "targets");
  for (std::size_t k = 0; k < std::min(weights.size(), targets.size()); ++k) {
    const auto weight = weights.at(k).get<float>();
    if (weight == 0 || !targets.at(k).contains(name)) continue;
    const std::vector<V4f> changes = read_accessor(scene, targets[k][name]).as<V4f>();
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += changes.at(i) * weight;
  }
  return values;
}

}  // namespace patina
