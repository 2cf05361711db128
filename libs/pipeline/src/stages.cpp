#include "patina/pipeline/stages.h"

#include <unistd.h>

#include "levelled_surface.h"
#include "patina/atlas/stacks.h"
#include "patina/core/asset_folder.h"
#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/tiling.h"
#include "patina/pipeline/nested_journal.h"
#include "patina/scene/origins.h"
#include "tiling_surface.h"

namespace patina {
namespace {

/// A spared part that would make the model this many times as large is its setting, such as the ground.
constexpr float setting_size_ratio = 8;

bool is_unaged(const Stack& stack) {
  return stack.keeps_look && stack.base.empty() && stack.layers.empty() && stack.marks.empty();
}

std::vector<Imath::Box3f> bounds_by_part(const Mesh& mesh) {
  std::vector<Imath::Box3f> bounds(mesh.parts.size());
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    for (const std::uint32_t vertex : mesh.triangles[t])
      bounds[mesh.triangle_parts[t]].extendBy(mesh.positions[vertex]);
  }
  return bounds;
}

void warn_of_parts_without_texels(const SurfaceMap& surface, const ThicknessHeader& header, Journal& journal) {
  const auto instances = surface.header.parameters.find("instances");
  if (instances != surface.header.parameters.end() && instances->second == "shared") return;
  std::vector<bool> has_texels(surface.header.parts.size());
  for (const std::uint16_t part : surface.parts) has_texels[part] = true;
  std::vector<std::size_t> missed;
  for (std::size_t part = 0; part < has_texels.size(); ++part) {
    if (!has_texels[part] && !is_unaged(header.stacks[part])) missed.push_back(part);
  }
  if (missed.empty()) return;
  journal.warn(
      fmt::format("the part '{}'{} can't age, having no texels in this surface map; bake it again, with "
                  "patina-preprocess or at a higher resolution",
                  surface.header.parts[missed.front()].object,
                  missed.size() > 1 ? fmt::format(" and {} more", missed.size() - 1) : ""));
}

/// Masks and expressions read them on the parts that no vertex colours tint.
void add_second_colours(const Mesh& mesh, Raster& raster) {
  const std::vector<std::array<V4f, 3>> colours = second_colours(mesh);
  if (colours.empty()) return;
  std::vector<bool> is_tinted(mesh.parts.size());
  for (std::size_t t = 0; t < mesh.triangles.size() && !mesh.colours.empty(); ++t) {
    if (mesh.colours[mesh.triangles[t][0]] != V4f(1)) is_tinted[mesh.triangle_parts[t]] = true;
  }
  for (int c = 0; c < 4; ++c) {
    std::vector<float>& values = raster.map.channels[fmt::format("colour.{}", "RGBA"[c])];
    values.resize(raster.points.size(), 1);
    parallel_for(values.size(), [&](std::size_t site) {
      const auto& [triangle, weights] = raster.points[site];
      if (is_tinted[mesh.triangle_parts[triangle]]) return;
      const auto& [first, second, third] = colours[triangle];
      const float value = first[c] + weights.x * (second[c] - first[c]) + weights.y * (third[c] - first[c]);
      values[site] = std::isfinite(value) ? saturate(value) : 0;
    });
  }
}

}  // namespace

Asset import_asset(const std::filesystem::path& mesh, const ImportOptions& options, Journal& journal) {
  const CancellationScope scope(&journal);
  // The journal may be shared with other stages, and the asset must list only its own files.
  NestedJournal nested(journal);
  Mesh imported = nested.record([&](Journal& own) {
    if (!mesh.empty() || !options.tile) {
      require_file(mesh, own);
      journal.note_input(mesh);
    }
    return import_mesh(mesh, options, own);
  });
  const Journal& own = nested.own();
  Asset asset{std::move(imported), resolved_settings(options), {}, {}};
  for (const std::filesystem::path& file : own.inputs()) {
    record_hash(asset.hashes, file.filename().string(), file);
    asset.files.push_back({absolute(file)});
  }
  const AssetFolder folder(mesh, options.allowed_folders);
  for (const std::filesystem::path& file : own.named()) {
    const bool is_readable = folder.holds(file) && access(file.c_str(), R_OK) == 0 && is_regular_file(file);
    asset.files.push_back({absolute(file), is_readable ? hash_file(file) : ""});
  }
  // They may have been read side by side, in any order.
  if (!asset.files.empty()) std::ranges::sort(asset.files.begin() + 1, asset.files.end(), {}, &AssetFile::path);
  return asset;
}

void spare_unaged_parts(Asset& asset, const GrowthOptions& options, Journal& journal) {
  const Growth growth(options, describe_surface(asset.mesh), nullptr, journal);
  const std::vector<Stack> stacks = growth.header_at(0).stacks;
  if (std::ranges::all_of(stacks, is_unaged)) {
    journal.warn("no part has a recipe, so nothing ages; give --recipe for those that no --part names");
    return;
  }

  std::vector<Part>& parts = asset.mesh.parts;
  const std::vector<Imath::Box3f> bounds = bounds_by_part(asset.mesh);
  Imath::Box3f aged;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (!is_unaged(stacks[part])) aged.extendBy(bounds[part]);
  }
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (parts[part].occluder || !is_unaged(stacks[part])) continue;
    Imath::Box3f both = aged;
    both.extendBy(bounds[part]);
    parts[part].occluder = true;
    parts[part].spared = both.size().length() < setting_size_ratio * aged.size().length();
    asset.spared_parts.push_back(part);
  }
}

PreparedSurface bake_surface(Asset asset, const AtlasOptions& atlas, const BakeOptions& bake, Journal& journal) {
  const CancellationScope scope(&journal);
  check_map_names(bake);
  PreparedSurface surface{std::move(asset.mesh), {}};
  const bool is_tile = is_tiling(asset.settings);
  if (!is_tile) turn_sheets_to_sky(surface.mesh, journal);
  if (is_tile && atlas.unwrap == Unwrap::always) fail_usage("--unwrap always: a texture that tiles keeps its layout");
  // All of a plane's texels are sites, and it has no shape of its own to resolve.
  AtlasOptions sized = atlas;
  if (is_tile && !atlas.resolution && !atlas.texel_size) sized.resolution = 512;
  Journal unheard;
  const Atlas images = make_atlas(surface.mesh, sized, is_tile ? unheard : journal);
  Raster raster = rasterise(surface.mesh, images);
  add_second_colours(surface.mesh, raster);
  raster.map.header.parameters = std::move(asset.settings);
  // To a recipe they are parts like any other, which its rules may name.
  for (const std::size_t part : asset.spared_parts) raster.map.header.parts[part].occluder = false;
  surface.map = bake_mean(surface.mesh, images, std::move(raster), atlas.unwrap == Unwrap::never,
                          [&](Raster placed) { return bake_maps(surface.mesh, std::move(placed), bake, journal); });

  if (is_tile) even_out_tiling_plane(surface.map);

  SurfaceHeader& header = surface.map.header;
  header.parameters.merge(resolved_settings(atlas));
  header.parameters.merge(resolved_settings(bake));
  header.inputs = std::move(asset.hashes);
  header.asset_files = std::move(asset.files);
  round_as_stored(surface.map);
  return surface;
}

ThicknessMap grow_layers(Growth& growth, const SurfaceMap& surface, double years, Journal& journal, MoreAges more) {
  const CancellationScope scope(&journal);
  ThicknessMap layers = growth.at(surface, years, more);
  warn_of_parts_without_texels(surface, layers.header, journal);
  return layers;
}

ThicknessMap grow_layers(const GrowthOptions& options, const SurfaceMap& surface, std::optional<double> years,
                         Journal& journal) {
  Growth growth(options, surface.header, nullptr, journal);
  journal.progress("growing", 0);
  ThicknessMap layers = grow_layers(growth, surface, years.value_or(growth.default_years()), journal, MoreAges::none);
  journal.progress("growing", 1);
  return layers;
}

Picture render_picture(const PreparedSurface& surface, const ThicknessMap& layers, const RenderOptions& options,
                       WithPasses passes, Journal& journal) {
  const CancellationScope scope(&journal);
  options.check();
  return Renderer(surface.mesh, surface.map, options, passes, journal).still(layers);
}

void export_layers(const PreparedSurface& surface, const ThicknessMap& layers, const ExportOptions& options,
                   const std::filesystem::path& output, const std::string& name, Journal& journal,
                   const std::string& job_hash) {
  const CancellationScope scope(&journal);
  journal.progress("exporting", 0);
  Transaction together(journal);
  LevelledSurface(surface, options, export_kind(output), journal)
      .write({output, name, {}, job_hash}, layers, WithMesh::yes);
  journal.progress("exporting", 1);
  together.commit();
}

}  // namespace patina
