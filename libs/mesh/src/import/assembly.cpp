#include "assembly.h"

#include <map>

#include "materials.h"
#include "patina/core/memory.h"
#include "patina/core/parallel.h"
#include "patina/core/srgb.h"
#include "polygons.h"

namespace patina {
namespace {

// Measured for the whole of import and unwrapping.
constexpr double memory_per_triangle = 500;

float finite_or_zero(float value) {
  return std::isfinite(value) ? value : 0;
}

/// Gives the last `count` of `total` vertices their values. Earlier vertices that had none get `absent`.
template <class T, class Value>
void fill_last(std::vector<T>& values, std::size_t total, std::size_t count, const T& absent, const Value& value) {
  values.resize(total, absent);
  parallel_for(count, [&](std::size_t i) { values[total - count + i] = value(i); });
}

void append_uvs(const aiMesh& from, const TextureLayout& layout, std::size_t total, std::vector<V2f>& uvs) {
  if (!from.HasTextureCoords(layout.uv_set)) return;
  fill_last(uvs, total, from.mNumVertices, V2f(0), [&](std::size_t i) {
    const aiVector3D& stored = from.mTextureCoords[layout.uv_set][i];
    const V2f uv = V2f(stored.x, stored.y) * layout.scale + layout.offset;
    return V2f(finite_or_zero(uv.x), finite_or_zero(uv.y));
  });
}

void append_vertices(const SourceFile& source, const aiMesh& from, const Imath::M44d& matrix, Mesh& mesh) {
  const std::size_t total = mesh.positions.size() + from.mNumVertices;
  fill_last(mesh.positions, total, from.mNumVertices, V3f(0), [&](std::size_t i) {
    return V3f(V3d(from.mVertices[i].x, from.mVertices[i].y, from.mVertices[i].z) * matrix);
  });
  if (from.HasNormals() && source.has_vertex_normals()) {
    const Imath::M44d normal_matrix = matrix.inverse().transposed();
    fill_last(mesh.normals, total, from.mNumVertices, V3f(0), [&](std::size_t i) {
      V3d normal;
      normal_matrix.multDirMatrix(V3d(from.mNormals[i].x, from.mNormals[i].y, from.mNormals[i].z), normal);
      return std::isfinite(normal.length2()) ? V3f(normal.normalized()) : V3f(0);
    });
  }
  if (from.HasVertexColors(0)) {
    fill_last(mesh.colours, total, from.mNumVertices, V4f(1), [&](std::size_t i) {
      V4f colour;
      for (int k = 0; k < 4; ++k) {
        const float value = saturate(finite_or_zero(from.mColors[0][i][k]));
        colour[k] = k < 3 && source.has_srgb_colours() ? linear_from_srgb(value) : value;
      }
      return colour;
    });
  }
}

void append_faces(const aiMesh& from, bool is_mirrored, Mesh& mesh) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size() - from.mNumVertices);
  std::vector<std::uint32_t> polygon;
  for (const aiFace& face : std::span(from.mFaces, from.mNumFaces)) {
    polygon.assign(face.mIndices, face.mIndices + face.mNumIndices);
    for (std::uint32_t& vertex : polygon) vertex += first;
    if (is_mirrored) std::reverse(polygon.begin(), polygon.end());
    triangulate(polygon, mesh.positions, mesh.triangles);
  }
}

}  // namespace

void check_size(const SourceFile& source, const std::vector<Placement>& placements, const Mesh& mesh) {
  std::size_t triangles = mesh.triangles.size();
  std::size_t vertices = mesh.positions.size();
  for (const Placement& placement : placements) {
    triangles += placement.mesh->mNumFaces;
    vertices += placement.mesh->mNumVertices;
  }
  triangles = std::max(triangles, vertices / 3);
  if (triangles > max_triangles) {
    fail("{}: with its instances it has {} faces, and the limit is {}; decimate it, or use --include",
         source.path().string(), triangles, max_triangles);
  }
  require_memory(memory_per_triangle * static_cast<double>(triangles), fmt::format("a mesh of {} faces", triangles),
                 "decimate it, or use --include");
}

void append_placements(const SourceFile& source, const std::vector<Placement>& placements, Role role, unsigned uv_set,
                       Mesh& mesh, Journal& journal) {
  std::map<unsigned, int> materials;
  std::map<std::pair<std::string, int>, std::size_t> part_indices;
  std::vector<std::vector<const Placement*>> members;
  bool has_two_sets = !mesh.map_uvs.empty();
  for (const Placement& placement : placements) {
    const unsigned index = placement.mesh->mMaterialIndex;
    const auto [material, is_new_material] = materials.try_emplace(index, static_cast<int>(mesh.materials.size()));
    if (is_new_material) mesh.materials.push_back(read_material(source, index, mesh.textures, journal));
    const auto [part, is_new_part] = part_indices.try_emplace({placement.names[0], material->second}, members.size());
    if (is_new_part) members.emplace_back();
    members[part->second].push_back(&placement);
    const std::optional<TextureLayout> layout = texture_layout(source, index);
    has_two_sets = has_two_sets || (role == Role::ageing && layout && layout->uv_set != uv_set &&
                                    placement.mesh->HasTextureCoords(layout->uv_set));
  }
  if (mesh.parts.size() + members.size() > max_parts) {
    fail("{}: it has {} parts, and the limit is {}; join some objects, or use --include", source.path().string(),
         mesh.parts.size() + members.size(), max_parts);
  }

  for (const std::vector<const Placement*>& part : members) {
    for (const Placement* placement : part) {
      const aiMesh& from = *placement->mesh;
      const Imath::M44d matrix = placement->to_source * mesh.source_to_model;
      const TextureLayout chosen{.uv_set = uv_set};
      TextureLayout textured = texture_layout(source, from.mMaterialIndex).value_or(chosen);
      if (!from.HasTextureCoords(textured.uv_set)) textured.uv_set = uv_set;
      append_vertices(source, from, matrix, mesh);
      append_uvs(from, textured, mesh.positions.size(), mesh.source_uvs);
      if (has_two_sets) append_uvs(from, chosen, mesh.positions.size(), mesh.map_uvs);
      append_faces(from, matrix.determinant() < 0, mesh);
    }
    mesh.triangle_parts.resize(mesh.triangles.size(), mesh.parts.size());
    mesh.parts.push_back(
        {part[0]->names[0], materials[part[0]->mesh->mMaterialIndex], role != Role::ageing, role == Role::surrounding});
  }
  const std::size_t total = mesh.positions.size();
  mesh.normals.resize(total, V3f(0));
  if (!mesh.source_uvs.empty()) mesh.source_uvs.resize(total, V2f(0));
  if (!mesh.map_uvs.empty()) mesh.map_uvs.resize(total, V2f(0));
  if (!mesh.colours.empty()) mesh.colours.resize(total, V4f(1));
}

}  // namespace patina
