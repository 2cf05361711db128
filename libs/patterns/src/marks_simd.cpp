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
  Floats chances;   ///< of the 2^22 times at which a mark may be born, those that count

  static HWY_INLINE Floats birth_of(Bits hash) {
    return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), hn::ShiftRight<10>(mix_lanes(hash))));
  }
  HWY_INLINE hn::Mask<FloatTag> has_born(Bits hash) const { return birth_of(hash) < chances; }

  /// A bit for each corner whose mark may have been born. Close patches mostly share a cube, and then a few vectors
  /// ask all its corners.
  HWY_INLINE unsigned corners_born(const Cube& cube) const {
    constexpr unsigned all = 0xff;
    if (vector_lanes < 4 || !cube.is_shared()) return all;
    const Floats most = hn::MaxOfLanes(FloatTag(), chances);
    unsigned corners = 0;
    for (std::size_t first = 0; first < 8; first += vector_lanes) {
      std::array<std::uint8_t, 8> born{};
      hn::StoreMaskBits(FloatTag(), birth_of(cube.corners_from(first)) < most, born.data());
      corners |= static_cast<unsigned>(born[0]) << first;
    }
    return corners & all;
  }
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

/// How much water there is at each place across the slope, from 0 to 1, in threads that are about 1 apart and finer.
HWY_INLINE Floats threads_at(Floats place, Bits key) {
  Floats sum = floats(0);
  for (const float count : {1.0F, 3.7F}) {
    const Floats thread = hn::Floor(place * floats(count));
    const Bits hash = axis_hash(thread, 0) + key;
    sum += mixed(hash_share<0>(mix_lanes(hash)), hash_share<0>(mix_lanes(hash + bits(axis_primes[0]))),
                 eased(place * floats(count) - thread));
  }
  return sum * floats(0.5F);
}

/// It notes the way from the patch to the centre, in place of the centre.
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
  Floats bled = floats(1) - below * below / distance2 * floats(1 - 1 / square(law.tail));
  Floats bled_along = bled;
  Floats along = floats(0);
  Floats across = distance;
  if (law.stretch > 1) {
    const Bits turn = mix_lanes(traits);
    const Vectors any = Vectors{hash_share<0>(turn), hash_share<10>(turn), hash_share<20>(turn)} - vectors(V3f(0.5F));
    const Vectors usual = law.downhill < 0 ? cross(patch.down, patch.normal) : patch.down;
    const float aim = std::abs(law.downhill);
    const Vectors heading = unit(in_plane(any * floats(1.01F - aim) + usual * floats(aim), patch.normal));
    const Vectors aside = cross(heading, patch.normal);
    along = dot(offset, heading);
    // A bow is a shear, and so keeps the mark's area.
    across = dot(offset, aside) + field<0>(mix_lanes(turn)) * floats(4 * law.curve) * along * along;
    if (law.stretch >= 4) {
      // Water leaves a line all along it, in threads.
      const Floats place = dot(offset, cross(patch.down, patch.normal)) * floats(patch.lattice.cell_m / 0.02F);
      const Floats water = saturated(threads_at(place, turn) * floats(1.5F) - floats(0.3F));
      const Floats tail = hn::ZeroIfNegative(hn::Neg(hn::CopySign(floats(1), across)) * dot(aside, patch.down)) *
                              water * water * water * floats(law.tail - 1) +
                          floats(1);
      bled = floats(1) / (tail * tail);
      bled_along = floats(square(law.halo));
    }
    along = hn::Abs(along);
    across = hn::Abs(across);
  }
  const Floats radius = patch.radius * floats(law.stretch > 1 ? 0.85F : 1);
  for (int which = 0; which < 3; ++which) {
    const Floats a = law.stretch > 1 ? patch_distance(along, radius, which) : floats(0);
    const Floats b = patch_distance(across, radius, which) * floats(law.stretch);
    const Floats wait = pace * (a * a + b * b);
    if (which == 0 && arrivals.first_marks != nullptr)
      note_first_mark(patch, offset, hash, birth, start + wait < arrivals.mark[0], arrivals);
    arrivals.mark[which] = hn::Min(arrivals.mark[which], start + wait);
    arrivals.bleed[which] = hn::Min(arrivals.bleed[which],
                                    start + pace * (a * a * bled_along + b * b * bled) * floats(1 / square(law.halo)));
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
    for (unsigned corners = patch.corners_born(cube); corners != 0; corners &= corners - 1) {
      const int corner = std::countr_zero(corners);
      const Bits hash = cube.corner(corner);
      // Half of the wounds get no water.
      const auto is_wet = hn::RebindMask(FloatTag(), hn::TestBit(hash, bits(1U << 31)));
      if (hn::AllFalse(FloatTag(), is_wet)) continue;
      const auto is_born = hn::And(is_wet, patch.has_born(hash));
      if (hn::AllFalse(FloatTag(), is_born)) continue;
      const Vectors offset = to_mark(cube, corner, hash) - back;
      const Floats below = hn::Neg(dot(offset, downhill));
      const Floats off2 = dot(offset, offset) - below * below;
      const auto is_met = hn::And(hn::And(is_born, off2 < floats(tube2)), below > floats(0));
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
      const Floats along = below / (floats(law.run) * (flow * flow + floats(0.2F)) * (floats(0.5F) + threads));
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

/// The octaves that make outlines ragged, from the finest. They are summed only where a mark is near.
struct RaggedOctaves {
  static constexpr int finer = 3;  ///< than any lattice gives, for the finest marks
  const MarkField::Tables& tables;
  const Vectors& position;
  Floats footprint;
  Raggedness ragged;
  int next = -finer;

  HWY_INLINE const Raggedness& up_to(int size) {
    // An outline wanders most at half the size of its mark, and a scratch breaks into beads.
    const float wander = 0.4F / tables.law.spacing / std::sqrt(std::max(tables.law.stretch / 3, 1.0F));
    for (; next <= size; ++next) {
      const MarkLattice& lattice = tables.lattices[std::abs(next)];
      const float cell_m = next < 0 ? tables.lattices[0].cell_m / static_cast<float>(1 << -next) : lattice.cell_m;
      add_ragged_octave(turned(position, lattice.turn), footprint, wander * cell_m,
                        next < 0 ? tables.law.key - next : ~lattice.key, ragged);
    }
    return ragged;
  }
};

HWY_INLINE void meet_lattice(const MarkLaw& law, LatticePatch& patch, int size, RaggedOctaves& octaves,
                             Arrivals& arrivals) {
  const Cube cube = cube_at(patch.position, patch.lattice.key);
  for (unsigned corners = patch.corners_born(cube); corners != 0; corners &= corners - 1) {
    const int corner = std::countr_zero(corners);
    const Bits hash = cube.corner(corner);
    const auto is_born = patch.has_born(hash);
    if (hn::AllFalse(FloatTag(), is_born)) continue;
    const Vectors offset = to_mark(cube, corner, hash);
    const auto is_near = hn::And(is_born, dot(offset, offset) < floats(0.25F));
    if (hn::AllFalse(FloatTag(), is_near)) continue;
    if (octaves.next <= size) {
      // The second term keeps a mark's mean area, whichever octaves show. Its reach holds a mark back, so that the area
      // goes with about this power of the pace. Nothing holds back a line's width.
      const float power = law.stretch >= 4 ? 1 : 0.45F;
      const Raggedness& ragged = octaves.up_to(size);
      const Floats spread = floats(1.4F * law.ragged);
      patch.slowness = exponential(spread * (ragged.sum + floats(power / 2) * spread * ragged.variance));
    }
    meet_mark(law, patch, offset, hash, is_near, arrivals);
  }
}

void find_arrival_lanes(const MarkField::Tables& tables, const Patches& patches, const LaneVectors& positions,
                        const Lanes& ceilings, MarkSamples& samples, FirstMarks* first_marks) {
  constexpr int sizes_that_run = 3;
  const MarkLaw& law = tables.law;
  const auto sizes = static_cast<int>(tables.lattices.size());
  for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
    const Vectors position = load(positions, first);
    const Vectors normal = load(patches.normal, first);
    const Floats footprint = load(patches.footprint_m, first);
    const Floats ceiling = load(ceilings, first);
    const Floats born = exponential(hn::Min(ceiling * floats(std::numbers::ln2_v<float>), floats(20)));
    const Vectors slope = in_plane(vectors(patches.down), normal);
    RaggedOctaves octaves{tables, position, footprint, {floats(0), floats(0)}};
    const Floats none = floats(never);
    Arrivals arrivals{{none, none, none}, {none, none, none}, first_marks, first};
    Floats unresolved = floats(0);
    for (int size = 0; size < sizes; ++size) {
      const MarkLattice& lattice = tables.lattices[size];
      const Floats radius = footprint * floats(0.6F / lattice.cell_m);
      // A line that is far narrower than a patch would never come to cover half of it.
      const auto is_resolved = radius < floats(std::min(0.25F, 2.2F / law.stretch));
      unresolved += hn::IfThenZeroElse(is_resolved, floats(1));
      const Floats chance = hn::IfThenElse(ceiling > floats(20), floats(2), born * floats(lattice.earliness));
      const Floats chances = hn::IfThenElseZero(is_resolved, hn::Floor(chance * floats(0x1p22F)));
      if (!any_positive(chances)) continue;
      LatticePatch patch{lattice,
                         turned(position, lattice.turn) * floats(1 / lattice.cell_m) + vectors(lattice.shift),
                         turned(normal, lattice.turn),
                         turned(slope, lattice.turn),
                         radius,
                         floats(1),
                         chances};
      meet_lattice(law, patch, size, octaves, arrivals);
      if (law.run > 0 && size + sizes_that_run >= sizes) meet_runs(law, patch, arrivals);
    }

    const auto is_late = ceiling > floats(top_level(law));
    const Raggedness ragged = hn::AllFalse(FloatTag(), is_late) ? octaves.ragged : octaves.up_to(sizes - 1);
    const Floats last = hn::IfThenElseZero(is_late, clamped(ragged.sum, -2, 2) * floats(last_levels / 8)) +
                        floats(top_level(law) + last_levels / 2);
    const Floats blur =
        hn::IfThenElseZero(is_late, hn::ZeroIfNegative(floats(1) - ragged.variance) * floats(last_levels / 5));
    for (int which = 0; which < 3; ++which) {
      const Floats latest = last + blur * floats(static_cast<float>(which - 1));
      store(hn::Min(arrivals.mark[which], latest), samples.mark[which], first);
      store(hn::Min(arrivals.bleed[which], latest), samples.bleed[which], first);
    }
    store(unresolved, samples.unresolved, first);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(find_arrival_lanes);

void find_arrivals(const MarkField::Tables& tables, const Patches& patches, const LaneVectors& positions,
                   const Lanes& ceilings, MarkSamples& samples, FirstMarks* first) {
  HWY_DYNAMIC_DISPATCH(find_arrival_lanes)(tables, patches, positions, ceilings, samples, first);
}

}  // namespace patina
#endif
