#include "patina/atlas/atlas.h"

#include <map>
#include <set>
#include <utility>

#include "copies.h"
#include "patina/core/file_names.h"
#include "patina/core/memory.h"
#include "patina/core/text.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/topology.h"
#include "texture_density.h"
#include "unwrap/packer.h"
#include "unwrap/proportions.h"
#include "unwrap/unwrap.h"
#include "uv_survey.h"

namespace patina {
namespace {

constexpr int default_resolution = 1024;
constexpr int least_resolution = 16;
constexpr double memory_per_texel = 100;  // a full tile takes 88 with one map baked, and 170 with all
constexpr double expected_cover = 0.6;

struct TextureSet {
  std::string name;
  std::vector<std::uint32_t> triangles;
};

/// The atlas as it is built: by corner and by triangle, until the vertices are split to match.
struct Draft {
  Atlas atlas{{}, true};
  std::vector<V2f> corner_uvs;
  std::vector<std::uint32_t> corner_islands;  ///< corners of one vertex and one island have one UV
  std::vector<std::uint16_t> triangle_tiles;
  std::uint32_t island_count = 1;
};

std::vector<TextureSet> texture_sets(const Mesh& mesh, bool by_material) {
  std::map<int, std::vector<std::uint32_t>> members;
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    if (owns_texels(mesh, t)) members[by_material ? mesh.parts[mesh.triangle_parts[t]].material : 0].push_back(t);
  }
  std::vector<TextureSet> sets;
  std::set<std::string> taken;
  for (auto& [material, triangles] : members) {
    std::string name = members.size() > 1 ? file_safe_name(mesh.materials[material].name) : "";
    while (!taken.insert(lower_case(name)).second) name += fmt::format("_{}", sets.size() + 1);
    sets.push_back({name, std::move(triangles)});
  }
  return sets;
}

/// `metres_across` is the length on the model that a tile's side stands for.
int choose_resolution(const AtlasOptions& options, double metres_across) {
  if (!options.texel_size) return options.resolution.value_or(default_resolution);
  const double wanted = std::ceil(metres_across / options.texel_size->metres / 4 - 1e-4) * 4;
  if (wanted > max_resolution) {
    fail("--texel-size {} needs a map {:.0f} texels wide, and the limit is {}; give at least {:.2g}m",
         format_value(*options.texel_size), wanted, max_resolution, 1.1 * metres_across / max_resolution);
  }
  return std::max(static_cast<int>(wanted), least_resolution);
}

/// Returns what it did, for the notice.
std::string keep_uvs(const Mesh& mesh, const std::vector<V2f>& uvs, const TextureSet& set, const UvSurvey& survey,
                     const AtlasOptions& options, Draft& draft) {
  const bool is_shrunk = survey.spread == UvSpread::overshoot || survey.spread == UvSpread::tiling;
  const float side = is_shrunk ? std::max(survey.high.x - survey.low.x, survey.high.y - survey.low.y) : 1;
  const auto udim = [&](std::uint32_t t) {
    return survey.spread == UvSpread::udim ? udim_of(uv_square(uvs, mesh.triangles[t])) : 1001;
  };
  std::map<int, std::size_t> tiles;
  for (const std::uint32_t t : set.triangles) tiles[udim(t)];
  const int resolution = choose_resolution(
      options, side * std::sqrt(area_of(mesh, set.triangles) / (survey.cover * static_cast<double>(tiles.size()))));
  for (auto& [number, index] : tiles) {
    index = draft.atlas.tiles.size();
    draft.atlas.tiles.push_back({set.name, number, resolution, resolution});
  }
  for (const std::uint32_t t : set.triangles) {
    const V2f origin = is_shrunk ? survey.low : uv_square(uvs, mesh.triangles[t]);
    draft.triangle_tiles[t] = tiles[udim(t)];
    // Each side of a mirror line needs its own tangents.
    const auto& [a, b, c] = mesh.triangles[t];
    const bool is_mirrored = (uvs[b] - uvs[a]).cross(uvs[c] - uvs[a]) < 0;
    for (int k = 0; k < 3; ++k) {
      const V2f uv = (uvs[mesh.triangles[t][k]] - origin) / side;
      draft.corner_uvs[3 * t + k] = {saturate(uv.x), saturate(uv.y)};
      draft.corner_islands[3 * t + k] = draft.island_count + 2 * draft.triangle_tiles[t] + (is_mirrored ? 1 : 0);
    }
  }
  draft.island_count += 2 * draft.atlas.tiles.size();
  draft.atlas.kept_uvs = draft.atlas.kept_uvs && !is_shrunk && &uvs == &mesh.source_uvs;
  if (is_shrunk) return "kept the layout of the UVs, fitted into 0..1 since they overshoot it";
  if (survey.spread != UvSpread::udim) return "kept the mesh's own UVs";
  return fmt::format("kept the mesh's own UVs, on {} UDIM tile{}", tiles.size(), tiles.size() == 1 ? "" : "s");
}

/// Groups of nearly equal area: each chart, from the largest down, joins the one that has least.
std::vector<std::vector<Chart>> share_out(const Mesh& mesh, std::vector<Chart> charts, std::size_t count) {
  std::vector<std::vector<Chart>> groups(std::min(count, charts.size()));
  if (groups.size() < 2) return {std::move(charts)};
  std::multimap<double, Chart*, std::greater<>> by_area;
  for (Chart& chart : charts) by_area.emplace(area_of(mesh, chart.triangles), &chart);
  std::vector<double> areas(groups.size());
  for (const auto& [area, chart] : by_area) {
    const auto least = std::ranges::min_element(areas);
    *least += area;
    groups[least - areas.begin()].push_back(std::move(*chart));
  }
  return groups;
}

/// Returns the share of the tile that they cover.
double pack_tile(std::vector<Chart>& charts, Tile tile, const AtlasOptions& options, Draft& draft, Journal& journal) {
  int resolution = tile.width;
  fit_long_charts(charts);
  const PackedCharts packing = pack_charts(charts, resolution);
  // Gutters are whole texels, so they stay wide enough only if the map doesn't shrink.
  resolution = std::max(resolution, choose_resolution(options, packing.metres_across));
  if (resolution < packing.clear_resolution) {
    journal.warn(fmt::format(
        "the {} charts share texels at a resolution of {}, so small ones take the values of others; use at least {}",
        charts.size(), resolution, packing.clear_resolution));
  }
  for (const Chart& chart : charts) {
    for (std::size_t i = 0; i < chart.faces.size(); ++i) {
      const std::uint32_t t = chart.triangles[i];
      draft.triangle_tiles[t] = draft.atlas.tiles.size();
      for (int k = 0; k < 3; ++k) {
        draft.corner_uvs[3 * t + k] = V2f(chart.points[chart.faces[i][k]]);
        draft.corner_islands[3 * t + k] = draft.island_count + chart.faces[i][k];
      }
    }
    draft.island_count += chart.points.size();
  }
  tile.width = tile.height = resolution;
  draft.atlas.tiles.push_back(std::move(tile));
  draft.atlas.kept_uvs = false;
  return packing.cover;
}

std::string unwrap_afresh(const Mesh& mesh, const TextureSet& set, const AtlasOptions& options, Draft& draft,
                          Journal& journal) {
  const int wanted = tiles_for_own_textures(mesh, set.triangles, expected_cover);
  const int resolution =
      choose_resolution(options, std::sqrt(area_of(mesh, set.triangles) / (wanted * expected_cover)));
  std::vector<Chart> charts = unwrap(mesh, set.triangles);
  if (!options.texel_size) enlarge_small_parts(mesh, charts);
  std::vector<std::vector<Chart>> groups = share_out(mesh, std::move(charts), wanted);
  std::size_t count = 0;
  double cover = 0;
  int udim = 1001;
  for (std::vector<Chart>& group : groups) {
    cover += pack_tile(group, {set.name, udim++, resolution, resolution}, options, draft, journal);
    count += group.size();
  }
  return fmt::format(
      "unwrapped into {} chart{}, covering {:.0f}% of {}", count, count == 1 ? "" : "s",
      100 * cover / static_cast<double>(groups.size()),
      groups.size() == 1 ? "the map" : fmt::format("{} tiles, which keep its textures' detail", groups.size()));
}

/// Whether each material needs a map of its own: since they have textures of their own on UVs that must be kept, or
/// since one unwrapped map would be too coarse for those.
bool needs_texture_sets(const Mesh& mesh, const AtlasOptions& options) {
  const std::vector<TextureSet> sets = texture_sets(mesh, true);
  const bool must_keep = options.unwrap == Unwrap::never;
  if (options.unwrap == Unwrap::always || sets.size() < 2 || (sets.size() > 16 && !must_keep)) return false;
  const auto texture_of = [&](const TextureSet& set) {
    return mesh.materials[mesh.parts[mesh.triangle_parts[set.triangles[0]]].material].base_colour_texture.texture;
  };
  const int first = texture_of(sets[0]);
  const std::vector<std::uint32_t> all = texture_sets(mesh, false)[0].triangles;
  const bool is_one_enough = must_keep ? first >= 0 && std::ranges::count(sets, first, texture_of) == std::ssize(sets)
                                       : tiles_for_own_textures(mesh, all, expected_cover) <= 1;
  return !is_one_enough &&
         !uv_fault(survey_uvs(mesh, mesh.map_uvs.empty() ? mesh.source_uvs : mesh.map_uvs, all)).empty();
}

/// Empty unless most materials have a usable layout of their own.
std::string texture_sets_hint(const Mesh& mesh, const std::vector<V2f>& uvs) {
  const std::vector<TextureSet> sets = texture_sets(mesh, true);
  if (sets.size() < 2 || sets.size() > max_tiles) return "";
  const std::size_t usable = std::ranges::count_if(
      sets, [&](const TextureSet& set) { return uv_fault(survey_uvs(mesh, uvs, set.triangles)).empty(); });
  if (2 * usable <= sets.size()) return "";
  return fmt::format("; --texture-sets would keep the layouts of {} of the {} materials", usable, sets.size());
}

void lay_out(const Mesh& mesh, const TextureSet& set, const AtlasOptions& options, Draft& draft, Journal& journal) {
  const std::vector<V2f>& uvs = mesh.map_uvs.empty() ? mesh.source_uvs : mesh.map_uvs;
  const std::string prefix = set.name.empty() ? "" : set.name + ": ";
  if (options.unwrap == Unwrap::always) {
    journal.notice(fmt::format("{}{}, as asked", prefix, unwrap_afresh(mesh, set, options, draft, journal)));
    return;
  }
  const UvSurvey survey = survey_uvs(mesh, uvs, set.triangles);
  const std::string fault = uv_fault(survey);
  const std::string reason = uvs.empty() ? "the mesh has no UVs" : "the UVs " + fault;
  // One material among several may have no UVs.
  const bool must_keep = options.unwrap == Unwrap::never && (survey.cover > 0 || set.name.empty() || uvs.empty());
  if (must_keep && !fault.empty()) {
    if (survey.cover == 0) fail("{}{}, so there is nothing to keep; leave out --unwrap never", prefix, reason);
    if (fault.starts_with("overlap")) {
      journal.notice(fmt::format("{}{}, so those places age alike, as their mean", prefix, reason));
    } else {
      journal.warn(fmt::format("{}{}, so the maps will be wrong there; leave out --unwrap never", prefix, reason));
    }
  }
  if (fault.empty() || must_keep) {
    journal.notice(prefix + keep_uvs(mesh, uvs, set, survey, options, draft));
    return;
  }
  journal.notice(fmt::format("{}{}: {}{}", prefix, reason, unwrap_afresh(mesh, set, options, draft, journal),
                             options.texture_sets || !set.name.empty() ? "" : texture_sets_hint(mesh, uvs)));
}

/// An instance can't share the texels of one that has none, so the first that ages takes its place.
void choose_texel_owners(std::vector<Part>& parts) {
  std::map<int, int> owners;
  for (int i = 0; i < std::ssize(parts); ++i) {
    const int family = std::exchange(parts[i].shares_with, -1);
    if (parts[i].occluder) continue;
    const auto [owner, is_first] = owners.try_emplace(family < 0 ? i : family, i);
    if (!is_first) parts[i].shares_with = owner->second;
  }
}

void lay_out_copies(const Mesh& mesh, Draft& draft) {
  std::optional<Counterparts> counterparts;
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const int owner = mesh.parts[mesh.triangle_parts[t]].shares_with;
    if (owner < 0) continue;
    if (!counterparts) counterparts.emplace(mesh);
    const auto match = counterparts->in_part(owner, t);
    if (!match) continue;
    draft.triangle_tiles[t] = draft.triangle_tiles[match->triangle];
    for (int k = 0; k < 3; ++k) {
      const std::uint32_t corner = 3 * match->triangle + (match->is_turned ? (3 - k) % 3 : k);
      draft.corner_uvs[3 * t + k] = draft.corner_uvs[corner];
      draft.corner_islands[3 * t + k] = draft.corner_islands[corner];
    }
  }
}

void check_tiles(const std::vector<Tile>& tiles, const AtlasOptions& options) {
  const char* remedy = options.texel_size ? "raise --texel-size" : "lower --resolution";
  if (tiles.size() > max_tiles) {
    fail("the map would have {} tiles, and the limit is {}; use --unwrap always without --texture-sets", tiles.size(),
         max_tiles);
  }
  std::uint64_t texels = 0;
  for (const Tile& tile : tiles) texels += tile.texel_count();
  if (texels > max_texels) {
    fail("the map would have {} texels in its {} tiles, and the limit is {}; {}", texels, tiles.size(), max_texels,
         remedy);
  }
  require_memory(memory_per_texel * static_cast<double>(texels), fmt::format("a map of {} texels", texels), remedy);
}

}  // namespace

void AtlasOptions::declare(Parameters& p) {
  p.add("resolution", resolution, fmt::format("texels along each tile's side; {} unless set", default_resolution))
      .range(least_resolution, max_resolution);
  p.add("texel-size", texel_size, "the size of a texel on the model, in place of --resolution").range(1e-9, 1e4);
  p.add_choice(
      "unwrap", unwrap, {"auto", "always", "never"},
      "when to make new UVs; auto keeps those that are usable, and never ages places that overlap as their mean");
  p.add("texture-sets", texture_sets, "give each material a map of its own, on its own UV layout");
}

Atlas make_atlas(Mesh& mesh, const AtlasOptions& options, Journal& journal) {
  if (options.resolution && options.texel_size) {
    fail_usage("--resolution and --texel-size both set the map's size; give only one");
  }
  choose_texel_owners(mesh.parts);
  const std::vector<TextureSet> sets = texture_sets(mesh, options.texture_sets || needs_texture_sets(mesh, options));
  // Each set takes a tile at least, so a map that is far too large is refused before any work.
  const int least = options.texel_size ? least_resolution : choose_resolution(options, 0);
  check_tiles(std::vector<Tile>(sets.size(), {"", 1001, least, least}), options);
  Draft draft;
  draft.corner_uvs.resize(3 * mesh.triangles.size(), V2f(0));
  draft.corner_islands.resize(draft.corner_uvs.size());
  draft.triangle_tiles.resize(mesh.triangles.size());
  for (const TextureSet& set : sets) {
    lay_out(mesh, set, options, draft, journal);
    check_tiles(draft.atlas.tiles, options);
  }
  if (options.texel_size) {
    journal.notice(fmt::format("a texel size of {} takes a resolution of {}", format_value(*options.texel_size),
                               std::ranges::max(draft.atlas.tiles, {}, &Tile::width).width));
  }

  lay_out_copies(mesh, draft);
  split_vertices(mesh, draft.corner_islands);
  mesh.map_uvs.resize(mesh.positions.size());
  for (std::uint32_t corner = 0; corner < draft.corner_uvs.size(); ++corner) {
    mesh.map_uvs[vertex_at(mesh.triangles, corner)] = draft.corner_uvs[corner];
  }
  mesh.triangle_tiles = std::move(draft.triangle_tiles);
  return draft.atlas;
}

}  // namespace patina
