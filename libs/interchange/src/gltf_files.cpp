#include "gltf_files.h"

#include "aged_materials.h"
#include "asset_glb.h"
#include "patina/mesh/tiling.h"
#include "patina/mesh/udim.h"
#include "patina/scene/references.h"
#include "vertex_masks.h"

namespace patina {
namespace {

TextureFiles baked_files(const GltfModel& model, const ExportTarget& target, TextureBaker& baker, std::size_t tile,
                         std::span<const TextureMap> maps) {
  std::vector<std::string> images = baker.encode(tile, maps, {model.options, export_kind(target.output)});
  TextureFiles files;
  for (std::size_t i = 0; i < maps.size(); ++i) files.emplace_back(maps[i].name, std::move(images[i]));
  return files;
}

Json provenance(const ThicknessMap& thickness, const ExportTarget& target) {
  return {{"patina:job_hash", target.job_hash}, {"patina:years", thickness.header.years}};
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

TextureWrap wrap_of(const SurfaceMap& surface) {
  return is_tiling(surface.header.parameters) ? TextureWrap::repeat : TextureWrap::clamp;
}

GltfModel as_baked(const GltfModel& model, const TextureBaker& baker) {
  if (baker.worn() == nullptr) return model;
  return {model.surface, baker.worn()->mesh(), baker.worn()->tangents(), model.options, model.journal};
}

Scene aged_scene(const GltfModel& model, const ThicknessMap& thickness, TextureBaker& baker, const ExportTarget& target,
                 const ReadyTextures* ready) {
  const GltfModel shaped = as_baked(model, baker);
  AssetGlb glb(shaped);
  const Mesh& mesh = model.mesh;
  const WornShape& shape = baker.shape();
  std::vector<bool> changed = ready != nullptr ? ready->changed_parts : changed_parts(model.surface, thickness);
  for (std::size_t part = 0; part < changed.size(); ++part)
    changed[part] = changed[part] || shape.has_holes(part) || baker.worn() != nullptr;
  std::vector<Json> own(mesh.parts.size());
  std::vector<Json> kept(mesh.parts.size());
  for (std::size_t part = 0; part < own.size(); ++part) {
    if (changed[part] && !mesh.parts[part].occluder) own[part] = glb.own().bare(mesh.parts[part].material);
    if (thickness.header.stacks[part].keeps_look) kept[part] = own[part];
  }
  std::vector<TextureMap> maps = aged_maps(mesh, baker.source(), kept, ready == nullptr && baker.may_show_film());
  if (shape.has_holes()) maps[0].channels = 4;
  const bool has_three = model.options.three_textures;
  if (has_three) maps.resize(3);
  // A frame keeps its sheen's texture, to match the other frames, and so does a sheen that has a colour.
  const bool must_keep_sheen = !has_three && (target.frame || maps[3].channels > 1);
  if (ready != nullptr) maps.erase(maps.begin(), maps.begin() + (has_three ? 3 : 4));
  const auto files_of = [&](std::size_t tile) {
    TextureFiles files = ready != nullptr ? ready->files(tile) : TextureFiles();
    if (!maps.empty()) std::ranges::move(baked_files(model, target, baker, tile, maps), std::back_inserter(files));
    return files;
  };
  const auto material = [&](const Piece& piece, const MappedPrimitive& mapped) {
    const std::map<std::string, int>& textures = glb.tile_textures(piece.tile, [&] { return files_of(piece.tile); });
    const auto info = [&](const std::string& map) {
      if (!textures.contains(map)) return Json();
      Json made{{"index", textures.at(map)}};
      if (mapped.uv_set != 0) made["texCoord"] = mapped.uv_set;
      return made;
    };
    AgedTextures laid{info, has_three || ready != nullptr ? 0 : baker.film_index(piece.part),
                      !kept[piece.part].is_null()};
    const SheenSpread& sheen = baker.sheen(piece.tile);
    if (has_three || ready != nullptr || !(must_keep_sheen || sheen.shows())) laid.even_sheen = sheen.mean();
    Json aged = aged_material(own[piece.part], laid, model.journal);
    if (shape.has_holes(piece.part) && member(aged, "alphaMode") != "BLEND") aged["alphaMode"] = "MASK";
    if (baker.shows_backs(piece.part)) aged["doubleSided"] = true;
    if (ready != nullptr) ready->bind(aged, info, glb.scene());
    if (mapped.has_new_frame) warn_of_new_frame(aged, model.journal);
    return glb.add_material(std::move(aged), piece, true);
  };
  return glb.finish(provenance(thickness, target), {MapUvs::shared, changed, {}, material});
}

Scene masked_scene(const GltfModel& model, const ThicknessMap& thickness, TextureBaker& baker,
                   const ExportTarget& target) {
  const MaskPacking packing = model.options.mask_packing;
  const std::vector<Stack> stacks = without_empty_masks(thickness, model.options, target.frame.has_value()).stacks;
  std::vector<bool> has_layers;
  has_layers.reserve(stacks.size());
  for (const Stack& stack : stacks) has_layers.push_back(!stack.layers.empty());
  tell_of_absent_layers(model.options, thickness, model.journal);
  AssetGlb glb(model);
  const auto material = [&](const Piece& piece, MappedPrimitive& mapped) {
    // Parts share their textures, but each has its own vertices.
    const bool on_vertices = packing == MaskPacking::vertices;
    const auto groups = mask_groups(on_vertices ? std::span(&stacks[piece.part], 1) : stacks, model.options);
    std::vector<TextureMap> maps;
    maps.reserve(groups.size());
    for (const auto& group : groups)
      maps.push_back(texture_map(mask_name(group, packing), thickness.layers, model.options));
    const auto colours =
        vertex_masks(model.mesh, std::span(piece.triangles).first(on_vertices ? piece.triangles.size() : 0),
                     baker.shader(), thickness.layers.size(), maps);
    const auto bake = [&] { return baked_files(model, target, baker, piece.tile, maps); };
    std::map<std::string, Json> places;
    for (std::size_t map = 0; map < maps.size(); ++map) {
      Json place = on_vertices ? Json{{"attribute", add_vertex_colours(glb.scene(), mapped, colours[map])}}
                               : Json{{"index", glb.tile_textures(piece.tile, bake).at(maps[map].name)},
                                      {"texCoord", mapped.uv_set}};
      for (std::size_t channel = 0; channel < groups[map].size(); ++channel) {
        place["layer"] = groups[map][channel];
        if (packing != MaskPacking::none) place["channel"] = std::string(1, "rgba"[channel]);
        places[groups[map][channel]] = place;
      }
    }
    Json listed;
    for (const std::string& layer : model.options.mask_layers.value_or(stacks[piece.part].layers))
      listed.push_back(places.at(layer));
    Json own = glb.own().whole(model.mesh.parts[piece.part].material);
    add_extras(own, {{"patina:masks", listed}});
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
  return glb.finish({}, {masks_only ? MapUvs::beside : MapUvs::first, all_parts(model.mesh), offsets, material})
      .to_glb();
}

}  // namespace patina
