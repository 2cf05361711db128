#include "patina/interchange/exporter.h"

#include "ages_files.h"
#include "export_kinds.h"
#include "gltf_variants.h"
#include "page.h"
#include "texture_files.h"
#include "texture_names.h"
#include "thickness_volume.h"

namespace patina {

Exporter::Exporter(const SurfaceMap& surface, const Mesh& mesh, const ExportOptions& options, Journal& journal)
    : model_(std::make_unique<ExportModel>(surface, mesh, options, journal)) {}

Exporter::~Exporter() = default;

bool Exporter::needs_channel(std::string_view channel) {
  return Evaluator::needs_channel(channel) || channel == "exposure.Y" || channel.starts_with("position.");
}

std::vector<std::filesystem::path> Exporter::files(const ExportTarget& target, const ThicknessHeader& header) const {
  const ExportKind kind = export_kind(target.output);
  if (kind == ExportKind::age_textures) {
    fail_usage("{} would list the textures of every age, and this is one; give a sequence, such as 'aged.%04d.exr'",
               target.output.string());
  }
  std::vector<std::filesystem::path> paths;
  if (has_texture_files(kind)) {
    paths = TextureNames(target, *model_->surface.layout, model_->options).files(map_names(*model_, kind, header));
  }
  if (kind != ExportKind::textures && !target.is_time_sample) paths.push_back(target.output);
  return paths;
}

void Exporter::write(const ExportTarget& target, const ThicknessMap& thickness, WithMesh with_mesh) {
  ExportModel& model = *model_;
  if (!target.time_samples.empty()) return write_usd_samples(model, target, thickness);
  const auto mesh = with_mesh == WithMesh::yes ? pending_mesh(model, target, side_files_) : nullptr;
  std::deque<PendingFile> pending;
  for (const std::filesystem::path& file :
       files(target, without_empty_masks(thickness, model.options, target.frame.has_value())))
    pending.emplace_back(file, model.journal);

  const ExportKind kind = export_kind(target.output);
  if (has_texture_files(kind)) {
    fill_texture_files(model, target, thickness, side_files_, pending);
  } else if (kind == ExportKind::usd_package) {
    pending.back().fill(encode_usd_package(model, target, thickness));
  } else if (kind == ExportKind::volume) {
    pending.back().fill(encode_thickness_volume(model.surface, thickness, model.options, target, model.journal));
  } else {
    check_options(model.options, kind);
    if (gives_only_masks(model.options)) {
      TextureBaker textures = model.baker(kind, thickness);
      pending.back().fill(encode_masked_glb(model.gltf(), thickness, textures, target));
    } else {
      pending.back().fill(encode_scene(with_each_variant(model,
                                                         [&](ExportModel& variant) {
                                                           TextureBaker textures = variant.baker(kind, thickness);
                                                           return aged_scene(variant.gltf(), thickness, textures,
                                                                             target);
                                                         }),
                                       target));
    }
  }
  if (mesh) mesh->commit();
  for (PendingFile& file : pending) file.commit();
}

void Exporter::write_ages(const ExportTarget& target, const AgeSeries& series) {
  write_ages_files(*model_, target, series);
}

void Exporter::write_mesh(const ExportTarget& target) {
  if (const auto mesh = pending_mesh(*model_, target, side_files_)) mesh->commit();
}

}  // namespace patina
