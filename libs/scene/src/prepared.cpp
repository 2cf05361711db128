// Each run of one part's triangles is a node with one primitive. What glTF has no exact place for is under
// extras.patina. That includes the UVs with V up, since 1 - v rounds, and the source's scene. A large mesh has
// no nodes: all its arrays are under extras.patina, packed.
#include "patina/scene/prepared.h"

#include <algorithm>

#include "packed_array.h"
#include "patina/core/asset_folder.h"
#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/scene/accessors.h"
#include "patina/scene/glb_format.h"
#include "patina/scene/gltf_materials.h"
#include "stored_types.h"

namespace patina {

namespace {

constexpr std::size_t most_unpacked_vertices = 100'000;

/// Calls `visit(key, values)` on the arrays that are stored whole, as buffer views.
template <class AnyMesh, class Visit>
void for_each_private_array(AnyMesh& mesh, const Visit& visit) {
  visit("source_uvs", mesh.source_uvs);
  visit("map_uvs", mesh.map_uvs);
  visit("triangle_tiles", mesh.triangle_tiles);
  visit("triangle_origins", mesh.triangle_origins);
  visit("tangents", mesh.tangents);
  for (std::size_t set = 0; set < mesh.uv_sets.size(); ++set) visit(fmt::format("uv_set{}", set), mesh.uv_sets[set]);
}

/// Likewise on those that the nodes of a small mesh hold.
template <class AnyMesh, class Visit>
void for_each_public_array(AnyMesh& mesh, const Visit& visit) {
  visit("positions", mesh.positions);
  visit("normals", mesh.normals);
  visit("colours", mesh.colours);
  visit("triangles", mesh.triangles);
  visit("triangle_parts", mesh.triangle_parts);
}

std::string_view bytes_of(const auto& values) {
  return {reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()};
}

Json encode_textures(const Mesh& mesh, const std::filesystem::path& map_file, Scene& glb) {
  Json stored = Json::array();
  for (const SourceTexture& texture : mesh.textures) {
    Json entry{{"name", texture.name}};
    if (texture.colours != TextureColours::unstated) entry["colours"] = texture.colours;
    for (TextureTile tile : texture.tiles) {
      if (!map_file.empty()) tile.file = path_from(map_file, tile.file);
      entry["tiles"].push_back(tile);
    }
    if (!texture.bytes.empty()) entry["view"] = glb.add_view(texture.bytes);
    if (const std::string_view type = gltf_image_type(texture.bytes); !type.empty()) {
      const int image =
          glb.append("images", {{"name", texture.name}, {"mimeType", type}, {"bufferView", entry["view"]}});
      entry["texture"] = glb.append("textures", {{"source", image}});
    }
    stored.push_back(entry);
  }
  return stored;
}

/// Those of the mesh's first materials that its scene describes. They are stored only there.
std::vector<SourceMaterial> materials_of_scene(const Mesh& mesh) {
  if (!mesh.scene) return {};
  Scene scene;
  scene.document = Json::parse(split_glb(*mesh.scene).json);
  if (scene.document.contains(converted_key)) return {};
  return read_gltf_materials(scene, mesh.textures);
}

Json encode_material(const SourceMaterial& material, const Json& textures, bool has_uvs, bool is_in_scene) {
  Json pbr{{"baseColorFactor", material.base_colour},
           {"roughnessFactor", material.roughness},
           {"metallicFactor", material.metalness}};
  if (has_uvs && material.base_colour_texture && textures[material.base_colour_texture.texture].contains("texture")) {
    pbr["baseColorTexture"]["index"] = textures[material.base_colour_texture.texture]["texture"];
  }
  Json stored{{"name", material.name}, {"pbrMetallicRoughness", pbr}, {"doubleSided", material.double_sided}};
  if (is_in_scene) return stored;
  Json& own = stored["extras"]["patina"] = material;
  if (material.specular_glossiness) own["specular_glossiness"] = *material.specular_glossiness;
  return stored;
}

SourceMaterial decode_material(const Json& stored) {
  const Json& pbr = stored.at("pbrMetallicRoughness");
  const Json& own = stored.at("extras").at("patina");
  auto material = own.get<SourceMaterial>();
  stored.at("name").get_to(material.name);
  pbr.at("baseColorFactor").get_to(material.base_colour);
  material.roughness = pbr.at("roughnessFactor");
  material.metalness = pbr.at("metallicFactor");
  if (own.contains("specular_glossiness"))
    material.specular_glossiness = own["specular_glossiness"].get<SpecularGlossiness>();
  if (own.contains("emission_red")) {  // version 1
    material.emission = {own["emission_red"].get<float>(), own.at("emission_green").get<float>(),
                         own.at("emission_blue").get<float>()};
  }
  return material;
}

/// `indices` has the accessors of earlier runs, which instances share.
int encode_run(const Mesh& mesh, std::size_t begin, std::size_t end, std::map<std::vector<Triangle>, int>& indices,
               Scene& glb) {
  std::vector<Triangle> triangles(mesh.triangles.begin() + begin, mesh.triangles.begin() + end);
  std::uint32_t first = triangles[0][0];
  std::uint32_t last = first;
  for (const auto& [a, b, c] : triangles) {
    first = std::min({first, a, b, c});
    last = std::max({last, a, b, c});
  }
  for (Triangle& triangle : triangles) {
    for (std::uint32_t& vertex : triangle) vertex -= first;
  }
  const auto used = [&](const auto& values) { return std::vector(values.begin() + first, values.begin() + last + 1); };

  Json attributes{{"POSITION", add_accessor(glb, float_elements(used(mesh.positions)), AccessorUse::positions)}};
  attributes["NORMAL"] = add_accessor(glb, float_elements(used(mesh.normals)));
  if (!mesh.colours.empty()) attributes["COLOR_0"] = add_accessor(glb, float_elements(used(mesh.colours)));
  int uv_set = 0;
  for (const std::vector<V2f>* uvs : {&mesh.source_uvs, &mesh.map_uvs}) {
    if (!uvs->empty()) attributes[fmt::format("TEXCOORD_{}", uv_set++)] = add_accessor(glb, uv_elements(used(*uvs)));
  }
  const Part& part = mesh.parts[mesh.triangle_parts[begin]];
  const auto [shared, is_new] = indices.try_emplace(std::move(triangles));
  if (is_new) shared->second = add_triangles(glb, shared->first);
  Json primitive{{"attributes", attributes}, {"indices", shared->second}, {"material", part.material}};
  primitive["extras"]["patina"] = {{"part", mesh.triangle_parts[begin]}, {"first_vertex", first}};
  const int index = glb.append("meshes", {{"name", part.object}, {"primitives", Json::array({primitive})}});
  return glb.append("nodes", {{"name", part.object}, {"mesh", index}});
}

/// Copies `bytes` to `values` from element `first` on, and makes room for them.
template <class T>
void copy_elements(std::string_view bytes, std::vector<T>& values, std::size_t first) {
  const std::size_t count = bytes.size() / sizeof(T);
  values.resize(std::max(values.size(), first + count), T{0});
  std::copy_n(bytes.data(), count * sizeof(T), reinterpret_cast<char*>(values.data() + first));
}

Mesh decode_chunks(const GlbChunks& chunks, const std::filesystem::path& map_file) {
  const Json document = Json::parse(chunks.json);
  const Json& extras = document.at("extras").at("patina");
  const auto view = [&](std::size_t index) { return view_bytes(document.at("bufferViews").at(index), chunks.binary); };
  const auto accessor = [&](std::size_t index) { return view(document.at("accessors").at(index).at("bufferView")); };

  Mesh mesh;
  extras.at("parts").get_to(mesh.parts);
  extras.at("source_to_model").get_to(mesh.source_to_model);
  mesh.declared_to_source = extras.value("declared_to_source", Imath::M44d());
  mesh.detail_scale = extras.value("detail_scale", 1.0);
  if (extras.contains("scene")) mesh.scene = std::make_shared<const std::string>(view(extras["scene"]));
  for (const Json& texture : extras.at("textures")) {
    mesh.textures.push_back({texture.at("name"), std::string(texture.contains("view") ? view(texture["view"]) : ""),
                             texture.value("tiles", std::vector<TextureTile>()),
                             texture.value("colours", TextureColours::unstated)});
    for (TextureTile& tile : mesh.textures.back().tiles) tile.file = asset_path(map_file, tile.file);
  }
  const std::vector<SourceMaterial> in_scene = materials_of_scene(mesh);
  for (const Json& stored : document.at("materials")) {
    SourceMaterial material = stored.contains("extras") ? decode_material(stored) : in_scene.at(mesh.materials.size());
    material.double_sided = stored.value("doubleSided", material.double_sided);
    mesh.materials.push_back(std::move(material));
  }
  mesh.uv_sets.resize(extras.value("uv_sets", std::uint8_t{0}));
  const auto read_array = [&]<class T>(const std::string& key, std::vector<T>& values) {
    const Json& stored = member(extras, key.c_str());
    if (stored.is_number()) copy_elements(view(stored), values, 0);
    if (!stored.is_object()) return;
    values.resize(unpacked_size(stored, chunks.binary.size()) / sizeof(T));
    unpack_array(stored, view, sizeof(T), std::as_writable_bytes(std::span(values)));
  };
  for_each_private_array(mesh, read_array);
  for_each_public_array(mesh, read_array);
  for (const Json& run : member(document, "meshes")) {
    const Json& primitive = run.at("primitives").at(0);
    const Json& attributes = primitive.at("attributes");
    const Json& place = primitive.at("extras").at("patina");
    const std::uint32_t first = place.at("first_vertex");
    copy_elements(accessor(attributes.at("POSITION")), mesh.positions, first);
    copy_elements(accessor(attributes.at("NORMAL")), mesh.normals, first);
    if (attributes.contains("COLOR_0")) copy_elements(accessor(attributes["COLOR_0"]), mesh.colours, first);
    const std::size_t begin = mesh.triangles.size();
    copy_elements(accessor(primitive.at("indices")), mesh.triangles, begin);
    for (Triangle& triangle : std::span(mesh.triangles).subspan(begin)) {
      for (std::uint32_t& vertex : triangle) vertex += first;
    }
    mesh.triangle_parts.resize(mesh.triangles.size(), place.at("part").get<std::uint16_t>());
  }
  const auto is_there = [&](const Triangle& triangle) { return std::ranges::max(triangle) < mesh.positions.size(); };
  if (!std::ranges::all_of(mesh.triangles, is_there) || mesh.normals.size() != mesh.positions.size() ||
      mesh.triangle_parts.size() != mesh.triangles.size())
    fail("a triangle has a vertex or a part that is not there");
  return mesh;
}

}  // namespace

std::string encode_mesh(const Mesh& mesh, const std::filesystem::path& map_file) {
  Scene glb;
  Json extras{{"parts", mesh.parts},
              {"textures", encode_textures(mesh, map_file, glb)},
              {"source_to_model", mesh.source_to_model},
              {"declared_to_source", mesh.declared_to_source},
              {"detail_scale", mesh.detail_scale},
              {"uv_sets", mesh.uv_sets.size()}};
  if (mesh.scene) extras["scene"] = glb.add_view(*mesh.scene);
  const bool is_packed = mesh.positions.size() > most_unpacked_vertices;
  const auto add_array = [&](const std::string& key, const auto& values) {
    if (values.empty()) return;
    extras[key] = is_packed ? pack_array(std::as_bytes(std::span(values)), sizeof(values[0]), glb)
                            : Json(glb.add_view(std::string(bytes_of(values))));
  };
  for_each_private_array(mesh, add_array);
  if (is_packed) for_each_public_array(mesh, add_array);
  const std::size_t in_scene = materials_of_scene(mesh).size();
  for (std::size_t i = 0; i < mesh.materials.size(); ++i)
    glb.append("materials",
               encode_material(mesh.materials[i], extras["textures"], !mesh.source_uvs.empty(), i < in_scene));
  Json nodes = Json::array();
  std::map<std::vector<Triangle>, int> indices;
  for (std::size_t begin = 0, end = 0; begin < mesh.triangles.size() && !is_packed; begin = end) {
    while (end < mesh.triangles.size() && mesh.triangle_parts[end] == mesh.triangle_parts[begin]) ++end;
    nodes.push_back(encode_run(mesh, begin, end, indices, glb));
  }
  if (!is_packed) glb.document["scene"] = glb.append("scenes", {{"nodes", nodes}});
  glb.document["extras"]["patina"] = extras;
  return glb.to_glb();
}

Mesh decode_mesh(std::string_view glb, const std::filesystem::path& map_file) {
  try {
    return decode_chunks(split_glb(glb), map_file);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    fail("the prepared mesh is damaged ({}); run patina-preprocess again", error.what());
  }
}

}  // namespace patina
