#include "usd_files.h"

#include "gltf_images.h"
#include "gltf_scene.h"
#include "patina/core/asset_folder.h"
#include "patina/core/files.h"
#include "patina/maps/body.h"
#include "patina/mesh/measures.h"
#include "patina/scene/usd_translator.h"
#include "patina/texturing/bump.h"
#include "texture_names.h"
#include "usd_materials.h"
#include "usd_model.h"

namespace patina {
namespace {

/// Without its leading dot, USD would look for a path along its search paths.
std::string anchored(const std::filesystem::path& relative) {
  return relative.string().starts_with("../") ? relative.string() : "./" + relative.string();
}

std::vector<bool> parts_with_our_look(const Mesh& mesh, const ThicknessHeader& header) {
  std::vector<bool> aged;
  for (std::size_t i = 0; i < mesh.parts.size(); ++i) {
    const Stack& stack = header.stacks[texel_owner(mesh.parts, i)];
    aged.push_back(!mesh.parts[i].occluder &&
                   !(stack.keeps_look && stack.base.empty() && stack.layers.empty() && stack.marks.empty()));
  }
  return aged;
}

/// The request's materials, each made when a part first needs it, and the files of the asset's own textures.
class UsdMaterials {
 public:
  UsdMaterials(const GltfModel& model, const ThicknessHeader& header, const TextureBaker& baker,
               const ExportTarget& target)
      : model_(model),
        header_(header),
        baker_(baker),
        target_(target),
        tiles_(model.mesh.parts.size()),
        has_colours_(tiles_.size()) {
    const Mesh& mesh = model.mesh;
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
      tiles_[mesh.triangle_parts[t]] = mesh.triangle_tiles[t];
      if (!mesh.colours.empty() && mesh.colours[mesh.triangles[t][0]] != V4f(1))
        has_colours_[mesh.triangle_parts[t]] = true;
    }
  }

  int aged(std::size_t part, double micrometre) {
    const Part& own = model_.mesh.parts[part];
    const std::size_t owner = texel_owner(model_.mesh.parts, part);
    SourceMaterial source = model_.mesh.materials[own.material];
    const bool has_holes = has_rusted_through(header_) && baker_.shape().has_holes(part);
    if (has_holes && source.alpha_mode == AlphaMode::opaque) source.alpha_mode = AlphaMode::mask;
    const std::string& set = model_.surface.layout->tiles[tiles_[part]].texture_set;
    const bool glows = header_.stacks[owner].keeps_look && emission_strength(source) > 0;
    const float film_index = baker_.possible_film_index(owner);
    return number_of(source, {own.material, set, glows, film_index, has_holes}, [&]() -> Json {
      const auto file_of = [&](const std::string& map) { return our_file(map, set); };
      const GraphFeatures features{source.alpha_mode != AlphaMode::opaque, film_index, micrometre};
      return {{"preview", aged_preview_network(source, glows, wrap_of(model_.surface), model_.options, file_of)},
              {"materialx", materialx_network(open_pbr_graph(model_.options, features), file_of)}};
    });
  }

  int own(std::size_t part) {
    const int number = model_.mesh.parts[part].material;
    const SourceMaterial& source = model_.mesh.materials[number];
    const bool has_colours = has_colours_[part];
    return number_of(source, {number, has_colours}, [&]() -> Json {
      return {{"preview", own_preview_network(source, has_colours, [&](const TextureUse& use) {
                 return own_file(use, &use == &source.base_colour_texture || &use == &source.emission_texture);
               })}};
    });
  }

  Json materials = Json::array();
  FileContents files;

 private:
  template <class Make>
  int number_of(const SourceMaterial& source, const Json& key, const Make& make) {
    const auto [entry, is_new] = numbers_.try_emplace(key, materials.size());
    if (!is_new) return entry->second;
    materials.push_back(make());
    materials.back()["name"] = source.name.empty() ? "material" : source.name;
    return entry->second;
  }

  Json our_file(const std::string& map, const std::string& set) const {
    ExportTarget target = target_;
    const auto path = [&] {
      return anchored(TextureNames(target, *model_.surface.layout, model_.options).reference(map, set));
    };
    if (target_.time_samples.empty()) return {{"value", path()}};
    Json file;
    for (const int frame : target_.time_samples) {
      target.frame = frame;
      file["samples"].push_back({frame, path()});
    }
    file["value"] = path();
    return file;
  }

  /// A UDIM set stays where it is. An image goes beside the USD file, as it came if USD can read that.
  std::string own_file(const TextureUse& use, bool is_colour) {
    const SourceTexture& texture = model_.mesh.textures[use.texture];
    if (model_.mesh.source_uvs.empty()) return "";
    if (!use.on_source_uvs) {
      model_.journal.warn(
          fmt::format("{} has a mapping of its own, and is left out of the USD file; a GLB keeps it", texture.name));
      return "";
    }
    if (!texture.tiles.empty()) {
      const std::filesystem::path set =
          absolute(std::filesystem::path(texture.tiles[0].file)).replace_filename(texture.name);
      return export_kind(target_.output) == ExportKind::usd_package ? set.string()
                                                                    : anchored(path_from(target_.output, set));
    }
    const auto [entry, is_new] = own_paths_.try_emplace({use.texture, is_colour});
    const std::optional<Image> image = is_new ? decode_texture(texture, model_.journal) : std::nullopt;
    if (!image) return entry->second;
    const bool is_height = use.may_be_height && is_grey(*image);
    const std::string_view type = is_height || (is_colour && image->is_linear) ? "" : gltf_image_type(texture.bytes);
    const std::string name =
        fmt::format("{}_own{}.{}", target_.name, files.size() + 1, type == "image/jpeg" ? "jpg" : "png");
    files.emplace_back(target_.output.parent_path() / name, !type.empty()
                                                                ? texture.bytes
                                                                : encode_png(is_height   ? normals_from_heights(*image)
                                                                             : is_colour ? with_srgb_curve(*image)
                                                                                         : *image));
    return entry->second = anchored(name);
  }

  const GltfModel& model_;
  const ThicknessHeader& header_;
  const TextureBaker& baker_;
  const ExportTarget& target_;
  std::vector<std::size_t> tiles_;  ///< one of each part's
  std::vector<bool> has_colours_;
  std::map<Json, int> numbers_;
  std::map<std::pair<int, bool>, std::string> own_paths_;
};

/// A package would hold all that the source names, as it is. Nothing may go into it so from outside the asset's folder.
bool can_be_packed(const std::filesystem::path& source, Journal& journal) {
  const AssetFolder folder(source);
  const Json reply = ask_usd_translator({{"task", "dependencies"}, {"file", source.string()}}, source, journal);
  for (const std::filesystem::path file : reply.at("dependencies").get<std::vector<std::string>>()) {
    if (folder.holds(file)) continue;
    journal.warn(
        fmt::format("{} is outside the asset's folder, so the package holds the aged meshes and not the source's "
                    "own files; export a .usdc file for a layer over those",
                    proximate(file).string()));
    return false;
  }
  return true;
}

/// The USD file to lie over, if there is one and a layer can hold the result.
std::optional<std::filesystem::path> source_layer(const GltfModel& model, const UsdModel& usd, ExportKind kind) {
  if (!came_from_usd(usd.scene) || model.surface.header.asset_files.empty()) return std::nullopt;
  if (const std::optional<std::string> path = prim_aged_apart(usd)) {
    model.journal.warn(
        fmt::format("the instances of {} have aged apart, which a layer over their instancer can't hold, so the whole "
                    "asset is written; bake with --instances shared for a layer",
                    *path));
    return std::nullopt;
  }
  const std::filesystem::path& source = model.surface.header.asset_files.front().path;
  if (!exists(source)) fail("{}: the USD file that the layer is to lie over is missing; put it back", source.string());
  if (kind == ExportKind::usd_package && !can_be_packed(absolute(source), model.journal)) return std::nullopt;
  return absolute(source);
}

std::string bytes_in(const Json& reply, const char* key) {
  return {reply.at(key).get_binary().begin(), reply.at(key).get_binary().end()};
}

}  // namespace

FileContents encode_usd(const GltfModel& model, const ThicknessHeader& header, const TextureBaker& baker,
                        const ExportTarget& target, const FileContents& packed,
                        const std::function<double(MeshSpace)>& micrometre) {
  Mesh mesh = model.mesh.scene ? model.mesh : with_flat_scene(model.mesh, model.surface.header.parameters);
  for (std::size_t part = 0; part < mesh.parts.size(); ++part) {
    if (baker.shows_backs(part)) mesh.materials[mesh.parts[part].material].double_sided = true;
  }
  UsdModel usd{mesh, *model.surface.layout, Scene(*mesh.scene), parts_with_our_look(mesh, header), {}};
  const std::optional<std::filesystem::path> source =
      baker.worn() == nullptr ? source_layer(model, usd, export_kind(target.output)) : std::nullopt;
  UsdMaterials materials(model, header, baker, target);
  const double length = micrometre(source ? MeshSpace::source : model.options.space);
  usd.material_of = [&](std::size_t part) {
    return usd.is_aged[part] ? materials.aged(part, length) : materials.own(part);
  };

  const std::filesystem::path& output = target.output;
  Json request{{"task", "write"},
               {"extension", extension_of(output)},
               {"way_to_layer", anchored(output.filename())},
               {"files", Json::object()}};
  if (source) {
    request["source"] = source->string();
    request["way_to_source"] = anchored(path_from(output, *source));
    request["meshes"] = usd_bindings(usd);
  } else {
    request["asset"] = usd_asset(usd, target.name, model.options.space, model.journal);
  }
  request["materials"] = std::move(materials.materials);
  if (!target.time_samples.empty()) request["frames"] = target.time_samples;

  FileContents files = std::move(materials.files);
  const bool is_package = export_kind(output) == ExportKind::usd_package;
  if (is_package) {
    for (const FileContents* list : {&packed, &std::as_const(files)}) {
      for (const auto& [file, bytes] : *list)
        request["files"][file.lexically_proximate(output.has_parent_path() ? output.parent_path() : ".").string()] =
            packed_numbers(bytes);
    }
    files.clear();
  }
  const Json reply = ask_usd_translator(std::move(request), source.value_or(output), model.journal);
  if (!is_package) {
    files.emplace_back(std::filesystem::path(output).replace_extension(".materialx" + output.extension().string()),
                       bytes_in(reply, "materialx_layer"));
  }
  files.emplace_back(output, bytes_in(reply, "layer"));
  return files;
}

}  // namespace patina
