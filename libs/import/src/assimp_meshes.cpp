#include "assimp_scene.h"
#include "loose_mesh.h"
#include "patina/core/error.h"
#include "patina/core/files.h"
#include "polygons.h"

namespace patina {
namespace {

template <class Value>
auto each_vertex(const aiMesh& mesh, const Value& value) {
  std::vector<decltype(value(0))> values(mesh.mNumVertices);
  for (unsigned i = 0; i < mesh.mNumVertices; ++i) values[i] = value(i);
  return values;
}

LooseMesh loose_mesh(const aiMesh& from, SourceFile& source) {
  LooseMesh mesh;
  mesh.positions = each_vertex(from, [&](unsigned i) { return vector_of(from.mVertices[i]); });
  // STL has a normal for each facet, which says nothing of whether the surface is smooth.
  if (from.HasNormals() && extension_of(source.path) != ".stl") {
    mesh.normals = each_vertex(from, [&](unsigned i) { return vector_of(from.mNormals[i]); });
  }
  if (from.HasTangentsAndBitangents() && !mesh.normals.empty()) {
    mesh.tangents = each_vertex(from, [&](unsigned i) {
      const V3f t = vector_of(from.mTangents[i]).normalized();
      return V4f(t.x, t.y, t.z, mesh.normals[i].cross(t).dot(vector_of(from.mBitangents[i])) < 0 ? -1 : 1);
    });
  }
  for (unsigned set = 0; from.HasTextureCoords(set); ++set) {
    const aiVector3D* uvs = from.mTextureCoords[set];
    mesh.uv_sets.push_back(each_vertex(from, [&](unsigned i) { return V2f(uvs[i].x, uvs[i].y); }));
  }
  for (unsigned set = 0; from.HasVertexColors(set); ++set) {
    const aiColor4D* c = from.mColors[set];
    // Assimp gives a colour of three numbers an alpha of 0.
    const bool has_alpha = std::any_of(c, c + from.mNumVertices, [](const aiColor4D& each) { return each.a != 0; });
    mesh.colour_sets.push_back(
        each_vertex(from, [&](unsigned i) { return V4f(c[i].r, c[i].g, c[i].b, has_alpha ? c[i].a : 1); }));
  }
  std::vector<std::uint32_t> polygon;
  for (const aiFace& face : std::span(from.mFaces, from.mFaces != nullptr ? from.mNumFaces : 0)) {
    polygon.assign(face.mIndices, face.mIndices + face.mNumIndices);
    for (const std::uint32_t index : polygon) {
      if (index < from.mNumVertices) continue;
      fail("a face uses vertex {}, and there are only {}; export the mesh again", index, from.mNumVertices);
    }
    if (polygon.size() < 3) source.loose_points += polygon.size();
    triangulate(polygon, mesh.positions, mesh.triangles);
  }
  if (!from.HasFaces()) source.loose_points += from.mNumVertices;
  return mesh;
}

LooseTarget loose_target(const aiMesh& from, const aiAnimMesh& shape) {
  const auto changes = [&](const aiVector3D* to, const aiVector3D* base) {
    const bool is_given = to != nullptr && base != nullptr && shape.mNumVertices == from.mNumVertices;
    return each_vertex(from, [&](unsigned i) { return is_given ? vector_of(to[i] - base[i]) : V3f(0); });
  };
  return {changes(shape.mVertices, from.mVertices), changes(shape.mNormals, from.mNormals)};
}

/// The joints of all the primitives of one node.
class SkinMaker {
 public:
  SkinMaker(Scene& scene, int node, const NodeNumbers& nodes) : scene_(scene), node_(node), nodes_(nodes) {}

  std::map<std::string, Elements> attributes(const aiMesh& mesh) {
    std::vector<std::map<std::uint16_t, float>> weights(mesh.mNumVertices);
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const auto found = nodes_.find(text_of(bone->mName));
      if (found == nodes_.end()) continue;
      const std::uint16_t number = joint(found->second, matrix_of(bone->mOffsetMatrix));
      for (const aiVertexWeight& each : std::span(bone->mWeights, bone->mNumWeights)) {
        if (each.mVertexId < mesh.mNumVertices && each.mWeight > 0)
          weights[each.mVertexId][number] += saturate(each.mWeight);
      }
    }
    std::size_t most = 0;
    for (auto& own : weights) {
      // In glTF a skinned vertex follows its joints alone, so one that has none needs one that goes with the node.
      if (own.empty() && still_node_ < 0) still_node_ = add_child(scene_, node_, {{"name", "unweighted"}});
      if (own.empty()) own[joint(still_node_, {})] = 1;
      most = std::max(most, own.size());
    }

    std::vector<std::vector<std::uint16_t>> numbers((most + 3) / 4, std::vector<std::uint16_t>(4 * weights.size()));
    std::vector<std::vector<V4f>> shares(numbers.size(), std::vector<V4f>(weights.size(), V4f(0)));
    for (std::size_t i = 0; i < weights.size(); ++i) {
      std::vector<std::pair<std::uint16_t, float>> own(weights[i].begin(), weights[i].end());
      std::ranges::stable_sort(own, std::greater(), [](const auto& entry) { return entry.second; });
      float sum = 0;
      for (const auto& entry : own) sum += entry.second;
      for (std::size_t k = 0; k < own.size(); ++k) {
        numbers[k / 4][4 * i + k % 4] = own[k].first;
        shares[k / 4][i][static_cast<int>(k % 4)] = own[k].second / sum;
      }
    }
    std::map<std::string, Elements> all;
    for (std::size_t set = 0; set < numbers.size(); ++set) {
      all[fmt::format("JOINTS_{}", set)] = {
          ComponentType::uint16, 4, false,
          std::string(reinterpret_cast<const char*>(numbers[set].data()), 2 * numbers[set].size())};
      all[fmt::format("WEIGHTS_{}", set)] = float_elements(shares[set]);
    }
    return all;
  }

  int finish() {
    return scene_.append("skins",
                         {{"joints", joints_},
                          {"inverseBindMatrices", add_accessor(scene_, float_elements(unbound_), AccessorUse::data)}});
  }

 private:
  std::uint16_t joint(int node, const Imath::M44d& unbind) {
    const auto number = std::ranges::find(joints_, node) - joints_.begin();
    if (number > UINT16_MAX) fail("a skin has more than {} bones", UINT16_MAX);
    if (number == std::ssize(joints_)) {
      joints_.push_back(node);
      Imath::M44f& matrix = unbound_.emplace_back(unbind);
      for (int row = 0; row < 4; ++row) matrix[row][3] = row == 3 ? 1 : 0;
    }
    return static_cast<std::uint16_t>(number);
  }

  Scene& scene_;
  int node_;
  const NodeNumbers& nodes_;
  int still_node_ = -1;
  std::vector<int> joints_;
  std::vector<Imath::M44f> unbound_;
};

}  // namespace

void convert_mesh(const aiScene& scene, std::span<const unsigned> meshes, std::span<const int> materials, int node,
                  const NodeNumbers& nodes, SourceFile& source, Journal& journal) {
  const aiMesh& first = *scene.mMeshes[meshes[0]];
  const bool is_skinned = std::ranges::any_of(meshes, [&](unsigned i) { return scene.mMeshes[i]->HasBones(); });
  const bool morphs_agree =
      std::ranges::all_of(meshes, [&](unsigned i) { return scene.mMeshes[i]->mNumAnimMeshes == first.mNumAnimMeshes; });
  const std::string name = source.scene.item("nodes", node).value("name", "");
  if (!morphs_agree) {
    journal.warn(fmt::format("{}: the morph targets of '{}' differ from material to material, and are left out",
                             source.path.string(), name));
  }
  SkinMaker skin(source.scene, node, nodes);
  Json converted{{"name", source.stated_up && first.mName.length > 0 ? text_of(first.mName) : name}};
  for (const unsigned index : meshes) {
    const aiMesh& from = *scene.mMeshes[index];
    LooseMesh mesh = loose_mesh(from, source);
    if (is_skinned) mesh.skin = skin.attributes(from);
    for (const aiAnimMesh* shape : std::span(from.mAnimMeshes, morphs_agree ? from.mNumAnimMeshes : 0)) {
      mesh.targets.push_back(loose_target(from, *shape));
    }
    const int material = from.mMaterialIndex < materials.size() ? materials[from.mMaterialIndex] : -1;
    Json primitive = add_primitive(std::move(mesh), material, source);
    if (!primitive.is_null()) converted["primitives"].push_back(std::move(primitive));
  }
  if (!converted.contains("primitives")) return;
  for (const aiAnimMesh* shape : std::span(first.mAnimMeshes, morphs_agree ? first.mNumAnimMeshes : 0)) {
    converted["weights"].push_back(std::isfinite(shape->mWeight) ? shape->mWeight : 0);
    converted["extras"]["targetNames"].push_back(text_of(shape->mName));
  }
  const int number = source.scene.append("meshes", std::move(converted));
  source.scene.item("nodes", node)["mesh"] = number;
  if (is_skinned) {
    const int skin_number = skin.finish();
    source.scene.item("nodes", node)["skin"] = skin_number;
  }
}

}  // namespace patina
