#include <span>

#include "mark_tables.h"
#include "patina/optics/pattern_kind.h"
#include "random_lattice.h"

namespace patina {
namespace {

float dose_of_step(float step) {
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(least_dose) +
                              static_cast<std::uint32_t>(step * bits_a_step));
}

float table_at(std::span<const float> table, float step) {
  const float bounded = std::clamp(step, 0.0F, static_cast<float>(static_cast<int>(table.size())) - 1.001F);
  const auto below = static_cast<int>(bounded);
  return mix(table[below], table[below + 1], bounded - static_cast<float>(below));
}

/// Undoes `table_at`, for a table that rises.
float step_of(std::span<const float> table, float value) {
  const auto above = std::upper_bound(table.begin() + 1, table.end() - 1, value);
  return static_cast<float>(above - table.begin() - 1) + saturate((value - above[-1]) / (*above - above[-1] + 1e-20F));
}

/// How many marks of one lattice lie on a point, on average, by level.
class LatticeOverlap {
 public:
  /// `widening` is how many times the area of a plain mark the shape has.
  LatticeOverlap(const MarkLaw& law, float widening) : counts_(400) {
    constexpr int rings = 48;
    constexpr float mean_reach = pi / 6;  // the volume of a ball half a cube in radius
    std::vector<float> levels(counts_.size());
    for (std::size_t i = 0; i < levels.size(); ++i)
      levels[i] = scale * std::sinh(first + stride * static_cast<float>(i));
    for (int ring = 0; ring < rings; ++ring) {
      // Young marks are small, so the rings crowd towards the centre.
      const float root = (static_cast<float>(ring) + 0.5F) / rings;
      const float x = root * root * root;
      const float area = mean_reach / law.stretch * 3 * root * root / rings;
      const float wait = square(law.spacing) * (x / widening + x * x * x / (2 - 2 * x));
      for (std::size_t i = 0; i < counts_.size(); ++i)
        counts_[i] += area * std::exp2(std::clamp(levels[i] - wait, -99.0F, 0.0F));
    }
  }

  float at(float level) const { return table_at(counts_, (std::asinh(level / scale) - first) / stride); }

 private:
  static constexpr float scale = 6;
  static constexpr float first = -3;
  static constexpr float stride = 0.0235F;

  std::vector<float> counts_;
};

/// A lattice's marks keep apart more than wholly random ones would, so they cover a little more.
float dose_of(float overlap) {
  return overlap * (1 + 0.2F * overlap);
}

std::vector<MarkLattice> lattices_of(const MarkLaw& law) {
  constexpr int most_sizes = 12;
  constexpr float cell_sizes = 1.22F;  // a cube's side over the spacing times a typical mark's width
  const float doublings = std::log2(law.largest_m / law.smallest_m);
  const int count = std::clamp(static_cast<int>(std::lround(doublings)) + 1, 4, most_sizes);
  std::vector<MarkLattice> lattices;
  for (int size = 0; size < count; ++size) {
    const std::uint32_t key = random_bits(law.key, size);
    const Imath::M44f placed = random_lattice(key, V3f(1));
    const float doubled = doublings * static_cast<float>(size) / static_cast<float>(count - 1);
    MarkLattice& lattice = lattices.emplace_back();
    for (int i = 0; i < 9; ++i) lattice.turn[i / 3][i % 3] = placed[i / 3][i % 3];
    lattice.shift = placed.translation();
    lattice.cell_m = cell_sizes * law.spacing * law.smallest_m * std::exp2(doubled);
    lattice.delay = law.rarity * (law.rarity > 0 ? doubled : doubled - doublings);
    lattice.earliness = std::exp2(-lattice.delay);
    lattice.key = key;
  }
  return lattices;
}

/// Their sizes are powers of two, so that families of any kind have the same ones.
std::vector<ClumpOctave> clumps_of(const MarkLaw& law) {
  // Water draws out the middle sizes. The largest follow the coat's making, and the finest its pores.
  constexpr std::array stretched{0.2F, 0.6F, 1.0F, 1.0F, 0.9F, 0.5F, 0.15F, 0.0F};
  std::vector<ClumpOctave> octaves;
  auto doublings = static_cast<int>(std::lround(std::log2(law.clump_m * 1000)));
  float weight = 1;
  float variance = 0;
  for (const float share : stretched) {
    const float size_m = std::ldexp(0.001F, doublings);
    // Loose crowds have no outline, and so need no fine octaves.
    if (law.clumping == 0 || (!octaves.empty() && size_m < law.smallest_m) || (law.clumping < 1 && octaves.size() == 4))
      break;
    const std::uint32_t key = random_bits(law.clump_key, doublings--);
    octaves.push_back({random_lattice(key, V3f(size_m)), size_m, std::pow(law.clump_stretch, share), weight, key});
    variance += square(weight);
    weight *= law.clump_gain;
  }
  for (ClumpOctave& octave : octaves) octave.weight /= std::sqrt(variance);
  return octaves;
}

/// Finds the level at which marks cover 1 - exp(-dose) of a wall (Avrami 1939).
void tabulate_levels(MarkField::Tables& tables) {
  const MarkLaw& law = tables.law;
  const LatticeOverlap marks(law, 1);
  const LatticeOverlap halos(law, square(law.halo));
  const LatticeOverlap tails(law, square(law.halo) * law.tail);
  for (std::vector<float>& covers : tables.mean_covers) covers.resize((tables.lattices.size() + 1) * (dose_steps + 1));
  for (int step = 0; step <= dose_steps; ++step) {
    const float dose = dose_of_step(static_cast<float>(step));
    float low = -40;
    float high = top_level(law);
    for (int halving = 0; halving < 18; ++halving) {
      const float level = (low + high) / 2;
      float reached = 0;
      for (const MarkLattice& lattice : tables.lattices) reached += dose_of(marks.at(level - lattice.delay));
      (reached < dose ? low : high) = level;
    }
    const float level = mix(low, top_level(law) + last_levels, smoothstep(1.5F, 6, dose));
    tables.levels.push_back(level);
    std::array<float, 2> doses{};
    for (std::size_t size = 0; size < tables.lattices.size(); ++size) {
      const float own = level - tables.lattices[size].delay;
      doses[0] += dose_of(marks.at(own));
      doses[1] += dose_of((halos.at(own) + tails.at(own)) / 2);
      for (int kind = 0; kind < 2; ++kind)
        tables.mean_covers[kind][(size + 1) * (dose_steps + 1) + step] = -std::expm1(-doses[kind]);
    }
  }
}

void tabulate_probits(MarkField::Tables& tables) {
  for (int step = 0; step <= probit_steps; ++step) {
    const double probit = static_cast<double>(step) / steps_a_probit - widest_probit;
    const auto dose = static_cast<float>(-std::log(std::erfc(probit / std::numbers::sqrt2) / 2));
    const auto bits = static_cast<double>(std::bit_cast<std::uint32_t>(dose));
    tables.steps.push_back(static_cast<float>((bits - std::bit_cast<std::uint32_t>(least_dose)) / bits_a_step));
  }
  for (int step = 0; step <= dose_steps; ++step)
    tables.probits.push_back(step_of(tables.steps, static_cast<float>(step)) / steps_a_probit - widest_probit);
}

/// Makes vectors this many times as long along the patches' grain.
LaneVectors scaled_along(LaneVectors vectors, const Patches& patches, float times) {
  const auto& [x, y, z] = patches.along;
  const Lanes change = (vectors[0] * x + vectors[1] * y + vectors[2] * z) * (times - 1);
  for (int axis = 0; axis < 3; ++axis) vectors[axis] = vectors[axis] + patches.along[axis] * change;
  return vectors;
}

/// On wood each board has its own marks, which are drawn out along it.
LaneVectors pattern_positions(const MarkLaw& law, const Patches& patches) {
  if (!follows_grain(law, patches)) return patches.position;
  LaneVectors positions;
  for (int axis = 0; axis < 3; ++axis) positions[axis] = patches.position[axis] + patches.shift[axis];
  return scaled_along(positions, patches, 1 / law.grain_stretch);
}

}  // namespace

MarkField::MarkField(const MarkLaw& law) {
  Tables tables{law, lattices_of(law), clumps_of(law)};
  tabulate_levels(tables);
  tabulate_probits(tables);
  tables_ = std::make_shared<Tables>(std::move(tables));
}

const MarkLaw& MarkField::law() const {
  return tables_->law;
}

MarkSamples MarkField::sample(const Patches& patches, FirstMarks* first) const {
  const LaneVectors positions = pattern_positions(law(), patches);
  MarkSamples samples;
  find_crowds(*tables_, patches, positions, samples);
  find_arrivals(*tables_, patches, positions, highest_level(), samples, first);
  if (first == nullptr) return samples;
  if (follows_grain(law(), patches)) first->centre = scaled_along(first->centre, patches, law().grain_stretch);
  for (int axis = 0; axis < 3; ++axis) first->centre[axis] = first->centre[axis] + patches.position[axis];
  return samples;
}

LocalDose MarkField::sample_at(const Patches& patches, const Lanes& dose, float lead, MarkSamples& samples) const {
  const LaneVectors positions = pattern_positions(law(), patches);
  find_crowds(*tables_, patches, positions, samples);
  LocalDose local = local_dose(samples, dose);
  const Lanes steps = local.mark + samples.lag * (lead * steps_a_doubling);
  find_arrivals(*tables_, patches, positions, levels_at(*tables_, steps), samples, nullptr);
  return local;
}

float MarkField::highest_level() const {
  return top_level(law()) + 2 * last_levels;
}

float MarkField::dose_at(const MarkSamples& samples, std::size_t lane, float level) const {
  const float probit =
      (table_at(tables_->probits, step_of(tables_->levels, level)) - samples.clump[lane]) / samples.gain[lane];
  return dose_of_step(std::max(table_at(tables_->steps, (probit + widest_probit) * steps_a_probit), 0.0F));
}

MarkLaw mark_law(const PatternKind& kind) {
  const auto single = [](double value) { return static_cast<float>(value); };
  return {.smallest_m = single(kind.smallest.metres),
          .largest_m = single(kind.largest.metres),
          .spacing = single(kind.spacing),
          .rarity = single(kind.rarity),
          .stretch = single(kind.stretch),
          .downhill = single(kind.downhill),
          .curve = single(kind.curve),
          .ragged = single(kind.ragged),
          .halo = single(kind.halo),
          .tail = single(kind.tail),
          .run = single(kind.run),
          .haze = single(kind.haze),
          .clumping = single(kind.clumping),
          .clump_m = single(kind.clump_size.metres),
          .clump_stretch = single(kind.clump_stretch),
          .clump_gain = single(kind.clump_gain),
          .lag_spread = single(kind.lag_spread),
          .grain_stretch = single(kind.grain_stretch),
          .joints = single(kind.joints)};
}

}  // namespace patina
