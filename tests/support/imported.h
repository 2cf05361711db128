#pragma once

#include "patina/import/import.h"
#include "patina/mesh/measures.h"
#include "support/scenes.h"
#include "support/scratch.h"
#include "support/shapes.h"

namespace patina::test {

/// A mesh file's content, and what was said while it was read.
struct Imported {
  explicit Imported(const std::filesystem::path& file, const ImportOptions& options = {}) {
    const auto hear = [&](const std::string& message) { said += message + '\n'; };
    Journal journal({.notice = hear, .warning = hear, .progress = {}});
    mesh = import_mesh(file, options, journal);
    inputs = journal.inputs();
  }

  /// Negative if it is inside out.
  double volume() const {
    double sum = 0;
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
      sum += area_vector(mesh, t).dot(V3d(mesh.positions[mesh.triangles[t][0]])) / 3;
    }
    return sum;
  }

  Mesh mesh;
  std::string said;
  std::vector<std::filesystem::path> inputs;
};

inline Imported import_bytes(const std::string& name, std::string_view bytes, const ImportOptions& options = {}) {
  return Imported(Scratch().write(name, bytes), options);
}

inline std::string refusal(const std::string& name, std::string_view bytes, const ImportOptions& options = {}) {
  return error_of([&] { return import_bytes(name, bytes, options); });
}

/// 1 by 2 by 3, with no normals and no UVs.
inline Mesh bare_brick(const std::string& name = "Brick", const V3f& corner = V3f(0)) {
  Mesh mesh = box(corner, corner + V3f(1, 2, 3), name);
  mesh.normals.clear();
  mesh.source_uvs.clear();
  return mesh;
}

}  // namespace patina::test
