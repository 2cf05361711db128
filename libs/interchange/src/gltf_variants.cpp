#include "gltf_variants.h"

#include <set>

#include "export_kinds.h"
#include "patina/core/file_names.h"
#include "patina/core/text.h"
#include "patina/mesh/materials.h"
#include "patina/scene/glb_format.h"
#include "patina/scene/references.h"

namespace patina {
namespace {

constexpr const char* variants_extension = "KHR_materials_variants";

Json variants_of(const Mesh& mesh) {
  const std::string_view json = mesh.scene ? split_glb(*mesh.scene).json : "";
  if (json.find(variants_extension) == std::string_view::npos) return {};
  const Json document = Json::parse(json);
  return member(extension(document, variants_extension), "variants");
}

std::optional<int> material_in_variant(const Json& primitive, std::size_t variant) {
  for (const Json& mapping : member(extension(primitive, variants_extension), "mappings")) {
    const Json& numbers = member(mapping, "variants");
    if (std::find(numbers.begin(), numbers.end(), variant) != numbers.end()) return mapping.at("material").get<int>();
  }
  return std::nullopt;
}

/// As if the variant's materials were the usual ones.
Mesh mesh_in_variant(Mesh mesh, std::size_t variant) {
  Scene scene(*mesh.scene);
  for (Json& each : scene.document.at("meshes")) {
    for (Json& primitive : each.at("primitives")) {
      if (const std::optional<int> material = material_in_variant(primitive, variant))
        primitive["material"] = *material;
    }
  }
  mesh.scene = std::make_shared<const std::string>(scene.to_glb());

  std::vector<std::optional<TextureUse>> main_textures(mesh.parts.size());
  for (std::size_t i = 0; i < mesh.parts.size(); ++i) {
    Part& part = mesh.parts[i];
    if (part.surroundings || part.origin.primitives.empty()) continue;
    const Json& primitives = scene.item("meshes", scene.item("nodes", part.origin.node).at("mesh")).at("primitives");
    const std::optional<int> material = material_in_variant(primitives.at(part.origin.primitives[0]), variant);
    if (!material) continue;
    part.material = *material;
    for_each_texture(mesh.materials.at(*material),
                     [&](const TextureUse& use) { main_textures[i] = main_textures[i].value_or(use); });
    // A map of an earlier release lacks the UV sets that only a variant uses.
    for_each_texture(mesh.materials[*material], [&](const TextureUse& use) {
      mesh.uv_sets.resize(std::max<std::size_t>(mesh.uv_sets.size(), use.uv_set + 1));
    });
  }
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const std::optional<TextureUse>& use = main_textures[mesh.triangle_parts[t]];
    if (!use || mesh.uv_sets[use->uv_set].empty()) continue;
    mesh.source_uvs.resize(mesh.positions.size(), V2f(0));
    for (const std::uint32_t vertex : mesh.triangles[t])
      mesh.source_uvs[vertex] = mesh.uv_sets[use->uv_set][vertex] * use->transform;
  }
  return mesh;
}

int copy_image(const Scene& from, const Json& number, Scene& to) {
  Json image = from.item("images", number);
  const std::string& bytes = from.views.at(image.at("bufferView"));
  const auto same = std::ranges::find(to.views, bytes) - to.views.begin();
  image["bufferView"] = same < std::ssize(to.views) ? same : to.add_view(bytes);
  return to.append_unless_there("images", image);
}

int copy_material(const Scene& from, const Json& number, Scene& to) {
  // The references of this one material are then those of a whole document.
  Json alone{{"materials", Json::array({from.item("materials", number)})}};
  for_each_reference(alone, "textures", [&](Json& index) {
    Json holder{{"textures", Json::array({from.item("textures", index)})}};
    for_each_reference(holder, "images", [&](Json& image) { image = copy_image(from, image, to); });
    for_each_reference(holder, "samplers", [&](Json& sampler) {
      sampler = to.append_unless_there("samplers", from.item("samplers", sampler));
    });
    index = to.append_unless_there("textures", holder["textures"][0]);
  });
  return to.append_unless_there("materials", alone["materials"][0]);
}

}  // namespace

Scene with_each_variant(ExportModel& model, const std::function<Scene(ExportModel&)>& export_scene) {
  Scene scene = export_scene(model);
  const std::size_t count = variants_of(model.mesh).size();
  if (count == 0) return scene;

  std::map<std::pair<std::size_t, std::size_t>, std::map<int, Json>> mappings;  // variants by primitive and material
  for (std::size_t variant = 0; variant < count; ++variant) {
    const Mesh mesh = mesh_in_variant(model.mesh, variant);
    ExportModel in_variant(model.surface, mesh, model.options, model.journal);
    const Scene other = export_scene(in_variant);
    for (const Json& name : member(other.document, "extensionsUsed")) scene.use_extension(name);
    for (std::size_t i = 0; i < member(other.document, "meshes").size(); ++i) {
      const Json& primitives = other.item("meshes", i).at("primitives");
      for (std::size_t k = 0; k < primitives.size(); ++k) {
        if (!material_in_variant(primitives[k], variant)) continue;
        mappings[{i, k}][copy_material(other, primitives[k].at("material"), scene)].push_back(variant);
      }
    }
  }
  for (const auto& [place, materials] : mappings) {
    Json& listed = scene.item("meshes", place.first)
                       .at("primitives")
                       .at(place.second)["extensions"][variants_extension]["mappings"];
    listed = Json::array();
    for (const auto& [material, variants] : materials)
      listed.push_back({{"material", material}, {"variants", variants}});
  }
  if (can_renumber(scene)) keep_items(scene, "materials", referenced_items(scene, "materials"));
  drop_unused_data(scene);
  return scene;
}

void for_each_variant_mesh(const ExportModel& model, const ExportTarget& target,
                           const std::function<void(const Mesh&, const ExportOptions&, const ExportTarget&)>& visit) {
  const ExportKind kind = export_kind(target.output);
  const bool has_sets = (has_texture_files(kind) || is_usd(kind)) && !model.options.masks_only;
  const Json variants = has_sets ? variants_of(model.mesh) : Json();
  ExportOptions options = model.options;
  if (options.texture_name.find("{name}") == std::string::npos) options.texture_name.insert(0, "{name}/");
  std::set<std::string> taken;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    std::string suffix = "_" + file_safe_name(variants[i].value("name", "variant"));
    while (!taken.insert(lower_case(suffix)).second) suffix += std::to_string(i + 1);
    ExportTarget own = target;
    own.name += suffix;
    if (std::string file = target.output.filename(); kind != ExportKind::textures)
      own.output.replace_filename(file.insert(file.starts_with(target.name) ? target.name.size() : 0, suffix));
    visit(mesh_in_variant(model.mesh, i), options, own);
  }
  visit(model.mesh, model.options, target);
}

void for_each_variant(ExportModel& model, const ExportTarget& target,
                      const std::function<void(ExportModel&, const ExportTarget&)>& visit) {
  for_each_variant_mesh(model, target, [&](const Mesh& mesh, const ExportOptions& options, const ExportTarget& own) {
    if (&mesh == &model.mesh) return visit(model, own);
    ExportModel in_variant(model.surface, mesh, options, model.journal);
    visit(in_variant, own);
  });
}

}  // namespace patina
