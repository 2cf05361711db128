#include "sharing.h"

#include "layer_optics.h"

namespace patina {
namespace {

/// Less than this of a visible layer counts as none.
constexpr float least_visibility = 2e-4F;

Lanes where_positive(const Lanes& test, const Lanes& yes, const Lanes& no) {
  Lanes chosen;
  for (std::size_t lane = 0; lane < lane_count; ++lane) chosen[lane] = test[lane] > 0 ? yes[lane] : no[lane];
  return chosen;
}

/// The zones of a family are nested, so a patch can be put in order from the middle of its marks outward. A layer in
/// spots is thick at the start of that order, and one with holes at its end.
struct CoverInterval {
  Lanes from;
  Lanes to;

  static CoverInterval of(const StackLayer& layer, const Lanes& share) {
    return layer.channel.has_holes ? CoverInterval{1 - share, 1} : CoverInterval{0, share};
  }
};

/// How much of an interval is visible through some layers.
Lanes visibility_of(const CoverInterval& interval, std::span<const std::size_t> above, const PreparedStack& stack,
                    const std::vector<SharedLayer>& layers) {
  if (above.empty()) return max(interval.to - interval.from, 0);
  const SharedLayer& layer = layers[above.front()];
  const Lanes open = visibility_of(interval, above.subspan(1), stack, layers);
  if (!layer.opacity.any_positive()) return open;
  const CoverInterval thick = CoverInterval::of(stack.layers[above.front()], layer.share);
  const CoverInterval both{max(interval.from, thick.from), min(interval.to, thick.to)};
  return open - layer.opacity * visibility_of(both, above.subspan(1), stack, layers);
}

/// The thick part's share of what is visible of a layer. A primer that is whole but for the paint's own chips covers
/// most of a patch, and none of what shows.
Lanes visible_share(std::size_t index, const PreparedStack& stack, const std::vector<SharedLayer>& layers) {
  const Lanes& share = layers[index].share;
  const std::vector<std::size_t>& above = stack.layers[index].nested;
  if (above.empty() || !(1 - share).any_positive()) return share;
  const Lanes thick =
      visibility_of(CoverInterval::of(stack.layers[index], share), above, stack, layers) + least_visibility * share;
  return where_positive(1 - share,
                        min(max(thick / (visibility_of({0, 1}, above, stack, layers) + least_visibility), 0), 1), 1);
}

/// Gathers a thin layer into islands that hide their ground, and keeps the share of the ground that it hides in all.
/// Returns the height that this adds.
Lanes gather(const StackLayer& layer, const LayerOptics& optics, const MicroPatches& patches, Lanes& thickness_um) {
  const Lanes even = optics.opacity(thickness_um);
  const Lanes is_thin = min(thickness_um, 1 - least_visibility - even);
  if (!is_thin.any_positive()) return 0;
  const Lanes gathered = blend(even, layer.microstructure.islands(patches, even), layer.material->patchiness);
  const Lanes rise = where_positive(is_thin, thickness_um * (gathered / max(even, 1e-5F) - 1), 0);
  thickness_um = where_positive(is_thin, optics.thickness_for(min(gathered, 1 - least_visibility)), thickness_um);
  return rise;
}

/// How much of a material's relief shows through what lies on it.
Lanes relief_through(const Microstructure& microstructure, const Lanes& above_um) {
  return max(1 - above_um * (1 / (6 * microstructure.relief_um() + 1e-3F)), 0);
}

/// A lifted rim shades a line a few times as wide as it is high. The patches that it crosses are partly coated.
Lanes lip_shadow(const StackLayer& layer, const SharedLayer& shared, const Lanes& footprint_m) {
  const Lanes line = min(min(layer.material->lip_um, 2 * shared.thick_um) * 2.5e-6F / footprint_m, 0.55F);
  return 1 - line * 4 * shared.share * (1 - shared.share);
}

}  // namespace

SharedLayer share_out(const ZonedChannel& channel, const Lanes& mean_um, const Lanes& mean_weight,
                      const MarkCoverage<Lanes>& coverage) {
  // What the marks could hold only by standing taller than they do, lies evenly.
  constexpr float tallest_mark_um = 3000;
  constexpr float as_declared = 1.01F;  // the weights are thicknesses then; a map may be stored in half floats
  const Lanes intact_um =
      min(mean_um / max(mean_weight, 1e-12F), channel.is_filled ? as_declared : 2 * mean_um + tallest_mark_um);
  const Lanes even_um =
      where_positive(mean_um - intact_um * mean_weight - 1e-4F * mean_um, mean_um - intact_um * mean_weight, 0);
  const Lanes& share = channel.has_holes ? coverage.kept : coverage.spotted;
  const Lanes outside = channel.has_holes ? 0 : channel.elsewhere;
  const Lanes thin_um = even_um + intact_um * outside;
  const Lanes excess_um = intact_um * max(coverage.kept * coverage.weight - outside, 0) / max(share, 1e-9F);
  return {thin_um, thin_um + excess_um, where_positive(excess_um, share, 1)};
}

const MicroDetail& StackInPatches::base_detail(const PreparedStack& stack, const MicroPatches& patches) {
  if (!base_detail_) base_detail_ = stack.base ? stack.base->detail(patches, 1e9F, 0) : MicroDetail();
  return *base_detail_;
}

Lanes StackInPatches::holding(const PreparedStack& stack, const MicroPatches& patches, const Lanes& base_share) {
  Lanes holds;
  Lanes open = 1;
  for (std::size_t index = layers.size(); index-- > 0;) {
    const Microstructure& microstructure = stack.layers[index].microstructure;
    const SharedLayer& shared = layers[index];
    if (!microstructure.holds_deposits() || !shared.thick_um.any_positive()) continue;
    MicroDetail& detail = points.layers[index].detail =
        microstructure.detail(patches, shared.thick_um * 0.5F, shared.near_holes);
    const Lanes covered = open * shared.share * stack.optics.layer(index).takeover(shared.thick_um);
    holds = holds + covered * detail.holds;
    open = open - covered;
  }
  const Lanes shown = where_positive(open - 0.01F, base_share, 0);
  if (!stack.base || !stack.base->holds_deposits() || !shown.any_positive()) return holds + open;
  return holds + open * blend(1, base_detail(stack, patches).holds, shown);
}

void StackInPatches::expose(const PreparedStack& stack, const MicroPatches* patches, const PieceTint* pieces) {
  points.layers.resize(layers.size());
  base_detail_.reset();
  const Lanes base_share = stack.shows_base ? 1 : pieces != nullptr ? pieces->detail.built : 0;
  const Lanes holds =
      patches != nullptr ? holding(stack, *patches, base_share) * (pieces != nullptr ? pieces->detail.lodging : 1) : 1;
  Lanes visibility = 1;
  Lanes above_um;
  Lanes relief_um;
  Lanes uncovered = 1;
  bare = 0;
  height_um = 0;
  points.shadow = 1;
  for (std::size_t index = layers.size(); index-- > 0;) {
    const StackLayer& layer = stack.layers[index];
    const LayerOptics& optics = stack.optics.layer(index);
    SharedLayer& shared = layers[index];
    LayerPoints& laid = points.layers[index];
    laid.thick_um = laid.thin_um = laid.mask = shared.opacity = 0;
    if (!shared.thick_um.any_positive()) continue;

    const bool has_detail = patches != nullptr && layer.microstructure.holds_deposits();
    if (!has_detail) laid.detail = {};
    const Lanes even_um = shared.mean_um();
    if (patches != nullptr) {
      if (layer.material->lodging > 0) {
        const Lanes factor = max(blend(1, holds, layer.material->lodging), 0.02F);
        shared.thick_um = shared.thick_um * factor;
        shared.thin_um = shared.thin_um * factor;
      }
      const Lanes relief = max(relief_through(layer.microstructure, above_um), visibility);
      const Lanes is_needed = min(relief, shared.thick_um);
      if (!layer.microstructure.is_empty() && is_needed.any_positive()) {
        if (!has_detail) laid.detail = layer.microstructure.detail(*patches, shared.thick_um * 0.5F, shared.near_holes);
        relief_um = relief_um + laid.detail.height_um * relief * shared.share;
        const Lanes factor = where_positive(visibility, laid.detail.thickness, 1);
        shared.thick_um = shared.thick_um * factor;
        shared.thin_um = shared.thin_um * factor;
      }
      if (layer.material->patchiness > 0) {
        relief_um = relief_um + gather(layer, optics, *patches, shared.thick_um) * shared.share;
        if (shared.thin_um.any_positive()) gather(layer, optics, *patches, shared.thin_um);
      }
      const Lanes curl = shared.near_holes * shared.near_holes * shared.share;
      height_um = height_um + curl * min(layer.material->lip_um, 2 * shared.thick_um);
      if (layer.heeds_holes) points.shadow = points.shadow * lip_shadow(layer, shared, patches->footprint_m);
    }
    height_um = height_um + even_um;
    above_um = above_um + even_um;

    laid.share = visible_share(index, stack, layers);
    laid.thin_um = where_positive(visibility, shared.thin_um, 0);
    laid.thick_um = where_positive(visibility, shared.thick_um, 0);
    const bool has_thin = shared.thin_um.any_positive();
    const auto in_patch = [&](Lanes (LayerOptics::*of)(const Lanes&) const) {
      return blend(has_thin ? (optics.*of)(shared.thin_um) : Lanes(0), (optics.*of)(shared.thick_um), laid.share);
    };
    laid.mask = in_patch(&LayerOptics::opacity);
    if (!layer.channel.zones.empty() && !optics.is_clear())
      shared.opacity = optics.opacity(max(shared.thick_um - shared.thin_um, 0));
    if (index == stack.optics.look_layer()) bare = uncovered * laid.mask;
    uncovered = uncovered * (1 - max(laid.mask, in_patch(&LayerOptics::takeover)));
    visibility = visibility * (1 - in_patch(&LayerOptics::hiding));
    visibility = where_positive(visibility - least_visibility, visibility, 0);
  }
  if (!stack.optics.look_layer()) bare = uncovered;

  points.base = {};
  if (patches != nullptr && stack.base && !stack.base->is_empty()) {
    const Lanes relief = max(relief_through(*stack.base, above_um), visibility) * base_share;
    if (relief.any_positive()) {
      const MicroDetail& detail = base_detail(stack, *patches);
      const Lanes shown = visibility * base_share;
      relief_um = relief_um + detail.height_um * relief;
      for (int c = 0; c < 3; ++c) points.base.tint[c] = where_positive(shown, detail.tint[c], 1);
      points.base.roughness = where_positive(shown, detail.roughness, 1);
    }
  }
  height_um = height_um + relief_um * (1 - points.polish);
  if (pieces == nullptr) return;
  for (int c = 0; c < 3; ++c) points.base.tint[c] = points.base.tint[c] * pieces->tint[c];
  points.shadow = points.shadow * pieces->detail.shadow;
  height_um = height_um + pieces->detail.height_um;
}

}  // namespace patina
