// For a mesh that was made in memory, or stored in version 1.
#include "gltf_scene.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

/// The primitive of one part, without the shift of `to_source`, which floats would round.
Json flat_primitive(Scene& scene, const Mesh& mesh, std::vector<Triangle> triangles, const Imath::M44d& to_source) {
  std::vector<std::uint32_t> used;
  for (const Triangle& triangle : triangles) used.insert(used.end(), triangle.begin(), triangle.end());
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (Triangle& triangle : triangles) {
    for (std::uint32_t& vertex : triangle) vertex = std::ranges::lower_bound(used, vertex) - used.begin();
  }
  const auto gather = [&]<class T>(const std::vector<T>& values, const auto& change) {
    std::vector<T> gathered(used.size());
    for (std::size_t i = 0; i < used.size(); ++i) gathered[i] = change(values[used[i]]);
    return gathered;
  };
  const auto turned = [&](const V3f& vector) {
    V3d result;
    to_source.multDirMatrix(V3d(vector), result);
    return V3f(result);
  };
  Json attributes{
      {"POSITION", add_accessor(scene, float_elements(gather(mesh.positions, turned)), AccessorUse::positions)}};
  attributes["NORMAL"] =
      add_accessor(scene, float_elements(gather(mesh.normals, [&](const V3f& n) { return turned(n).normalized(); })));
  if (!mesh.source_uvs.empty())
    attributes["TEXCOORD_0"] = add_accessor(scene, uv_elements(gather(mesh.source_uvs, std::identity())));
  if (!mesh.colours.empty())
    attributes["COLOR_0"] = add_accessor(scene, float_elements(gather(mesh.colours, std::identity())));
  return {{"attributes", attributes}, {"indices", add_triangles(scene, triangles)}};
}

void make_flat_scene(Mesh& mesh) {
  std::vector<std::vector<Triangle>> triangles(mesh.parts.size());
  mesh.triangle_origins.clear();
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    mesh.triangle_origins.push_back(2 * triangles[mesh.triangle_parts[t]].size());
    triangles[mesh.triangle_parts[t]].push_back(mesh.triangles[t]);
  }
  Scene scene;
  scene.document[converted_key] = true;
  for (const SourceMaterial& material : mesh.materials) scene.append("materials", {{"name", material.name}});
  const Imath::M44d to_source = mesh.source_to_model.inverse();
  std::map<std::string, int> objects;  // a node and its mesh have one number
  Json roots;
  for (std::size_t i = 0; i < mesh.parts.size(); ++i) {
    Part& part = mesh.parts[i];
    if (part.surroundings || triangles[i].empty()) continue;
    const auto [object, is_new] = objects.try_emplace(part.object, static_cast<int>(objects.size()));
    if (is_new) {
      Json node{{"name", part.object}, {"mesh", scene.append("meshes", {{"name", part.object}})}};
      set_node_matrix(node, Imath::M44d().setTranslation(to_source.translation()));
      roots.push_back(scene.append("nodes", std::move(node)));
    }
    Json primitive = flat_primitive(scene, mesh, std::move(triangles[i]), to_source);
    primitive["material"] = part.material;
    Json& primitives = scene.item("meshes", object->second)["primitives"];
    part.origin = {object->second, -1, {static_cast<int>(primitives.size())}};
    primitives.push_back(std::move(primitive));
  }
  scene.document["scene"] = scene.append("scenes", {{"nodes", roots}});
  mesh.scene = std::make_shared<const std::string>(scene.to_glb());
}

}  // namespace

/// Version 1 kept no note of the file's unit, but it follows from the scale unless a height was given.
Mesh with_flat_scene(Mesh mesh, const Settings& parameters) {
  const auto given = [&](const char* name) { return parameters.contains(name) && !parameters.at(name).empty(); };
  const Imath::M44d& m = mesh.source_to_model;
  const double scale = given("scale") ? parse<double>(parameters.at("scale")) : 1;
  if (!given("model-height")) mesh.declared_to_source.setScale(scale / scale_of(m));
  make_flat_scene(mesh);
  return mesh;
}

}  // namespace patina
