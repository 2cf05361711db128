#include "patina/patterns/microstructure.h"

#include <bit>

#include "micro_kernels.h"
#include "random_lattice.h"

namespace patina {
namespace {

/// Strongest at `size_m`, and weaker by these factors with each octave from there. Blends with one key and different
/// `channel`s are independent.
OctaveBlend octave_blend(std::uint32_t key, std::uint32_t channel, float size_m, float coarser, float finer) {
  constexpr float faintest = 0.04F;
  OctaveBlend blend;
  float variance = 0;
  for (std::size_t octave = 0; octave < micro_octaves; ++octave) {
    const float doublings = std::log2(micro_octave_m(octave) / std::min(size_m, micro_octave_m(0)));
    const float weight = std::pow(doublings > 0 ? coarser : finer, std::abs(doublings));
    if (weight < faintest) continue;
    const std::uint32_t choice = random_bits(key, octave);
    blend.weights[octave] = (choice & 256U) != 0 ? weight : -weight;
    blend.channels[octave] = (choice + channel) % micro_channels;
    blend.first = std::min(blend.first, octave);
    blend.end = octave + 1;
    variance += square(weight);
  }
  for (float& weight : blend.weights) weight /= std::sqrt(variance + 1e-9F);
  return blend;
}

KeyedFeature keyed_feature(const MicroFeature& feature, std::uint32_t key) {
  const PatternKind& kind = *feature.kind;
  const float size_m = feature.size_m;
  const auto coarser = static_cast<float>(kind.coarser);
  const auto finer = static_cast<float>(kind.finer);
  KeyedFeature keyed{feature,
                     key,
                     octave_blend(key, 0, size_m, coarser, finer),
                     octave_blend(key, 0, size_m, coarser, 0.62F * finer),
                     octave_blend(key, 1, 1.5F * size_m, 0.65F, 0.75F),
                     octave_blend(key, 2, 16 * size_m, 0.85F, 0.6F),
                     octave_blend(0, 3, 0.002F, 0.6F, 0.8F),
                     {}};
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    keyed.bend[axis] = kind.bend_size > 0
                           ? octave_blend(~key, axis, static_cast<float>(kind.bend_size) * size_m, 0.3F, 0.2F)
                           : octave_blend(~key, axis, size_m / 2, 0.3F, 0.47F);
  }
  for (int size = 0; size < kind.sizes; ++size) {
    const auto cube_m = static_cast<float>(size_m / std::pow(kind.size_ratio, size));
    keyed.to_lattices.push_back(random_lattice(random_bits(key, size, 0), V3f(cube_m)));
    const Imath::M44f& matrix = keyed.to_lattices.back();
    for (int row = 0; row < 4; ++row)
      set_lane(keyed.lattice_rows[row], size, {matrix[row][0], matrix[row][1], matrix[row][2]});
  }
  if (kind.form == PatternForm::stamps) keyed.stamp_mean = mean_stamp(kind);
  if (kind.form == PatternForm::marks) {
    MarkLaw law = mark_law(kind);
    const float scale = size_m / law.largest_m;
    for (float* length_m : {&law.smallest_m, &law.largest_m, &law.clump_m}) *length_m *= scale;
    law.key = law.clump_key = key;
    law.run = law.haze = law.joints = 0;
    keyed.marks.emplace(law);
  }
  return keyed;
}

/// Each piece has marks of its own.
ZoneShare marked_share(const MarkField& marks, const MicroFeature& feature, const MicroPatches& patches) {
  Patches own = patches;
  for (int axis = 0; axis < 3; ++axis) own.position[axis] = own.position[axis] + own.shift[axis];
  own.shift = {};
  MarkSamples samples;
  const LocalDose dose = marks.sample_at(own, -std::log(1.0001F - feature.cover), 0, samples);
  return marks.share(samples, dose, {});
}

bool lie_alike(const KeyedFeature& first, const KeyedFeature& second) {
  const MicroFeature& a = first.feature;
  const MicroFeature& b = second.feature;
  return first.key == second.key && a.size_m == b.size_m && a.cover == b.cover && a.clustering == b.clustering &&
         *a.kind == *b.kind;
}

const DrawnFeature& drawn_on(const MicroPatches& patches, const KeyedFeature& keyed) {
  for (const DrawnFeature& known : patches.drawn) {
    if (lie_alike(*known.keyed, keyed)) return known;
  }
  static const ZoneShare unmarked;
  DrawnFeature& drawn = patches.drawn.emplace_back();
  drawn.keyed = &keyed;
  if (keyed.marks) {
    draw_feature(keyed, patches, marked_share(*keyed.marks, keyed.feature, patches), drawn);
  } else {
    draw_feature(keyed, patches, unmarked, drawn);
  }
  return drawn;
}

}  // namespace

MicroNoise::MicroNoise(std::uint32_t key) : key_(key) {
  for (std::size_t octave = 0; octave < micro_octaves; ++octave)
    to_lattices_[octave] = random_lattice(random_bits(key, octave), V3f(micro_octave_m(octave)));
}

void MicroNoise::draw(MicroPatches& patches) const {
  patches.drawn.clear();
  draw_octaves(to_lattices_, key_, patches);
}

Microstructure::Microstructure(const Material& material, std::uint32_t key, std::uint32_t layer_key)
    : islands_(octave_blend(layer_key, 0, material.patch_size_m, 0.62F, 0.88F)) {
  for (const MicroFeature& feature : material.microstructure) {
    if (feature.kind->form == PatternForm::bond) continue;  // it is drawn as a layout
    features_.push_back(
        keyed_feature(feature, random_bits(key, feature.kind_key, std::bit_cast<std::uint32_t>(feature.size_m))));
    holds_deposits_ = holds_deposits_ || feature.holds != 0;
    relief_um_ = std::max(relief_um_, feature.height_um);
  }
}

bool Microstructure::has_grain() const {
  return std::ranges::any_of(features_,
                             [](const KeyedFeature& keyed) { return keyed.feature.kind->along == PatternAxis::grain; });
}

MicroDetail Microstructure::detail(const MicroPatches& patches, const Lanes& tallest_um,
                                   const Lanes& near_holes) const {
  MicroDetail detail;
  for (const KeyedFeature& keyed : features_) {
    const MicroFeature& feature = keyed.feature;
    if (feature.near_holes && !near_holes.any_positive()) continue;
    vectorised([&, &drawn = drawn_on(patches, keyed)] {
      const Lanes strength = feature.near_holes ? near_holes : 1;
      const auto scale = [&](Lanes& factor, float by_value, float by_hue) {
        if (by_value != 0 || by_hue != 0)
          factor = factor * max(1 + (drawn.value * by_value + drawn.hue * by_hue) * strength, 0.03F);
      };
      for (int c = 0; c < 3; ++c) scale(detail.tint[c], feature.contrast[c], feature.hue[c]);
      scale(detail.roughness, feature.roughness, 0);
      scale(detail.thickness, feature.thickness, 0);
      scale(detail.holds, feature.holds, 0);
      const Lanes height_um = min(feature.height_um, tallest_um) * (feature.kind->sinks ? -1.0F : 1.0F);
      detail.height_um = detail.height_um + drawn.height * height_um * strength;
    });
  }
  return detail;
}

Lanes Microstructure::islands(const MicroPatches& patches, const Lanes& share) const {
  return share_above(islands_, patches, share);
}

}  // namespace patina
