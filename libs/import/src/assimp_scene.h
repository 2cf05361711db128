#pragma once

#include <assimp/scene.h>

#include <span>

#include "patina/scene/side_files.h"
#include "source_file.h"
#include "text_lines.h"

// The conversion of what Assimp has read.
namespace patina {

inline std::string text_of(const aiString& text) {
  std::string bytes(text.data, text.length);
  std::ranges::replace(bytes, hidden_blank, ' ');
  return utf8_text(bytes);
}

inline V3f vector_of(const aiVector3D& vector) {
  return {vector.x, vector.y, vector.z};
}

inline Imath::M44d matrix_of(const aiMatrix4x4& matrix) {
  Imath::M44d result;
  for (unsigned i = 0; i < 16; ++i) result.x[i / 4][i % 4] = matrix[i % 4][i / 4];
  return result;
}

/// The scene's nodes by the names that bones, animations, cameras and lights know them by.
using NodeNumbers = std::map<std::string, int>;

/// An FBX's or a DAE's.
SourceMaterial convert_material(const aiScene& scene, const aiMaterial& material, SourceFile& source, Journal& journal);

/// Fills the source's scene. `materials` has the source's number for each of Assimp's, or -1. `offset` moves it all.
void convert_nodes(const aiScene& scene, std::span<const int> materials, const V3d& offset, SourceFile& source,
                   Journal& journal);

/// Gives a node one mesh of these, with its skin and its morph targets. A mesh that has no skin may be shared.
void convert_mesh(const aiScene& scene, std::span<const unsigned> meshes, std::span<const int> materials, int node,
                  const NodeNumbers& nodes, SourceFile& source, Journal& journal);

void convert_animations(const aiScene& scene, const NodeNumbers& nodes, SourceFile& source, Journal& journal);

/// Adds a child to a node, and returns its number.
int add_child(Scene& scene, int parent, Json child);

}  // namespace patina
