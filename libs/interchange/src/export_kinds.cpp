#include "export_kinds.h"

#include "page.h"
#include "patina/core/files.h"
#include "patina/interchange/exporter.h"
#include "patina/scene/usd_translator.h"

namespace patina {

ExportKind export_kind(const std::filesystem::path& output) {
  const std::string extension = extension_of(output);
  if (extension == ".glb") return ExportKind::glb;
  if (extension == ".html") return ExportKind::page;
  if (extension == ".json") return ExportKind::age_textures;
  if (extension == ".mtlx") return ExportKind::materialx;
  if (is_usd_file(output)) {
    require_usd(output);
    return extension == ".usdz" ? ExportKind::usd_package : ExportKind::usd;
  }
  if (extension == ".vdb") return ExportKind::volume;
  if (extension.empty() || is_directory(output)) return ExportKind::textures;
  fail_usage(
      "{}: can't export to {}; give a .glb, .html, .usd, .usdz, .mtlx or .vdb file, or a folder for textures, such as "
      "textures/",
      output.string(), extension);
}

void check_options(const ExportOptions& options, ExportKind kind) {
  const bool has_shaders = kind == ExportKind::materialx || is_usd(kind);
  const char* format = is_usd(kind) ? "USD" : "MaterialX";
  if (kind == ExportKind::page) {
    if (gives_only_masks(options)) fail_usage("a page shows no masks; write them to a folder or a .glb file");
    read_page_template();
  }
  if (options.masks_only && has_shaders) {
    fail_usage("--masks-only leaves no material for a {} document; write to a folder or a .glb file", format);
  }
  if (options.packing == Packing::unreal && has_shaders) {
    fail_usage("--packing unreal has green-down normals, and {} reads them green up; write to a folder", format);
  }
  if (options.mask_packing == MaskPacking::vertices && kind != ExportKind::glb) {
    fail_usage("--pack-masks vertices puts the masks in a mesh; write to a .glb file");
  }
  if (options.texture_format == TextureFormat::webp && has_shaders) {
    fail_usage("--texture-format webp is no format that {} knows; give png, jpeg or exr", format);
  }
  for (const std::string& layer : options.mask_layers.value_or(std::vector<std::string>())) {
    if (layer.empty() || layer.find_first_of("+/\\. ") != std::string::npos)
      fail_usage("--mask-layers: '{}' is no layer's name; give names with commas between them", layer);
  }
  const bool has_images = has_shaders || kind == ExportKind::textures;
  if (options.texture_primaries == Primaries::acescg && options.texture_format != TextureFormat::exr && has_images) {
    fail_usage("--texture-colour-space acescg is linear, which only an EXR can be; add --texture-format exr");
  }
}

void check_ages_output(const std::filesystem::path& output, const ExportOptions& options) {
  check_options(options, export_kind(output));
  if (options.max_triangles)
    fail_usage("--max-triangles gives the shape of one age, and this file holds all; leave it out, or export one age");
  const char* flag = gives_only_masks(options)   ? "masks"
                     : options.textures          ? "choice of --textures"
                     : !options.channels.empty() ? "--channels"
                     : options.three_textures    ? "--three-textures"
                                                 : nullptr;
  if (flag != nullptr) {
    fail_usage("{} holds every age in textures of its own, with no {}; for a file a frame, put %04d in its name",
               output.string(), flag);
  }
  if (options.texture_format == TextureFormat::png16 || options.texture_format == TextureFormat::exr)
    fail_usage("--texture-format: the textures of every age have 8 bits a channel; give png, jpeg or webp");
  if (options.packing == Packing::hdrp || options.packing == Packing::separate)
    fail_usage("--packing: the textures of every age have one packing; give gltf, or unreal for green-down normals");
}

}  // namespace patina
