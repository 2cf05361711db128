// Where marks crowd.
#include "mark_tables.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mark_crowds_simd.cpp"
#include <hwy/foreach_target.h>

#include "lattice_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

/// The clumping above which a coat goes in whole flakes.
constexpr float flaking_from = 5;

constexpr float finest_haze_m = 0.004F;

/// The noise by which marks crowd, in deviations.
struct Crowding {
  Floats value;
  Floats coarse;  ///< the same, with no finer octaves than a stain keeps
  Floats hidden;  ///< the variance of what is too fine to show
  Floats other;   ///< an independent noise of the middle sizes
  Vectors bend;   ///< and three of the finest, if they were asked for
};

HWY_INLINE Crowding crowding_at(const std::vector<ClumpOctave>& octaves, const Vectors& position, const Vectors& down,
                                Floats per_footprint, bool with_bend = false) {
  Crowding crowding{floats(0), floats(0), floats(1), floats(0), vectors(V3f(0))};
  for (std::size_t i = 0; i < octaves.size(); ++i) {
    const ClumpOctave& octave = octaves[i];
    const Floats shown = shown_share(octave.size_m, per_footprint);
    if (!any_positive(shown)) break;
    const FourNoises noises =
        value_noises(placed(drawn_out(position, down, octave.stretch), octave.to_lattice), octave.key);
    if (with_bend) crowding.bend = noises.first * shown;
    const Floats weight = shown * floats(octave.weight);
    crowding.value += noises.last * weight * floats(1.04F);  // its tails are a little shorter than a normal's
    if (octave.size_m >= finest_haze_m) crowding.coarse = crowding.value;
    crowding.hidden -= weight * weight;
    if (i >= 2 && i < 6) crowding.other += noises.first.x * shown * floats(0.5F);
  }
  return crowding;
}

/// A brittle coat cracks into flakes, each of which holds on or lets go as one.
HWY_INLINE void add_flakes(const MarkField::Tables& tables, const Vectors& position, Floats footprint,
                           Crowding& crowding) {
  constexpr std::array weights{0.42F, 0.22F};
  constexpr float rest = 1 - square(weights[0]) - square(weights[1]);
  crowding.value *= floats(std::sqrt(rest));
  crowding.hidden *= floats(rest);
  float size_m = tables.clumps[0].size_m / 6;
  for (const float weight : weights) {
    const Floats width = footprint * floats(1 / size_m) + floats(1e-6F);
    const Floats shown = saturated(floats(1.1F) / width - floats(0.4F));
    crowding.hidden += (floats(1) - shown * shown) * floats(square(weight));
    if (!any_positive(shown)) continue;
    const Vectors place = placed(position, tables.clumps[0].to_lattice) * floats(tables.clumps[0].size_m / size_m);
    const Cells cells = cells_at<2>(place + crowding.bend * floats(0.07F), tables.law.key);
    const Floats own = bell(cells.nearest) * shown * floats(weight);
    const Floats step = bell(cells.second) * shown * floats(weight) - own;
    const Floats other = across_wall(cells, width);
    crowding.value += own + step * other;
    crowding.hidden += step * step * other * (floats(1) - other);
    size_m /= 3.5F;
  }
}

/// Each thread of water brings the stain from its own distance up the slope, and the less of it the further that is.
HWY_INLINE Floats upstream(const MarkField::Tables& tables, const Patches& patches, const Vectors& position,
                           std::size_t first, Floats here) {
  constexpr float longest_m = 0.08F;
  const Vectors down = vectors(patches.down);
  const Floats per_footprint = floats(1) / (load(patches.footprint_m, first) + floats(1e-9F));
  Floats thread = floats(0);
  for (const float width_m : {0.003F, 0.011F}) {
    thread += value_noises(drawn_out(position, down, 0.25F / width_m) * floats(1 / width_m), tables.law.key).last *
              shown_share(width_m, per_footprint);
  }
  const Floats far = saturated(hn::MulAdd(thread, floats(0.19F), floats(0.5F)));
  const Vectors fall = in_plane(down, load(patches.normal, first)) * (far * far * floats(longest_m));
  const Floats blurred = hn::Min(per_footprint, floats(0.4F / finest_haze_m));
  const Floats source = crowding_at(tables.clumps, position - fall, down, blurred).value;
  return hn::MulAdd(hn::ZeroIfNegative(source - here), floats(0.9F) - far * floats(0.3F), here);
}

/// With a noise n of deviation s, the cover Φ(z sqrt(1 + s²) + n) has the mean Φ(z). The octaves that a patch averages
/// flatten it in the same way.
HWY_INLINE void crowd_at(const MarkField::Tables& tables, const Patches& patches, const Vectors& position,
                         std::size_t first, MarkSamples& samples) {
  const MarkLaw& law = tables.law;
  const Floats footprint = load(patches.footprint_m, first);
  const Floats per_footprint = floats(1) / (footprint + floats(1e-9F));
  const Vectors down = vectors(follows_grain(law, patches) ? V3f(0) : patches.down);
  const bool flakes = law.clumping > flaking_from;
  Crowding here = flakes ? crowding_at(tables.clumps, position, down, per_footprint, true)
                         : crowding_at(tables.clumps, position, down, per_footprint);
  if (flakes) add_flakes(tables, position, footprint, here);
  const Floats flattening = floats(1) / hn::Sqrt(hn::MulAdd(here.hidden, floats(square(law.clumping)), floats(1)));
  const Floats gain = flattening * floats(std::sqrt(1 + square(law.clumping)));
  const Floats built = gain * hn::MulAdd(load(patches.near_joint, first), floats(law.joints),
                                         law.joints != 0 ? load(patches.pace, first) : floats(0));
  store(gain, samples.gain, first);
  store(hn::MulAdd(here.value, flattening * floats(law.clumping), built), samples.clump, first);
  Floats hazed = here.value;
  if (law.haze > 0 && law.clumping > 0) hazed = upstream(tables, patches, position, first, here.coarse);
  store(hn::MulAdd(hazed, floats(law.clumping), built / flattening), samples.haze_clump, first);
  const Floats lag = hn::ZeroIfNegative(hn::MulAdd(here.other, floats(law.lag_spread), floats(1)));
  store(hn::Min(lag * lag * floats(1 / (1 + square(law.lag_spread))), floats(3)), samples.lag, first);
}

void crowd_lanes(const MarkField::Tables& tables, const Patches& patches, const LaneVectors& positions,
                 MarkSamples& samples) {
  for (std::size_t first = 0; first < lane_count; first += vector_lanes)
    crowd_at(tables, patches, load(positions, first), first, samples);
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(crowd_lanes);

void find_crowds(const MarkField::Tables& tables, const Patches& patches, const LaneVectors& positions,
                 MarkSamples& samples) {
  HWY_DYNAMIC_DISPATCH(crowd_lanes)(tables, patches, positions, samples);
}

}  // namespace patina
#endif
