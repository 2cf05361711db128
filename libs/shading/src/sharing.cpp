#include "sharing.h"

#include <utility>

#include "layer_optics.h"

namespace patina {
namespace {

/// Less than this of a visible layer counts as none.
constexpr float least_visibility = 2e-4F;

/// A layer's microstructure fades out as its visibility falls from twice this to this. Its relief does so by its slope
/// across a patch, which is a quarter of a step of an 8-bit normal.
constexpr float least_detailed_visibility = 3e-3F;
constexpr float least_detailed_slope = 2e-3F;

/// Gathers a thin layer into islands that hide their ground, and keeps the share of the ground that it hides in all.
/// Returns the height that this adds.
Lanes gather(const StackLayer& layer, const LayerOptics& optics, const MicroPatches& patches, const Lanes& strength,
             Lanes& thickness_um) {
  return vectorised([&] {
    const Lanes even = optics.opacity(thickness_um);
    const Lanes is_thin = min(min(thickness_um, strength), 1 - least_visibility - even);
    if (!is_thin.any_positive()) return Lanes(0);
    const Lanes gathered =
        blend(even, layer.microstructure.islands(patches, even), layer.material->patchiness * strength);
    const Lanes rise = where_positive(is_thin, thickness_um * (gathered / max(even, 1e-5F) - 1), 0);
    thickness_um = where_positive(is_thin, optics.thickness_for(min(gathered, 1 - least_visibility)), thickness_um);
    return rise;
  });
}

/// How much of a relief shows through what lies on it.
[[gnu::always_inline]] inline Lanes relief_through(const Lanes& relief_um, const Lanes& above_um) {
  return max(1 - above_um / (6 * relief_um + 1e-3F), 0);
}

}  // namespace

SharedLayer share_out(const ZonedChannel& channel, const Lanes& mean_um, const Lanes& mean_weight,
                      const MarkCoverage<Lanes>& coverage) {
  return vectorised([&] {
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
    return SharedLayer{thin_um, thin_um + excess_um, where_positive(excess_um, share, 1)};
  });
}

const MicroDetail& StackInPatches::base_detail(const PreparedStack& stack, const MicroPatches& patches) {
  if (!base_detail_) base_detail_ = stack.base ? stack.base->detail(patches, 1e9F, 0) : MicroDetail();
  return *base_detail_;
}

const MicroDetail& StackInPatches::layer_detail(const PreparedStack& stack, std::size_t index,
                                                const MicroPatches& patches) {
  SharedLayer& shared = layers[index];
  MicroDetail& detail = points.layers[index].detail;
  if (!std::exchange(shared.has_detail, true))
    detail = stack.layers[index].microstructure.detail(patches, shared.thick_um * 2, shared.near_holes);
  return detail;
}

Lanes StackInPatches::holding(const PreparedStack& stack, const MicroPatches& patches, const Lanes& base_share) {
  return vectorised([&] {
    constexpr float least_say = 0.01F;
    Lanes holds;
    Lanes open = 1;
    for (std::size_t index = layers.size(); index-- > 0;) {
      if (!stack.layers[index].microstructure.holds_deposits()) continue;
      const SharedLayer& shared = layers[index];
      const Lanes covered = open * shared.share * stack.optics.layer(index).takeover(shared.thick_um);
      const Lanes say = max(covered - least_say, 0);
      holds = holds + covered;
      if (say.any_positive()) holds = holds + say * (layer_detail(stack, index, patches).holds - 1);
      open = open - covered;
    }
    const Lanes say = max(open - least_say, 0) * base_share;
    if (!stack.base || !stack.base->holds_deposits() || !say.any_positive()) return holds + open;
    return holds + open + say * (base_detail(stack, patches).holds - 1);
  });
}

Lanes StackInPatches::roughen(const PreparedStack& stack, std::size_t index, const MicroPatches& patches,
                              const Lanes& seen) {
  return vectorised([&] {
    const StackLayer& layer = stack.layers[index];
    SharedLayer& shared = layers[index];
    const Lanes tallest_um = min(shared.thick_um * 2, layer.microstructure.relief_um());
    const Lanes through = max(relief_through(tallest_um, above_um_), visibility_);
    const Lanes slope = through * tallest_um * 1e-6F / (patches.footprint_m + 1e-9F);
    const Lanes strength =
        min(max(max(seen * (1 / least_detailed_visibility), slope * (1 / least_detailed_slope)) - 1, 0), 1);
    Lanes relief_um;
    Lanes factor = layer.material->lodging > 0 ? max(blend(1, holds_, layer.material->lodging), 0.02F) : 1;
    if (shared.has_detail || (!layer.microstructure.is_empty() && strength.any_positive())) {
      const MicroDetail& detail = layer_detail(stack, index, patches);
      relief_um = detail.height_um * through * strength;
      factor = where_positive(seen, factor * blend(1, detail.thickness, strength), factor);
      MicroDetail& laid = points.layers[index].detail;
      for (Lanes* own : {&laid.tint[0], &laid.tint[1], &laid.tint[2], &laid.roughness}) *own = blend(1, *own, strength);
    }
    shared.thick_um = shared.thick_um * factor;
    shared.thin_um = shared.thin_um * factor;
    if (layer.material->patchiness > 0 && strength.any_positive()) {
      const LayerOptics& optics = stack.optics.layer(index);
      relief_um = relief_um + gather(layer, optics, patches, strength, shared.thick_um);
      if (shared.thin_um.any_positive()) gather(layer, optics, patches, strength, shared.thin_um);
    }
    if (layer.heeds_holes) {
      const Lanes lip_um = min(layer.material->lip_um, 2 * shared.thick_um);
      height_um = height_um + shared.near_holes * shared.near_holes * shared.share * lip_um;
      // A lifted rim shades a line a few times as wide as it is high. The patches that it crosses are partly coated.
      const Lanes line = min(lip_um * 2.5e-6F / patches.footprint_m, 0.55F);
      points.shadow = points.shadow * (1 - line * 4 * shared.share * (1 - shared.share));
    }
    return relief_um * shared.share;
  });
}

// A primer that is whole but for the paint's own chips covers most of a patch, and none of what shows. The zones of a
// family are nested, so a patch can be put in order from the middle of its marks outward. A layer in spots is thick
// before its edge in that order, and one with holes after it. What the layers above let through steps at their edges.
Lanes StackInPatches::visible_share(const PreparedStack& stack, std::size_t index, const Lanes& seen) {
  return vectorised([&] {
    const Lanes share = layers[index].share;
    const Lanes is_partial = min(min(share, 1 - share), seen);
    if (!is_partial.any_positive()) return share;
    const auto has_holes = [&](std::size_t i) { return stack.layers[i].channel.has_holes; };
    Lanes first = 1;
    screens_.clear();
    for (const std::size_t above : stack.layers[index].nested) {
      if (!min(layers[above].opacity, is_partial).any_positive()) continue;
      screens_.push_back(above);
      if (!has_holes(above)) first = first * (1 - layers[above].opacity);
    }
    const Lanes& cut = layers[index].edge;
    Lanes before = first * cut;
    Lanes whole = first;
    for (const std::size_t i : screens_) {
      Lanes step = layers[i].opacity * (has_holes(i) ? -1.0F : 1.0F);
      for (const std::size_t k : screens_) {
        if (k == i) continue;
        // Edges that meet are passed in the layers' order.
        const Lanes is_passed =
            k < i ? where_positive(layers[k].edge - layers[i].edge, 0, 1) : layers[i].edge - layers[k].edge;
        const Lanes dimmed = step * (1 - layers[k].opacity);
        step = has_holes(k) ? where_positive(is_passed, dimmed, step) : where_positive(is_passed, step, dimmed);
      }
      before = before + step * max(cut - layers[i].edge, 0);
      whole = whole + step * (1 - layers[i].edge);
    }
    const Lanes thick = (has_holes(index) ? whole - before : before) + least_visibility * share;
    const Lanes visible = min(max(thick / (whole + least_visibility), 0), 1);
    return where_positive(is_partial, blend(share, visible, min(seen * (0.25F / least_visibility), 1)), share);
  });
}

void StackInPatches::lay(const PreparedStack& stack, std::size_t index, const Lanes& seen) {
  vectorised([&] {
    const LayerOptics& optics = stack.optics.layer(index);
    const ZonedChannel& channel = stack.layers[index].channel;
    SharedLayer& shared = layers[index];
    LayerPoints& laid = points.layers[index];
    shared.edge = channel.has_holes ? 1 - shared.share : shared.share;
    laid.share = visible_share(stack, index, seen);
    laid.thin_um = where_positive(seen, shared.thin_um, 0);
    laid.thick_um = where_positive(seen, shared.thick_um, 0);
    if (!shared.has_detail) laid.detail = {};

    const bool has_thin = shared.thin_um.any_positive();
    laid.mask = blend(has_thin ? optics.opacity(shared.thin_um) : 0, optics.opacity(shared.thick_um), laid.share);
    if (index == stack.optics.look_layer()) bare = where_positive(seen, uncovered_ * laid.mask, 0);
    if (!seen.any_positive()) return;
    const Lanes is_partial = min(min(shared.share, 1 - shared.share), seen);
    if (!optics.is_clear() && is_partial.any_positive())
      shared.opacity = where_positive(is_partial, optics.opacity(max(shared.thick_um - shared.thin_um, 0)), 0);
    const Lanes taken = blend(has_thin ? optics.takeover(laid.thin_um) : 0, optics.takeover(laid.thick_um), laid.share);
    uncovered_ = uncovered_ * (1 - where_positive(seen, max(laid.mask, taken), 0));
    visibility_ =
        visibility_ * (1 - blend(has_thin ? optics.hiding(laid.thin_um) : 0, optics.hiding(laid.thick_um), laid.share));
    visibility_ = where_positive(visibility_ - least_visibility, visibility_, 0);
  });
}

Lanes StackInPatches::expose_base(const PreparedStack& stack, const MicroPatches& patches, const Lanes& base_share) {
  return vectorised([&] {
    const Lanes relief = max(relief_through(stack.base->relief_um(), above_um_), visibility_) * base_share;
    if (!relief.any_positive()) return Lanes(0);
    const MicroDetail& detail = base_detail(stack, patches);
    const Lanes shown = visibility_ * base_share;
    for (int c = 0; c < 3; ++c) points.base.tint[c] = where_positive(shown, detail.tint[c], 1);
    points.base.roughness = where_positive(shown, detail.roughness, 1);
    return detail.height_um * relief;
  });
}

void StackInPatches::expose(const PreparedStack& stack, const MicroPatches* patches, const PieceTint* pieces,
                            bool with_masks) {
  vectorised([&] {
    points.layers.resize(layers.size());
    base_detail_.reset();
    const Lanes base_share = stack.shows_base ? 1 : pieces != nullptr ? pieces->detail.built : 0;
    if (patches != nullptr)
      holds_ = holding(stack, *patches, base_share) * (pieces != nullptr ? pieces->detail.lodging : 1);
    visibility_ = uncovered_ = points.shadow = 1;
    above_um_ = bare = height_um = 0;
    Lanes relief_um;
    for (std::size_t index = layers.size(); index-- > 0;) {
      const SharedLayer& shared = layers[index];
      points.layers[index].thick_um = points.layers[index].mask = 0;
      if (!shared.thick_um.any_positive()) continue;
      const Lanes even_um = shared.mean_um();
      const Lanes seen =
          min(shared.thick_um * stack.optics.layer(index).most_per_um(), 1) * visibility_ - least_visibility;
      if (patches != nullptr) relief_um = relief_um + roughen(stack, index, *patches, seen);
      above_um_ = above_um_ + even_um;
      if (with_masks || seen.any_positive()) lay(stack, index, seen);
    }
    if (!stack.optics.look_layer()) bare = where_positive(visibility_, uncovered_, 0);

    points.shows_base = where_positive(visibility_, 1, 0);
    points.base = {};
    if (patches != nullptr && stack.base && !stack.base->is_empty())
      relief_um = relief_um + expose_base(stack, *patches, base_share);
    height_um = height_um + above_um_ + relief_um * (1 - points.polish);
    if (pieces == nullptr) return;
    for (int c = 0; c < 3; ++c)
      points.base.tint[c] = points.base.tint[c] * where_positive(visibility_, pieces->tint[c], 1);
    points.shadow = points.shadow * pieces->detail.shadow;
    height_um = height_um + pieces->detail.height_um;
  });
}

}  // namespace patina
