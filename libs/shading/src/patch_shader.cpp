#include <numeric>

#include "map_exemplars.h"
#include "patch_runs.h"
#include "patina/maps/state_channels.h"
#include "patina/mesh/measures.h"
#include "shaded_surface.h"
#include "sharing.h"
#include "site_taps.h"

namespace patina {
namespace {

/// Shades up to `lane_count` patches of one part at a time. One thread uses it.
class PatchShader {
 public:
  explicit PatchShader(const SurfaceShader::Surface& surface)
      : surface_(surface), families_(surface.map.header.marks.size()) {
    const Channels& channels = surface.model.surface.channels;
    if (const auto baked = channels.find("exposure.Y"); baked != channels.end()) exposures_ = baked->second;
  }

  /// `order` picks the patches.
  void shade(std::span<const SurfacePatch> patches, std::span<const std::uint32_t> order, std::span<PatchShade> shades,
             std::span<float> masks, std::span<float> thickness_um) {
    const Evaluator::Model& model = surface_.model;
    for (std::size_t lane = 0; lane < lane_count; ++lane)
      patches_[lane] = patches[order[std::min(lane, order.size() - 1)]];
    const std::size_t part = model.mesh.triangle_parts[patches_[0].triangle];
    const PreparedStack& stack = surface_.stacks.of(part);
    for (std::size_t lane = 0; lane < order.size(); ++lane) {
      const auto& [triangle, weights, footprint_m] = patches_[lane];
      shades[order[lane]].source = model.source.at(triangle, weights, footprint_m);
      exposed_.points.own[lane] = metallic_roughness(shades[order[lane]].source);
    }
    if (model.mesh.parts[part].occluder) return shade_unaged(order, shades, masks, thickness_um);
    place(surface_.frames[part], stack.base || !stack.layers.empty() || surface_.beneath != nullptr);
    find_sites();
    tilt_normals(order, shades);
    const MapExemplars::Laid exemplar = surface_.beneath != nullptr
                                            ? surface_.beneath->lay(part, micro_, taps_, exposed_.points.own)
                                            : MapExemplars::Laid{};
    sample_marks(stack);
    runs_.place(patches_, taps_, pieces_ ? pieces_->below_m * (1 / surface_.frames[part].scale) : Lanes(1e9F));
    exposed_.layers.resize(stack.layers.size());
    for (std::size_t i = 0; i < stack.layers.size(); ++i) {
      const StackLayer& layer = stack.layers[i];
      exposed_.layers[i] = shared(layer.channel);
      if (layer.heeds_holes) exposed_.layers[i].near_holes = surface_.marks.nearness_to_holes(layer.channel, families_);
    }
    if (!thickness_um.empty())
      report(stack, order, thickness_um, [&](std::size_t i) { return exposed_.layers[i].mean_um(); });
    exposed_.points.polish = taps_.mean_of(surface_.map.polish, 1);
    const std::optional<PieceTint> built =
        pieces_ && pieces_->built.any_positive()
            ? std::optional(PieceTint(*pieces_, surface_.frames[part].pieces->pattern(), stack.base_colour))
            : std::nullopt;
    exposed_.expose(stack, &micro_, built ? &*built : nullptr, !masks.empty());

    const std::array<Shade, lane_count> lit = stack.optics.shade(exposed_.points, !masks.empty());
    const Lanes height_um = exposed_.height_um - shared(stack.loss).mean_um() * (built ? pieces_->lodging : 1);
    const Lanes exposure = exposures_.empty() ? 1 : taps_.mean_of(exposures_, 1);
    for (std::size_t lane = 0; lane < order.size(); ++lane) {
      PatchShade& shade = shades[order[lane]];
      shade.shade = lit[lane];
      shade.height_um = height_um[lane] + exemplar.height_um[lane];
      shade.exposure = exposure[lane];
      shade.shade.finish.bare = exposed_.bare[lane] * (1 - exemplar.cover[lane]);
    }
    if (!masks.empty()) report(stack, order, masks, [&](std::size_t i) { return exposed_.points.layers[i].mask; });
  }

 private:
  void shade_unaged(std::span<const std::uint32_t> order, std::span<PatchShade> shades, std::span<float> masks,
                    std::span<float> thickness_um) const {
    const std::size_t count = surface_.map.layers.size();
    for (const std::uint32_t patch : order) {
      const MetallicRoughness look = metallic_roughness(shades[patch].source);
      shades[patch] = {{appearance_of(look), {.sheen = (1 - look.metalness) * look.specular}}, shades[patch].source};
      for (const std::span<float> values : {masks, thickness_um}) {
        if (!values.empty()) std::fill_n(values.data() + patch * count, count, 0.0F);
      }
    }
  }

  void place(const RestFrame& frame, bool has_noise) {
    const Mesh& mesh = surface_.model.mesh;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const SurfacePatch& patch = patches_[lane];
      const Triangle& triangle = mesh.triangles[patch.triangle];
      frame.place(micro_, lane, interpolate(mesh.positions, triangle, patch.weights),
                  interpolate(mesh.normals, triangle, patch.weights), patch.footprint_m);
      texel_m_[lane] = surface_.model.texel_widths_m[patch.triangle] * frame.scale + 1e-9F;
    }
    pieces_ = frame.lay_out(micro_);
    for (std::size_t lane = 0; lane < lane_count && !surface_.grain.empty(); ++lane) {
      const bool is_built = pieces_ && pieces_->built[lane] > 0;
      set_lane(micro_.grain, lane,
               is_built ? lane_of(micro_.along, lane) : frame.direction(surface_.grain[patches_[lane].triangle]));
    }
    micro_.octave_count = 0;
    if (has_noise) surface_.noise.draw(micro_);
  }

  void find_sites() {
    const Evaluator::Model& model = surface_.model;
    taps_.clear();
    const std::array<Lanes, 2> jitter = texel_jitter(micro_, texel_m_);
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const SurfacePatch& patch = patches_[lane];
      const std::size_t tile = model.mesh.triangle_tiles[patch.triangle];
      const V2f uv = interpolate(model.mesh.map_uvs, model.mesh.triangles[patch.triangle], patch.weights);
      const SiteBlend blend = model.lookup.at(tile, uv, {jitter[0][lane], jitter[1][lane]});
      if (blend.sites[0] == no_site) continue;
      if (const float texels = micro_.footprint_m[lane] / texel_m_[lane]; texels > 2.5F) {
        const SiteGrid grid = model.lookup.grid(tile, uv, texels, patch.footprint_m, SiteTaps::most_a_side);
        for (const Site site : grid.taps()) taps_.add(lane, site, grid.weight());
        continue;
      }
      for (std::size_t i = 0; i < blend.sites.size(); ++i) taps_.add(lane, blend.sites[i], blend.weights[i]);
    }
    taps_.finish();
  }

  /// By the shape of the finer mesh that the layers were transferred from, if any.
  void tilt_normals(std::span<const std::uint32_t> order, std::span<PatchShade> shades) const {
    const Channels& state = surface_.map.state;
    if (!state.contains(tilt_channels[0])) return;
    for (int axis = 0; axis < 3; ++axis) {
      const Lanes tilt = taps_.mean([&values = state.at(tilt_channels[axis])](Site site) { return values[site]; });
      for (std::size_t lane = 0; lane < order.size(); ++lane) shades[order[lane]].source.normal[axis] += tilt[lane];
    }
    for (const std::uint32_t patch : order) shades[patch].source.normal.normalize();
  }

  void sample_marks(const PreparedStack& stack) {
    for (const std::size_t family : stack.families) {
      const Lanes dose = taps_.mean([doses = surface_.marks.doses(family)](Site site) {
        return doses[site] > 0 ? std::min(doses[site], 1e30F) : 0;
      });
      surface_.marks.sample(family, micro_, dose, families_[family]);
    }
  }

  SharedLayer shared(const ZonedChannel& channel) {
    return vectorised([&] {
      Lanes mean_um = taps_.mean_of(channel.values_um, thickest_um);
      if (channel.run_gathering != 0 && mean_um.any_positive()) mean_um = mean_um * runs_.factor(channel.run_gathering);
      if (channel.zones.empty() || !mean_um.any_positive()) return SharedLayer{0, mean_um};
      const Lanes mean_weight = taps_.mean(
          [sites = surface_.marks.at_sites(channel)](Site site) { return sites[site].kept * sites[site].weight; });
      return share_out(channel, mean_um, mean_weight, surface_.marks.coverage(channel, families_));
    });
  }

  /// Writes a number for each of the map's layers and each patch.
  template <class Value>
  void report(const PreparedStack& stack, std::span<const std::uint32_t> order, std::span<float> values,
              const Value& of_layer) const {
    const std::size_t count = surface_.map.layers.size();
    if (stack.layers.size() < count) {
      for (const std::uint32_t patch : order) std::fill_n(values.data() + patch * count, count, 0.0F);
    }
    for (std::size_t i = 0; i < stack.layers.size(); ++i) {
      const Lanes lanes = of_layer(i);
      for (std::size_t lane = 0; lane < order.size(); ++lane)
        values[order[lane] * count + stack.layers[i].channel.index] = lanes[lane];
    }
  }

  const SurfaceShader::Surface& surface_;
  std::span<const float> exposures_;
  std::array<SurfacePatch, lane_count> patches_;
  Lanes texel_m_;
  MicroPatches micro_;
  std::optional<PieceDetail> pieces_;
  SiteTaps taps_;
  PatchRuns runs_{surface_.model};
  std::vector<FamilyLanes> families_;
  StackInPatches exposed_;
};

}  // namespace

void shade_patches(const SurfaceShader::Surface& surface, std::span<const SurfacePatch> patches,
                   std::span<PatchShade> shades, std::span<float> masks, std::span<float> thickness_um) {
  const auto part_of = [&](std::uint32_t patch) { return surface.model.mesh.triangle_parts[patches[patch].triangle]; };
  std::vector<std::uint32_t> order(patches.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(order, {}, part_of)) std::ranges::stable_sort(order, {}, part_of);
  PatchShader run(surface);
  std::optional<PatchShader> on_exemplars;
  if (surface.exemplars) on_exemplars.emplace(surface.exemplars->above());
  for_each_run(
      0, order.size(), [&](std::size_t i) { return part_of(order[i]); },
      [&](std::size_t part, std::size_t first, std::size_t count) {
        const std::span<const std::uint32_t> picked = std::span(order).subspan(first, count);
        const bool has_exemplar = on_exemplars && surface.exemplars->shows_on(part);
        if (!has_exemplar || !masks.empty() || !thickness_um.empty())
          run.shade(patches, picked, shades, masks, thickness_um);
        if (has_exemplar) on_exemplars->shade(patches, picked, shades, {}, {});
      });
}

}  // namespace patina
