#include "source_file.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/Importer.hpp>

#include <assimp/DefaultIOSystem.h>
#include <deque>
#include <nlohmann/json.hpp>

#include "gltf_extensions.h"
#include "obj_text.h"
#include "patina/core/files.h"
#include "patina/core/memory.h"
#include "patina/core/text.h"
#include "ply_file.h"
#include "side_files.h"

namespace patina {
namespace {

const std::vector<std::string> mesh_formats{".obj", ".ply", ".stl", ".gltf", ".glb", ".fbx", ".dae"};
constexpr double memory_per_file_byte = 8;

/// Serves Assimp the mesh's mended bytes, and notes each side file that it opens or misses.
class WatchedFiles : public Assimp::IOSystem {
 public:
  WatchedFiles(const std::filesystem::path& file, std::string bytes, Journal& journal)
      : file_(file), bytes_(std::move(bytes)), journal_(journal) {}

  bool Exists(const char* name) const override { return Assimp::DefaultIOSystem().Exists(name); }
  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    if (name == file_) return stream(bytes_);
    const std::optional<std::filesystem::path> found = find_side_file(name, file_);
    if (!found) {
      if (missing.empty()) missing = name;
      return nullptr;
    }
    std::string& bytes = side_files_.emplace_back(read_file(*found, journal_));
    if (extension_of(*found) == ".mtl") strip_byte_order_mark(bytes);
    return stream(bytes);
  }

  std::filesystem::path missing;  ///< the first

 private:
  static Assimp::IOStream* stream(const std::string& bytes) {
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }

  std::filesystem::path file_;
  std::string bytes_;
  std::deque<std::string> side_files_;
  Journal& journal_;
};

std::string one_line(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter < ' ' || letter > '~'; }, ' ');
  return std::string(trim(text.substr(0, 200)));
}

void check_indices(const aiScene& scene, const std::filesystem::path& file) {
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mFaces != nullptr ? mesh->mNumFaces : 0)) {
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index < mesh->mNumVertices) continue;
        fail("{}: a face uses vertex {}, and there are only {}; export the mesh again", file.string(), index,
             mesh->mNumVertices);
      }
    }
  }
}

std::unique_ptr<aiScene> read_with_assimp(std::string bytes, const std::filesystem::path& file, Journal& journal) {
  Assimp::Importer importer;
  auto* files = new WatchedFiles(file, std::move(bytes), journal);
  importer.SetIOHandler(files);  // which it then owns
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  if (importer.ReadFile(file.string(), 0) == nullptr) {
    if (!files->missing.empty() && extension_of(file) != ".obj") {
      fail("{}: its data file {} is missing; put it back beside the mesh", file.string(), files->missing.string());
    }
    fail("{}: can't be read as a mesh ({}); export it again", file.string(), one_line(importer.GetErrorString()));
  }
  check_indices(*importer.GetScene(), file);
  if (!files->missing.empty()) {
    journal.warn(fmt::format("{}: its material file {} is missing, so its own colours and textures are left out",
                             file.string(), files->missing.filename().string()));
  }
  return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

bool has_polygons(const aiMesh& mesh) {
  const auto is_polygon = [](const aiFace& face) { return face.mNumIndices >= 3; };
  return mesh.HasFaces() && std::any_of(mesh.mFaces, mesh.mFaces + mesh.mNumFaces, is_polygon);
}

Imath::M44d row_major(const aiMatrix4x4& matrix) {
  Imath::M44d result;
  for (unsigned i = 0; i < 16; ++i) result.x[i / 4][i % 4] = matrix[i % 4][i / 4];
  return result;
}

template <class T>
std::optional<T> metadata(const aiScene& scene, const char* key) {
  T value{};
  if (scene.mMetaData != nullptr && scene.mMetaData->Get(key, value)) return value;
  return std::nullopt;
}

}  // namespace

SourceFile::SourceFile(std::filesystem::path file, Journal& journal)
    : path_(std::move(file)), format_(extension_of(path_)) {
  const std::string name = path_.string();
  require_file(path_, journal);
  if (std::find(mesh_formats.begin(), mesh_formats.end(), format_) == mesh_formats.end()) {
    fail("{}: not a mesh format that Patina reads; use one of {}", name, join(mesh_formats, " "));
  }
  require_memory(memory_per_file_byte * static_cast<double>(std::filesystem::file_size(path_)), "reading " + name,
                 "decimate the mesh");
  std::string bytes = read_file(path_, journal);
  strip_byte_order_mark(bytes);
  if (bytes.empty()) fail("{}: the file is empty", name);
  if (bytes.starts_with("version https://git-lfs")) {
    fail("{}: a Git LFS pointer, and not the mesh itself; fetch it with 'git lfs pull'", name);
  }
  if (is_gltf()) check_gltf_extensions(bytes, path_, journal);
  // Some CAD programs write a text STL in capitals, which Assimp doesn't know. A binary one may start with any word.
  if (format_ == ".stl" && trim(bytes).starts_with("SOLID") && bytes.find('\0') == std::string::npos) {
    bytes = lower_case(bytes);
  }
  if (format_ == ".obj") offset_ = mend_obj(bytes, path_);
  scene_ =
      format_ == ".ply" ? read_ply(bytes, path_, offset_, journal) : read_with_assimp(std::move(bytes), path_, journal);
}

bool SourceFile::is_default_material(unsigned index) const {
  const std::string name = utf8_text(scene().mMaterials[index]->GetName());
  if (is_gltf()) return name.empty() && index + 1 == scene().mNumMaterials;
  return name == AI_DEFAULT_MATERIAL_NAME || format_ == ".stl";
}

std::optional<UpAxis> SourceFile::stated_up() const {
  if (is_gltf()) return UpAxis::y;
  if (format_ == ".dae") {
    // Assimp puts a COLLADA file's axes and unit in the root's transform.
    const aiMatrix4x4& root = scene().mRootNode->mTransformation;
    return root.b3 != 0 ? UpAxis::z : root.b1 != 0 ? UpAxis::x : UpAxis::y;
  }
  const std::optional<std::int32_t> axis = metadata<std::int32_t>(scene(), "UpAxis");
  if (!axis || *axis < 0 || *axis > 2) return std::nullopt;
  const bool is_negative = metadata<std::int32_t>(scene(), "UpAxisSign").value_or(1) < 0;
  return static_cast<UpAxis>(static_cast<int>(is_negative ? UpAxis::minus_x : UpAxis::x) + *axis);
}

std::optional<double> SourceFile::stated_metres_per_unit() const {
  if (is_gltf()) return 1;
  const aiMatrix4x4& root = scene().mRootNode->mTransformation;
  // An FBX file counts in centimetres. Assimp's versions differ in the type that they give the factor.
  const double unit = format_ == ".dae" ? V3d(root.a1, root.a2, root.a3).length()
                                        : metadata<double>(scene(), "UnitScaleFactor")
                                                  .value_or(metadata<float>(scene(), "UnitScaleFactor").value_or(0)) /
                                              100;
  return std::isnormal(unit) && unit > 0 ? std::optional(unit) : std::nullopt;
}

std::vector<Placement> SourceFile::placements() const {
  const aiNode* root = scene().mRootNode;
  Placement top;
  top.to_source.setTranslation(offset_);
  if (is_gltf()) top.to_source = row_major(root->mTransformation);

  std::vector<Placement> found;
  std::size_t point_count = 0;
  std::vector<std::pair<const aiNode*, Placement>> pending{{root, top}};
  while (!pending.empty()) {
    auto [node, place] = std::move(pending.back());
    pending.pop_back();
    if (node != root) place.to_source = row_major(node->mTransformation) * place.to_source;
    const std::string name = utf8_text(node->mName);
    const bool is_made_up = name.empty() || name[0] == '<' || name == "defaultobject" || (node == root && !is_gltf());
    if (!is_made_up) place.names.insert(place.names.begin(), name);
    for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
      Placement placed = place;
      placed.mesh = scene().mMeshes[index];
      point_count += placed.mesh->mNumVertices;
      if (!has_polygons(*placed.mesh)) continue;
      if (placed.names.empty()) placed.names.push_back(utf8_text(aiString(path_.stem().string())));
      const unsigned material = placed.mesh->mMaterialIndex;
      if (!is_default_material(material)) placed.material = utf8_text(scene().mMaterials[material]->GetName());
      found.push_back(std::move(placed));
    }
    for (unsigned i = node->mNumChildren; i-- > 0;) pending.emplace_back(node->mChildren[i], place);
  }
  if (found.empty() && point_count > 0) {
    fail("{}: a point cloud or curves, with {} points and no faces; build a surface from it first", path_.string(),
         point_count);
  }
  if (found.empty()) fail("{}: it holds no mesh", path_.string());
  return found;
}

std::string utf8_text(const aiString& text) {
  const nlohmann::json bytes = trim({text.data, text.length});
  return nlohmann::json::parse(bytes.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace patina
