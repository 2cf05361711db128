#pragma once

#include <Imath/ImathMatrix.h>

#include <optional>
#include <vector>

#include "patina/optics/material.h"
#include "patina/patterns/marks.h"

// What a material looks like within a texel. All of it is solid in the rest frame, at real sizes, and whatever is finer
// than a patch fades to its mean. The octaves of noise are drawn once for a patch, and all materials weigh the same.
namespace patina {

inline constexpr std::size_t micro_octaves = 15;
inline constexpr std::size_t micro_channels = 4;

/// The side of an octave's cubes: from 256 mm down to 16 µm.
constexpr float micro_octave_m(std::size_t octave) {
  return 0.256F / static_cast<float>(1U << octave);
}

struct KeyedFeature;

/// A feature at some patches. Each has a mean of 0.
struct DrawnFeature {
  Lanes value;
  Lanes hue;
  Lanes height;
  const KeyedFeature* keyed = nullptr;
};

/// Patches, and the noise on them.
struct MicroPatches : Patches {
  LaneVectors grain;  ///< the unit direction of wood; needed only by what `has_grain`

  std::size_t octave_count = 0;            ///< the finer ones show in no lane
  std::array<Lanes, micro_octaves> shown;  ///< how much of each octave outlasts the mean over the patch
  /// Independent, with a deviation of `shown`.
  std::array<std::array<Lanes, micro_channels>, micro_octaves> noise;
  /// The features that have been drawn from this noise. The layers of a crust share most of theirs.
  mutable std::vector<DrawnFeature> drawn;
};

class MicroNoise {
 public:
  explicit MicroNoise(std::uint32_t key);

  /// Fills in the patches' noise.
  void draw(MicroPatches& patches) const;

 private:
  std::uint32_t key_;
  std::array<Imath::M44f, micro_octaves> to_lattices_;
};

/// A ragged shift, in texels, for looking up a map: it breaks the smooth ramps between texels into grain. It is 0 for
/// a patch as large as a texel.
std::array<Lanes, 2> texel_jitter(const MicroPatches& patches, const Lanes& texel_m);

/// A sum of the octaves whose deviation is 1 at a point.
struct OctaveBlend {
  std::array<float, micro_octaves> weights{};
  std::array<std::uint8_t, micro_octaves> channels{};
  std::size_t first = micro_octaves;  ///< the octaves outside these have no weight
  std::size_t end = 0;
};

/// What microstructure does to a material at some patches. The mean of each is its first value.
struct MicroDetail {
  std::array<Lanes, 3> tint{1.0F, 1.0F, 1.0F};  ///< factors
  Lanes roughness = 1;
  Lanes thickness = 1;
  Lanes holds = 1;  ///< of the deposits on it
  Lanes height_um;
};

struct StampMean {
  float value = 0;
  float height = 0;
};

/// A feature with its random choices made.
struct KeyedFeature {
  MicroFeature feature;
  std::uint32_t key = 0;
  OctaveBlend value;
  OctaveBlend height;  ///< as `value`, with less of its finer octaves
  OctaveBlend hue;
  OctaveBlend cluster;
  OctaveBlend tooth;  ///< the fine grain of the surface, which is the same for all features
  std::array<OctaveBlend, 3> bend;
  std::vector<Imath::M44f> to_lattices{};     ///< for each of its sizes
  std::array<LaneVectors, 4> lattice_rows{};  ///< the same, with a size in each lane
  StampMean stamp_mean{};
  std::optional<MarkField> marks{};  ///< if that is its form
};

class Microstructure {
 public:
  /// With one `key`, features of one kind and size lie alike, as each layer of a crust takes the shape of the last.
  Microstructure(const Material& material, std::uint32_t key, std::uint32_t layer_key);

  bool is_empty() const { return features_.empty(); }
  bool has_grain() const;
  /// Whether deposits lie unevenly on it.
  bool holds_deposits() const { return holds_deposits_; }
  /// The height of its tallest feature.
  float relief_um() const { return relief_um_; }

  /// No feature stands higher than `tallest_um`. `near_holes` is 1 at the rim of a hole in the layer.
  MicroDetail detail(const MicroPatches& patches, const Lanes& tallest_um, const Lanes& near_holes) const;

  /// How much of each patch lies on islands that cover `share` of the surface. They only grow as that does.
  Lanes islands(const MicroPatches& patches, const Lanes& share) const;

 private:
  std::vector<KeyedFeature> features_;
  OctaveBlend islands_;
  float relief_um_ = 0;
  bool holds_deposits_ = false;
};

}  // namespace patina
