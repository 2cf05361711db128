// Stamps: separate things, from pores and scratches to the strokes of a brush, of which no two are alike. Highway
// includes this once for each target, so its guard toggles.
#if defined(PATINA_STAMP_FORM_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PATINA_STAMP_FORM_SIMD_H
#undef PATINA_STAMP_FORM_SIMD_H
#else
#define PATINA_STAMP_FORM_SIMD_H
#endif

#include "feature_view_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

/// A patch on a stamp, in the stamp's half lengths from its middle.
struct StampPatch {
  Floats x, y;            ///< along it and across it
  Floats x_down, y_down;  ///< how steeply each of those leads down
  Floats footprint;
  Floats tooth;  ///< the surface's fine grain, in deviations
  Bits traits;
};

/// Two noises across a stamp, which change slowly along it.
HWY_INLINE Vectors strands_of(const PatternKind& kind, const StampPatch& at, Floats y, Floats half_width) {
  Vectors sum = vectors(V3f(0));
  const Floats per_width = exponential(field<1>(mix_lanes(at.traits + bits(1))) * floats(0.8F)) / half_width;
  for (const float count : {static_cast<float>(kind.strands), static_cast<float>(kind.strands) / 4}) {
    const Floats per_strand = floats(count) * per_width;
    const Floats shown = shown_share(1, floats(1) / (at.footprint * per_strand));
    if (!any_positive(shown)) continue;
    const Vectors place{y * per_strand, at.x * floats(1.3F), field<3>(at.traits) * floats(500 + count)};
    sum = sum + value_noises(place, 0).first * (shown * floats(0.7F));
  }
  return sum;
}

HWY_INLINE Pattern stamp_at(const PatternKind& kind, const StampPatch& at) {
  const Floats one = floats(1);
  const Floats half = floats(0.5F);
  const Bits more = mix_lanes(at.traits);
  const Floats half_width = hn::Min(floats(kind.width) * exponential(field<1>(at.traits) * floats(0.6F)), one);
  // A hand swings in an arc, and seldom a true one.
  const Floats bow = (field<2>(at.traits) + field<0>(more) * at.x * floats(0.6F)) * floats(kind.curve);
  const Floats y = at.y - bow * (one - at.x * at.x);
  if (!any_positive(half_width + at.footprint - hn::Abs(y))) return no_pattern();
  const Vectors strands = kind.strands > 0 ? strands_of(kind, at, y, half_width) : vectors(V3f(0));

  const Floats blur = floats(kind.blur) * (one + field<1>(more) * floats(0.8F));
  const Floats half_length = mixed(one, one / hn::Sqrt(one + half_width * half_width), floats(kind.square));
  const Floats x = hn::Abs(at.x) / half_length;
  const Floats outline = mixed(hn::Sqrt(saturated(one - x * x)), half_length, floats(kind.square)) * half_width;
  const Floats skirt = hn::Min(blur, one) * outline;
  const Floats ends = (one - x - hn::Abs(strands.y) * floats(0.15F)) / (at.footprint + blur * half + floats(1e-6F));
  Floats inside =
      on_line(hn::Abs(y), outline + outline - skirt, at.footprint + skirt + floats(1e-6F)) * saturated(ends);
  if (kind.blur > 0) inside = mixed(inside, eased(inside), saturated(skirt / (at.footprint + floats(1e-6F)) - one));

  const Floats across = y / half_width;
  const Floats heart =
      saturated(one - mixed(at.x * at.x + across * across, hn::Max(x * x, across * across), floats(kind.square)));
  const Floats near_rim = saturated(one - heart * half_width / (half_width * floats(0.3F) + at.footprint * floats(2)));
  Floats strength = mixed(one, near_rim * near_rim * floats(3), floats(kind.rim));
  strength *= saturated(half + strands.x * hn::MulAdd(field<3>(at.traits), floats(0.15F), floats(0.3F))) * floats(2);
  if (kind.fade > 0) {
    const Floats fallen = half + half * (at.x / half_length * at.x_down + across * at.y_down);
    const Floats left = saturated(one - fallen * floats(kind.fade) * exponential(strands.z * half));
    strength *= left * left;
  }
  // A light touch takes only on the high points.
  if (kind.broken > 0) {
    const Floats pressure = hn::Sqrt(heart) + field<2>(more) * at.x * half + strands.x * floats(0.2F);
    strength *= saturated(half + (pressure - floats(kind.broken)) * floats(1.5F) + at.tooth * floats(0.75F));
  }
  // Most are faint.
  strength *= inside * exponential(field<3>(more) * floats(0.5F));
  return {strength, hn::Min(strength, one) * field<0>(mix_lanes(more)) * floats(1.73F),
          strength * mixed(one, heart * floats(1.5F), floats(kind.dome))};
}

// Each stamp keeps within a ball, and each ball within its own cube. The surface cuts the ball at any height, so most
// stamps are small.
inline constexpr float stamp_cube = 1.25F;  // in the feature's sizes
inline constexpr float mean_ball_radius = 0.32F;
inline constexpr float ball_radius_spread = 0.14F;

/// What a lattice with a stamp in every cube gives on average.
inline StampMean mean_stamp_lanes(const PatternKind& kind) {
  constexpr float ball_volume = 4.19F * mean_ball_radius * (square(mean_ball_radius) + square(ball_radius_spread));
  constexpr std::uint32_t count = 1024;
  Pattern sum = no_pattern();
  // Only a band about the stamp's course need be searched.
  const auto band = static_cast<float>(std::min(1.0, 1.83 * kind.width + 1.3 * kind.curve));
  for (std::uint32_t first = 0; first < count; first += vector_lanes) {
    const Bits index = hn::Iota(BitsTag(), first + 1);
    const Bits hash = mix_lanes(index);
    // Roberts' sequence, which fills a square evenly.
    const StampPatch patch{field<0>(hn::Mul(index, bits(0xc13fa9a9U))),
                           field<0>(hn::Mul(index, bits(0x91e10da5U))) * floats(band),
                           floats(kind.along == PatternAxis::level ? 0 : 1),
                           floats(kind.along == PatternAxis::level ? 1 : 0),
                           floats(0.02F),
                           bell(hash),
                           mix_lanes(hash)};
    const Pattern own = stamp_at(kind, patch);
    sum = {sum.value + own.value, sum.hue, sum.height + own.height};
  }
  const auto mean = [&](Floats all) HWY_ATTR {
    return hn::GetLane(hn::SumOfLanes(FloatTag(), all)) / count * band * (4 / pi) * ball_volume;
  };
  return {mean(sum.value), mean(sum.height)};
}

/// The ball in a point's cube.
struct Ball {
  Bits hash;
  Bits traits;
  Floats radius;
  Vectors within;  ///< from its centre to the point

  HWY_INLINE explicit Ball(const Cube& cube)
      : hash(cube.corner(0)),
        traits(mix_lanes(hash)),
        radius(hn::MulAdd(field<3>(hash), floats(ball_radius_spread), floats(mean_ball_radius))),
        within(cube.within - vectors(V3f(0.5F)) - vector_field(hash) * (floats(0.5F) - radius)) {}

  /// Above 0 if it has a stamp, and lies within `margin` of the point.
  HWY_INLINE Floats presence(Floats chance, Floats margin) const {
    return hn::IfThenElseZero(dot(within, within) < (radius + margin) * (radius + margin),
                              chance * floats(1.125F) - hn::Abs(field<0>(traits)));
  }
};

/// For each size, above 0 if some patch may lie on a stamp. Close patches mostly share a cube, so one lane can ask a
/// whole lattice.
HWY_INLINE Lanes sizes_in_reach(const KeyedFeature& keyed, const Vectors& position, Floats footprint_m, Floats chance) {
  const Vectors first = vectors({hn::GetLane(position.x), hn::GetLane(position.y), hn::GetLane(position.z)});
  const Vectors away = position - first;
  const Floats reach_m = hn::MaxOfLanes(FloatTag(), hn::Sqrt(dot(away, away)) + footprint_m);
  Lanes in_reach;
  for (std::size_t size = 0; size < keyed.to_lattices.size(); size += vector_lanes) {
    const Vectors x = load(keyed.lattice_rows[0], size);
    const Vectors place = x * first.x + load(keyed.lattice_rows[1], size) * first.y +
                          load(keyed.lattice_rows[2], size) * first.z + load(keyed.lattice_rows[3], size);
    const Cube cube = cube_at(place, keyed.key);
    const Floats margin = reach_m * hn::Sqrt(dot(x, x)) + floats(0.01F);
    const Vectors off = cube.within - vectors(V3f(0.5F));
    const Floats past_wall = hn::Max(hn::Abs(off.x), hn::Max(hn::Abs(off.y), hn::Abs(off.z))) + margin - floats(0.5F);
    store(hn::Max(past_wall, Ball(cube).presence(hn::MaxOfLanes(FloatTag(), chance), margin)), in_reach, size);
  }
  return in_reach;
}

inline Pattern stamps(const FeatureView& at) {
  const PatternKind& kind = at.kind;
  const MicroFeature& feature = at.keyed.feature;
  const Floats wanted = floats(feature.cover) * at.density;
  const Floats chance = hn::Min(wanted, floats(1));
  Pattern pattern = no_pattern();
  Floats footprint = at.footprint * floats(1 / stamp_cube);
  if (!any_positive(floats(0.9F) - footprint)) return pattern;

  // A flat wall would cut a fine lattice in even bands, so it is taken for a wavy one.
  const Vectors normal = at.normal();
  const Floats wave = feature.size_m < 0.02F ? at.noise(at.keyed.cluster) * floats(feature.size_m) : floats(0);
  const Vectors position = (at.position() + normal * wave) * floats(1 / stamp_cube);
  const Vectors down = vectors(at.patches.down);
  const Vectors usual = kind.along == PatternAxis::level ? cross(down, normal) : at.axis();
  const auto turn = static_cast<float>(kind.along == PatternAxis::none ? 1 : kind.turn);
  const Lanes in_reach = sizes_in_reach(at.keyed, position, footprint * floats(feature.size_m), chance);
  const Floats mean_chance = floats(feature.cover) + chance - wanted;
  const auto lowering = static_cast<float>(1 / std::sqrt(kind.size_ratio));
  float tallness = 1;
  for (int size = 0; size < kind.sizes; ++size, tallness *= lowering, footprint *= floats(kind.size_ratio)) {
    const Floats shown = saturated(floats(2) - footprint * floats(1 / 0.45F));
    if (!any_positive(shown)) break;
    pattern.value -= mean_chance * shown * floats(at.keyed.stamp_mean.value);
    pattern.height -= mean_chance * shown * floats(at.keyed.stamp_mean.height * tallness);
    if (in_reach[size] <= 0) continue;

    const Imath::M44f& to_lattice = at.keyed.to_lattices[size];
    const Ball ball(cube_at(placed(position, to_lattice), at.keyed.key));
    const Floats presence = ball.presence(chance, footprint * floats(0.5F));
    if (!any_positive(presence)) continue;
    const Floats there = saturated(presence * floats(4) / (chance + floats(1e-3F))) * shown;
    const Vectors offset = turned(ball.within, to_lattice.transposed()) * floats(feature.size_m * square(tallness));
    const Floats out = dot(offset, normal);
    const Floats per_reach = floats(1) / hn::Sqrt(hn::Max(ball.radius * ball.radius - out * out, floats(1e-6F)));
    const Vectors heading = unit(in_plane(
        usual * floats(1 - turn) + vector_field(mix_lanes(ball.hash + bits(1))) * floats(turn + 1e-3F), normal));
    const Vectors aside = cross(heading, normal);
    const Pattern own = stamp_at(
        kind, {dot(offset, heading) * per_reach, dot(offset, aside) * per_reach, dot(heading, down), dot(aside, down),
               footprint * per_reach, kind.broken > 0 ? at.noise(at.keyed.tooth) : floats(0), ball.traits});
    pattern.value += own.value * there;
    pattern.hue += own.hue * there;
    pattern.height += own.height * there * floats(tallness);
  }
  return pattern;
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
