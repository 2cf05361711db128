#include "micro_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "micro_features_simd.cpp"
#include <hwy/foreach_target.h>

#include "octave_blend_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

/// A feature at some patches. Each has a mean of 0.
struct Pattern {
  Floats value, hue, height;
};

HWY_INLINE Pattern no_pattern() {
  return {floats(0), floats(0), floats(0)};
}

/// One vector's worth of patches, as a feature sees them.
struct FeatureView {
  const KeyedFeature& keyed;
  const PatternKind& kind;
  const MicroPatches& patches;
  std::size_t first;
  Floats footprint;  ///< in the feature's sizes
  Floats density;    ///< its mean is 1
  Floats marked;

  HWY_INLINE Floats noise(const OctaveBlend& blend) const { return blended(blend, patches, first); }
  HWY_INLINE Vectors normal() const { return load(patches.normal, first); }
  HWY_INLINE Vectors axis() const {
    return kind.along == PatternAxis::grain ? load(patches.grain, first) : vectors(patches.down);
  }
  HWY_INLINE Vectors bent() const {
    return load(patches.position, first) + load(patches.shift, first) +
           Vectors{noise(keyed.bend[0]), noise(keyed.bend[1]), noise(keyed.bend[2])} *
               floats(kind.bend * keyed.feature.size_m);
  }
  /// Where the pattern is read.
  HWY_INLINE Vectors position() const {
    if (kind.along == PatternAxis::level) return drawn_out(bent(), axis(), 1 / kind.stretch) * floats(1 / kind.stretch);
    return kind.stretch > 1 ? drawn_out(bent(), axis(), kind.stretch) : bent();
  }
  HWY_INLINE Cells cells() const { return cells_at<2>(placed(position(), keyed.to_lattices[0]), keyed.key); }
};

/// A noise with a deviation of 1 at a point. What is too fine for a patch is left out, and `hidden` is its variance.
HWY_INLINE Pattern plain_noise(const FeatureView& at, Floats& hidden) {
  if (at.kind.stretch == 1) {
    if (at.kind.form == PatternForm::patches) hidden = hidden_variance(at.keyed.value, at.patches, at.first);
    return {at.noise(at.keyed.value), at.noise(at.keyed.hue), at.noise(at.keyed.height)};
  }
  // The shared octaves are round, so a long noise has its own.
  const auto finer = static_cast<float>(at.kind.finer);
  float variance = 0;
  for (int octave = 0; octave < at.kind.sizes; ++octave) variance = 1 + square(finer) * variance;
  Pattern pattern = no_pattern();
  const Vectors position = at.position();
  float size = 1;
  float weight = 1 / std::sqrt(variance);
  for (const Imath::M44f& to_lattice : at.keyed.to_lattices) {
    const Floats shown = shown_share(size, floats(1) / at.footprint) * floats(weight);
    if (!any_positive(shown)) break;
    const FourNoises noises = value_noises(placed(position, to_lattice), at.keyed.key);
    pattern.value += noises.last * shown;
    pattern.hue += noises.first.x * shown;
    hidden -= shown * shown;
    size /= static_cast<float>(at.kind.size_ratio);
    weight *= finer;
  }
  pattern.height = pattern.value;
  return pattern;
}

Pattern noise(const FeatureView& at) {
  Floats hidden = floats(1);
  const Pattern plain = plain_noise(at, hidden);
  return {plain.value * at.density, plain.hue, plain.height * at.density};
}

/// Level plateaus with ragged shores.
Pattern patches(const FeatureView& at) {
  Floats hidden = floats(1);
  const Pattern plain = plain_noise(at, hidden);
  const Floats inside =
      above_level(plain.value, hidden, hn::Min(floats(at.keyed.feature.cover) * at.density, floats(1)));
  const Floats value = inside - floats(at.keyed.feature.cover);
  return {value, inside * plain.hue, value};
}

/// The strokes of a brush, a trowel or a chisel. Each is a cell with its own heading, and has lines along that.
Pattern strokes(const FeatureView& at) {
  const Floats per_footprint = floats(1) / at.footprint;
  const Floats shown = shown_share(1, per_footprint);
  if (!any_positive(shown)) return no_pattern();
  const Cells cells = at.cells();
  const Vectors own = vector_field(cells.nearest);
  const Vectors heading =
      unit(in_plane(at.axis() * floats(1.001 - at.kind.turn) + own * floats(at.kind.turn), at.normal()));
  const Imath::M44f from_lattice = at.keyed.to_lattices[0].transposed() * at.keyed.feature.size_m;
  Vectors offset = turned(cells.offset, from_lattice);
  offset = drawn_out(offset, at.axis(), 1 / at.kind.stretch);
  const Floats along = dot(offset, heading) * floats(1 / at.kind.stretch);
  // A hand swings in an arc.
  const Floats across = dot(offset, cross(heading, at.normal())) + along * along * own.z * floats(at.kind.turn);
  const Floats pressure = saturated(cells.wall() * floats(5)) * (floats(1.2F) + field<3>(cells.nearest)) * at.density;
  Pattern pattern{floats(0), own.y * saturated(cells.wall() * floats(3)) * shown * floats(2), floats(0)};
  for (const float width : {static_cast<float>(at.kind.width), static_cast<float>(at.kind.width) * 3}) {
    const Vectors place{across * floats(1 / width), along * floats(2), own.x * floats(100)};
    pattern.value +=
        value_noises(place, at.keyed.key).last * shown_share(width, per_footprint) * pressure * floats(0.7F);
  }
  pattern.height = pattern.value;
  return pattern;
}

/// The annual rings of logs that lie side by side along the grain. Each darkens slowly and ends at once.
Pattern rings(const FeatureView& at) {
  constexpr float log_m = 0.4F;
  constexpr float mean_latewood = 0.25F;  // of the cube of a saw tooth
  const float ring_m = at.keyed.feature.size_m;
  const Vectors across = unit(cross(at.axis(), at.normal()));
  const Vectors position = at.bent();
  // The trunk tapers and sways, which turns the rings on a flat face into arches.
  const Vectors sway =
      value_noises(drawn_out(position, at.axis(), at.kind.stretch) * floats(1 / 0.06F), at.keyed.key).first;
  const Vectors section = in_plane(position + sway * floats(0.005F), at.axis()) * floats(1 / log_m);
  const Vectors from_pith = in_plane(cube_at(section, 0).within - vectors(V3f(0.5F)), at.axis()) * floats(log_m);
  const Floats radius = hn::Sqrt(dot(from_pith, from_pith) + floats(1e-9F));
  const Floats blur = at.footprint * (hn::Abs(dot(from_pith, across)) / radius + floats(0.15F));
  const Floats years = radius * floats(1 / ring_m);
  const FourNoises weather = value_noises({years * floats(0.35F), floats(0.5F), floats(0.5F)}, ~at.keyed.key);
  const Floats phase = years + weather.last * floats(0.45F);
  const Floats season = phase - hn::Floor(phase);
  const Floats edge = hn::Min(blur + floats(0.08F), floats(0.6F));
  const Floats latewood = season * season * season * saturated((floats(1) - season) / edge);
  // The softened end takes this much from the mean, near enough.
  const Floats mean = floats(mean_latewood) * (floats(1) - edge * (floats(1.9F) - edge * floats(1.25F)));
  const Floats fine = (latewood - mean) * floats(5) * saturated(floats(1.8F) - blur * floats(2.4F));
  const Floats broad =
      saturated(floats(1.5F) - blur * floats(0.5F)) * saturated(floats(2) - at.footprint * floats(0.3F));
  const Floats value = (fine * (floats(1) + weather.first.y * floats(0.4F)) + weather.first.x * floats(0.4F)) * broad;
  return {value * at.density, weather.first.z * broad, value * at.density};
}

Pattern marks(const FeatureView& at) {
  const Floats value = at.marked - floats(at.keyed.feature.cover);
  return {value, at.marked * at.noise(at.keyed.hue), value};
}

/// How much of a patch lies across a cell's wall.
HWY_INLINE Floats across_wall(const Cells& cells, Floats footprint) {
  return saturated(floats(0.5F) - cells.wall() / footprint);
}

/// Each crystal has its own shade, and a face that tilts its own way.
Pattern facets(const FeatureView& at) {
  const Floats shown = saturated(floats(1.1F) / at.footprint - floats(0.4F));
  if (!any_positive(shown)) return no_pattern();
  const Cells cells = at.cells();
  const Floats other = across_wall(cells, at.footprint);
  const Vectors own = vector_field(cells.nearest);
  const Vectors shade = mixed(own, vector_field(cells.second), other) * (shown * floats(1.73F));
  const Floats tilt = dot(vector_field(mix_lanes(cells.nearest)), cells.offset) * (floats(1) - other - other);
  return {shade.x * at.density, shade.y, (shade.x * floats(0.5F) + tilt * shown * floats(2)) * at.density};
}

/// Plates with broken outlines. Each has its own strength, and lifts at one edge.
Pattern plates(const FeatureView& at) {
  const Floats cover = hn::Min(floats(at.keyed.feature.cover / at.kind.sizes) * at.density, floats(0.6F));
  Pattern pattern = no_pattern();
  Floats footprint = at.footprint;
  if (!any_positive(floats(2.7F) - footprint)) return pattern;
  const Vectors position = at.position();
  for (const Imath::M44f& to_lattice : at.keyed.to_lattices) {
    const Floats shown = saturated(floats(1.1F) / footprint - floats(0.41F));
    if (!any_positive(shown)) break;
    const Cells cells = cells_at<2>(placed(position, to_lattice), at.keyed.key);
    const auto strength = [&](Bits cell) HWY_ATTR {
      return saturated((cover - hn::Abs(field<3>(cell))) * floats(30) + floats(0.5F)) *
             hn::MulAdd(field<0>(cell), floats(0.5F), floats(1));
    };
    const Floats other = across_wall(cells, footprint);
    const Floats own = strength(cells.nearest) * (floats(1) - other) * shown;
    const Floats next = strength(cells.second) * other * shown;
    const Floats value = own + next - cover * shown;
    pattern.value += value;
    pattern.hue += (own * field<1>(cells.nearest) + next * field<1>(cells.second)) * floats(1.73F);
    pattern.height += value + own * dot(vector_field(mix_lanes(cells.nearest)), cells.offset);
    footprint *= floats(at.kind.size_ratio);
  }
  // Where they crowd, their colour shows from afar too.
  pattern.value += (cover * floats(at.kind.sizes) - floats(at.keyed.feature.cover)) *
                   saturated(floats(2.7F) - at.footprint) * floats(0.6F);
  return pattern;
}

/// Close-packed lumps with channels between them, as drops of dew leave.
Pattern lumps(const FeatureView& at) {
  const Floats shown = saturated(floats(1.2F) / at.footprint - floats(0.9F));
  if (!any_positive(shown)) return no_pattern();
  const Cells cells = at.cells();
  // This is spread about evenly from 0, in a cell's heart, to 1 on its wall.
  const Floats near = saturated(floats(1) - cells.wall() * floats(1 / 0.55F));
  const Floats outward = near * near * near + at.noise(at.keyed.value) * floats(0.33F);
  const Floats cover = floats(at.keyed.feature.cover);
  const Floats edge = hn::Min(hn::MulAdd(at.footprint, floats(2), floats(0.3F)), floats(0.6F));
  const Floats inside = saturated((cover - outward) / edge + floats(0.5F));
  const Floats strength = hn::Min(at.density, floats(1.3F)) * shown;
  const Floats value = (inside * hn::MulAdd(field<0>(cells.nearest), floats(0.25F), floats(1)) - cover) * strength;
  return {value, inside * field<1>(cells.nearest) * floats(1.73F) * strength,
          value + (floats(0.5F) - outward) * floats(0.5F) * strength};
}

/// Balls, each within its own cube, which the surface cuts at any height. Most are small.
Pattern balls(const FeatureView& at) {
  constexpr float mean_volume = 0.097F;  // of a ball, with the radii below
  const Floats chance = hn::Min(floats(at.keyed.feature.cover) * at.density, floats(1));
  Pattern pattern = no_pattern();
  Floats footprint = at.footprint * floats(1 / 1.25F);
  if (!any_positive(floats(0.9F) - footprint)) return pattern;
  // A flat wall would cut the lattice in even bands, so it is taken for a wavy one.
  const Vectors position =
      (at.position() + at.normal() * (at.noise(at.keyed.cluster) * floats(at.keyed.feature.size_m))) *
      floats(1 / 1.25F);
  float size = 1;
  for (const Imath::M44f& to_lattice : at.keyed.to_lattices) {
    const Floats shown = saturated(floats(2) - footprint * floats(1 / 0.45F));
    if (!any_positive(shown)) break;
    const Cube cube = cube_at(placed(position, to_lattice), at.keyed.key);
    const Bits hash = cube.corner(0);
    const Bits traits = mix_lanes(hash);
    const Floats radius = hn::MulAdd(field<3>(hash), floats(0.13F), floats(0.27F));
    const Floats room = floats(0.5F) - radius;
    const Vectors offset = vector_field(hash) * room + vectors(V3f(0.5F)) - cube.within;
    const Floats distance2 = dot(offset, offset);
    const Floats there = saturated((chance - hn::Abs(field<0>(traits))) * floats(30) + floats(0.5F)) * shown;
    const Floats inside = saturated((radius - hn::Sqrt(distance2)) / footprint + floats(0.5F)) * there;
    const Floats mean = floats(mean_volume * at.keyed.feature.cover) * shown;
    pattern.value += inside * hn::MulAdd(field<1>(traits), floats(0.5F), floats(1)) - mean;
    pattern.hue += inside * field<2>(traits) * floats(1.73F);
    const Floats dome = saturated(floats(1) - distance2 / (radius * radius + footprint * footprint * floats(0.25F)));
    pattern.height += (dome * there - mean * floats(0.4F)) * floats(size);
    footprint *= floats(at.kind.size_ratio);
    size /= static_cast<float>(at.kind.size_ratio);
  }
  return pattern;
}

/// The walls of cells, which open here and there and taper away.
Pattern net(const FeatureView& at) {
  const Floats shown = saturated(floats(2) - at.footprint * floats(4));
  if (!any_positive(shown)) return no_pattern();
  const Cells cells = at.cells();
  const Floats opening =
      floats(2 * at.keyed.feature.cover) * at.density - floats(1) + at.noise(at.keyed.value) * floats(0.5F);
  const Floats crack = on_line(cells.wall(), saturated(opening) * floats(at.kind.width), at.footprint) * shown;
  // The plates between them curl up towards their edges.
  const Floats curl = saturated(floats(1) - cells.wall() * floats(6)) * saturated(opening) * shown;
  return {crack, floats(0), crack - curl * curl * floats(0.3F)};
}

/// Splits along its axis, each within its own long cube, which taper to both ends.
Pattern splits(const FeatureView& at) {
  const Vectors across = cross(at.axis(), at.normal());
  const Vectors position = at.position();
  const Floats chance = floats(at.keyed.feature.cover) * at.density;
  Floats footprint = at.footprint;
  Floats sum = floats(0);
  for (const Imath::M44f& to_lattice : at.keyed.to_lattices) {
    const Floats shown = saturated(floats(2) - footprint * floats(4));
    if (!any_positive(shown)) break;
    const Cube cube = cube_at(placed(position, to_lattice), at.keyed.key);
    const Bits hash = cube.corner(0);
    const Vectors offset = cube.within - vectors(V3f(0.5F));
    const Vectors sideways = turned(across, to_lattice);
    const Floats aside = dot(offset, sideways) / hn::Sqrt(dot(sideways, sideways) + floats(1e-6F));
    const Floats width = hn::MulAdd(field<1>(hash), floats(0.55 * at.kind.width), floats(at.kind.width)) *
                         saturated(floats(1) - dot(offset, offset) * floats(4));
    const Floats there = saturated((chance - hn::Abs(field<0>(hash))) * floats(10));
    sum += on_line(hn::Abs(aside + field<2>(hash) * floats(0.15F)), width, footprint) * there * shown;
    footprint *= floats(at.kind.size_ratio);
  }
  return {saturated(sum), floats(0), saturated(sum)};
}

/// Where the surface cuts discs that lie any way, each within its own cube.
Pattern cuts(const FeatureView& at) {
  const Floats chance = floats(at.keyed.feature.cover) * at.density;
  Floats footprint = at.footprint;
  if (!any_positive(floats(0.2F) - footprint)) return no_pattern();
  const Vectors position = at.position();
  const Floats depth = saturated(floats(0.7F) + at.noise(at.keyed.value) * floats(0.5F));
  Floats sum = floats(0);
  for (const Imath::M44f& to_lattice : at.keyed.to_lattices) {
    const Cube cube = cube_at(placed(position, to_lattice), at.keyed.key);
    const Bits hash = cube.corner(0);
    const Bits traits = mix_lanes(hash);
    const Vectors normal = turned(at.normal(), to_lattice);
    const Vectors facing = vector_field(hash);
    const Floats out = dot(facing, normal);
    const Vectors offset = cube.within - vectors(V3f(0.5F));
    const Floats slant2 = dot(facing, facing) - out * out / dot(normal, normal);
    const Floats distance =
        hn::Abs(dot(offset, facing) + field<3>(hash) * floats(0.2F)) / hn::Sqrt(hn::Max(slant2, floats(1e-4F)));
    const Floats there = saturated((chance - hn::Abs(field<0>(traits))) * floats(10));
    const Floats taper = saturated(floats(2) - dot(offset, offset) * floats(8));
    const Floats width =
        hn::MulAdd(field<1>(traits), floats(0.67 * at.kind.width), floats(at.kind.width)) * taper * depth;
    sum += on_line(distance, width, footprint) * there * saturated(floats(2) - footprint * floats(10));
    footprint *= floats(at.kind.size_ratio);
  }
  return {sum, floats(0), sum};
}

void add_feature_lanes(const KeyedFeature& keyed, const MicroPatches& at, const ZoneShare& marked,
                       const Lanes& tallest_um, const Lanes& strength, MicroDetail& detail) {
  // In the order of `PatternForm`.
  constexpr std::array forms{noise, patches, strokes, rings, facets, plates, lumps, net, balls, splits, cuts, marks};
  const MicroFeature& feature = keyed.feature;
  const PatternKind& kind = *feature.kind;
  const bool is_noise = kind.form <= PatternForm::facets && kind.form != PatternForm::patches;
  for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
    // A square is skewed as real crowding is, and has a known mean.
    const float spread = feature.clustering * (is_noise ? 0.3F : 0.9F);
    const Floats root = hn::MulAdd(blended(keyed.cluster, at, first), floats(spread), floats(1));
    const Pattern pattern = forms[static_cast<int>(kind.form)](
        {keyed, kind, at, first, load(at.footprint_m, first) * floats(1 / feature.size_m),
         root * root * floats(1 / (1 + square(spread))), load(marked.cover, first)});

    const Floats share = load(strength, first);
    const auto scale = [&](Lanes& factor, float by_value, float by_hue) HWY_ATTR {
      const Floats change = (pattern.value * floats(by_value) + pattern.hue * floats(by_hue)) * share;
      store(load(factor, first) * hn::Max(floats(1) + change, floats(0.03F)), factor, first);
    };
    for (int c = 0; c < 3; ++c) scale(detail.tint[c], feature.contrast[c], feature.hue[c]);
    scale(detail.roughness, feature.roughness, 0);
    scale(detail.thickness, feature.thickness, 0);
    scale(detail.holds, feature.holds, 0);
    const Floats height = hn::Min(floats(feature.height_um), load(tallest_um, first)) * floats(kind.sinks ? -1 : 1);
    store(load(detail.height_um, first) + pattern.height * height * share, detail.height_um, first);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(add_feature_lanes);

void add_feature(const KeyedFeature& keyed, const MicroPatches& patches, const ZoneShare& marked,
                 const Lanes& tallest_um, const Lanes& strength, MicroDetail& detail) {
  HWY_DYNAMIC_DISPATCH(add_feature_lanes)(keyed, patches, marked, tallest_um, strength, detail);
}

}  // namespace patina
#endif
