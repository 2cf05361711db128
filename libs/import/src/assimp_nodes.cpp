#include <Imath/ImathMatrixAlgo.h>
#include <assimp/version.h>

#include <set>

#include "assimp_scene.h"
#include "patina/core/error.h"
#include "patina/core/files.h"

namespace patina {
namespace {

using Imath::M44d;

/// Assimp gives an FBX node's pivots and offsets as a chain of nodes above it.
bool is_pivot_helper(const aiNode& node) {
  return node.mNumChildren == 1 && node.mNumMeshes == 0 && text_of(node.mName).find("$AssimpFbx$") != std::string::npos;
}

/// The user's own properties.
Json extras_of(const aiNode& node) {
  static const std::set<std::string> builtin{"UserProperties",
                                             "IsNull",
                                             "DefaultAttributeIndex",
                                             "InheritType",
                                             "Visibility",
                                             "Visibility Inheritance",
                                             "AspectW",
                                             "AspectH",
                                             "BackgroundMode",
                                             "ForegroundTransparent",
                                             "ResolutionMode",
                                             "ViewFrustum",
                                             "ScalingMax",
                                             "RotationActive",
                                             "currentUVSet",
                                             "MaxHandle",
                                             "lockInfluenceWeights",
                                             "Collada_id",
                                             "Collada_sid"};
  Json extras;
  for (unsigned i = 0; node.mMetaData != nullptr && i < node.mMetaData->mNumProperties; ++i) {
    const aiMetadata& data = *node.mMetaData;
    const std::string key = text_of(data.mKeys[i]);
    if (builtin.contains(key)) continue;
    if (bool value{}; data.Get(i, value)) extras[key] = value;
    if (std::int32_t value{}; data.Get(i, value)) extras[key] = value;
    if (float value{}; data.Get(i, value)) extras[key] = value;
    if (aiString value; data.Get(i, value)) extras[key] = text_of(value);
    if (aiVector3D value; data.Get(i, value)) extras[key] = {value.x, value.y, value.z};
  }
  return extras;
}

class NodeConverter {
 public:
  NodeConverter(const aiScene& from, SourceFile& source) : from_(from), source_(source), scene_(source.scene) {
    for (const aiAnimation* animation : std::span(from.mAnimations, from.mNumAnimations)) {
      for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
        animated_.insert(text_of(channel->mNodeName));
      }
    }
  }

  /// Assimp's root has its own corrections of the axes and the unit, so it is left out.
  void add_all(const V3d& offset) {
    const aiNode& root = *from_.mRootNode;
    const M44d top = M44d().setTranslation(offset);
    if (root.mNumMeshes > 0)
      meshes[add_node({{"name", stem()}}, top, -1)].assign(root.mMeshes, root.mMeshes + root.mNumMeshes);
    std::vector<std::tuple<const aiNode*, int, M44d>> pending;
    for (unsigned i = root.mNumChildren; i-- > 0;) pending.emplace_back(root.mChildren[i], -1, top);
    while (!pending.empty()) {
      auto [node, parent, matrix] = pending.back();
      pending.pop_back();
      matrix = matrix_of(node->mTransformation) * matrix;
      if (is_pivot_helper(*node) && !is_animated(*node) && !is_animated(*node->mChildren[0])) {
        pending.emplace_back(node->mChildren[0], parent, matrix);
        continue;
      }
      const int number = convert(*node, matrix, parent);
      for (unsigned i = node->mNumChildren; i-- > 0;) pending.emplace_back(node->mChildren[i], number, M44d());
    }
  }

  /// The node that looks along `forward` from that of this name, as glTF's cameras and lights do along -Z.
  Json& aimed_node(const aiString& name, const aiVector3D& position, const aiVector3D& forward, const aiVector3D& up) {
    const auto found = numbers.find(text_of(name));
    const int number = found != numbers.end() ? found->second : add_node({{"name", text_of(name)}}, {}, -1);
    const V3d z = -V3d(vector_of(forward)).normalized();
    V3d x = V3d(vector_of(up)).cross(z).normalized();
    if (x == V3d(0)) x = V3d(Frame(V3f(z)).x);
    const V3d y = z.cross(x);
    const M44d aim =
        z == V3d(0) ? M44d()
                    : M44d(x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, position.x, position.y, position.z, 1);
    Json& node = scene_.item("nodes", number);
    if (aim == M44d()) return node;
    const bool is_alone = !node.contains("children") && !node.contains("mesh") && !animated_.contains(text_of(name));
    Json& aimed = is_alone ? node : scene_.item("nodes", add_child(scene_, number, {{"name", text_of(name) + "_aim"}}));
    set_node_matrix(aimed, aim * node_matrix(aimed));
    return aimed;
  }

  NodeNumbers numbers;
  std::map<int, std::vector<unsigned>> meshes;  ///< Assimp's, by node
  Json roots = Json::array();

 private:
  std::string stem() const { return utf8_text(source_.path.stem().string()); }
  bool is_animated(const aiNode& node) const { return animated_.contains(text_of(node.mName)); }

  int add_node(Json node, const M44d& matrix, int parent) {
    if (!std::isfinite(matrix.determinant())) fail("a node's transform is not finite; export it again");
    set_node_matrix(node, matrix);
    const Imath::M33d linear(matrix[0][0], matrix[0][1], matrix[0][2], matrix[1][0], matrix[1][1], matrix[1][2],
                             matrix[2][0], matrix[2][1], matrix[2][2]);
    Imath::M33d u;
    Imath::M33d v;
    V3d s;
    Imath::jacobiSVD(linear, u, s, v, 1e-15, true);
    if (!node_matrix(node).equalWithAbsError(matrix, 1e-4 * s.x)) {
      // A glTF node can't shear, but a turn under a scale can.
      Json outer{{"name", node.value("name", "") + "_shear"}};
      set_node_matrix(outer, M44d().setScale(s) * M44d(v.transposed(), matrix.translation()));
      parent = attach(std::move(outer), parent);
      set_node_matrix(node, M44d(u, V3d(0)));
    }
    return attach(std::move(node), parent);
  }

  int attach(Json node, int parent) {
    if (parent >= 0) return add_child(scene_, parent, std::move(node));
    roots.push_back(scene_.append("nodes", std::move(node)));
    return roots.back();
  }

  int convert(const aiNode& from, const M44d& matrix, int parent) {
    std::string name = text_of(from.mName);
    const bool is_made_up = name.empty() || name[0] == '<' || name == "defaultobject";
    if (is_made_up && !source_.stated_up) name = stem();
    // An OBJ may come back to a group.
    const bool is_resumed = !source_.stated_up && numbers.contains(name);
    Json node = name.empty() ? Json::object() : Json{{"name", name}};
    if (const Json extras = extras_of(from); !extras.is_null()) node["extras"] = extras;
    const int number = is_resumed ? numbers[name] : add_node(std::move(node), matrix, parent);
    numbers.try_emplace(name, number);
    if (from.mNumMeshes == 0) return number;

    int holder = number;
    if (float visibility = 1;
        from.mMetaData != nullptr && from.mMetaData->Get("Visibility", visibility) && visibility == 0) {
      // In glTF it would hide its children too.
      if (from.mNumChildren > 0) holder = add_child(scene_, number, {{"name", name + "_shape"}});
      scene_.item("nodes", holder)["extensions"]["KHR_node_visibility"]["visible"] = false;
      scene_.use_extension("KHR_node_visibility");
    }
    meshes[holder].insert(meshes[holder].end(), from.mMeshes, from.mMeshes + from.mNumMeshes);
    return number;
  }

  const aiScene& from_;
  SourceFile& source_;
  Scene& scene_;
  std::set<std::string> animated_;
};

void convert_camera(const aiCamera& from, NodeConverter& nodes, SourceFile& source) {
  // From 5.3, Assimp gives half of an FBX's angle.
  const bool is_halved = extension_of(source.path) == ".fbx" && 100 * aiGetVersionMajor() + aiGetVersionMinor() >= 503;
  const double aspect = from.mAspect > 0 && from.mAspect < 1000 ? from.mAspect : 1;
  const double half_angle = from.mHorizontalFOV / (is_halved ? 1 : 2);
  const double unit = source.stated_metres_per_unit.value_or(1);
  const double near = from.mClipPlaneNear > 0 ? from.mClipPlaneNear * unit : 0.01;
  Json lens{{"znear", near}, {"zfar", std::max(2 * near, from.mClipPlaneFar * unit)}};
  const char* type = from.mOrthographicWidth > 0 ? "orthographic" : "perspective";
  if (from.mOrthographicWidth > 0) {
    lens.update({{"xmag", from.mOrthographicWidth * unit}, {"ymag", from.mOrthographicWidth * unit / aspect}});
  } else {
    const double tangent = half_angle > 0 && half_angle < pi / 2 ? std::tan(half_angle) : 0.36;
    lens.update({{"yfov", 2 * std::atan(tangent / aspect)}, {"aspectRatio", aspect}});
  }
  const int number = source.scene.append("cameras", {{"name", text_of(from.mName)}, {"type", type}, {type, lens}});
  nodes.aimed_node(from.mName, from.mPosition, from.mLookAt, from.mUp)["camera"] = number;
}

void convert_light(const aiLight& from, NodeConverter& nodes, SourceFile& source, Journal& journal) {
  const V3f colour(from.mColorDiffuse.r, from.mColorDiffuse.g, from.mColorDiffuse.b);
  const float strength = std::max({colour.x, colour.y, colour.z, 1e-9F});
  Json light{{"name", text_of(from.mName)}, {"intensity", strength}};
  for (int k = 0; k < 3; ++k) light["color"].push_back(unit_factor(colour[k] / strength));
  if (from.mType == aiLightSource_SPOT) {
    // Both are whole angles. Of a DAE's, the inner is the cone and the outer is Assimp's guess.
    const bool is_fbx = extension_of(source.path) == ".fbx";
    const float outer = std::clamp((is_fbx ? from.mAngleOuterCone : from.mAngleInnerCone) / 2, 0.01F, 1.57F);
    light["spot"] = {{"outerConeAngle", outer},
                     {"innerConeAngle", is_fbx ? std::clamp(from.mAngleInnerCone / 2, 0.0F, 0.999F * outer) : 0}};
  } else if (from.mType != aiLightSource_POINT && from.mType != aiLightSource_DIRECTIONAL) {
    journal.warn(fmt::format("{}: the light '{}' is of a kind that glTF lacks, and is left out", source.path.string(),
                             text_of(from.mName)));
    return;
  }
  light["type"] = light.contains("spot") ? "spot" : from.mType == aiLightSource_POINT ? "point" : "directional";
  Json& lights = source.scene.document["extensions"]["KHR_lights_punctual"]["lights"];
  nodes.aimed_node(from.mName, from.mPosition, from.mDirection,
                   from.mUp)["extensions"]["KHR_lights_punctual"]["light"] = lights.size();
  lights.push_back(std::move(light));
  source.scene.use_extension("KHR_lights_punctual");
}

/// glTF wants the joints of a skin under one node.
bool has_scattered_joints(const Scene& scene) {
  const Pose pose(scene);
  for (const Json& skin : member(scene.document, "skins")) {
    std::set<int> tops;
    for (int node : skin["joints"]) {
      while (pose.parents[node] >= 0) node = pose.parents[node];
      tops.insert(node);
    }
    if (tops.size() > 1) return true;
  }
  return false;
}

}  // namespace

int add_child(Scene& scene, int parent, Json child) {
  const int number = scene.append("nodes", std::move(child));
  scene.item("nodes", parent)["children"].push_back(number);
  return number;
}

void convert_nodes(const aiScene& scene, std::span<const int> materials, const V3d& offset, SourceFile& source,
                   Journal& journal) {
  NodeConverter nodes(scene, source);
  nodes.add_all(offset);
  std::map<std::vector<unsigned>, int> holders;
  for (const auto& [node, meshes] : nodes.meshes) {
    const auto [holder, is_first] = holders.try_emplace(meshes, node);
    const Json first = source.scene.item("nodes", holder->second);
    if (is_first || first.contains("skin")) {
      convert_mesh(scene, meshes, materials, node, nodes.numbers, source, journal);
    } else if (first.contains("mesh")) {
      source.scene.item("nodes", node)["mesh"] = first["mesh"];
    }
  }
  convert_animations(scene, nodes.numbers, source, journal);
  for (const aiCamera* camera : std::span(scene.mCameras, scene.mNumCameras)) convert_camera(*camera, nodes, source);
  for (const aiLight* light : std::span(scene.mLights, scene.mNumLights)) convert_light(*light, nodes, source, journal);
  if (has_scattered_joints(source.scene)) {
    nodes.roots = Json::array({source.scene.append("nodes", {{"name", "Root"}, {"children", nodes.roots}})});
  }
  source.scene.document["scene"] = source.scene.append("scenes", {{"nodes", nodes.roots}});
}

}  // namespace patina
