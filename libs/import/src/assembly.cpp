#include "assembly.h"

#include <Imath/ImathMatrixAlgo.h>

#include <set>

#include "patina/core/error.h"
#include "patina/core/memory.h"
#include "patina/core/parallel.h"
#include "patina/mesh/materials.h"

namespace patina {
namespace {

// Measured for the whole of import and unwrapping.
constexpr double memory_per_triangle = 500;

V3f xyz_of(const V4f& value) {
  return {value.x, value.y, value.z};
}

/// Gives the mesh's newest vertices a value for each of `given`. Earlier vertices that had none get `absent`.
template <class T, class Given, class Value>
void fill_from(std::size_t first, const std::vector<Given>& given, std::vector<T>& values, const T& absent,
               const Value& value) {
  if (given.empty()) return;
  values.resize(first + given.size(), absent);
  parallel_for(given.size(), [&](std::size_t i) { values[first + i] = value(i, given[i]); });
}

/// With V up. Empty if there is no such set.
std::vector<V2f> uvs_of(const Scene& scene, int node, const Json& primitive, int set) {
  const std::vector<V4f> stored = morphed_attribute(scene, node, primitive, fmt::format("TEXCOORD_{}", set).c_str());
  std::vector<V2f> uvs(stored.size());
  std::ranges::transform(stored, uvs.begin(), [](const V4f& uv) { return V2f(uv.x, 1 - uv.y); });
  return uvs;
}

/// That of a material with no texture is on the maps' set.
TextureUse main_mapping(const SourceMaterial& material, const Json& primitive, int uv_set) {
  std::optional<TextureUse> main;
  for_each_texture(material, [&](const TextureUse& use) { main = main.value_or(use); });
  TextureUse mapping = main.value_or(TextureUse{.uv_set = uv_set});
  if (!primitive["attributes"].contains(fmt::format("TEXCOORD_{}", mapping.uv_set))) mapping.uv_set = uv_set;
  return mapping;
}

void append_uvs(const Scene& scene, const Placement& placement, const SourceMaterial& material, int uv_set,
                bool has_two_sets, std::size_t first, Mesh& mesh) {
  const Json& primitive = primitive_of(scene, placement);
  const auto append = [&](int set, const Imath::M33f& transform, std::vector<V2f>& uvs) {
    fill_from(first, uvs_of(scene, placement.node, primitive, set), uvs, V2f(0), [&](std::size_t, const V2f& stored) {
      const V2f uv = stored * transform;
      return uv.length2() < 1e18F ? uv : V2f(0);
    });
  };
  const TextureUse main = main_mapping(material, primitive, uv_set);
  append(main.uv_set, main.transform, mesh.source_uvs);
  if (has_two_sets) append(uv_set, {}, mesh.map_uvs);
  std::set<int> others;
  for_each_texture(material, [&](const TextureUse& use) {
    if (!use.on_source_uvs) others.insert(use.uv_set);
  });
  // Export shades each variant, whose textures may lie otherwise.
  for (const Json& mapping : member(extension(primitive, "KHR_materials_variants"), "mappings")) {
    for_each_texture(mesh.materials.at(mapping.at("material")),
                     [&](const TextureUse& use) { others.insert(use.uv_set); });
  }
  for (const int set : others) {
    mesh.uv_sets.resize(std::max<std::size_t>(mesh.uv_sets.size(), set + 1));
    append(set, {}, mesh.uv_sets[set]);
  }
}

void append_vertices(const Scene& scene, const Placement& placement, const VertexMatrices& matrices, Mesh& mesh) {
  const Json& primitive = primitive_of(scene, placement);
  const auto given = [&](const char* name, float fill = 0) {
    return morphed_attribute(scene, placement.node, primitive, name, fill);
  };
  const std::size_t first = mesh.positions.size();
  fill_from(first, given("POSITION"), mesh.positions, V3f(0),
            [&](std::size_t i, const V4f& point) { return V3f(V3d(xyz_of(point)) * matrices[i]); });
  fill_from(first, given("NORMAL"), mesh.normals, V3f(0),
            [&](std::size_t i, const V4f& normal) { return matrices.normal(i, xyz_of(normal)); });
  if (mesh.normals.size() == mesh.positions.size()) {
    fill_from(first, given("TANGENT", 1), mesh.tangents, V4f(0),
              [&](std::size_t i, const V4f& tangent) { return matrices.tangent(i, tangent); });
  }
  fill_from(first, given("COLOR_0", 1), mesh.colours, V4f(1), [](std::size_t, const V4f& c) {
    return V4f(unit_factor(c.x), unit_factor(c.y), unit_factor(c.z), unit_factor(c.w));
  });
}

/// `count` is that of the part's triangles so far.
void append_faces(std::vector<Triangle> triangles, std::uint32_t first, bool is_mirrored, std::uint32_t& count,
                  Mesh& mesh) {
  for (Triangle& triangle : triangles) {
    for (std::uint32_t& vertex : triangle) vertex += first;
    if (is_mirrored) std::swap(triangle[1], triangle[2]);
    mesh.triangle_origins.push_back(2 * count++ + (is_mirrored ? 1 : 0));
  }
  mesh.triangles.insert(mesh.triangles.end(), triangles.begin(), triangles.end());
}

/// Without scale or shear. Far from its own origin, an object's frame starts at a vertex, so that floats can tell its
/// points apart.
Imath::M44d rigid_part(Imath::M44d matrix, std::span<const V3f> positions) {
  const V3d origin = matrix.translation();
  if (!Imath::removeScalingAndShear(matrix, false) || !std::isfinite(matrix.determinant())) return {};
  Imath::Box3d bounds;
  for (const V3f& point : positions) bounds.extendBy(V3d(point));
  const V3d first(positions.front());
  if (std::isfinite(first.length2()) && (first - origin).length() > 256 * bounds.size().length()) {
    for (int k = 0; k < 3; ++k) matrix[3][k] = first[k];
  }
  return matrix;
}

/// A primitive with no material is grey, or has its vertex colours as they are.
class MaterialNumbers {
 public:
  MaterialNumbers(int first, Mesh& mesh) : first_(first), mesh_(mesh) {}

  int of(const Json& primitive) {
    if (primitive.contains("material")) return first_ + primitive["material"].get<int>();
    const bool is_coloured = primitive["attributes"].contains("COLOR_0");
    const auto [entry, is_new] = defaults_.try_emplace(is_coloured, static_cast<int>(mesh_.materials.size()));
    if (is_new) mesh_.materials.emplace_back();
    if (is_new && is_coloured) mesh_.materials.back().base_colour = V4f(1);
    return entry->second;
  }

 private:
  int first_;
  Mesh& mesh_;
  std::map<bool, int> defaults_;
};

}  // namespace

void check_size(const Scene& scene, const std::vector<Placement>& placements, const Mesh& mesh) {
  std::size_t triangles = mesh.triangles.size();
  std::size_t vertices = mesh.positions.size();
  for (const Placement& placement : placements) {
    triangles += triangle_count(scene, primitive_of(scene, placement));
    vertices += vertex_count(scene, primitive_of(scene, placement));
  }
  triangles = std::max(triangles, vertices / 3);
  if (triangles > max_triangles) {
    fail("with its instances it has {} faces, and the limit is {}; decimate it, or use --include", triangles,
         max_triangles);
  }
  require_memory(memory_per_triangle * static_cast<double>(triangles), fmt::format("a mesh of {} faces", triangles),
                 "decimate it, or use --include");
}

Imath::Box3d face_bounds(const Scene& scene, const std::vector<Placement>& placements, const Imath::M44d& onward) {
  const Pose pose(scene);
  Imath::Box3d bounds;
  for (const Placement& placement : placements) {
    const Json& primitive = primitive_of(scene, placement);
    const VertexMatrices matrices(scene, pose, placement.node, primitive, placement.instance_matrix, onward);
    const std::vector<V4f> positions = morphed_attribute(scene, placement.node, primitive, "POSITION");
    std::vector<char> is_used(positions.size());
    for (const auto& [a, b, c] : read_triangles(scene, primitive)) is_used[a] = is_used[b] = is_used[c] = 1;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const V3d point = V3d(xyz_of(positions[i])) * matrices[i];
      if (is_used[i] != 0 && std::isfinite(point.length2())) bounds.extendBy(point);
    }
  }
  return bounds;
}

int take_materials(SourceFile& source, Mesh& mesh) {
  const auto first = static_cast<int>(mesh.materials.size());
  for (SourceMaterial& material : source.materials) {
    for_each_texture(material, [&](TextureUse& use) {
      use.texture += static_cast<int>(mesh.textures.size());
      if (!use.on_source_uvs && use.uv_set >= std::ssize(mesh.uv_sets)) mesh.uv_sets.resize(use.uv_set + 1);
    });
  }
  std::ranges::move(source.materials, std::back_inserter(mesh.materials));
  std::ranges::move(source.textures, std::back_inserter(mesh.textures));
  return first;
}

void append_placements(const Scene& scene, const std::vector<Placement>& placements, const Assembly& assembly,
                       Mesh& mesh) {
  MaterialNumbers materials(assembly.first_material, mesh);
  std::map<std::pair<std::string, int>, std::size_t> part_indices;
  std::vector<std::vector<const Placement*>> members;
  bool has_two_sets = !mesh.map_uvs.empty();
  for (const Placement& placement : placements) {
    const Json& primitive = primitive_of(scene, placement);
    const int material = materials.of(primitive);
    const auto [part, is_new] = part_indices.try_emplace({placement.object, material}, members.size());
    if (is_new) members.emplace_back();
    members[part->second].push_back(&placement);
    has_two_sets =
        has_two_sets || (assembly.role == Role::ageing &&
                         primitive["attributes"].contains(fmt::format("TEXCOORD_{}", assembly.uv_set)) &&
                         main_mapping(mesh.materials[material], primitive, assembly.uv_set).uv_set != assembly.uv_set);
  }
  if (mesh.parts.size() + members.size() > max_parts) {
    fail("it has {} parts, and the limit is {}; join some objects, or use --include",
         mesh.parts.size() + members.size(), max_parts);
  }

  const Pose pose(scene);
  std::map<std::pair<int, int>, int> first_instances;
  for (const std::vector<const Placement*>& own : members) {
    const Placement& head = *own[0];
    Part part{head.object, materials.of(primitive_of(scene, head)), assembly.role != Role::ageing,
              assembly.role == Role::surrounding};
    part.origin = {head.node, head.instance};
    const std::size_t part_start = mesh.positions.size();
    std::uint32_t count = 0;
    for (const Placement* placement : own) {
      const Json& primitive = primitive_of(scene, *placement);
      const VertexMatrices matrices(scene, pose, head.node, primitive, head.instance_matrix, assembly.to_model);
      const std::size_t first = mesh.positions.size();
      append_vertices(scene, *placement, matrices, mesh);
      append_uvs(scene, *placement, mesh.materials[part.material], assembly.uv_set, has_two_sets, first, mesh);
      append_faces(read_triangles(scene, primitive), first, matrices.is_mirrored(), count, mesh);
      part.origin.primitives.push_back(placement->primitive);
    }
    part.placement = rigid_part(head.instance_matrix * pose.to_scene[head.node] * assembly.to_model,
                                std::span(mesh.positions).subspan(part_start));
    if (assembly.shares_instances) {
      const auto [entry, is_first] = first_instances.try_emplace(
          {scene.item("nodes", head.node)["mesh"], part.material}, static_cast<int>(mesh.parts.size()));
      if (!is_first) part.shares_with = entry->second;
    }
    mesh.triangle_parts.resize(mesh.triangles.size(), mesh.parts.size());
    mesh.parts.push_back(std::move(part));
  }
  const auto pad = [&]<class T>(std::vector<T>& values, const T& absent) {
    if (!values.empty()) values.resize(mesh.positions.size(), absent);
  };
  mesh.normals.resize(mesh.positions.size(), V3f(0));
  pad(mesh.source_uvs, V2f(0));
  pad(mesh.map_uvs, V2f(0));
  pad(mesh.colours, V4f(1));
  pad(mesh.tangents, V4f(0));
  for (std::vector<V2f>& uvs : mesh.uv_sets) pad(uvs, V2f(0));
}

}  // namespace patina
