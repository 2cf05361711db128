#include "gltf_files.h"

#include <set>

#include "aged_materials.h"
#include "gltf_scene.h"
#include "own_materials.h"
#include "patina/core/version.h"
#include "patina/mesh/udim.h"
#include "patina/scene/references.h"
#include "vertex_masks.h"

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
    const bool has_objects =
        name.starts_with("KHR_materials_") || name.find("_texture_") == 3 || name == gpu_instancing;
    if (has_objects && !present.contains(name)) scene.forget_extension(name);
  }
}

/// A GLB in the making: the source's scene, its new materials without repeats, and the images of its tiles.
class AssetGlb {
 public:
  explicit AssetGlb(const GltfModel& model)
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

  OwnMaterials& own() { return own_; }
  Scene& scene() { return scene_; }

  /// It is named after the piece's own. If that lies on several texture sets, as on levels of detail, the later ones
  /// add their names; and if on several tiles of a set, each adds its number.
  int add_material(Json material, const Piece& piece, bool is_by_tile) {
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

  /// The textures of the maps on a tile by their names, which are added at the first call for it.
  const std::map<std::string, int>& tile_textures(TextureBaker& baker, std::size_t index,
                                                  const std::vector<TextureMap>& maps) {
    const auto [entry, is_new] = tile_textures_.try_emplace(index);
    if (!is_new) return entry->second;
    std::vector<std::string> images = baker.encode(index, maps);
    const std::string& set = tile(index).texture_set;
    for (std::size_t i = 0; i < images.size(); ++i) {
      const std::string name = fmt::format("{}{}{}_{}", set, set.empty() ? "" : "_", maps[i].name, tile(index).udim);
      entry->second[maps[i].name] = add_texture(scene_, add_image(scene_, name, std::move(images[i])),
                                                {.wrap = {TextureWrap::clamp, TextureWrap::clamp}});
    }
    return entry->second;
  }

  std::string finish(const Json& extras, MaterialBinding binding) {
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
    return scene_.to_glb();
  }

  static void add_extras(Json& owner, const Json& extras) {
    Json& kept = owner["extras"];
    if (!kept.is_null() && !kept.is_object()) kept = {{"source", kept}};
    kept.update(extras);
  }

 private:
  const Tile& tile(std::size_t index) const { return model_.surface.layout->tiles[index]; }

  const GltfModel& model_;
  Mesh flat_;
  const Mesh& mesh_;
  Scene scene_;
  std::size_t image_count_;
  std::map<int, std::set<std::size_t>> material_tiles_;
  std::map<std::pair<int, Json>, int> materials_;
  std::map<std::size_t, std::map<std::string, int>> tile_textures_;
  OwnMaterials own_;
};

Json provenance(const ThicknessMap& thickness, const ExportTarget& target) {
  return {{"patina:job_hash", target.job_hash}, {"patina:years", thickness.header.years}};
}

/// Those whose look is replaced, or has anything on it.
std::vector<bool> changed_parts(const SurfaceMap& surface, const ThicknessMap& thickness) {
  std::vector<bool> changed;
  changed.reserve(thickness.header.stacks.size());
  for (const Stack& stack : thickness.header.stacks) changed.push_back(!stack.keeps_look);
  const auto mark = [&](const std::vector<float>& values) {
    for (std::size_t site = 0; site < values.size(); ++site) {
      if (values[site] != 0) changed[surface.parts[site]] = true;
    }
  };
  for (const Layer& layer : thickness.layers) mark(layer.thickness_um);
  mark(thickness.loss_um);
  mark(thickness.polish);
  return changed;
}

std::vector<bool> all_parts(const Mesh& mesh) {
  std::vector<bool> all(mesh.parts.size(), true);
  return all;
}

void warn_of_new_frame(const Json& material, Journal& journal) {
  if (extension(material, "KHR_materials_anisotropy").is_null() &&
      !extension(material, "KHR_materials_clearcoat").contains("clearcoatNormalTexture")) {
    return;
  }
  journal.warn(
      fmt::format("material '{}' has tangents for new UVs, which may turn its anisotropy or its clear coat's "
                  "normals; --masks-only keeps its own",
                  material.value("name", "")));
}

}  // namespace

std::string encode_aged_glb(const GltfModel& model, const ThicknessMap& thickness, TextureBaker& baker,
                            const ExportTarget& target) {
  AssetGlb glb(model);
  const Mesh& mesh = model.mesh;
  const std::vector<bool> changed = changed_parts(model.surface, thickness);
  std::vector<Json> own(mesh.parts.size());
  std::vector<Json> kept(mesh.parts.size());
  for (std::size_t part = 0; part < own.size(); ++part) {
    if (changed[part] && !mesh.parts[part].occluder) own[part] = glb.own().bare(mesh.parts[part].material);
    if (thickness.header.stacks[part].keeps_look) kept[part] = own[part];
  }
  const std::vector<TextureMap> maps = aged_maps(mesh, baker.source(), kept, baker.may_show_film());
  const auto material = [&](const Piece& piece, const MappedPrimitive& mapped) {
    const std::map<std::string, int>& textures = glb.tile_textures(baker, piece.tile, maps);
    const auto info = [&](const std::string& map) {
      Json made{{"index", textures.at(map)}};
      if (mapped.uv_set != 0) made["texCoord"] = mapped.uv_set;
      return made;
    };
    Json aged = aged_material(own[piece.part], {info, baker.film_index(piece.part), !kept[piece.part].is_null()});
    if (mapped.has_new_frame) warn_of_new_frame(aged, model.journal);
    return glb.add_material(std::move(aged), piece, true);
  };
  return glb.finish(provenance(thickness, target), {MapUvs::shared, changed, {}, material});
}

std::string encode_masked_glb(const GltfModel& model, const ThicknessMap& thickness, TextureBaker& baker,
                              const ExportTarget& target) {
  const MaskPacking packing = model.options.mask_packing;
  const std::vector<Stack> stacks = without_empty_masks(thickness, model.options, target.frame.has_value()).stacks;
  std::vector<bool> has_layers;
  has_layers.reserve(stacks.size());
  for (const Stack& stack : stacks) has_layers.push_back(!stack.layers.empty());
  AssetGlb glb(model);
  const auto material = [&](const Piece& piece, MappedPrimitive& mapped) {
    // Parts share their textures, but each has its own vertices.
    const bool on_vertices = packing == MaskPacking::vertices;
    const auto groups = mask_groups(on_vertices ? std::span(&stacks[piece.part], 1) : stacks, packing);
    std::vector<TextureMap> maps;
    maps.reserve(groups.size());
    for (const auto& group : groups) maps.push_back(texture_map(mask_name(group, packing), thickness, model.options));
    const auto colours =
        vertex_masks(model.mesh, std::span(piece.triangles).first(on_vertices ? piece.triangles.size() : 0),
                     baker.shader(), thickness.layers.size(), maps);
    std::map<std::string, Json> places;
    for (std::size_t map = 0; map < maps.size(); ++map) {
      Json place = on_vertices ? Json{{"attribute", add_vertex_colours(glb.scene(), mapped, colours[map])}}
                               : Json{{"index", glb.tile_textures(baker, piece.tile, maps).at(maps[map].name)},
                                      {"texCoord", mapped.uv_set}};
      for (std::size_t channel = 0; channel < groups[map].size(); ++channel) {
        place["layer"] = groups[map][channel];
        if (packing != MaskPacking::none) place["channel"] = std::string(1, "rgba"[channel]);
        places[groups[map][channel]] = place;
      }
    }
    Json listed;
    for (const std::string& layer : stacks[piece.part].layers) listed.push_back(places.at(layer));
    Json own = glb.own().whole(model.mesh.parts[piece.part].material);
    AssetGlb::add_extras(own, {{"patina:masks", listed}});
    return glb.add_material(std::move(own), piece, true);
  };
  return glb.finish(provenance(thickness, target), {MapUvs::beside, has_layers, {}, material});
}

std::string encode_fitted_glb(const GltfModel& model) {
  AssetGlb glb(model);
  std::vector<V2f> offsets;
  offsets.reserve(model.surface.layout->tiles.size());
  for (const Tile& tile : model.surface.layout->tiles) offsets.push_back(udim_origin(tile.udim));
  const bool masks_only = model.options.masks_only;
  const auto material = [&](const Piece& piece, const MappedPrimitive&) {
    const int source = model.mesh.parts[piece.part].material;
    Json own = masks_only ? glb.own().whole(source) : glb.own().bare(source);
    if (!masks_only) for_each_texture_info(own, [](Json& holder, const std::string& key) { holder.erase(key); });
    if (!masks_only && model.mesh.materials[source].emission_texture) own.erase("emissiveFactor");
    return glb.add_material(std::move(own), piece, false);
  };
  return glb.finish({}, {masks_only ? MapUvs::beside : MapUvs::first, all_parts(model.mesh), offsets, material});
}

}  // namespace patina
