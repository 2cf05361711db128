#include "ages_files.h"

#include <set>

#include "aged_materials.h"
#include "ages_graph.h"
#include "export_kinds.h"
#include "gltf_variants.h"
#include "key_textures.h"
#include "materialx.h"
#include "page.h"
#include "patina/core/hash.h"
#include "texture_files.h"

namespace patina {
namespace {

/// As a plain glTF it shows the last key.
Scene ages_scene(ExportModel& model, const ExportTarget& target, const AgeSeries& series,
                 const TextureEncoding& encoding) {
  const KeyedAges ages = fit_keys(model, series);
  const KeyTextures textures(ages, ages.tiles, encoding, Packing::gltf);
  const std::size_t last = ages.keys.size() - 1;
  std::optional<double> size;
  const auto bind = [&](Json& material, const std::function<Json(const std::string&)>& info, const Scene& scene) {
    if (!size) size = largest_mesh_size(scene);
    material["pbrMetallicRoughness"].update({{"baseColorTexture", info(key_map_name("basecolor", last))},
                                             {"metallicRoughnessTexture", info(key_map_name("surface", last))}});
    material["normalTexture"] = info(key_map_name("normal", textures.last_normal()));
    material["occlusionTexture"] = info("occlusion");
    Json& keys = material["extensions"][ages_extension] = textures.describe(info);
    keys["size"] = *size;
  };
  const ReadyTextures ready{ages.changed_parts, [&](std::size_t tile) { return textures.encode(tile); }, bind};
  return aged_scene(model.gltf(), ages.last->layers, ages.last->baker, target, &ready);
}

std::string encode_listing(const ExportModel& model, const ExportTarget& target, const KeyTextures& textures,
                           const TextureNames& names, double size, const Settings& side_files) {
  Json listing{{"patina:job_hash", target.job_hash}, {"patina:files", side_files}};
  std::set<std::string> listed;
  for (const Tile& tile : model.surface.layout->tiles) {
    if (!listed.insert(tile.texture_set).second) continue;
    const auto file_of = [&](const std::string& map) { return Json(names.reference(map, tile.texture_set)); };
    Json keys = textures.describe(file_of);
    keys.update({{"name", tile.texture_set}, {"size", size}, {"occlusion", file_of("occlusion")}});
    listing["sets"].push_back(std::move(keys));
  }
  return listing.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::vector<std::filesystem::path> write_texture_set(ExportModel& model, const ExportTarget& target,
                                                     const AgeSeries& series, const TextureEncoding& encoding,
                                                     Settings side_files) {
  const KeyedAges ages = fit_keys(model, series);
  const KeyTextures textures(ages, ages.tiles, encoding, model.options.packing);
  const TextureNames names(target, *model.surface.layout, model.options, textures.maps());
  std::vector<std::string> maps;
  for (const TextureMap& map : textures.maps()) maps.push_back(map.name);
  std::vector<std::filesystem::path> files = names.files(maps);
  auto file = files.begin();
  for (std::size_t tile = 0; tile < model.tiles().size(); ++tile) {
    for (const auto& [map, bytes] : textures.encode(tile)) {
      side_files[path_from(target.output, *file)] = hash_bytes(bytes);
      write_file(*file++, bytes, model.journal);
    }
  }

  const double size = model.mesh.scene ? largest_mesh_size(Scene(*model.mesh.scene)) : 1;
  if (export_kind(target.output) == ExportKind::age_textures) {
    write_file(target.output, encode_listing(model, target, textures, names, size, side_files), model.journal);
    return files;
  }
  std::map<std::string, OpenPbrGraph> graphs;
  for (const Tile& tile : model.surface.layout->tiles)
    graphs[tile.texture_set] = ages_graph(ages.years, size, textures.has_opacity());
  write_file(target.output,
             materialx_document(target, *model.surface.layout, names, graphs, ages_definitions(), side_files),
             model.journal);
  return files;
}

}  // namespace

std::vector<std::filesystem::path> write_ages_files(ExportModel& model, const ExportTarget& target,
                                                    const AgeSeries& series, const Settings& side_files) {
  const ExportKind kind = export_kind(target.output);
  const TextureEncoding encoding(model.options, kind, target.job_hash);
  if (has_texture_files(kind)) return write_texture_set(model, target, series, encoding, side_files);
  const auto export_scene = [&](ExportModel& variant) { return ages_scene(variant, target, series, encoding); };
  write_file(target.output, encode_scene(with_each_variant(model, export_scene), target), model.journal);
  return {};
}

}  // namespace patina
