#include "loose_mesh.h"
#include "patina/core/srgb.h"
#include "patina/scene/usd_translator.h"
#include "usd_materials.h"

namespace patina {
namespace {

/// The translator gives each corner its own vertex.
LooseMesh loose_group(const Json& group) {
  LooseMesh mesh;
  mesh.positions = unpacked_numbers<std::vector<V3f>>(group.at("positions"));
  mesh.normals = unpacked_numbers<std::vector<V3f>>(group.at("normals"));
  for (std::uint32_t first = 0; first + 3 <= mesh.positions.size(); first += 3)
    mesh.triangles.push_back({first, first + 1, first + 2});
  for (const Json& set : group.at("uv_sets"))
    mesh.uv_sets.emplace_back(unpacked_numbers<std::vector<V2f>>(set)).resize(mesh.positions.size(), V2f(0));
  if (member(group, "colours").is_null()) return mesh;
  std::vector<V4f>& colours = mesh.colour_sets.emplace_back();
  for (const V3f& colour : unpacked_numbers<std::vector<V3f>>(group["colours"])) {
    colours.emplace_back(srgb_from_linear(colour.x), srgb_from_linear(colour.y), srgb_from_linear(colour.z), 1);
  }
  return mesh;
}

/// Returns its number, or -1 if it has no faces.
int add_usd_mesh(const Json& mesh, SourceFile& source) {
  Json primitives;
  for (std::size_t i = 0; i < mesh.at("groups").size(); ++i) {
    const Json& group = mesh["groups"][i];
    if (group.is_null()) continue;
    const int material = group.at("material");
    if (material >= 0 && !member(group, "colours").is_null()) {
      V4f& colour = source.materials.at(material).base_colour;
      colour = {1, 1, 1, colour.w};
    }
    primitives.push_back(add_primitive(loose_group(group), material, source));
    primitives.back()["extras"] = {{usd_group_key, i}, {usd_shape_key, mesh.at("shape")}};
  }
  return primitives.is_null() ? -1
                              : source.scene.append("meshes", {{"name", mesh.at("name")}, {"primitives", primitives}});
}

Json usd_node(const Json& read, const std::vector<int>& meshes, Scene& scene) {
  Json node{{"name", read.at("name")}, {"matrix", read.at("matrix")}};
  // glTF has no shear, so only a matrix that needs it stays one.
  const Imath::M44d matrix = node_matrix(node);
  Json split = node;
  set_node_matrix(split, matrix);
  if (node_matrix(split).equalWithAbsError(matrix, 1e-6 * std::cbrt(std::abs(matrix.determinant())))) node = split;
  if (read.contains("camera")) node["camera"] = scene.append("cameras", read["camera"]);
  if (!read.contains("mesh") || meshes.at(read["mesh"]) < 0) return node;
  node["mesh"] = meshes.at(read["mesh"]);
  node["extras"][usd_path_key] = read.at("path");
  if (read.at("is_hidden")) {
    node["extensions"]["KHR_node_visibility"]["visible"] = false;
    scene.use_extension("KHR_node_visibility");
  }
  return node;
}

}  // namespace

void read_usd(SourceFile& source, Journal& journal) {
  Json stage = ask_usd_translator({{"task", "read"}, {"file", absolute(source.path).string()}}, source.path, journal);
  for (const std::filesystem::path file : stage.at("files").get<std::vector<std::string>>()) {
    if (!source.folder.holds(file))
      journal.notice("read the layer " + proximate(file).string() + " from outside the asset's folder");
  }
  source.stated_up = stage.at("is_z_up") ? UpAxis::z : UpAxis::y;
  source.stated_metres_per_unit = stage.at("metres_per_unit");
  for (const Json& material : member(stage, "materials"))
    source.materials.push_back(convert_usd_material(material, source, journal));
  std::vector<int> meshes;
  for (Json& mesh : stage["meshes"]) meshes.push_back(add_usd_mesh(std::exchange(mesh, {}), source));

  Scene& scene = source.scene;
  Json roots = Json::array();
  for (const Json& read : member(stage, "nodes")) {
    const int number = scene.append("nodes", usd_node(read, meshes, scene));
    (read.at("parent") < 0 ? roots : scene.item("nodes", read["parent"])["children"]).push_back(number);
  }
  scene.document["scene"] = scene.append("scenes", {{"nodes", roots}});
}

}  // namespace patina
