#include "patina/pipeline/whole_run.h"

#include <algorithm>

#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/scene/gltf_camera.h"

namespace patina {
namespace {

/// The mesh that a map was baked from, if that is not this one.
std::optional<std::filesystem::path> other_mesh(const SurfaceHeader& baked, const std::filesystem::path& mesh) {
  const auto same_name = baked.inputs.find(mesh.filename());
  // Format version 1 knows the mesh by its name alone.
  if (baked.asset_files.empty()) return same_name == baked.inputs.end() ? std::optional("another mesh") : std::nullopt;
  const std::filesystem::path& recorded = baked.asset_files.front().path;
  std::error_code gone;
  if (equivalent(recorded, mesh, gone)) return std::nullopt;
  // Where either has moved, the content tells.
  const bool has_moved =
      !exists(recorded, gone) && same_name != baked.inputs.end() && same_name->second == hash_file(mesh);
  return has_moved ? std::nullopt : std::optional(recorded.lexically_proximate(std::filesystem::current_path()));
}

}  // namespace

void drop_flags(Parameters& p, std::initializer_list<std::string_view> names) {
  std::erase_if(p.list(), [&](const Parameter& parameter) { return std::ranges::count(names, parameter.name) > 0; });
}

void drop_sequence_flags(Parameters& p) {
  drop_flags(p, {"turntable", "first-frame", "fps", "shutter", "colour-space", "no-passes"});
}

void declare_bake_without_climate(Parameters& p, PreprocessJob& preprocess) {
  preprocess.declare(p);
  drop_flags(p, {"climate", "temperature", "humidity", "rainfall"});
}

PreparedSurface bake_for_growth(Asset asset, PreprocessJob preprocess, const GrowJob& grow, Journal& journal) {
  if (!preprocess.climate.name) preprocess.climate = grow.growth.climate;
  return bake_in_climate(std::move(asset), preprocess, journal);
}

void check_before_baking(const BakeOptions& bake, const GrowJob& grow, const RenderOptions& render, Journal& journal) {
  check_map_names(bake);
  if (grow.surface) fail_usage("--surface: this command bakes its own surface map; to reuse one, run patina-grow");
  render.check();
  if (const auto panorama = render.light.environment_file()) require_file(*panorama, journal);
  if (render.camera.file) read_gltf_camera(*render.camera.file, render.camera.name.value_or(""), journal);
}

double plan_growth(Asset& asset, const GrowthOptions& options, const Timeline& timeline, Journal& journal) {
  const Growth growth(options, describe_surface(asset.mesh), nullptr, journal);
  growth.header_at(std::ranges::max(timeline.all_frames(growth.default_years()), {}, &FrameAge::years).years);
  spare_unaged_parts(asset, options, journal);
  return growth.default_years();
}

void check_same_mesh(const std::filesystem::path& surface_file, const std::filesystem::path& mesh) {
  Journal unrecorded;
  require_file(mesh, unrecorded);
  SurfaceHeader baked;
  try {
    baked = read_surface_header(surface_file, unrecorded);
  } catch (const Error&) {
    return;
  }
  if (const auto other = other_mesh(baked, mesh)) {
    fail("{} and the files beside it were made from {}, and not from {}; give another -o, or --overwrite",
         surface_file.string(), other->string(), mesh.string());
  }
}

void declare_overwrite(Parameters& p, bool& overwrite) {
  p.add("overwrite", overwrite, "replace what was made from another mesh of the same name").incidental();
}

}  // namespace patina
