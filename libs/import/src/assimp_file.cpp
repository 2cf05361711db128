#include <Imath/ImathBox.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/Importer.hpp>

#include "assimp_scene.h"
#include "collada_text.h"
#include "fbx_records.h"
#include "mtl_file.h"
#include "obj_text.h"
#include "patina/core/files.h"
#include "patina/core/text.h"
#include "patina/scene/gltf_file.h"
#include "stl_text.h"

namespace patina {
namespace {

/// Serves Assimp the mesh's mended bytes, and no other file.
class OneFile : public Assimp::IOSystem {
 public:
  OneFile(std::string name, std::string bytes) : name_(std::move(name)), bytes_(std::move(bytes)) {}

  bool Exists(const char* name) const override { return name == name_; }
  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    if (name != name_) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size());
  }

 private:
  std::string name_;
  std::string bytes_;
};

std::unique_ptr<aiScene> run_assimp(std::string bytes, const std::string& format) {
  Assimp::Importer importer;
  importer.SetIOHandler(new OneFile("mesh" + format, std::move(bytes)));  // which it then owns
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  if (importer.ReadFile("mesh" + format, 0) == nullptr) {
    fail("can't be read as a mesh ({}); export it again", one_line(importer.GetErrorString()));
  }
  return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

template <class T>
std::optional<T> metadata(const aiScene& scene, const char* key) {
  T value{};
  if (scene.mMetaData != nullptr && scene.mMetaData->Get(key, value)) return value;
  return std::nullopt;
}

void read_axis_and_unit(const aiScene& scene, const std::string& format, SourceFile& source) {
  double unit = 0;
  if (format == ".dae") {
    // Assimp puts a COLLADA file's axes and unit in the root's transform.
    const aiMatrix4x4& root = scene.mRootNode->mTransformation;
    source.stated_up = root.b3 != 0 ? UpAxis::z : root.b1 != 0 ? UpAxis::x : UpAxis::y;
    unit = V3d(root.a1, root.a2, root.a3).length();
  } else if (format == ".fbx") {
    const std::int32_t axis = metadata<std::int32_t>(scene, "UpAxis").value_or(-1);
    const bool is_negative = metadata<std::int32_t>(scene, "UpAxisSign").value_or(1) < 0;
    if (axis >= 0 && axis <= 2) {
      source.stated_up = static_cast<UpAxis>(static_cast<int>(is_negative ? UpAxis::minus_x : UpAxis::x) + axis);
    }
    // An FBX file counts in centimetres. Assimp's versions differ in the type that they give the factor.
    unit = metadata<double>(scene, "UnitScaleFactor").value_or(metadata<float>(scene, "UnitScaleFactor").value_or(0)) /
           100;
  }
  if (std::isnormal(unit) && unit > 0) source.stated_metres_per_unit = unit;
}

/// Adds those that faces use to the source, and returns the source's number for each of Assimp's.
std::vector<int> convert_materials(const aiScene& scene, const std::string& format, const ObjNotes& obj,
                                   SourceFile& source, Journal& journal) {
  std::map<unsigned, std::string> used;
  std::set<std::string> names;
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    if (mesh->mMaterialIndex >= scene.mNumMaterials || format == ".stl") continue;
    const std::string name = text_of(scene.mMaterials[mesh->mMaterialIndex]->GetName());
    if (name != AI_DEFAULT_MATERIAL_NAME) used[mesh->mMaterialIndex] = *names.insert(name).first;
  }
  std::map<std::string, SourceMaterial> library = read_material_files(obj.material_files, names, source, journal);
  std::vector<int> numbers(scene.mNumMaterials, -1);
  for (const auto& [index, name] : used) {
    SourceMaterial material =
        format == ".obj" ? library[name] : convert_material(scene, *scene.mMaterials[index], source, journal);
    material.name = name;
    numbers[index] = static_cast<int>(source.materials.size());
    source.materials.push_back(std::move(material));
  }
  return numbers;
}

std::vector<const aiNode*> all_nodes(const aiScene& scene) {
  std::vector<const aiNode*> nodes{scene.mRootNode};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const aiNode& node = *nodes[i];
    nodes.insert(nodes.end(), node.mChildren, node.mChildren + node.mNumChildren);
  }
  return nodes;
}

void set_morph_weights(const MorphWeights& weights, aiScene& scene) {
  for (const aiNode* node : all_nodes(scene)) {
    for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) {
      for (aiAnimMesh* target : std::span(scene.mMeshes[mesh]->mAnimMeshes, scene.mMeshes[mesh]->mNumAnimMeshes)) {
        const auto found = weights.find({node->mName.C_Str(), target->mName.C_Str()});
        target->mWeight = found != weights.end() ? found->second : 0;
      }
    }
  }
}

/// Floats are 4 mm apart at this distance. Where nothing could bring a model nearer first, its shape is already lost.
void refuse_lost_digits(const aiScene& scene, bool has_rounded_nodes, const SourceFile& source) {
  const double far = 32'768 / source.stated_metres_per_unit.value_or(1);
  bool is_lost = false;
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    Imath::Box3d bounds;
    for (const aiVector3D& point : std::span(mesh->mVertices, mesh->mNumVertices))
      bounds.extendBy(V3d(vector_of(point)));
    const double distance = bounds.center().length();
    is_lost = is_lost || (std::isfinite(distance) && distance > std::max(far, 16 * bounds.size().length()));
  }
  // One node alone only moves the whole model a little.
  const std::vector<const aiNode*> nodes = all_nodes(scene);
  const auto far_nodes = std::ranges::count_if(nodes, [&](const aiNode* node) {
    return node->mNumMeshes + node->mNumChildren > 0 && matrix_of(node->mTransformation).translation().length() > far;
  });
  if (is_lost || (has_rounded_nodes && far_nodes > 1)) {
    fail(
        "it stands at survey coordinates, whose last digits this format's reader loses; move it to the origin, or "
        "export it as OBJ");
  }
}

}  // namespace

void read_with_assimp(std::string bytes, SourceFile& source, Journal& journal) {
  const std::string format = extension_of(source.path);
  if (format == ".fbx") expose_fbx_visibility(bytes);
  const MorphWeights weights = format == ".fbx" ? fbx_morph_weights(bytes) : MorphWeights();
  const BindShapes bind_shapes = format == ".dae" ? mend_collada(bytes) : BindShapes();
  const ObjNotes obj = format == ".obj" ? mend_obj(bytes, source.path) : ObjNotes();
  const V3d offset = format == ".stl" ? mend_stl(bytes) : obj.offset;

  const std::unique_ptr<aiScene> scene = run_assimp(std::move(bytes), format);
  read_axis_and_unit(*scene, format, source);
  if (format == ".fbx") set_morph_weights(weights, *scene);
  place_bind_shapes(bind_shapes, *scene);
  if (format == ".fbx" || format == ".dae")
    refuse_lost_digits(*scene, format == ".fbx" || scene->HasAnimations(), source);
  convert_nodes(*scene, convert_materials(*scene, format, obj, source, journal), offset, source, journal);
}

}  // namespace patina
