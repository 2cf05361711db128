#include "asset_glb.h"

#include "aged_materials.h"
#include "patina/core/version.h"
#include "patina/scene/references.h"

namespace patina {
namespace {

void find_extensions(const Json& value, std::set<std::string>& names) {
  for (auto entry = value.begin(); value.is_structured() && entry != value.end(); ++entry) {
    if (value.is_object() && entry.key() == "extras") continue;
    if (value.is_object() && entry.key() == "extensions") {
      for (const auto& each : entry->items()) names.insert(each.key());
    }
    find_extensions(*entry, names);
  }
}

void list_extensions(Scene& scene) {
  std::set<std::string> present;
  find_extensions(scene.document, present);
  for (const std::string& name : present) scene.use_extension(name);
  for (const Json& entry : Json(member(scene.document, "extensionsUsed"))) {
    const auto name = entry.get<std::string>();
    const bool has_objects = name.starts_with("KHR_materials_") || name.find("_texture_") == 3 ||
                             name == gpu_instancing || name == ages_extension;
    if (has_objects && !present.contains(name)) scene.forget_extension(name);
  }
}

}  // namespace

AssetGlb::AssetGlb(const GltfModel& model)
    : model_(model),
      flat_(model.mesh.scene ? Mesh() : with_flat_scene(model.mesh, model.surface.header.parameters)),
      mesh_(model.mesh.scene ? model.mesh : flat_),
      scene_(*mesh_.scene),
      image_count_(member(scene_.document, "images").size()),
      own_(scene_, mesh_, model.journal) {
  for (std::size_t t = 0; t < mesh_.triangles.size(); ++t) {
    const Part& part = mesh_.parts[mesh_.triangle_parts[t]];
    if (!part.occluder) material_tiles_[part.material].insert(mesh_.triangle_tiles[t]);
  }
}

int AssetGlb::add_material(Json material, const Piece& piece, bool is_by_tile) {
  const int source = mesh_.parts[piece.part].material;
  const std::set<std::size_t>& tiles = material_tiles_[source];
  const std::string& set = tile(piece.tile).texture_set;
  std::string suffix = set == tile(*tiles.begin()).texture_set ? "" : "_" + set;
  const auto is_in_set = [&](std::size_t other) { return tile(other).texture_set == set; };
  if (is_by_tile && std::ranges::count_if(tiles, is_in_set) > 1) suffix += fmt::format(".{}", tile(piece.tile).udim);
  if (!suffix.empty()) material["name"] = mesh_.materials[source].name + suffix;
  const auto [entry, is_new] = materials_.try_emplace({source, material});
  if (is_new) entry->second = scene_.append("materials", std::move(material));
  return entry->second;
}

const std::map<std::string, int>& AssetGlb::tile_textures(std::size_t index,
                                                          const std::function<TextureFiles()>& encode) {
  const auto [entry, is_new] = tile_textures_.try_emplace(index);
  if (!is_new) return entry->second;
  const std::string& set = tile(index).texture_set;
  const TextureWrap wrap = wrap_of(model_.surface);
  for (auto& [map, bytes] : encode()) {
    const std::string name = fmt::format("{}{}{}_{}", set, set.empty() ? "" : "_", map, tile(index).udim);
    entry->second[map] = add_texture(scene_, add_image(scene_, name, std::move(bytes)), {.wrap = {wrap, wrap}});
  }
  return entry->second;
}

Scene AssetGlb::finish(const Json& extras, MaterialBinding binding) {
  binding.tile_offsets.resize(model_.surface.layout->tiles.size(), V2f(0));
  rebind_parts(scene_, mesh_, model_.tangents, binding);
  own_.finish();
  move_scene(scene_, mesh_, model_.options.space);
  restore_images(scene_, mesh_, image_count_, model_.journal);
  drop_unused_data(scene_);
  list_extensions(scene_);
  Json& asset = scene_.document["asset"];
  asset.update({{"version", "2.0"}, {"generator", fmt::format("Patina {}", version())}});
  if (!extras.empty()) add_extras(asset, extras);
  return std::move(scene_);
}

void add_extras(Json& owner, const Json& extras) {
  Json& kept = owner["extras"];
  if (!kept.is_null() && !kept.is_object()) kept = {{"source", kept}};
  kept.update(extras);
}

}  // namespace patina
