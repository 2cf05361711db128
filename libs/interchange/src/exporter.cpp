#include "patina/interchange/exporter.h"

#include "ages_files.h"
#include "export_kinds.h"
#include "gltf_variants.h"
#include "page.h"
#include "texture_files.h"
#include "texture_names.h"
#include "thickness_volume.h"

namespace patina {
namespace {

std::vector<std::filesystem::path> files_of_variant(const Layout& layout, const Mesh& mesh,
                                                    const ExportOptions& options, const ExportTarget& target,
                                                    const ThicknessHeader& header) {
  const ExportKind kind = export_kind(target.output);
  if (kind == ExportKind::age_textures) {
    fail_usage("{} would list the textures of every age, and this is one; give a sequence, such as 'aged.%04d.exr'",
               target.output.string());
  }
  std::vector<std::filesystem::path> paths;
  if (has_texture_files(kind))
    paths = TextureNames(target, layout, options).files(map_names(mesh, options, kind, header));
  if (kind != ExportKind::textures && !target.is_time_sample) paths.push_back(target.output);
  return paths;
}

std::string encode_glb(ExportModel& model, const ExportTarget& target, const ThicknessMap& thickness) {
  const ExportKind kind = export_kind(target.output);
  check_options(model.options, kind);
  const auto export_scene = [&](ExportModel& variant) {
    TextureBaker textures = variant.baker(kind, thickness);
    return gives_only_masks(model.options) ? masked_scene(variant.gltf(), thickness, textures, target)
                                           : aged_scene(variant.gltf(), thickness, textures, target);
  };
  return encode_scene(with_each_variant(model, export_scene), target);
}

std::vector<std::filesystem::path> write_variant(ExportModel& model, const ExportTarget& target,
                                                 const ThicknessMap& thickness, const Settings& side_files) {
  if (!target.time_samples.empty()) {
    write_usd_samples(model, target, thickness);
    return {};
  }
  const ThicknessHeader header = without_empty_masks(thickness, model.options, target.frame.has_value());
  auto files = files_of_variant(*model.surface.layout, model.mesh, model.options, target, header);
  std::deque<PendingFile> pending;
  for (const std::filesystem::path& file : files) pending.emplace_back(file, model.journal);

  const ExportKind kind = export_kind(target.output);
  if (has_texture_files(kind)) {
    fill_texture_files(model, target, thickness, side_files, pending);
  } else if (kind == ExportKind::usd_package) {
    pending.back().fill(encode_usd_package(model, target, thickness));
  } else if (kind == ExportKind::volume) {
    pending.back().fill(encode_thickness_volume(model.surface, thickness, model.options, target, model.journal));
  } else {
    pending.back().fill(encode_glb(model, target, thickness));
  }
  for (PendingFile& file : pending) file.commit();
  return files;
}

}  // namespace

Exporter::Exporter(const SurfaceMap& surface, const Mesh& mesh, const ExportOptions& options, Journal& journal)
    : model_(std::make_unique<ExportModel>(surface, mesh, options, journal)) {}

Exporter::~Exporter() = default;

bool Exporter::needs_channel(std::string_view channel) {
  return Evaluator::needs_channel(channel) || channel == "exposure.Y" || channel.starts_with("position.");
}

std::vector<std::filesystem::path> Exporter::files(const ExportTarget& target, const ThicknessHeader& header) const {
  std::vector<std::filesystem::path> paths;
  for_each_variant_mesh(*model_, target, [&](const Mesh& mesh, const ExportOptions& options, const ExportTarget& own) {
    std::ranges::move(files_of_variant(*model_->surface.layout, mesh, options, own, header), std::back_inserter(paths));
  });
  return paths;
}

std::vector<std::filesystem::path> Exporter::write(const ExportTarget& target, const ThicknessMap& thickness,
                                                   WithMesh with_mesh) {
  Transaction together(model_->journal);
  if (with_mesh == WithMesh::yes) write_mesh(target);
  std::vector<std::filesystem::path> written;
  for_each_variant(*model_, target, [&](ExportModel& model, const ExportTarget& own) {
    std::ranges::move(write_variant(model, own, thickness, side_files_), std::back_inserter(written));
  });
  together.commit();
  return written;
}

std::vector<std::filesystem::path> Exporter::write_ages(const ExportTarget& target, const AgeSeries& series) {
  check_ages_output(target.output, model_->options);
  model_->journal.check_output(target.output);
  Transaction together(model_->journal);
  write_mesh(target);
  std::vector<std::filesystem::path> textures;
  for_each_variant(*model_, target, [&](ExportModel& model, const ExportTarget& own) {
    std::ranges::move(write_ages_files(model, own, series, side_files_), std::back_inserter(textures));
  });
  together.commit();
  return textures;
}

void Exporter::write_mesh(const ExportTarget& target) {
  if (const auto mesh = pending_mesh(*model_, target, side_files_)) mesh->commit();
}

}  // namespace patina
