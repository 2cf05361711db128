#pragma once

#include <Imath/ImathMatrix.h>

#include <bit>

#include "patina/patterns/marks.h"

// A mark that is born at level b reaches a point at level b + spacing² (u + x³ / 2(1 - x)). Levels are doublings of the
// dose, u is the point's squared distance in the mark's own shape, and x its true squared distance. Both are shares of
// the mark's reach, which ends half a cube from its centre, so that a point need only ask the eight nearest cubes.
namespace patina {

/// By this level the marks have all but stopped growing. What they have missed gives way over `last_levels` more.
inline float top_level(const MarkLaw& law) {
  return 3 * square(law.spacing) + 16;
}
inline constexpr float last_levels = 16;

// Tables are indexed by the dose's own bits, which rise with its logarithm and need none to be taken.
inline constexpr float least_dose = 0x1p-24F;
inline constexpr int steps_a_doubling = 8;
inline constexpr int dose_steps = 28 * steps_a_doubling;
inline constexpr std::uint32_t bits_a_step = (1U << 23) / steps_a_doubling;

inline constexpr float widest_probit = 5.5F;
inline constexpr int steps_a_probit = 16;
inline constexpr int probit_steps = 176;

/// A stain has soaked outward, so to it this share of the variance of the crowds is blurred.
inline constexpr float haze_blur = 0.22F;

/// Marks of one size: one in each cube of a lattice, which is turned and shifted at random.
struct MarkLattice {
  Imath::M33f turn;
  V3f shift;
  float cell_m = 1;
  float delay = 0;      ///< in levels
  float earliness = 1;  ///< 2^-delay
  std::uint32_t key = 0;
};

/// An octave of the noise by which marks crowd.
struct ClumpOctave {
  Imath::M44f to_lattice;
  float size_m = 1;
  float stretch = 1;
  float weight = 1;
  std::uint32_t key = 0;
};

struct MarkField::Tables {
  MarkLaw law;
  std::vector<MarkLattice> lattices{};  ///< from the finest
  std::vector<ClumpOctave> clumps{};    ///< from the coarsest
  std::vector<float> levels{};          ///< by step of the dose
  /// What the finest n sizes cover together, in a row of steps for each n: the marks, and their bleeds.
  std::array<std::vector<float>, 2> mean_covers{};
  std::vector<float> probits{};  ///< of the cover, by step of the dose
  std::vector<float> steps{};    ///< of the dose, by step of the probit
};

inline bool follows_grain(const MarkLaw& law, const Patches& patches) {
  return patches.is_wood && law.grain_stretch > 1;
}

// `positions` are where the pattern is read for the patches. Each function fills in its own part of the samples.
void find_crowds(const MarkField::Tables& tables, const Patches& patches, const LaneVectors& positions,
                 MarkSamples& samples);
/// Marks that are born after a patch's ceiling, which is a level, are left out.
void find_arrivals(const MarkField::Tables& tables, const Patches& patches, const LaneVectors& positions,
                   const Lanes& ceilings, MarkSamples& samples, FirstMarks* first);

/// The level at each step of the dose.
Lanes levels_at(const MarkField::Tables& tables, const Lanes& steps);

}  // namespace patina
