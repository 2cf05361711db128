#include "levelled_surface.h"

#include "patina/import/lower_levels.h"
#include "patina/stamps/replaced_textures.h"

namespace patina {
namespace {

/// A coarse level strays far further from the finest than a mesh that was made to be baked from it.
constexpr PatternLength furthest_level = PatternLength::percent(15);
constexpr int least_level_resolution = 256;

template <class Options>
Options options_of_bake(const SurfaceHeader& header, std::initializer_list<const char*> names) {
  Options options;
  Parameters parameters;
  options.declare(parameters);
  for (const char* name : names) {
    const auto stored = header.parameters.find(name);
    if (stored != header.parameters.end()) parameters.set(name, stored->second);
  }
  return options;
}

/// Each level has half the resolution of the one before.
AtlasOptions level_atlas(const SurfaceMap& finest, std::size_t rank, const Mesh& mesh) {
  auto options = options_of_bake<AtlasOptions>(finest.header, {"unwrap", "texture-sets"});
  if (mesh.source_uvs.empty()) options.unwrap = Unwrap::automatic;
  int side = 0;
  for (const Tile& tile : finest.layout->tiles) side = std::max({side, tile.width, tile.height});
  options.resolution = std::max(side >> std::min<std::size_t>(rank, 16), std::min(side, least_level_resolution));
  return options;
}

template <class T>
void append(std::vector<T>& values, const std::vector<T>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

/// The materials of both start with the same `shared_materials`, and their textures are the same.
void append_mesh(Mesh& all, const Mesh& more, std::size_t shared_materials, std::size_t first_tile) {
  const auto first_vertex = static_cast<std::uint32_t>(all.positions.size());
  const auto first_part = static_cast<int>(all.parts.size());
  append(all.positions, more.positions);
  const auto append_padded = [&]<class T>(std::vector<T>& values, const std::vector<T>& added, const T& absent) {
    if (values.empty() && added.empty()) return;
    values.resize(first_vertex, absent);
    append(values, added);
    values.resize(all.positions.size(), absent);
  };
  append(all.normals, more.normals);
  append_padded(all.source_uvs, more.source_uvs, V2f(0));
  append_padded(all.map_uvs, more.map_uvs, V2f(0));
  append_padded(all.colours, more.colours, V4f(1));
  append_padded(all.tangents, more.tangents, V4f(0));
  for (std::size_t set = 0; set < all.uv_sets.size(); ++set) append_padded(all.uv_sets[set], more.uv_sets[set], V2f(0));

  for (std::size_t t = 0; t < more.triangles.size(); ++t) {
    const auto& [a, b, c] = more.triangles[t];
    all.triangles.push_back({first_vertex + a, first_vertex + b, first_vertex + c});
    all.triangle_parts.push_back(first_part + more.triangle_parts[t]);
    all.triangle_tiles.push_back(first_tile + more.triangle_tiles[t]);
  }
  append(all.triangle_origins, more.triangle_origins);
  for (Part part : more.parts) {
    if (part.shares_with >= 0) part.shares_with += first_part;
    if (part.material >= static_cast<int>(shared_materials))
      part.material += static_cast<int>(all.materials.size() - shared_materials);
    all.parts.push_back(std::move(part));
  }
  all.materials.insert(all.materials.end(), more.materials.begin() + static_cast<std::ptrdiff_t>(shared_materials),
                       more.materials.end());
}

/// `more` has each of the channels. Links across seams are not kept.
void append_map(SurfaceMap& all, const SurfaceMap& more, const std::string& texture_set) {
  auto layout = std::make_shared<Layout>(*all.layout);
  for (std::size_t i = 0; i < more.layout->tiles.size(); ++i) {
    Tile tile = more.layout->tiles[i];
    tile.texture_set += (tile.texture_set.empty() ? "" : "_") + texture_set;
    const std::vector<Site>& firsts = more.layout->first_sites;
    layout->add_tile(tile, std::span(more.layout->texels).subspan(firsts[i], firsts[i + 1] - firsts[i]));
  }
  all.layout = std::move(layout);
  for (auto& [name, values] : all.channels) append(values, more.channel(name));
  for (const std::uint16_t part : more.parts) all.parts.push_back(all.header.parts.size() + part);
  append(all.joins, more.joins);
  all.links.resize(all.site_count(), no_site);
  append(all.header.parts, more.header.parts);
  all.header.kept_uvs = all.header.kept_uvs && more.header.kept_uvs;
}

void append_layers(ThicknessMap& all, const ThicknessMap& more) {
  const std::size_t count = all.loss_um.size();
  append(all.header.stacks, more.header.stacks);
  append(all.header.rest_frames, more.header.rest_frames);
  append(all.loss_um, more.loss_um);
  append(all.polish, more.polish);
  for (std::size_t i = 0; i < all.layers.size(); ++i) append(all.layers[i].thickness_um, more.layers[i].thickness_um);
  for (const auto& [name, values] : more.state) {
    all.state[name].resize(count);
    append(all.state[name], values);
  }
  for (auto& channel : all.state) channel.second.resize(all.loss_um.size());
}

/// A name with no set in it stays as it is on the finest level, whose set is then empty.
std::string with_set_token(std::string pattern) {
  if (pattern.find("{set}") != std::string::npos) return pattern;
  const std::size_t name = pattern.rfind("{name}");
  const std::size_t token = name != std::string::npos ? name : pattern.rfind("{map}");
  return token == std::string::npos ? pattern + "_{set}" : pattern.insert(pattern.find('}', token) + 1, "_{set}");
}

}  // namespace

LevelledSurface::LevelledSurface(const PreparedSurface& finest, const ExportOptions& options, ExportKind kind,
                                 Journal& journal)
    : options_(options), journal_(journal) {
  if (kind != ExportKind::volume) {
    const int uv_set = options_of_bake<ImportOptions>(finest.map.header, {"uv-set"}).uv_set;
    for (auto& [number, mesh] : lower_levels(finest.mesh, uv_set)) add_level(finest, number, std::move(mesh), journal);
  }
  if (!levels_.empty()) options_.texture_name = with_set_token(options.texture_name);
  const PreparedSurface& whole = levels_.empty() ? finest : all_;
  exporter_.emplace(whole.map, whole.mesh, options_, journal);
}

void LevelledSurface::add_level(const PreparedSurface& finest, int number, Mesh mesh, Journal& journal) {
  const std::string name = fmt::format("LOD{}", number);
  const PreparedSurface& so_far = levels_.empty() ? finest : all_;
  Level& level = levels_.emplace_back();
  PreparedSurface& own = level.surface;
  own.mesh = std::move(mesh);
  try {
    Journal unheard;
    own.map = rasterise(own.mesh, make_atlas(own.mesh, level_atlas(finest.map, levels_.size(), own.mesh), unheard)).map;
    if (so_far.mesh.parts.size() + own.mesh.parts.size() > max_parts) fail("the limit is {} parts in all", max_parts);
    level.transfer.emplace(MappedMesh{finest.mesh, finest.map}, MappedMesh{own.mesh, own.map},
                           TransferOptions{furthest_level}, journal);
  } catch (const Error& error) {
    levels_.pop_back();
    journal.warn(fmt::format("{} is exported as it came, since {}", name, error.what()));
    return;
  }

  if (levels_.size() == 1) {
    all_ = finest;
    std::erase_if(all_.map.channels, [](const auto& channel) { return !Exporter::needs_channel(channel.first); });
  }
  for (const auto& channel : all_.map.channels) {
    if (own.map.channels.contains(channel.first)) continue;
    own.map.channels[channel.first] = level.transfer->carry(finest.map.channel(channel.first));
  }
  append_mesh(all_.mesh, own.mesh, finest.mesh.materials.size(), all_.map.layout->tiles.size());
  append_map(all_.map, own.map, name);
}

ThicknessMap LevelledSurface::on_all_levels(const ThicknessMap& layers) const {
  ThicknessMap all = layers;
  all.layout = all_.map.layout;
  // A map of an earlier format has no rest frames, and the levels' must not take their places.
  for (std::size_t part = all.header.rest_frames.size(); part < all.header.stacks.size(); ++part)
    all.header.rest_frames.push_back(baked_rest_frame(all_.map.header, part));
  for (const Level& level : levels_) append_layers(all, level.transfer.value().carry(layers));
  return all;
}

std::vector<std::filesystem::path> LevelledSurface::write(const ExportTarget& target, const ThicknessMap& layers,
                                                          WithMesh with_mesh) {
  if (levels_.empty()) return exporter().write(target, layers, with_mesh);
  return exporter().write(target, on_all_levels(layers), with_mesh);
}

void LevelledSurface::write_ages(const ExportTarget& target, const AgeSeries& series) {
  const auto on_levels = [&](std::size_t age) { return on_all_levels(series.layers(age)); };
  Transaction together(journal_);
  const auto textures = exporter().write_ages(target, levels_.empty() ? series : AgeSeries{series.ages, on_levels});
  ReplacedTextures().commit(together, textures, target.name, {target.job_hash}, journal_);
}

}  // namespace patina
