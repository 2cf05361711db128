#pragma once

#include <Imath/ImathMatrix.h>
#include <assimp/scene.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "patina/core/journal.h"
#include "patina/mesh/import.h"

namespace patina {

/// One mesh of the file, in one of the places where it stands.
struct Placement {
  const aiMesh* mesh = nullptr;
  Imath::M44d to_source;
  std::vector<std::string> names;  ///< of its object, then of the groups above that
  std::string material;
};

/// A mesh file as Assimp reads it, with indices that are valid.
class SourceFile {
 public:
  SourceFile(std::filesystem::path file, Journal& journal);

  const std::filesystem::path& path() const { return path_; }
  const aiScene& scene() const { return *scene_; }
  bool is_gltf() const { return format_ == ".gltf" || format_ == ".glb"; }
  /// Only glTF and COLLADA state that their vertex colours are linear.
  bool has_srgb_colours() const { return !is_gltf() && format_ != ".dae"; }
  /// STL has a normal for each facet, which says nothing of whether the surface is smooth.
  bool has_vertex_normals() const { return format_ != ".stl"; }
  /// Whether the material is one that Assimp made up for faces with none.
  bool is_default_material(unsigned index) const;

  /// What the file or its format says, if anything.
  std::optional<UpAxis> stated_up() const;
  std::optional<double> stated_metres_per_unit() const;

  /// Only those with faces. Throws if there is none.
  std::vector<Placement> placements() const;

 private:
  std::filesystem::path path_;
  std::string format_;
  std::unique_ptr<aiScene> scene_;
  V3d offset_{0};  ///< from the coordinates that Assimp saw to the file's
};

/// Assimp's text as UTF-8. A byte that is not valid as that becomes U+FFFD, so that any format can hold the text.
std::string utf8_text(const aiString& text);

}  // namespace patina
