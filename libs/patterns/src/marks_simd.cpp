// When marks reach a patch.
#include "mark_tables.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "marks_simd.cpp"
#include <hwy/foreach_target.h>

#include "lattice_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

constexpr float never = 1e9F;

/// Ten bits of a hash, from `Shift` up, as a number between 0 and 1.
template <int Shift>
HWY_INLINE Floats hash_share(Bits hash) {
  const Bits digits = hn::ShiftRight<Shift>(hash) & bits(1023);
  return (hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), digits)) + floats(0.5F)) * floats(1.0F / 1024);
}

/// What makes an outline ragged: a sum of octaves, of which the latest is the coarsest and the strongest.
struct Raggedness {
  Floats sum;
  Floats variance;
};

/// Straight lines between the corners give the facets of a broken coat, where smooth noise would give lobes.
HWY_INLINE void add_ragged_octave(const Vectors& p, Floats footprint, float size_m, std::uint32_t key,
                                  Raggedness& ragged) {
  constexpr float gain = 0.7F;
  constexpr float own_deviation = 0.157F;  // that of a uniform number, times (2/3)^(3/2) for the blend
  constexpr float share = 0.714F;          // of a deviation of 1 in all: sqrt(1 - gain²)
  ragged = {ragged.sum * floats(gain), ragged.variance * floats(gain * gain)};
  const Floats shown = saturated(floats(2) - footprint * floats(1.5F / size_m));
  if (!any_positive(shown)) return;
  const Cube cube = cube_at(p * floats(1 / size_m) + vectors(V3f(0.37F)), key);
  const auto edge = [&](int corner) HWY_ATTR {
    return mixed(hash_share<22>(cube.corner(corner)), hash_share<22>(cube.corner(corner + 1)), cube.within.x);
  };
  const Floats noise =
      mixed(mixed(edge(0), edge(2), cube.within.y), mixed(edge(4), edge(6), cube.within.y), cube.within.z);
  ragged.sum += (noise - floats(0.5F)) * shown * floats(share / own_deviation);
  ragged.variance += shown * shown * floats(share * share);
}

/// The nearest, the middle and the furthest of a patch's distances from something.
HWY_INLINE Floats patch_distance(Floats centre, Floats radius, int which) {
  return which == 0   ? hn::ZeroIfNegative(centre - radius)
         : which == 1 ? hn::Max(centre, radius * floats(0.65F))
                      : centre + radius;
}

struct Arrivals {
  Floats mark[3];
  Floats bleed[3];
  FirstMarks* first_marks;
  std::size_t first;
};

/// A patch, in one lattice's frame and in its cubes.
struct LatticePatch {
  const MarkLattice& lattice;
  Vectors position;
  Vectors normal;
  Vectors down;  ///< in the surface, and as long as the slope's sine
  Floats radius;
  Floats slowness;  ///< of the marks here, which makes them ragged
  hn::Mask<FloatTag> is_resolved;
};

/// From a point to the centre of the mark at one corner of its cube. The lattice's shift includes the half cube that
/// makes these eight the nearest.
HWY_INLINE Vectors to_mark(const Cube& cube, int corner, Bits hash) {
  return Vectors{hash_share<0>(hash), hash_share<10>(hash), hash_share<20>(hash)} - cube.within +
         vectors(V3f(Imath::V3i(corner & 1, corner >> 1 & 1, corner >> 2)) - V3f(0.5F));
}

HWY_INLINE Floats birth_level(const MarkLattice& lattice, Bits traits) {
  const Floats chance = hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), hn::ShiftRight<10>(traits) + bits(1)));
  return hn::Log2(FloatTag(), chance) + floats(lattice.delay - 22);
}

/// Levels for each square cube of a mark's radius.
HWY_INLINE Floats mark_pace(const MarkLaw& law, Floats room, Bits traits) {
  return floats(square(law.spacing)) / (room * (floats(0.5F) + hash_share<0>(traits)));
}

/// The levels by which a mark is held back at a share `x` of its reach.
HWY_INLINE Floats held_back(const MarkLaw& law, Floats x) {
  const Floats bounded = hn::Min(x, floats(0.9999F));
  return floats(square(law.spacing)) * bounded * bounded * bounded / (floats(2) - bounded - bounded);
}

/// For now a mark's centre is the way to it from the patch.
void note_first_mark(const LatticePatch& patch, const Vectors& offset, Bits hash, Floats birth,
                     hn::Mask<FloatTag> is_first, const Arrivals& arrivals) {
  FirstMarks& marks = *arrivals.first_marks;
  const auto keep = [&](Floats value, Lanes& lanes) HWY_ATTR {
    store(hn::IfThenElse(is_first, value, load(lanes, arrivals.first)), lanes, arrivals.first);
  };
  const Vectors way = turned(in_plane(offset, patch.normal), patch.lattice.turn.transposed() * patch.lattice.cell_m);
  keep(way.x, marks.centre[0]);
  keep(way.y, marks.centre[1]);
  keep(way.z, marks.centre[2]);
  keep(birth, marks.birth);
  std::uint32_t* keys = &marks.keys[arrivals.first];
  hn::StoreU(hn::IfThenElse(hn::RebindMask(BitsTag(), is_first), hash, hn::LoadU(BitsTag(), keys)), BitsTag(), keys);
}

/// `offset` leads from the patch to the mark's centre. The mark is laid flat on the patch's plane, and has the less
/// room the further it is from that.
HWY_INLINE void meet_mark(const MarkLaw& law, const LatticePatch& patch, const Vectors& offset, Bits hash,
                          hn::Mask<FloatTag> is_near, Arrivals& arrivals) {
  const Floats out = dot(offset, patch.normal);
  const Floats room = hn::Max(floats(0.25F) - out * out, floats(1e-6F));
  const Floats distance2 = hn::Max(dot(offset, offset) - out * out, floats(1e-12F));
  const Floats distance = hn::Sqrt(distance2);

  const Bits traits = mix_lanes(hash);
  const Floats nearest = patch_distance(distance, patch.radius, 0);
  const Floats birth = birth_level(patch.lattice, traits);
  const Floats start = hn::IfThenElse(is_near, birth + held_back(law, nearest * nearest / room), floats(never));
  const Floats pace = mark_pace(law, room, traits) * patch.slowness;

  const Floats below = hn::ZeroIfNegative(hn::Neg(dot(offset, patch.down)));
  const Floats bled =
      (floats(1) - below * below / distance2 * floats(1 - 1 / square(law.tail))) * floats(1 / square(law.halo));

  Floats along = floats(0);
  Floats across = distance;
  if (law.stretch > 1) {
    const Bits turn = mix_lanes(traits);
    const Vectors any = Vectors{hash_share<0>(turn), hash_share<10>(turn), hash_share<20>(turn)} - vectors(V3f(0.5F));
    const Vectors heading =
        in_plane(any * floats(1.01F - law.downhill) + patch.down * floats(law.downhill), patch.normal);
    along = hn::Abs(dot(offset, unit(heading)));
    across = hn::Sqrt(hn::ZeroIfNegative(distance2 - along * along));
  }
  const Floats radius = patch.radius * floats(law.stretch > 1 ? 0.85F : 1);
  for (int which = 0; which < 3; ++which) {
    const Floats a = law.stretch > 1 ? patch_distance(along, radius, which) : floats(0);
    const Floats b = patch_distance(across, radius, which) * floats(law.stretch);
    const Floats wait = pace * (a * a + b * b);
    if (which == 0 && arrivals.first_marks != nullptr)
      note_first_mark(patch, offset, hash, birth, start + wait < arrivals.mark[0], arrivals);
    arrivals.mark[which] = hn::Min(arrivals.mark[which], start + wait);
    arrivals.bleed[which] = hn::Min(arrivals.bleed[which], start + wait * bled);
  }
}

HWY_INLINE void meet_lattice(const MarkLaw& law, const LatticePatch& patch, Arrivals& arrivals) {
  const Cube cube = cube_at(patch.position, patch.lattice.key);
  for (int corner = 0; corner < 8; ++corner) {
    const Bits hash = cube.corner(corner);
    const Vectors offset = to_mark(cube, corner, hash);
    const auto is_near = hn::And(patch.is_resolved, dot(offset, offset) < floats(0.25F));
    if (!hn::AllFalse(FloatTag(), is_near)) meet_mark(law, patch, offset, hash, is_near, arrivals);
  }
}

/// Walks up the slope, and asks the marks on the way whether their water has come this far. The strides are such that
/// the balls in which the lattice is asked hold all of a tube.
HWY_INLINE void meet_runs(const MarkLaw& law, const LatticePatch& patch, Arrivals& arrivals) {
  constexpr int strides = 3;
  constexpr float stride = 0.75F;
  constexpr float tube2 = 0.25F - stride * stride / 4;
  const Floats slope = hn::Sqrt(dot(patch.down, patch.down) + floats(1e-12F));
  const Vectors downhill = patch.down * (floats(1) / slope);
  const Vectors sideways = cross(downhill, patch.normal);
  const Floats per_reach = floats(1 / (stride * (strides - 0.5F))) / slope;
  for (int step = 0; step < strides; ++step) {
    const Vectors back = patch.down * floats(stride * static_cast<float>(step));
    const Cube cube = cube_at(patch.position - back, patch.lattice.key);
    for (int corner = 0; corner < 8; ++corner) {
      const Bits hash = cube.corner(corner);
      const Vectors offset = to_mark(cube, corner, hash) - back;
      const Floats below = hn::Neg(dot(offset, downhill));
      const Floats off2 = dot(offset, offset) - below * below;
      const auto is_met = hn::And(hn::And(patch.is_resolved, off2 < floats(tube2)), below > floats(0));
      if (hn::AllFalse(FloatTag(), is_met)) continue;

      const Bits traits = mix_lanes(hash);
      const Bits water = mix_lanes(traits + bits(1));
      const Floats aside = dot(offset, sideways);
      const Floats pace = mark_pace(law, hn::Max(floats(0.25F) - off2 + aside * aside, floats(0.01F)), traits);
      // Few wounds get much water, and it leaves them in several threads, which wander a little.
      const auto wave = [](Floats x) HWY_ATTR { return hn::Abs(x - hn::Floor(x) - floats(0.5F)); };
      const Floats wandered = aside + below * (wave(below + field<1>(water)) - floats(0.25F)) * floats(0.06F);
      const Floats threads = wave(wandered * floats(17) + field<2>(water)) + wave(wandered * floats(7));
      const Floats flow = hash_share<0>(water);
      const Floats along = below / (floats(law.run) * (flow * flow + floats(0.06F)) * (floats(0.5F) + threads));
      const Floats far = below * per_reach;
      const Floats start = birth_level(patch.lattice, traits) + pace * along * along +
                           held_back(law, hn::Max(off2 * floats(1 / tube2), far)) * floats(0.3F);
      for (int which = 0; which < 3; ++which) {
        const Floats across = patch_distance(hn::Abs(wandered), patch.radius, which);
        const Floats level = start + pace * across * across * (floats(0.6F) + far + far);
        arrivals.bleed[which] = hn::IfThenElse(is_met, hn::Min(arrivals.bleed[which], level), arrivals.bleed[which]);
      }
    }
  }
}

/// The noise by which marks crowd, in deviations.
struct Crowding {
  Floats value;
  Floats hidden;  ///< the variance of what is too fine to show
  Floats other;   ///< an independent noise of the middle sizes
};

HWY_INLINE Crowding crowding_at(const std::vector<ClumpOctave>& octaves, const Vectors& position, const Vectors& down,
                                Floats per_footprint) {
  Crowding crowding{floats(0), floats(1), floats(0)};
  Vectors bend = vectors(V3f(0));
  for (std::size_t i = 0; i < octaves.size(); ++i) {
    const ClumpOctave& octave = octaves[i];
    const Floats shown = shown_share(octave.size_m, per_footprint);
    if (!any_positive(shown)) break;
    const FourNoises noises =
        value_noises(placed(drawn_out(position, down, octave.stretch), octave.to_lattice) + bend, octave.key);
    bend = noises.first * floats(0.1F);
    const Floats weight = shown * floats(octave.weight);
    crowding.value += noises.last * weight;
    crowding.hidden -= weight * weight;
    if (i >= 2 && i < 6) crowding.other += noises.first.x * shown * floats(0.5F);
  }
  return crowding;
}

/// With a noise n of deviation s, the cover Φ(z sqrt(1 + s²) + n) has the mean Φ(z). The octaves that a patch averages
/// flatten it in the same way.
HWY_INLINE void crowd_marks(const MarkField::Tables& tables, const Patches& patches, const Vectors& position,
                            const Vectors& slope, bool follows_grain, std::size_t first, MarkSamples& samples) {
  const MarkLaw& law = tables.law;
  const Floats footprint = load(patches.footprint_m, first);
  const Floats per_footprint = floats(1) / (footprint + floats(1e-9F));
  const Vectors down = vectors(follows_grain ? V3f(0) : patches.down);
  const Crowding here = crowding_at(tables.clumps, position, down, per_footprint);
  Floats bled = here.value;
  if (law.run > 0 && law.clumping > 1) {
    // A failed region bleeds from its lower edge. Each thread of water brings the stain from its own distance.
    constexpr float thread_m = 0.007F;
    const Floats thread = value_noises(drawn_out(position, down, 60) * floats(1 / thread_m), law.key).last;
    const Floats far = saturated(hn::MulAdd(thread * shown_share(thread_m, per_footprint), floats(0.3F), floats(0.4F)));
    const Vectors source = position - slope * (far * far * floats(law.run * law.largest_m));
    bled = hn::Max(bled,
                   crowding_at(tables.clumps, source, down, per_footprint).value - floats(0.15F) - far * floats(0.2F));
  }
  const Floats flattening = floats(1) / hn::Sqrt(hn::MulAdd(here.hidden, floats(square(law.clumping)), floats(1)));
  const Floats gain = flattening * floats(std::sqrt(1 + square(law.clumping)));
  const Floats built = gain * hn::MulAdd(load(patches.near_joint, first), floats(law.joints),
                                         law.joints != 0 ? load(patches.pace, first) : floats(0));
  store(gain, samples.gain, first);
  store(hn::MulAdd(here.value, flattening * floats(law.clumping), built), samples.clump, first);
  store(hn::MulAdd(bled, flattening * floats(law.clumping), built), samples.bleed_clump, first);
  const Floats lag = hn::ZeroIfNegative(hn::MulAdd(here.other, floats(law.lag_spread), floats(1)));
  store(hn::Min(lag * lag * floats(1 / (1 + square(law.lag_spread))), floats(3)), samples.lag, first);
}

void sample_marks(const MarkField::Tables& tables, const Patches& patches, MarkSamples& samples,
                  FirstMarks* first_marks) {
  constexpr std::size_t sizes_that_run = 3;
  const MarkLaw& law = tables.law;
  const std::vector<MarkLattice>& lattices = tables.lattices;
  const bool follows_grain = patches.is_wood && law.grain_stretch > 1;
  for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
    Vectors position = load(patches.position, first);
    if (follows_grain)
      position = drawn_out(position + load(patches.shift, first), load(patches.along, first), law.grain_stretch);
    const Vectors normal = load(patches.normal, first);
    const Floats footprint = load(patches.footprint_m, first);
    const Vectors slope = in_plane(vectors(patches.down), normal);
    crowd_marks(tables, patches, position, slope, follows_grain, first, samples);

    // An outline wanders most at half the size of its mark. The finest need finer octaves than any lattice gives.
    const float wander = 0.4F / law.spacing;
    Raggedness ragged{floats(0), floats(0)};
    for (int octave = 3; octave > 0; --octave) {
      add_ragged_octave(turned(position, lattices[octave].turn), footprint,
                        wander * lattices[0].cell_m / static_cast<float>(1 << octave), law.key + octave, ragged);
    }

    const Floats none = floats(never);
    Arrivals arrivals{{none, none, none}, {none, none, none}, first_marks, first};
    Floats unresolved = floats(0);
    for (std::size_t size = 0; size < lattices.size(); ++size) {
      const MarkLattice& lattice = lattices[size];
      const Floats radius = footprint * floats(0.6F / lattice.cell_m);
      const auto is_resolved = radius < floats(0.25F);
      unresolved += hn::IfThenZeroElse(is_resolved, floats(1));
      if (hn::AllFalse(FloatTag(), is_resolved)) continue;
      const Vectors place = turned(position, lattice.turn);
      add_ragged_octave(place, footprint, wander * lattice.cell_m, ~lattice.key, ragged);
      // The second term keeps a mark's mean area, whichever octaves show.
      const Floats spread = floats(1.4F * law.ragged);
      const LatticePatch patch{lattice,
                               place * floats(1 / lattice.cell_m) + vectors(lattice.shift),
                               turned(normal, lattice.turn),
                               turned(slope, lattice.turn),
                               radius,
                               exponential(spread * (ragged.sum + floats(0.5F) * spread * ragged.variance)),
                               is_resolved};
      meet_lattice(law, patch, arrivals);
      if (law.run > 0 && size + sizes_that_run >= lattices.size()) meet_runs(law, patch, arrivals);
    }

    const Floats last = clamped(ragged.sum, -2, 2) * floats(last_levels / 8) + floats(top_level(law) + last_levels / 2);
    const Floats blur = hn::ZeroIfNegative(floats(1) - ragged.variance) * floats(last_levels / 5);
    for (int which = 0; which < 3; ++which) {
      const Floats latest = last + blur * floats(static_cast<float>(which - 1));
      store(hn::Min(arrivals.mark[which], latest), samples.mark[which], first);
      store(hn::Min(arrivals.bleed[which], latest), samples.bleed[which], first);
    }
    store(unresolved, samples.unresolved, first);
    if (first_marks == nullptr) continue;
    Vectors way = load(first_marks->centre, first);
    if (follows_grain) way = drawn_out(way, load(patches.along, first), 1 / law.grain_stretch);
    store(load(patches.position, first) + way, first_marks->centre, first);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(sample_marks);

MarkSamples MarkField::sample(const Patches& patches, FirstMarks* first) const {
  MarkSamples samples;
  HWY_DYNAMIC_DISPATCH(sample_marks)(*tables_, patches, samples, first);
  return samples;
}

}  // namespace patina
#endif
