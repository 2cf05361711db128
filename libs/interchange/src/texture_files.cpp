#include "texture_files.h"

#include "export_kinds.h"
#include "materialx.h"
#include "open_pbr_graph.h"
#include "patina/core/hash.h"
#include "patina/maps/body.h"
#include "usd_files.h"
#include "usd_materials.h"

namespace patina {
namespace {

/// Hands over each texture's bytes, in the order of their names.
void encode_textures(ExportModel& model, const ExportTarget& target, const ThicknessMap& thickness,
                     TextureBaker& textures, const std::function<void(std::string bytes)>& take) {
  const ExportKind kind = export_kind(target.output);
  const ExportOptions& options = model.options;
  std::vector<TextureMap> maps;
  for (const std::string& name :
       map_names(model.mesh, options, kind, without_empty_masks(thickness, options, target.frame.has_value())))
    maps.push_back(texture_map(name, thickness.layers, options));
  tell_of_absent_layers(options, thickness, model.journal);

  const TextureEncoding encoding(options, kind, target.job_hash);
  for (std::size_t tile = 0; tile < model.tiles().size(); ++tile) {
    for (std::string& bytes : textures.encode(tile, maps, encoding)) take(std::move(bytes));
  }
  const bool has_height = std::ranges::count(maps, TextureMap::Scale::height, &TextureMap::scale) > 0;
  if (has_height && options.texture_format != TextureFormat::exr &&
      textures.furthest_um() > options.height_range.micrometres) {
    model.journal.warn(
        fmt::format("the relief reaches {:.0f}um, and the height texture stops at {}; raise --height-range",
                    std::ceil(textures.furthest_um()), format_value(options.height_range)));
  }
}

/// The last is the target's output.
FileContents usd_contents(const ExportModel& model, const ExportTarget& target, const ThicknessHeader& header,
                          const TextureBaker& textures, const FileContents& packed = {}) {
  return encode_usd(as_baked(model.gltf(), textures), header, textures, target, packed,
                    [&](MeshSpace space) { return model.micrometre(space); });
}

}  // namespace

std::vector<std::string> map_names(const Mesh& mesh, const ExportOptions& options, ExportKind kind,
                                   const ThicknessHeader& header) {
  check_options(options, kind);
  // One USD file may hold all frames, and then even those before the first hole need the opacity that it names.
  const auto has_gauge = [](const Stack& stack) { return stack.gauge_um > 0; };
  const bool with_opacity = has_opacity(mesh) || has_rusted_through(header) ||
                            (kind == ExportKind::usd && std::ranges::any_of(header.stacks, has_gauge));
  if (kind == ExportKind::usd_package) return preview_maps(mesh, with_opacity);
  if (!has_texture_files(kind)) return {};
  ExportOptions asked = options;
  if (kind != ExportKind::textures) {
    std::vector<std::string> names = materialx_maps(with_opacity);
    if (kind == ExportKind::usd) std::ranges::copy(preview_maps(mesh, with_opacity), std::back_inserter(names));
    const std::vector<std::string> others = asked.textures.value_or(std::vector<std::string>{"masks"});
    names.insert(names.end(), others.begin(), others.end());
    asked.textures = names;
  }
  std::vector<std::string> names = chosen_maps(asked, header, with_opacity);
  if (names.empty()) fail("there are no textures to write: the map has no layers to make masks of");
  return names;
}

void fill_texture_files(ExportModel& model, const ExportTarget& target, const ThicknessMap& thickness,
                        Settings side_files, std::deque<PendingFile>& pending) {
  const ExportKind kind = export_kind(target.output);
  if (target.is_time_sample && model.options.max_triangles)
    fail_usage("--max-triangles gives the shape of one age, and this file holds all; write a file for each frame");
  TextureBaker textures = model.baker(kind, thickness);
  // A fault of the source shows before the slow work.
  FileContents layers;
  if (kind == ExportKind::usd && !target.is_time_sample)
    layers = usd_contents(model, target, thickness.header, textures);
  auto next = pending.begin();
  encode_textures(model, target, thickness, textures, [&](const std::string& bytes) {
    next->fill(bytes);
    if (kind == ExportKind::materialx) side_files[path_from(target.output, next->file())] = hash_bytes(bytes);
    ++next;
  });
  for (const auto& [file, bytes] : layers)
    (file == target.output ? pending.back() : pending.emplace_front(file, model.journal)).fill(bytes);
  if (kind != ExportKind::materialx) return;
  const TextureNames names(target, *model.surface.layout, model.options);
  pending.back().fill(encode_materialx(target, model.surface, textures, names, model.options,
                                       has_opacity(model.mesh) || has_rusted_through(thickness.header),
                                       model.micrometre(model.options.space), side_files));
}

std::string encode_usd_package(ExportModel& model, const ExportTarget& target, const ThicknessMap& thickness) {
  constexpr ExportKind kind = ExportKind::usd_package;
  TextureBaker textures = model.baker(kind, thickness);
  const std::vector<std::filesystem::path> names =
      TextureNames(target, *model.surface.layout, model.options)
          .files(map_names(model.mesh, model.options, kind, thickness.header));
  FileContents packed;
  encode_textures(model, target, thickness, textures,
                  [&](std::string bytes) { packed.emplace_back(names[packed.size()], std::move(bytes)); });
  return std::move(usd_contents(model, target, thickness.header, textures, packed).back().second);
}

void write_usd_samples(ExportModel& model, const ExportTarget& target, const ThicknessMap& thickness) {
  Transaction together(model.journal);
  for (const auto& [file, bytes] :
       usd_contents(model, target, thickness.header, model.baker(ExportKind::usd, thickness)))
    write_file(file, bytes, model.journal);
  together.commit();
}

std::unique_ptr<PendingFile> pending_mesh(const ExportModel& model, const ExportTarget& target, Settings& side_files) {
  const ExportKind kind = export_kind(target.output);
  if (!has_texture_files(kind) || is_usd(kind) || model.surface.header.kept_uvs) return nullptr;
  const std::filesystem::path file =
      TextureNames(target, *model.surface.layout, model.options).folder() / (target.name + "_mesh.glb");
  auto pending = std::make_unique<PendingFile>(file, model.journal);
  const std::string glb = encode_fitted_glb(model.gltf());
  pending->fill(glb);
  side_files[file.filename()] = hash_bytes(glb);
  model.journal.notice(fmt::format("the textures lie on new UVs: use them with {}", file.string()));
  return pending;
}

}  // namespace patina
