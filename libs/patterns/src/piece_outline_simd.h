// Which piece a patch lies on, and where. Highway includes this once for each target, so its guard toggles.
#if defined(PATINA_PIECE_OUTLINE_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PATINA_PIECE_OUTLINE_SIMD_H
#undef PATINA_PIECE_OUTLINE_SIMD_H
#else
#define PATINA_PIECE_OUTLINE_SIMD_H
#endif

#include "lattice_simd.h"
#include "piece_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

HWY_INLINE Floats metres(Length length) {
  return floats(static_cast<float>(length.metres));
}

/// A patch on its face, in metres along the courses and across them.
struct FacePatch {
  Floats u, v;
  Floats face;  ///< tells one face from another
  Floats footprint;
  std::uint32_t key;

  /// Four noises on the face, less what the patch averages.
  HWY_INLINE FourNoises noises(float size_m, float stretch, Floats sheet) const {
    const Floats shown = shown_share(size_m, floats(1) / footprint);
    if (!any_positive(shown)) return {vectors(V3f(0)), floats(0)};
    // Sheared, or the lattice's rows would show along the courses.
    const Floats x = u * floats(1 / (size_m * stretch));
    const Floats y = v * floats(1 / size_m);
    const Vectors place{x * floats(0.8F) + y * floats(0.5F), y * floats(0.75F) - x * floats(0.3F),
                        x * floats(0.45F) - y * floats(0.4F) + sheet};
    const FourNoises all = value_noises(place, key + std::bit_cast<std::uint32_t>(size_m));
    return {all.first * shown, all.last * shown};
  }
};

/// One of the stretches into which a line is cut.
struct Stretch {
  Floats index;
  Floats from;
  Floats to;
};

/// They have a mean length of 1, and each cut is moved by up to half of `spread`.
HWY_INLINE Stretch stretch_at(Floats x, double spread, Bits key) {
  const auto cut = [&](Floats index) HWY_ATTR {
    return hn::MulAdd(field<0>(mix_lanes(axis_hash(index, 0) + key)), floats(static_cast<float>(spread / 2)), index);
  };
  Floats index = hn::Floor(x + floats(0.5F));
  index -= hn::IfThenElseZero(x < cut(index), floats(1));
  return {index, cut(index), cut(index + floats(1))};
}

/// The piece under a patch.
struct Piece {
  Floats course;  ///< its number
  Bits traits;
  Floats x, y;                     ///< from its middle to the patch
  Floats half_length, half_width;  ///< to the middles of its joints

  HWY_INLINE Floats to_end() const { return half_length - hn::Abs(x); }
  HWY_INLINE Floats to_side() const { return half_width - hn::Abs(y); }
  /// Further random bits.
  HWY_INLINE Bits more(std::uint32_t index) const { return mix_lanes(traits + bits(index)); }
};

HWY_INLINE Piece piece_at(const PieceLayout& layout, const FacePatch& patch) {
  // The courses are the same on all faces, so they go on round a corner.
  const Stretch course = stretch_at(patch.v / metres(layout.width), layout.width_spread, bits(patch.key));
  const Bits row = mix_lanes(axis_hash(course.index, 1) + axis_hash(patch.face, 2) + bits(patch.key));
  const Floats u = patch.u / metres(layout.length) + course.index * floats(layout.stagger) +
                   field<1>(row) * floats(layout.scatter / 2);
  Stretch piece = stretch_at(u, layout.length_spread, row);
  Bits traits = mix_lanes(axis_hash(piece.index, 2) + row);
  const auto is_cut = hn::Abs(field<0>(traits)) < floats(layout.halves);
  const Floats cut = mixed(piece.from, piece.to, hn::MulAdd(field<1>(traits), floats(0.08F), floats(0.5F)));
  const auto is_second = hn::And(is_cut, u > cut);
  piece.from = hn::IfThenElse(is_second, cut, piece.from);
  piece.to = hn::IfThenElse(hn::AndNot(is_second, is_cut), cut, piece.to);
  traits = mix_lanes(traits + hn::IfThenElseZero(hn::RebindMask(BitsTag(), is_second), bits(0x9e37)));
  const Floats half = floats(0.5F);
  return {course.index,
          traits,
          (u - (piece.from + piece.to) * half) * metres(layout.length),
          patch.v - (course.from + course.to) * half * metres(layout.width),
          (piece.to - piece.from) * half * metres(layout.length),
          (course.to - course.from) * half * metres(layout.width)};
}

/// The joints round a piece.
struct Joints {
  Floats bed;     ///< the share of the patch in that between courses,
  Floats end;     ///< and in that between ends
  Floats broken;  ///< and in what has been broken from the piece
  Floats inside;  ///< the distance in from the piece's edge

  HWY_INLINE Floats cover() const { return bed + end - bed * end; }
};

/// `broad`, `middle` and `fine` are noises of the face.
HWY_INLINE Joints joints_at(const PieceLayout& layout, const Piece& piece, Floats footprint, const FourNoises& broad,
                            const FourNoises& middle, const FourNoises& fine) {
  const Floats zero = floats(0);
  const Floats half = floats(0.5F);
  // Each side, and each corner, has its own.
  const Bits side =
      mix_lanes(piece.traits + hn::IfThenElse(hn::RebindMask(BitsTag(), piece.y > zero), bits(11), bits(12)));
  const Bits end =
      mix_lanes(piece.traits + hn::IfThenElse(hn::RebindMask(BitsTag(), piece.x > zero), bits(13), bits(14)));
  const Floats gaps =
      hn::ZeroIfNegative(hn::MulAdd(broad.first.y + middle.first.y * half, floats(layout.joint_gaps * 0.6), floats(1)));
  const Floats rough = (middle.first.x * floats(0.7F) + fine.first.x * floats(0.25F) + broad.first.z * floats(1.3F)) *
                       metres(layout.ragged);
  Floats bed = metres(layout.joint) * half * gaps + rough +
               (field<0>(side) + field<1>(side) * piece.x / piece.half_length) * metres(layout.play);
  Floats butt = metres(layout.end_joint.value_or(layout.joint)) * half * gaps + rough +
                (field<0>(end) * floats(1.5F) + field<1>(end) * piece.y / piece.half_width) * metres(layout.play);
  if (layout.lift > 1) {
    const Floats above = (piece.course + hn::IfThenElseZero(piece.y > zero, floats(1))) / floats(layout.lift);
    bed = hn::IfThenElse(above == hn::Floor(above), hn::MulAdd(bed, floats(2.5F), metres(layout.joint) * half), bed);
  }
  const Floats x = piece.to_end() - butt;
  const Floats y = piece.to_side() - bed;
  const Floats radius = metres(layout.corner) * exponential(field<0>(mix_lanes(side + end)));
  const Floats dx = hn::ZeroIfNegative(radius - x);
  const Floats dy = hn::ZeroIfNegative(radius - y);
  const Floats rounding = hn::Sqrt(dx * dx + dy * dy) - hn::Max(dx, dy);
  bed = hn::ZeroIfNegative(bed + rounding);
  butt = hn::ZeroIfNegative(butt + rounding);
  const Floats inside = hn::Min(x, y) - rounding;
  const Floats chip =
      hn::ZeroIfNegative(middle.last + fine.last * floats(0.12F) + broad.last * floats(0.6F) - floats(0.9F)) *
      metres(layout.chips);
  return {on_line(piece.to_side(), bed + bed, footprint), on_line(piece.to_end(), butt + butt, footprint),
          on_line(hn::Abs(inside - chip * half), chip, footprint), inside};
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
