#include "patina/transfer/transfer.h"

#include "carried_header.h"
#include "patina/core/memory.h"
#include "patina/core/parallel.h"
#include "patina/maps/state_channels.h"
#include "resampling.h"

namespace patina {
namespace {

/// As when only the pose or the surroundings have changed. Then nothing need be blurred.
bool has_same_sites(MappedMesh source, MappedMesh target, const MeshMatch& match) {
  if (*source.map.layout != *target.map.layout) return false;
  for (std::size_t t = 0; t < match.triangles.size(); ++t) {
    if (target.mesh.parts[target.mesh.triangle_parts[t]].occluder) continue;
    const auto [twin, is_turned] = match.triangles[t];
    if (twin == no_triangle || is_turned || source.mesh.triangle_tiles[twin] != target.mesh.triangle_tiles[t])
      return false;
    const auto uv_in = [](const Mesh& mesh) { return [&mesh](std::uint32_t vertex) { return mesh.map_uvs[vertex]; }; };
    if (!std::ranges::equal(source.mesh.triangles[twin], target.mesh.triangles[t], {}, uv_in(source.mesh),
                            uv_in(target.mesh)))
      return false;
  }
  return true;
}

void tell_of_match(MappedMesh source, MappedMesh target, const MeshMatch& match, Journal& journal) {
  float distance_m = 0;
  bool has_only_twins = true;
  double real_scale = 1;
  for (std::size_t i = 0; i < match.parts.size(); ++i) {
    const PartMatch& part = match.parts[i];
    if (part.donors.empty()) continue;
    if (part.is_bent) {
      journal.warn(fmt::format("'{}' is bent or mirrored; its layers follow it, but single marks fall in other places",
                               target.mesh.parts[i].object));
    }
    distance_m = std::max(distance_m, part.distance_m);
    has_only_twins = has_only_twins && part.is_twin;
    real_scale = target.mesh.detail_scale / (part.scale() * source.mesh.detail_scale);
  }
  journal.notice(has_only_twins ? "the meshes have the same triangles, so the layers follow them in any pose"
                                : fmt::format("the meshes lie within {:.3g} m of each other", distance_m));
  if (std::abs(real_scale - 1) > 0.05) {
    journal.warn(fmt::format("the object is {:.3g} times as large in this bake as where it aged, and so are its marks",
                             real_scale));
  }
}

}  // namespace

struct Transfer::Links {
  EvaluatedMesh source;
  EvaluatedMesh target;
  Journal& journal;
  MeshMatch match{};
  std::optional<Projection> projection{};  ///< none if the sites are the same

  std::vector<std::vector<float>> carry(std::span<const std::span<const float>> channels) const {
    require_memory(4.0 * static_cast<double>(channels.size() * (source.map.site_count() + target.map.site_count())),
                   "this transfer", "bake at a lower resolution");
    if (projection) return resample(source, projection->patches, channels);
    std::vector<std::vector<float>> copies;
    for (const std::span<const float> values : channels) copies.emplace_back(values.begin(), values.end());
    return copies;
  }

  /// A layer is 0 thick on a part whose stack doesn't have it, even along a border with one that has.
  void confine_to_stacks(ThicknessMap& map) const {
    for (Layer& layer : map.layers) {
      std::vector<char> has_it;
      for (const Stack& stack : map.header.stacks) has_it.push_back(std::ranges::count(stack.layers, layer.name) > 0);
      parallel_for(layer.thickness_um.size(), [&](std::size_t site) {
        if (has_it[target.map.parts[site]] == 0) layer.thickness_um[site] = 0;
      });
    }
  }

  /// Turns the tilts of an earlier transfer to the target's pose, and adds this one's.
  void add_tilts(Channels& state) const {
    const bool has_new = projection && !projection->tilts.empty();
    if (!has_new && !state.contains(tilt_channels[0])) return;
    std::array<std::span<float>, 3> tilts;
    for (int axis = 0; axis < 3; ++axis) {
      state[tilt_channels[axis]].resize(target.map.site_count());
      tilts[axis] = state[tilt_channels[axis]];
    }
    std::vector<Imath::M44f> turns;
    for (const PartMatch& part : match.parts) turns.emplace_back(part.to_source.transposed() / part.scale());
    parallel_for(target.map.site_count(), [&](std::size_t site) {
      V3f tilt;
      turns[target.map.parts[site]].multDirMatrix(V3f(tilts[0][site], tilts[1][site], tilts[2][site]), tilt);
      if (has_new) tilt += projection->tilts[site];
      for (int axis = 0; axis < 3; ++axis) tilts[axis][site] = tilt[axis];
    });
  }
};

void TransferOptions::declare(Parameters& p) {
  p.add("max-distance", max_distance, "how far apart the two meshes may lie; % is of the aged one's diagonal")
      .range(1e-9, 1e6);
}

Transfer::Transfer(MappedMesh from, MappedMesh onto, const TransferOptions& options, Journal& journal)
    : links_(new Links{{from, journal}, {onto, journal}, journal}) {
  MeshMatch& match = links_->match = match_twins(from.mesh, onto.mesh);
  unmatch_reordered(from.mesh, onto.mesh, match);
  if (!has_same_sites(from, onto, match)) {
    const MeshTracer tracer(from.mesh);
    match_by_place(from.mesh, tracer, onto.mesh, options, match, journal);
    links_->projection = project_sites(links_->source, tracer, links_->target, match);
  }
  tell_of_match(from, onto, match, journal);
}

Transfer::~Transfer() = default;

bool Transfer::needs_channel(std::string_view channel) {
  return Evaluator::needs_channel(channel);
}

ThicknessHeader Transfer::carry(const ThicknessHeader& header) const {
  return carried_header(header, links_->source, links_->target, links_->match, links_->journal);
}

ThicknessMap Transfer::carry(const ThicknessMap& layers) const {
  if (*layers.layout != *links_->source.map.layout) fail("the thickness map's texels are not the surface's");
  ThicknessMap map{carry(layers.header), links_->target.map.layout, {}, {}, {}, {}, layers.budgets};
  std::vector<std::span<const float>> channels{layers.loss_um, layers.polish};
  for (const Layer& layer : layers.layers) channels.emplace_back(layer.thickness_um);
  for (const auto& channel : layers.state) channels.emplace_back(channel.second);

  std::vector<std::vector<float>> carried = links_->carry(channels);
  auto next = std::make_move_iterator(carried.begin());
  map.loss_um = *next++;
  map.polish = *next++;
  for (const Layer& layer : layers.layers) map.layers.push_back({layer.name, layer.material, *next++});
  for (const auto& channel : layers.state) map.state[channel.first] = *next++;
  links_->confine_to_stacks(map);
  links_->add_tilts(map.state);
  return map;
}

std::vector<float> Transfer::carry(std::span<const float> values) const {
  return std::move(links_->carry(std::array{values}).front());
}

}  // namespace patina
