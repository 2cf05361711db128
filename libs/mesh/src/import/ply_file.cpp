#include "ply_file.h"

#include <numeric>

#include "far_offset.h"
#include "patina/core/error.h"
#include "ply_elements.h"

namespace patina {
namespace {

/// The first of the names that the file has, or an empty column.
const PlyColumn& ply_column(const PlyContent& content, std::initializer_list<const char*> names) {
  static const PlyColumn absent;
  for (const char* name : names) {
    if (const auto found = content.columns.find(name); found != content.columns.end()) return found->second;
  }
  return absent;
}

/// A strip ends with its list, or at -1. Every second triangle runs backward, and one with a repeated vertex is a turn.
void append_strips(const PlyColumn& strips, PlyColumn& faces) {
  const double* list = strips.values.data();
  for (const std::uint32_t length : strips.lengths) {
    for (std::uint32_t i = 0, run = 0; i < length; ++i) {
      run = list[i] < 0 ? 0 : run + 1;
      if (run < 3 || list[i] == list[i - 1] || list[i] == list[i - 2] || list[i - 1] == list[i - 2]) continue;
      faces.values.insert(faces.values.end(), {list[i - 1 - run % 2], list[i - 2 + run % 2], list[i]});
      faces.lengths.push_back(3);
    }
    list += length;
  }
}

/// Vertex i of the mesh is the file's `origins[i]`.
void fill_ply_vertices(const PlyContent& content, const std::vector<unsigned>& origins, V3d& offset, aiMesh& mesh) {
  const std::size_t count = ply_column(content, {"vertex.x"}).values.size();
  const auto column = [&](std::initializer_list<const char*> names) {
    const PlyColumn& found = ply_column(content, names);
    return found.values.size() == count ? &found : nullptr;
  };
  const auto vectors = [&](const std::array<const PlyColumn*, 3>& axes, const V3d& origin) -> aiVector3D* {
    if (std::count(axes.begin(), axes.end(), nullptr) > 0) return nullptr;
    auto* values = new aiVector3D[origins.size()];
    for (std::size_t i = 0; i < origins.size(); ++i) {
      for (int k = 0; k < 3; ++k) values[i][k] = static_cast<float>(axes[k]->values[origins[i]] - origin[k]);
    }
    return values;
  };
  const std::array positions{column({"vertex.x"}), column({"vertex.y"}), column({"vertex.z"})};
  if (count == 0 || std::count(positions.begin(), positions.end(), nullptr) > 0) fail("it has no vertices");
  for (int k = 0; k < 3; ++k) offset[k] = far_offset(positions[k]->values[0]);
  mesh.mNumVertices = origins.size();
  mesh.mVertices = vectors(positions, offset);
  mesh.mNormals = vectors({column({"vertex.nx"}), column({"vertex.ny"}), column({"vertex.nz"})}, V3d(0));
  const PlyColumn* u = column({"vertex.s", "vertex.u", "vertex.texture_u"});
  mesh.mTextureCoords[0] = vectors({u, column({"vertex.t", "vertex.v", "vertex.texture_v"}), u}, V3d(0));

  const std::array colours{column({"vertex.red", "vertex.diffuse_red"}),
                           column({"vertex.green", "vertex.diffuse_green"}),
                           column({"vertex.blue", "vertex.diffuse_blue"}), column({"vertex.alpha"})};
  if (colours[0] == nullptr) return;
  mesh.mColors[0] = new aiColor4D[origins.size()];
  for (std::size_t i = 0; i < origins.size(); ++i) {
    for (int k = 0; k < 4; ++k) {
      mesh.mColors[0][i][k] = colours[k] != nullptr ? colours[k]->values[origins[i]] / colours[k]->full_scale : 1;
    }
  }
}

void fill_ply_mesh(const PlyContent& content, V3d& offset, aiMesh& mesh) {
  PlyColumn faces = ply_column(content, {"face.vertex_indices", "face.vertex_index"});
  append_strips(ply_column(content, {"tristrips.vertex_indices"}), faces);
  const std::size_t count = ply_column(content, {"vertex.x"}).values.size();
  for (const double index : faces.values) {
    if (!(index >= 0 && index < count)) fail("a face uses vertex {}, and there are only {}", index, count);
  }

  // With UVs by face, each corner is a vertex of its own.
  const std::vector<double>& corner_uvs = ply_column(content, {"face.texcoord"}).values;
  const bool by_corner = !corner_uvs.empty() && corner_uvs.size() == 2 * faces.values.size();
  std::vector<unsigned> indices(faces.values.begin(), faces.values.end());
  std::vector<unsigned> origins(by_corner ? indices.size() : count);
  std::iota(origins.begin(), origins.end(), 0U);
  if (by_corner) std::swap(indices, origins);
  fill_ply_vertices(content, origins, offset, mesh);
  if (by_corner) {
    if (mesh.mTextureCoords[0] == nullptr) mesh.mTextureCoords[0] = new aiVector3D[origins.size()];
    for (std::size_t i = 0; i < origins.size(); ++i) {
      mesh.mTextureCoords[0][i] = aiVector3D(corner_uvs[2 * i], corner_uvs[2 * i + 1], 0);
    }
  }

  mesh.mNumFaces = faces.lengths.size();
  mesh.mFaces = new aiFace[mesh.mNumFaces];
  for (std::size_t face = 0, corner = 0; face < mesh.mNumFaces; corner += faces.lengths[face++]) {
    mesh.mFaces[face].mNumIndices = faces.lengths[face];
    mesh.mFaces[face].mIndices = new unsigned[faces.lengths[face]];
    std::copy_n(indices.begin() + corner, faces.lengths[face], mesh.mFaces[face].mIndices);
  }
}

}  // namespace

std::unique_ptr<aiScene> read_ply(std::string_view bytes, const std::filesystem::path& file, V3d& offset,
                                  Journal& journal) {
  auto scene = std::make_unique<aiScene>();
  scene->mNumMeshes = scene->mNumMaterials = 1;
  scene->mMeshes = new aiMesh* [1] { new aiMesh };
  scene->mMaterials = new aiMaterial* [1] { new aiMaterial };
  scene->mRootNode = new aiNode;
  scene->mRootNode->mNumMeshes = 1;
  scene->mRootNode->mMeshes = new unsigned[1]{0};
  try {
    const PlyContent content = parse_ply(bytes);
    fill_ply_mesh(content, offset, *scene->mMeshes[0]);
    if (content.columns.contains("tristrips.vertex_indices")) journal.notice("expanded the triangle strips");
    const aiString name(content.texture_file.empty() ? AI_DEFAULT_MATERIAL_NAME : "textured");
    const aiString texture(content.texture_file);
    scene->mMaterials[0]->AddProperty(&name, AI_MATKEY_NAME);
    if (texture.length > 0) scene->mMaterials[0]->AddProperty(&texture, AI_MATKEY_TEXTURE_DIFFUSE(0));
  } catch (const Error& error) {
    fail("{}: {}; export it again", file.string(), error.what());
  }
  return scene;
}

}  // namespace patina
