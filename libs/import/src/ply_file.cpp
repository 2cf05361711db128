// Assimp would take a triangle strip for one triangle, smear UVs that are given by face, and read on past the end of a
// file that is cut short, all without a word.
#include <numeric>

#include "far_offset.h"
#include "loose_mesh.h"
#include "patina/core/error.h"
#include "patina/scene/side_files.h"
#include "ply_elements.h"
#include "polygons.h"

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

/// A value for each of `origins`, which are among `count` items, from the first of the names that each axis has. Empty
/// if any of the first `needed` axes is missing.
template <class T>
std::vector<T> ply_vectors(const PlyContent& content, std::size_t count, std::span<const std::uint32_t> origins,
                           std::initializer_list<std::initializer_list<const char*>> axes, int needed,
                           const V3d& offset = V3d(0)) {
  std::vector<T> values;
  int k = 0;
  for (const auto& names : axes) {
    const PlyColumn& column = ply_column(content, names);
    if (column.values.size() != count) return k < needed ? std::vector<T>() : values;
    values.resize(origins.size(), T(1));
    // Only a colour has four.
    const double scale = T::dimensions() == 4 ? column.full_scale : 1;
    const double shift = k < 3 ? offset[k] : 0;
    for (std::size_t i = 0; i < origins.size(); ++i)
      values[i][k] = static_cast<float>((column.values[origins[i]] - shift) / scale);
    ++k;
  }
  return values;
}

/// The faces for which `is_wanted` is true.
template <class IsWanted>
LooseMesh ply_mesh(const PlyContent& content, const PlyColumn& faces, const V3d& offset, const IsWanted& is_wanted) {
  const std::size_t count = ply_column(content, {"vertex.x"}).values.size();
  const PlyColumn& corner_uvs = ply_column(content, {"face.texcoord"});
  const bool has_corner_uvs = corner_uvs.lengths.size() == faces.lengths.size() && !corner_uvs.values.empty();
  const bool has_face_colours =
      ply_column(content, {"face.red", "face.diffuse_red"}).values.size() == faces.lengths.size();

  // With anything by face, each corner is a vertex of its own.
  const bool by_corner = has_corner_uvs || has_face_colours;
  std::vector<std::uint32_t> origins(by_corner ? 0 : count);
  std::iota(origins.begin(), origins.end(), 0U);
  std::vector<std::uint32_t> corner_faces;
  std::vector<V2f> uvs;
  for (std::size_t face = 0, corner = 0, uv = 0; by_corner && face < faces.lengths.size(); ++face) {
    const std::size_t length = faces.lengths[face];
    for (std::size_t k = 0; k < length && is_wanted(face); ++k) {
      origins.push_back(static_cast<std::uint32_t>(faces.values[corner + k]));
      corner_faces.push_back(face);
      if (!has_corner_uvs) continue;
      const bool is_given = corner_uvs.lengths[face] == 2 * length;
      uvs.push_back(is_given ? V2f(corner_uvs.values[uv + 2 * k], corner_uvs.values[uv + 2 * k + 1]) : V2f(0));
    }
    corner += length;
    uv += has_corner_uvs ? corner_uvs.lengths[face] : 0;
  }

  LooseMesh mesh;
  mesh.positions = ply_vectors<V3f>(content, count, origins, {{"vertex.x"}, {"vertex.y"}, {"vertex.z"}}, 3, offset);
  mesh.normals = ply_vectors<V3f>(content, count, origins, {{"vertex.nx"}, {"vertex.ny"}, {"vertex.nz"}}, 3);
  if (!has_corner_uvs) {
    uvs = ply_vectors<V2f>(content, count, origins,
                           {{"vertex.s", "vertex.u", "vertex.texture_u"}, {"vertex.t", "vertex.v", "vertex.texture_v"}},
                           2);
  }
  if (!uvs.empty()) mesh.uv_sets.push_back(std::move(uvs));
  std::vector<V4f> colours = ply_vectors<V4f>(content, count, origins,
                                              {{"vertex.red", "vertex.diffuse_red"},
                                               {"vertex.green", "vertex.diffuse_green"},
                                               {"vertex.blue", "vertex.diffuse_blue"},
                                               {"vertex.alpha"}},
                                              3);
  if (colours.empty() && has_face_colours) {
    colours = ply_vectors<V4f>(content, faces.lengths.size(), corner_faces,
                               {{"face.red", "face.diffuse_red"},
                                {"face.green", "face.diffuse_green"},
                                {"face.blue", "face.diffuse_blue"},
                                {"face.alpha"}},
                               3);
  }
  if (!colours.empty()) mesh.colour_sets.push_back(std::move(colours));

  std::vector<std::uint32_t> polygon;
  for (std::size_t face = 0, corner = 0, own = 0; face < faces.lengths.size(); corner += faces.lengths[face++]) {
    if (!is_wanted(face)) continue;
    polygon.resize(faces.lengths[face]);
    for (std::size_t k = 0; k < polygon.size(); ++k) {
      polygon[k] = by_corner ? own++ : static_cast<std::uint32_t>(faces.values[corner + k]);
    }
    triangulate(polygon, mesh.positions, mesh.triangles);
  }
  return mesh;
}

/// Also checks the vertices that they use.
PlyColumn take_faces(PlyContent& content) {
  const std::size_t count = ply_column(content, {"vertex.x"}).values.size();
  for (const char* axis : {"vertex.x", "vertex.y", "vertex.z"}) {
    if (count == 0 || ply_column(content, {axis}).values.size() != count) fail("it has no vertices");
  }
  PlyColumn faces = std::move(
      content.columns[content.columns.contains("face.vertex_index") ? "face.vertex_index" : "face.vertex_indices"]);
  if (faces.lengths.empty()) faces.values.clear();
  append_strips(ply_column(content, {"tristrips.vertex_indices"}), faces);
  for (const double index : faces.values) {
    if (!(index >= 0 && index < count)) fail("a face uses vertex {}, and there are only {}", index, count);
  }
  return faces;
}

}  // namespace

void read_ply(std::string_view bytes, SourceFile& source, Journal& journal) {
  PlyContent content;
  PlyColumn faces;
  try {
    content = parse_ply(bytes);
    faces = take_faces(content);
  } catch (const Error& error) {
    fail("{}; export it again", error.what());
  }
  if (content.columns.contains("tristrips.vertex_indices")) journal.notice("expanded the triangle strips");
  if (faces.lengths.empty()) source.loose_points = content.columns["vertex.x"].values.size();
  const auto first = [&](const char* axis) { return far_offset(content.columns[axis].values[0]); };
  const V3d offset(first("vertex.x"), first("vertex.y"), first("vertex.z"));

  const std::vector<double>& numbers = ply_column(content, {"face.texnumber"}).values;
  const auto page_of = [&](std::size_t face) {
    const double number = face < numbers.size() ? numbers[face] : 0;
    return number >= 0 && number < content.texture_files.size() ? static_cast<int>(number) : -1;
  };
  Json primitives;
  for (int page = -1; page < std::ssize(content.texture_files); ++page) {
    TextureUse use;
    if (page >= 0) use = add_texture(read_texture(content.texture_files[page], source.path, source, journal), source);
    const auto is_wanted = [&](std::size_t face) { return page_of(face) == page; };
    std::size_t first_face = 0;
    while (first_face < faces.lengths.size() && !is_wanted(first_face)) ++first_face;
    if (first_face == faces.lengths.size()) continue;
    LooseMesh mesh = ply_mesh(content, faces, offset, is_wanted);
    if (page >= 0) {
      SourceMaterial& material = source.materials.emplace_back();
      material.name = page == 0 ? "textured" : fmt::format("textured{}", page);
      if (use && !mesh.uv_sets.empty()) material.base_colour_texture = use;
      if (material.base_colour_texture || !mesh.colour_sets.empty()) material.base_colour = V4f(1);
    }
    Json primitive =
        add_primitive(std::move(mesh), page < 0 ? -1 : static_cast<int>(source.materials.size()) - 1, source);
    if (!primitive.is_null()) primitives.push_back(std::move(primitive));
  }
  if (primitives.is_null()) return;
  const std::string name = utf8_text(source.path.stem().string());
  Json node{{"name", name}, {"mesh", source.scene.append("meshes", {{"name", name}, {"primitives", primitives}})}};
  set_node_matrix(node, Imath::M44d().setTranslation(offset));
  source.scene.document["scene"] = source.scene.append("scenes", {{"nodes", {source.scene.append("nodes", node)}}});
}

}  // namespace patina
