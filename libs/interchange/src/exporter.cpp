#include "patina/interchange/exporter.h"
#include "mesh_queries.h"

#include <deque>

#include "gltf_files.h"
#include "materialx.h"
#include "open_pbr_graph.h"
#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/memory.h"
#include "patina/mesh/normals.h"
#include "patina/scene/usd_translator.h"
#include "texture_sizes.h"
#include "thickness_volume.h"
#include "usd_files.h"
#include "usd_materials.h"

namespace patina {
namespace {

/// Of the files, which are encoded in memory.
constexpr double export_bytes_per_texel = 7;

bool has_texture_files(ExportKind kind) {
  return kind == ExportKind::textures || kind == ExportKind::materialx || kind == ExportKind::usd;
}

bool is_usd(ExportKind kind) {
  return kind == ExportKind::usd || kind == ExportKind::usd_package;
}

void check_options(const ExportOptions& options, ExportKind kind) {
  const bool has_shaders = kind == ExportKind::materialx || is_usd(kind);
  const char* format = is_usd(kind) ? "USD" : "MaterialX";
  if (options.masks_only && has_shaders) {
    fail_usage("--masks-only leaves no material for a {} document; write to a folder or a .glb file", format);
  }
  if (options.packing == Packing::unreal && has_shaders) {
    fail_usage("--packing unreal has green-down normals, and {} reads them green up; write to a folder", format);
  }
  if (options.mask_packing == MaskPacking::vertices && kind != ExportKind::glb) {
    fail_usage("--pack-masks vertices puts the masks in a mesh; write to a .glb file");
  }
  const bool has_images = has_shaders || kind == ExportKind::textures;
  if (options.texture_primaries == Primaries::acescg && options.texture_format != TextureFormat::exr && has_images) {
    fail_usage("--texture-colour-space acescg is linear, and a PNG is always sRGB; add --texture-format exr");
  }
}

/// The length of a real micrometre, in the unit of the mesh that goes with the textures.
double exported_micrometre(const Mesh& mesh, MeshSpace space) {
  const double in_model = 1e-6 / mesh.detail_scale;
  if (space == MeshSpace::metres) return in_model;
  return in_model / scale_of(mesh.source_to_model) /
         (space == MeshSpace::source ? 1 : scale_of(mesh.declared_to_source));
}

}  // namespace

ExportKind export_kind(const std::filesystem::path& output) {
  const std::string extension = extension_of(output);
  if (extension == ".glb") return ExportKind::glb;
  if (extension == ".mtlx") return ExportKind::materialx;
  if (is_usd_file(output)) {
    require_usd(output);
    return extension == ".usdz" ? ExportKind::usd_package : ExportKind::usd;
  }
  if (extension == ".vdb") return ExportKind::volume;
  if (extension.empty() || is_directory(output)) return ExportKind::textures;
  fail_usage(
      "{}: can't export to {}; give a .glb, .usd, .usdz, .mtlx or .vdb file, or a folder for textures, such as "
      "textures/",
      output.string(), extension);
}

struct Exporter::Model {
  const SurfaceMap& surface;
  const Mesh& mesh;
  const ExportOptions& options;
  Journal& journal;
  std::vector<V4f> tangents = map_tangents(mesh);
  Evaluator evaluator{surface, mesh, journal};
  TexelMaker::Model textured{surface, mesh, tangents, evaluator};
  std::vector<Tile> tiles{};  ///< at the textures' sizes, once they are needed
  Settings mesh_hash{};       ///< by its file's name, if the mesh went beside the textures

  GltfModel gltf() const { return {surface, mesh, tangents, options, journal}; }

  /// Files of their own are written a tile at a time, and one file for all is held whole.
  TextureBaker baker(ExportKind kind, const ThicknessMap& thickness) {
    if (tiles.empty()) tiles = texture_tiles(textured, options, journal);
    double texels = 0;
    for (const Tile& tile : tiles) {
      const auto own = static_cast<double>(tile.texel_count());
      texels = has_texture_files(kind) ? std::max(texels, own) : texels + own;
    }
    require_memory(
        Evaluator::bytes_per_site * static_cast<double>(surface.site_count()) + export_bytes_per_texel * texels,
        "this export", "lower --texture-size, or bake at a lower resolution");
    return {textured, tiles, thickness, options.height_range};
  }

  std::vector<std::string> map_names(ExportKind kind, const ThicknessHeader& header) const {
    check_options(options, kind);
    if (kind == ExportKind::usd_package) return preview_maps(mesh);
    if (!has_texture_files(kind)) return {};
    ExportOptions asked = options;
    if (kind != ExportKind::textures) {
      std::vector<std::string> names = materialx_maps(has_opacity(mesh));
      if (kind == ExportKind::usd) std::ranges::copy(preview_maps(mesh), std::back_inserter(names));
      const std::vector<std::string> others = options.textures.value_or(std::vector<std::string>{"masks"});
      names.insert(names.end(), others.begin(), others.end());
      asked.textures = names;
    }
    std::vector<std::string> names = chosen_maps(asked, header, has_opacity(mesh));
    if (names.empty()) fail("there are no textures to write: the map has no layers to make masks of");
    return names;
  }

  /// Hands over each texture's bytes, in the order of their names.
  void encode_textures(ExportKind kind, const ExportTarget& target, const ThicknessMap& thickness,
                       TextureBaker& textures, const std::function<void(std::string bytes)>& take) {
    std::vector<TextureMap> maps;
    for (const std::string& name : map_names(kind, without_empty_masks(thickness, options, target.frame.has_value())))
      maps.push_back(texture_map(name, thickness, options));

    const ImageNotes notes{{"patina:job_hash", target.job_hash}};
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
      for (std::string& bytes : textures.encode(tile, maps, options.texture_format, notes, options.texture_primaries))
        take(std::move(bytes));
    }
    const bool has_height = std::ranges::count(maps, TextureMap::Scale::height, &TextureMap::scale) > 0;
    if (has_height && options.texture_format != TextureFormat::exr &&
        textures.furthest_um() > options.height_range.micrometres) {
      journal.warn(fmt::format("the relief reaches {:.0f}um, and the height texture stops at {}; raise --height-range",
                               std::ceil(textures.furthest_um()), format_value(options.height_range)));
    }
  }

  /// The last is the target's output.
  FileContents usd_files(const ExportTarget& target, const ThicknessHeader& header, const TextureBaker& textures,
                         const FileContents& packed = {}) const {
    return encode_usd(gltf(), header, textures, target, packed,
                      [&](MeshSpace space) { return exported_micrometre(mesh, space); });
  }

  void write_time_lapse(const ExportTarget& target, const ThicknessMap& thickness) {
    Transaction together(journal);
    for (const auto& [file, bytes] : usd_files(target, thickness.header, baker(ExportKind::usd, thickness)))
      write_file(file, bytes, journal);
    together.commit();
  }

  /// Fills a pending file for each texture, and last the document if that is the target. Any others go in front.
  void fill_textures(const ExportTarget& target, const ThicknessMap& thickness, std::deque<PendingFile>& pending) {
    const ExportKind kind = export_kind(target.output);
    TextureBaker textures = baker(kind, thickness);
    // A fault of the source shows before the slow work.
    FileContents layers;
    if (kind == ExportKind::usd && !target.is_time_sample) layers = usd_files(target, thickness.header, textures);
    Settings side_files = mesh_hash;
    auto next = pending.begin();
    encode_textures(kind, target, thickness, textures, [&](const std::string& bytes) {
      next->fill(bytes);
      if (kind == ExportKind::materialx) side_files[path_from(target.output, next->file())] = hash_bytes(bytes);
      ++next;
    });
    for (const auto& [file, bytes] : layers)
      (file == target.output ? pending.back() : pending.emplace_front(file, journal)).fill(bytes);
    if (kind != ExportKind::materialx) return;
    const TextureNames names(target, *surface.layout, options);
    pending.back().fill(encode_materialx(target, surface, textures, names, options, has_opacity(mesh),
                                         exported_micrometre(mesh, options.space), side_files));
  }

  std::string usd_package(const ExportTarget& target, const ThicknessMap& thickness) {
    constexpr ExportKind kind = ExportKind::usd_package;
    TextureBaker textures = baker(kind, thickness);
    const std::vector<std::filesystem::path> names =
        TextureNames(target, *surface.layout, options).files(map_names(kind, thickness.header));
    FileContents packed;
    encode_textures(kind, target, thickness, textures,
                    [&](std::string bytes) { packed.emplace_back(names[packed.size()], std::move(bytes)); });
    return std::move(usd_files(target, thickness.header, textures, packed).back().second);
  }

  /// Null if the target needs none.
  std::unique_ptr<PendingFile> pending_mesh(const ExportTarget& target) {
    const ExportKind kind = export_kind(target.output);
    if (!has_texture_files(kind) || is_usd(kind) || surface.header.kept_uvs) return nullptr;
    const std::filesystem::path file =
        TextureNames(target, *surface.layout, options).folder() / (target.name + "_mesh.glb");
    auto pending = std::make_unique<PendingFile>(file, journal);
    const std::string glb = encode_fitted_glb(gltf());
    pending->fill(glb);
    mesh_hash = {{file.filename(), hash_bytes(glb)}};
    journal.notice(fmt::format("the textures lie on new UVs: use them with {}", file.string()));
    return pending;
  }
};

Exporter::Exporter(const SurfaceMap& surface, const Mesh& mesh, const ExportOptions& options, Journal& journal)
    : model_(new Model{surface, mesh, options, journal}) {}

Exporter::~Exporter() = default;

bool Exporter::needs_channel(std::string_view channel) {
  return Evaluator::needs_channel(channel) || channel == "exposure.Y" || channel.starts_with("position.");
}

std::vector<std::filesystem::path> Exporter::files(const ExportTarget& target, const ThicknessHeader& header) const {
  const ExportKind kind = export_kind(target.output);
  std::vector<std::filesystem::path> paths;
  if (has_texture_files(kind)) {
    paths = TextureNames(target, *model_->surface.layout, model_->options).files(model_->map_names(kind, header));
  }
  if (kind != ExportKind::textures && !target.is_time_sample) paths.push_back(target.output);
  return paths;
}

std::vector<std::filesystem::path> Exporter::udim_patterns(const ExportTarget& target,
                                                           const ThicknessHeader& header) const {
  const ExportKind kind = export_kind(target.output);
  const std::vector<std::string> maps =
      has_texture_files(kind) ? model_->map_names(kind, header) : std::vector<std::string>();
  return TextureNames(target, *model_->surface.layout, model_->options).udim_patterns(maps);
}

void Exporter::write(const ExportTarget& target, const ThicknessMap& thickness, WithMesh with_mesh) {
  Model& model = *model_;
  if (!target.time_samples.empty()) return model.write_time_lapse(target, thickness);
  const std::unique_ptr<PendingFile> mesh = with_mesh == WithMesh::yes ? model.pending_mesh(target) : nullptr;
  std::deque<PendingFile> pending;
  for (const std::filesystem::path& file :
       files(target, without_empty_masks(thickness, model.options, target.frame.has_value())))
    pending.emplace_back(file, model.journal);

  const ExportKind kind = export_kind(target.output);
  if (has_texture_files(kind)) {
    model.fill_textures(target, thickness, pending);
  } else if (kind == ExportKind::usd_package) {
    pending.back().fill(model.usd_package(target, thickness));
  } else if (kind == ExportKind::volume) {
    pending.back().fill(encode_thickness_volume(model.surface, thickness, model.options, target, model.journal));
  } else {
    check_options(model.options, kind);
    TextureBaker textures = model.baker(kind, thickness);
    const bool has_masks = model.options.masks_only || model.options.mask_packing != MaskPacking::none;
    const auto encode = has_masks ? encode_masked_glb : encode_aged_glb;
    pending.back().fill(encode(model.gltf(), thickness, textures, target));
  }
  if (mesh) mesh->commit();
  for (PendingFile& file : pending) file.commit();
}

void Exporter::write_mesh(const ExportTarget& target) {
  if (const auto mesh = model_->pending_mesh(target)) mesh->commit();
}

}  // namespace patina
