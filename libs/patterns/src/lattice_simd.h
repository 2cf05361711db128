// Random lattices, on which all patterns are drawn. Highway includes this once for each target, so its guard toggles.
#if defined(PATINA_LATTICE_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PATINA_LATTICE_SIMD_H
#undef PATINA_LATTICE_SIMD_H
#else
#define PATINA_LATTICE_SIMD_H
#endif

#include <Imath/ImathMatrix.h>
#include <hwy/contrib/math/math-inl.h>

#include "patina/patterns/vectors_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {
inline namespace lattice {

inline constexpr std::array<std::uint32_t, 3> axis_primes{0x9e3779b1U, 0x85ebca77U, 0xc2b2ae3dU};

HWY_INLINE Vectors cross(const Vectors& a, const Vectors& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Vectors unit(const Vectors& v) {
  return v * (floats(1) / hn::Sqrt(dot(v, v) + floats(1e-12F)));
}

HWY_INLINE Vectors in_plane(const Vectors& v, const Vectors& normal) {
  return v - normal * dot(v, normal);
}

/// Where a pattern must be read for it to be this many times as long in a unit direction.
HWY_INLINE Vectors drawn_out(const Vectors& position, const Vectors& direction, float times) {
  return position - direction * (dot(position, direction) * floats(1 - 1 / times));
}

HWY_INLINE Floats clamped(Floats x, float low, float high) {
  return hn::Min(hn::Max(x, floats(low)), floats(high));
}

HWY_INLINE Floats saturated(Floats x) {
  return clamped(x, 0, 1);
}

HWY_INLINE Floats mixed(Floats a, Floats b, Floats t) {
  return hn::MulAdd(b - a, t, a);
}

HWY_INLINE Vectors mixed(const Vectors& a, const Vectors& b, Floats t) {
  return a + (b - a) * t;
}

HWY_INLINE Vectors chosen(hn::Mask<FloatTag> mask, const Vectors& yes, const Vectors& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}

HWY_INLINE Floats eased(Floats t) {
  return t * t * hn::NegMulAdd(floats(2), t, floats(3));
}

HWY_INLINE Floats exponential(Floats x) {
  return hn::Exp(FloatTag(), clamped(x, -20, 20));
}

/// `Matrix` is 3 by 3, or 4 by 4.
template <class Matrix>
HWY_INLINE Vectors turned(const Vectors& v, const Matrix& m) {
  return {dot(v, vectors({m[0][0], m[1][0], m[2][0]})), dot(v, vectors({m[0][1], m[1][1], m[2][1]})),
          dot(v, vectors({m[0][2], m[1][2], m[2][2]}))};
}

HWY_INLINE Vectors placed(const Vectors& p, const Imath::M44f& m) {
  return turned(p, m) + vectors(m.translation());
}

/// How much of a noise with cubes of this size outlasts the mean over a patch.
HWY_INLINE Floats shown_share(float size, Floats per_footprint) {
  return saturated(floats(1.1F * size) * per_footprint - floats(0.35F));
}

/// How much of a patch lies on a line of this width, whose middle is `distance` away.
HWY_INLINE Floats on_line(Floats distance, Floats width, Floats footprint) {
  return saturated(hn::Min((width + footprint) * floats(0.5F) - distance, width) / footprint);
}

/// From a cube's hash to those of its corners.
inline constexpr auto corner_steps = [] {
  std::array<std::uint32_t, lane_count> steps{};
  for (unsigned corner = 0; corner < 8; ++corner)
    steps[corner] = (corner & 1) * axis_primes[0] + (corner >> 1 & 1) * axis_primes[1] + (corner >> 2) * axis_primes[2];
  return steps;
}();

/// The cube of a unit lattice that holds a point: its hash, and the point's place in it.
struct Cube {
  Bits hash;
  Vectors within;

  /// The random bits of the cube that is these steps away.
  HWY_INLINE Bits neighbour(int x, int y, int z) const {
    return mix_lanes(hash + bits(x * axis_primes[0] + y * axis_primes[1] + z * axis_primes[2]));
  }
  HWY_INLINE Bits corner(int index) const { return neighbour(index & 1, index >> 1 & 1, index >> 2); }

  /// Close patches mostly share a cube. Then each lane can take one of its corners.
  HWY_INLINE bool is_shared() const { return hn::AllTrue(BitsTag(), hash == bits(hn::GetLane(hash))); }
  HWY_INLINE Bits corners_from(std::size_t first) const {
    return mix_lanes(hash + hn::LoadU(BitsTag(), &corner_steps[first]));
  }
};

HWY_INLINE Bits axis_hash(Floats whole, int axis) {
  return hn::Mul(hn::BitCast(BitsTag(), hn::ConvertTo(IntTag(), whole)), bits(axis_primes[axis]));
}

HWY_INLINE Cube cube_at(const Vectors& p, std::uint32_t key) {
  const Vectors whole{hn::Floor(p.x), hn::Floor(p.y), hn::Floor(p.z)};
  return {axis_hash(whole.x, 0) + axis_hash(whole.y, 1) + axis_hash(whole.z, 2) + bits(key), p - whole};
}

/// From -2^31 to 2^31, with its leading digits from one byte of the hash.
template <int Byte>
HWY_INLINE Floats whole_field(Bits hash) {
  return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), hn::ShiftLeft<8 * Byte>(hash)));
}

/// From -1 to 1.
template <int Byte>
HWY_INLINE Floats field(Bits hash) {
  return whole_field<Byte>(hash) * floats(0x1p-31F);
}

/// Roughly normal, with a deviation of 1.
HWY_INLINE Floats bell(Bits hash) {
  return field<0>(hash) + field<1>(hash) + field<2>(hash);
}

HWY_INLINE Vectors vector_field(Bits hash) {
  return {field<0>(hash), field<1>(hash), field<2>(hash)};
}

/// The hash's ten bits that end `Skip` bits from the top, as a number from -512 to 511.
template <int Skip>
HWY_INLINE Floats ten_bits(Bits hash) {
  return hn::ConvertTo(FloatTag(), hn::ShiftRight<22>(hn::BitCast(IntTag(), hn::ShiftLeft<Skip>(hash))));
}

HWY_INLINE Vectors ten_bit_vector(Bits hash) {
  return {ten_bits<0>(hash), ten_bits<10>(hash), ten_bits<20>(hash)};
}

struct FourNoises {
  Vectors first;
  Floats last;
};

/// Independent, smooth between the corners of a unit lattice, and with a deviation of 1.
HWY_FLATTEN HWY_INLINE FourNoises value_noises(const Vectors& p, std::uint32_t key) {
  constexpr float own_deviation = 0.37F * 0x1p31F;
  const Cube cube = cube_at(p, key);
  const Floats one = floats(1);
  const Floats scale = floats(1 / own_deviation);
  const Vectors far{eased(cube.within.x), eased(cube.within.y), eased(cube.within.z) * scale};
  const Vectors near{one - far.x, one - far.y, scale - far.z};
  const auto blended = [&](const auto& values_at) HWY_ATTR {
    FourNoises sum{vectors(V3f(0)), floats(0)};
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; ++corner) {
      const auto [first, last] = values_at(corner);
      const Floats share = ((corner & 1) != 0 ? far.x : near.x) * ((corner & 2) != 0 ? far.y : near.y) *
                           ((corner & 4) != 0 ? far.z : near.z);
      sum = {{hn::MulAdd(first.x, share, sum.first.x), hn::MulAdd(first.y, share, sum.first.y),
              hn::MulAdd(first.z, share, sum.first.z)},
             hn::MulAdd(last, share, sum.last)};
    }
    return sum;
  };
  const auto values_of = [](Bits hash) HWY_ATTR {
    return FourNoises{{whole_field<0>(hash), whole_field<1>(hash), whole_field<2>(hash)}, whole_field<3>(hash)};
  };
  if (vector_lanes < 8 || !cube.is_shared())
    return blended([&](int corner) HWY_ATTR { return values_of(cube.corner(corner)); });
  const FourNoises corners = values_of(cube.corners_from(0));
  alignas(64) float x[lane_count];
  alignas(64) float y[lane_count];
  alignas(64) float z[lane_count];
  alignas(64) float last[lane_count];
  hn::Store(corners.first.x, FloatTag(), x);
  hn::Store(corners.first.y, FloatTag(), y);
  hn::Store(corners.first.z, FloatTag(), z);
  hn::Store(corners.last, FloatTag(), last);
  return blended([&](int i) HWY_ATTR { return FourNoises{vectors({x[i], y[i], z[i]}), floats(last[i])}; });
}

/// The two nearest of one random point in each cube (Worley 1996).
struct Cells {
  Bits nearest;
  Bits second;
  Floats nearest2;  ///< the squares of their distances, in cubes
  Floats second2;
  Vectors offset;  ///< to the nearest
  Vectors second_offset;

  /// About the distance to the wall between them.
  HWY_INLINE Floats wall() const { return (second2 - nearest2) * floats(0.55F); }
  /// That along a surface, which may cut the wall at a slant.
  HWY_INLINE Floats wall_along(const Vectors& normal) const {
    const Vectors across = in_plane(second_offset - offset, normal);
    return (second2 - nearest2) * floats(0.5F) / hn::Sqrt(dot(across, across) + floats(1e-6F));
  }
};

/// How much of a patch lies across a cell's wall.
HWY_INLINE Floats across_wall(const Cells& cells, Floats footprint) {
  return saturated(floats(0.5F) - cells.wall() / footprint);
}

/// It asks `Side` cubes a side. With 2, the points keep near the corners, and what that misses is one more straight
/// break.
template <int Side>
HWY_INLINE Cells cells_at(const Vectors& point, std::uint32_t key) {
  constexpr int least = 2 - Side;
  constexpr float middle = Side == 2 ? 0 : 0.5F;
  constexpr float scatter = (Side == 2 ? 0.84F : 1) / 1024;
  const Cube cube = cube_at(point, key);
  Cells cells{cube.hash, cube.hash, floats(100), floats(100), vectors(V3f(0)), vectors(V3f(0))};
#pragma GCC unroll 8
  for (int n = 0; n < Side * Side * Side; ++n) {
    const Imath::V3i step(least + n % Side, least + n / Side % Side, least + n / (Side * Side));
    const Bits hash = cube.neighbour(step.x, step.y, step.z);
    const Vectors offset = ten_bit_vector(hash) * floats(scatter) + vectors(V3f(step) + V3f(middle)) - cube.within;
    const Floats distance2 = dot(offset, offset);
    const auto is_nearest = distance2 < cells.nearest2;
    cells.second = hn::IfThenElse(hn::RebindMask(BitsTag(), distance2 < cells.second2), hash, cells.second);
    cells.second = hn::IfThenElse(hn::RebindMask(BitsTag(), is_nearest), cells.nearest, cells.second);
    cells.nearest = hn::IfThenElse(hn::RebindMask(BitsTag(), is_nearest), hash, cells.nearest);
    cells.second_offset =
        chosen(is_nearest, cells.offset, chosen(distance2 < cells.second2, offset, cells.second_offset));
    cells.offset = chosen(is_nearest, offset, cells.offset);
    cells.second2 = hn::Min(cells.second2, hn::Max(cells.nearest2, distance2));
    cells.nearest2 = hn::Min(cells.nearest2, distance2);
  }
  cells.nearest = mix_lanes(cells.nearest);
  cells.second = mix_lanes(cells.second);
  return cells;
}

}  // namespace lattice
}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
