#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/Importer.hpp>

#include "assimp_scene.h"
#include "mtl_file.h"
#include "obj_text.h"
#include "patina/core/files.h"
#include "patina/core/text.h"
#include "patina/scene/gltf_file.h"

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

void overwrite_all(std::string& bytes, std::string_view from, std::string_view to) {
  for (std::size_t at = bytes.find(from); at != std::string::npos; at = bytes.find(from, at + to.size())) {
    std::ranges::copy(to, bytes.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

/// Assimp drops a property of the type Visibility, and gives one of the type Number as a node's metadata. The label
/// after the type takes up the difference in length.
void expose_fbx_visibility(std::string& bytes) {
  using namespace std::string_view_literals;
  overwrite_all(bytes, "VisibilityS\x0a\0\0\0VisibilityS\0\0\0\0"sv, "VisibilityS\x06\0\0\0NumberS\x04\0\0\0    "sv);
  overwrite_all(bytes, R"("Visibility", "Visibility")", R"("Visibility", "Number"    )");
}

/// What COLLADA allows and Assimp misreads: white space round a list, a camera with no name, and a skin with no matrix.
std::string plain_collada(std::string_view xml) {
  std::string plain;
  plain.reserve(xml.size());
  while (!xml.empty()) {
    const std::size_t start = std::min(xml.find('<'), xml.size());
    const std::string_view tag = xml.substr(start, std::min(xml.find('>', start), xml.size()) - start + 1);
    plain.append(trim(xml.substr(0, start))).append(tag);
    xml.remove_prefix(start + tag.size());
    if (!tag.ends_with('>') || tag.ends_with("/>")) continue;
    if (tag.starts_with("<camera ") && tag.find("name") == std::string_view::npos) {
      plain.insert(plain.size() - 1, R"( name="camera")");
    }
    // Its own comes later, if it has one.
    if (tag.starts_with("<skin ")) plain += "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";
  }
  return plain;
}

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

}  // namespace

void read_with_assimp(std::string bytes, SourceFile& source, Journal& journal) {
  const std::string format = extension_of(source.path);
  // Some CAD programs write a text STL in capitals, which Assimp doesn't know. A binary one may start with any word.
  if (format == ".stl" && trim(bytes).starts_with("SOLID") && bytes.find('\0') == std::string::npos) {
    bytes = lower_case(bytes);
  }
  if (format == ".fbx") expose_fbx_visibility(bytes);
  if (format == ".dae") bytes = plain_collada(bytes);
  const ObjNotes obj = format == ".obj" ? mend_obj(bytes, source.path) : ObjNotes();
  const std::unique_ptr<aiScene> scene = run_assimp(std::move(bytes), format);
  read_axis_and_unit(*scene, format, source);
  convert_nodes(*scene, convert_materials(*scene, format, obj, source, journal), obj.offset, source, journal);
}

}  // namespace patina
