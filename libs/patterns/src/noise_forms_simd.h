// The forms that are made of noise. Highway includes this once for each target, so its guard toggles.
#if defined(PATINA_NOISE_FORMS_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PATINA_NOISE_FORMS_SIMD_H
#undef PATINA_NOISE_FORMS_SIMD_H
#else
#define PATINA_NOISE_FORMS_SIMD_H
#endif

#include "feature_view_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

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

inline Pattern noise(const FeatureView& at) {
  Floats hidden = floats(1);
  const Pattern plain = plain_noise(at, hidden);
  return {plain.value * at.density, plain.hue, plain.height * at.density};
}

/// Level plateaus with ragged shores.
inline Pattern patches(const FeatureView& at) {
  Floats hidden = floats(1);
  const Pattern plain = plain_noise(at, hidden);
  const Floats inside =
      above_level(plain.value, hidden, hn::Min(floats(at.keyed.feature.cover) * at.density, floats(1)));
  const Floats value = inside - floats(at.keyed.feature.cover);
  return {value, inside * plain.hue, value};
}

/// The annual rings of logs that lie side by side along the grain. Each darkens slowly and ends at once.
inline Pattern rings(const FeatureView& at) {
  constexpr float log_m = 0.4F;
  constexpr float mean_latewood = 0.25F;  // of the cube of a saw tooth
  const float ring_m = at.keyed.feature.size_m;
  const Vectors across = unit(cross(at.axis(), at.normal()));
  const Vectors position = at.bent();
  // The trunk tapers and sways, which turns the rings on a flat face into arches.
  const Vectors sway =
      value_noises(drawn_out(position, at.axis(), at.kind.stretch) * floats(1 / 0.06F), at.keyed.key).first;
  const Vectors section = in_plane(position + sway * floats(0.0035F), at.axis()) * floats(1 / log_m);
  const Vectors from_pith = in_plane(cube_at(section, 0).within - vectors(V3f(0.5F)), at.axis()) * floats(log_m);
  const Floats radius = hn::Sqrt(dot(from_pith, from_pith) + floats(1e-9F));
  const Floats blur = at.footprint * (hn::Abs(dot(from_pith, across)) / radius + floats(0.15F));
  const Floats years = radius * floats(1 / ring_m);
  const FourNoises weather = value_noises({years * floats(0.35F), floats(0.5F), floats(0.5F)}, ~at.keyed.key);
  // Latewood splinters, so a ring's line is ragged, and comes and goes along its length.
  const FourNoises splinters =
      value_noises(drawn_out(position, at.axis(), 7) * floats(1.4F / ring_m), at.keyed.key + 1);
  const Vectors ragged = splinters.first * shown_share(0.7F, floats(1) / at.footprint);
  const Floats phase = years + weather.last * floats(0.45F) + ragged.x * floats(0.09F);
  const Floats season = phase - hn::Floor(phase);
  const Floats edge = hn::Min(blur + floats(0.08F), floats(0.6F));
  const Floats latewood = season * season * season * saturated((floats(1) - season) / edge);
  // The softened end takes this much from the mean, near enough.
  const Floats mean = floats(mean_latewood) * (floats(1) - edge * (floats(1.9F) - edge * floats(1.25F)));
  const Floats fine = (latewood - mean) * floats(5) * saturated(floats(1.8F) - blur * floats(2.4F));
  const Floats broad =
      saturated(floats(1.5F) - blur * floats(0.5F)) * saturated(floats(2) - at.footprint * floats(0.3F));
  const Floats value = (fine * (floats(1) + weather.first.y * floats(0.5F) + ragged.y * floats(0.55F)) +
                        weather.first.x * floats(0.4F)) *
                       broad;
  return {value * at.density, weather.first.z * broad, value * at.density};
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
