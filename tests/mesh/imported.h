#pragma once

#include <nlohmann/json.hpp>

#include "patina/mesh/glb_builder.h"
#include "patina/mesh/import.h"
#include "patina/mesh/measures.h"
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

/// A GLB of one shape, which each of the nodes places. Its second UV set is half its first. `more` is added
/// to the document.
inline std::string instanced_glb(const Mesh& shape, const nlohmann::json& nodes,
                                 const nlohmann::json& material = nlohmann::json::object(),
                                 const nlohmann::json& more = nlohmann::json::object()) {
  GlbBuilder glb;
  std::vector<V2f> halved = shape.source_uvs;
  for (V2f& uv : halved) uv /= 2;
  nlohmann::json primitive{{"indices", glb.add_triangles(shape.triangles)},
                           {"material", glb.append("materials", material)}};
  primitive["attributes"] = {{"POSITION", glb.add_positions(shape.positions)},
                             {"NORMAL", glb.add_attribute(shape.normals)},
                             {"TEXCOORD_0", glb.add_uvs(shape.source_uvs)},
                             {"TEXCOORD_1", glb.add_uvs(halved)}};
  const int mesh = glb.append("meshes", {{"primitives", nlohmann::json::array({primitive})}});
  for (nlohmann::json node : nodes) {
    node["mesh"] = mesh;
    glb.document()["scenes"][0]["nodes"].push_back(glb.append("nodes", node));
  }
  glb.document()["scene"] = 0;
  glb.document().update(more);
  return glb.finish();
}

}  // namespace patina::test
