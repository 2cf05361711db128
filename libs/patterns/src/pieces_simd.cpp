// What a layout's pieces, joints, knots and fasteners look like. The figures are artistic.
#include <bit>

#include "piece_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pieces_simd.cpp"
#include <hwy/foreach_target.h>

#include "piece_outline_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

HWY_INLINE Vectors logarithms(const V3d& factors) {
  return vectors(V3f(V3d(std::log(factors.x), std::log(factors.y), std::log(factors.z))));
}

/// From 0 to 1 as a noise with a deviation of 1 passes the level that it is above on this share of the surface.
HWY_INLINE Floats passing(Floats noise, double share, Floats sharpness) {
  const auto level = static_cast<float>(std::log((1.001 - share) / (share + 0.001)) / 1.7);
  return saturated(hn::MulAdd(noise - floats(level), sharpness, floats(0.5F)));
}

/// The logarithm of a piece's own colour.
HWY_INLINE Vectors piece_colour(const PieceLayout& layout, const FacePatch& patch, const Piece& piece, Floats rim,
                                const FourNoises& middle, const FourNoises& fine) {
  const auto size_m = static_cast<float>(layout.blotch_size.metres);
  const auto stretch = static_cast<float>(layout.blotch_stretch);
  const Floats sheet = field<3>(piece.traits) * floats(500);
  const FourNoises large = patch.noises(size_m, stretch, sheet);
  const FourNoises small = patch.noises(size_m / 3.1F, stretch, sheet);
  const FourNoises least = patch.noises(size_m / 9.7F, stretch, sheet);
  const Vectors ragged = small.first * floats(0.3F) + least.first * floats(0.12F) +
                         fine.first * (floats(0.14F) * exponential(field<2>(piece.more(5)) * floats(1.3F)));

  Floats shade = bell(piece.more(1)) + large.last * floats(0.3F) + small.last * floats(0.12F);
  if (layout.lift > 1)
    shade += bell(mix_lanes(axis_hash(hn::Floor(piece.course / floats(layout.lift)), 0) + bits(patch.key)));
  const Floats hue = bell(piece.more(2)) + large.first.z * floats(0.4F);
  // Each piece lay its own way in the kiln, so its heart is off its middle.
  const Bits lie = piece.more(12);
  const Floats x = piece.x / piece.half_length - field<0>(lie) * floats(0.6F);
  const Floats y = piece.y / piece.half_width - field<1>(lie) * floats(0.35F);
  const Floats heart =
      hn::Max(floats(1) - x * x * hn::MulAdd(field<2>(lie), floats(0.9F), floats(1.3F)) - y * y * y * y, floats(-1));
  const Floats blotch = bell(piece.more(3)) * floats(0.8F) + large.first.x * floats(0.3F) + ragged.x * floats(0.6F) +
                        heart * floats(0.7F);
  FacePatch upright = patch;
  upright.v = patch.v * floats(0.08F);
  const Floats band = bell(piece.more(4)) * floats(0.55F) +
                      upright.noises(size_m * 0.7F, 1, sheet).last * floats(0.7F) + ragged.y * floats(0.45F);
  const Floats sharpness = exponential(hn::MulAdd(field<3>(lie), floats(0.9F), floats(0.5F)));
  return vectors(V3f(layout.shade)) * shade + vectors(V3f(layout.hue)) * hue +
         logarithms(layout.rim) *
             (rim * saturated(floats(0.6F) + large.first.y * floats(0.35F) + middle.first.z * floats(0.25F))) +
         logarithms(layout.blotch) *
             (passing(blotch, layout.blotch_cover, sharpness) * (floats(0.8F) + small.first.y * floats(0.15F))) +
         logarithms(layout.band) *
             (passing(band, layout.band_cover, sharpness * floats(2)) *
              (floats(0.75F) + least.last * floats(0.15F) + field<0>(piece.more(5)) * floats(0.25F)));
}

struct Knot {
  Floats darkness;
  Floats swerve;  ///< of the grain, across the board
};

/// There is room for one in each stretch of a board. The grain passes it as a stream does a pier.
HWY_INLINE Knot knot_at(const PieceLayout& layout, const Piece& piece, Floats footprint, Floats roughness) {
  constexpr float stretch_m = 0.4F;
  const Floats along = piece.x * floats(1 / stretch_m) + field<2>(piece.traits);
  const Bits knot = mix_lanes(piece.more(6) + axis_hash(hn::Floor(along), 0));
  const Bits more = mix_lanes(knot);
  const Floats x = (along - hn::Floor(along) - floats(0.5F) + field<1>(knot) * floats(0.2F)) * floats(stretch_m);
  const Floats y = piece.y - field<2>(knot) * piece.half_width * floats(0.8F);
  const Floats there = hn::IfThenElseZero(hn::Abs(field<0>(knot)) < floats(layout.knots * stretch_m), floats(1));
  const Floats radius = floats(0.009F) * exponential(field<0>(more) * floats(0.8F));
  const Floats squash = hn::MulAdd(field<1>(more), floats(0.25F), floats(0.75F));
  const Floats away = hn::Sqrt(x * x * squash * squash + y * y) / radius * (floats(1) + roughness * floats(0.16F));
  const Floats fading = saturated(floats(1) - hn::Abs(x) * floats(1 / (0.3F * stretch_m))) * there;
  const Floats wake = (x * x * floats(0.16F) + y * y) / (radius * radius);
  const Floats blur = footprint / radius + floats(0.02F);
  const Floats core = saturated((floats(1) - away) / blur + floats(0.5F));
  const Floats edge =
      on_line(hn::Abs(away - floats(1)), floats(0.16F), blur) * saturated(floats(0.6F) + roughness * floats(0.5F));
  // It splits from its pith outward, on one side.
  const Vectors split = unit({field<2>(more), field<3>(more), floats(0)});
  const Floats check = on_line(hn::Abs((x * split.x + y * split.y) / radius + roughness * floats(0.07F)),
                               floats(0.2F) * saturated(floats(1) - away), blur) *
                       saturated((x * split.y - y * split.x) / radius * floats(4) + floats(1));
  const Floats ring =
      hn::Abs(away * floats(3) - hn::Round(away * floats(3))) * saturated(floats(1.5F) - blur * floats(4));
  return {(core * (floats(0.55F) + field<3>(knot) * floats(0.4F) + roughness * floats(0.12F) + ring * floats(0.5F)) +
           edge * floats(1.5F) + check * floats(1.4F) + floats(0.22F) / (floats(1) + wake * floats(0.4F))) *
              fading,
          hn::Neg(y) * fading * floats(2) / (wake + floats(2))};
}

/// From the nearest fastener to the patch. They stand in rows along a piece's sides, or in one row for each lift.
/// Those that stand close go along its ends too.
HWY_INLINE Vectors from_fastener(const PieceLayout& layout, const FacePatch& patch, const Piece& piece) {
  const Floats pitch = metres(layout.fastener_pitch);
  const Floats inset = metres(layout.fastener_inset);
  const Floats column = hn::Round(patch.u / pitch);
  Floats x = patch.u - column * pitch;
  Floats y = piece.y - hn::CopySign(piece.half_width - inset, piece.y);
  if (layout.lift > 1) {
    const Floats row = (piece.course - floats(layout.lift / 2.0F)) / floats(layout.lift);
    y = hn::IfThenElse(hn::Abs(row - hn::Round(row)) * floats(layout.lift) < floats(0.1F + 0.5F * (layout.lift % 2)),
                       piece.y, floats(1e3F));
  } else if (layout.fastener_pitch.metres < layout.width.metres / 2) {
    const auto is_at_end = piece.to_end() < piece.to_side();
    x = hn::IfThenElse(is_at_end, piece.x - hn::CopySign(piece.half_length - inset, piece.x), x);
    y = hn::IfThenElse(is_at_end, piece.y - hn::Round(piece.y / pitch) * pitch, y);
  }
  const Bits own = mix_lanes(piece.more(7) + axis_hash(column, 0) + axis_hash(hn::CopySign(floats(1), piece.y), 1));
  const Floats stray = floats(layout.is_wood ? 0.009F : 0.001F);
  return {x + field<0>(own) * stray, y + field<1>(own) * stray, field<2>(own)};
}

void draw_piece_lanes(const PieceLayout& layout, std::uint32_t key, const LaneVectors& acrosses, const Lanes& face_keys,
                      Patches& patches, PieceDetail& detail) {
  const Floats zero = floats(0);
  const Floats one = floats(1);
  const Floats half = floats(0.5F);
  for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
    const Vectors position = load(patches.position, first);
    const Vectors along = load(patches.along, first);
    const Vectors across = load(acrosses, first);
    const Floats footprint = load(patches.footprint_m, first) + floats(1e-6F);
    FacePatch patch{dot(position, along), dot(position, across), load(face_keys, first), footprint, key};
    const FourNoises wide = patch.noises(0.35F, 1, patch.face);
    const FourNoises broad = patch.noises(0.06F, layout.is_wood ? 4 : 1, patch.face);
    const FourNoises middle = patch.noises(0.013F, layout.is_wood ? 4 : 1, patch.face);
    const FourNoises fine = patch.noises(0.003F, layout.is_wood ? 4 : 1, patch.face);
    patch.v += wide.first.x * metres(layout.waviness);
    const Piece piece = piece_at(layout, patch);
    const Joints joints = joints_at(layout, piece, footprint, broad, middle, fine);
    const Floats joint = joints.cover();
    const Floats face = one - joint;
    const Floats reach = metres(layout.reach) + footprint * half;
    const Floats rim = exponential(hn::Neg(hn::ZeroIfNegative(joints.inside) / reach)) * metres(layout.reach) / reach;

    // Water comes down across the courses, or else along them.
    const Floats falls_along = dot(along, vectors(patches.down));
    const Floats falls_across = dot(across, vectors(patches.down));
    const auto is_coursed = hn::Abs(falls_across) >= hn::Abs(falls_along);
    const Floats steepness = saturated((hn::Abs(falls_along) + hn::Abs(falls_across)) * floats(4));
    const Floats below_m = hn::IfThenElse(is_coursed, piece.half_width + piece.y * hn::CopySign(one, falls_across),
                                          piece.half_length + piece.x * hn::CopySign(one, falls_along));
    FacePatch level = patch;
    level.u = hn::IfThenElse(is_coursed, patch.u, patch.v);
    level.v = zero;
    const Floats sheet = piece.course * floats(1.7F);
    const Floats wetness = level.noises(0.011F, 1, sheet).last * floats(0.6F) +
                           level.noises(0.05F, 1, sheet).last * floats(0.6F) + wide.first.y * half;
    const Floats drip_m = hn::Min(floats(0.04F), metres(layout.width) * floats(0.15F)) * exponential(wetness);
    // Within a lift the joints are mere prints, which water crosses.
    const Floats lifts = (piece.course + hn::IfThenElseZero(falls_across < zero, one)) / floats(layout.lift);
    const Floats prints = (hn::Ceil(lifts) - lifts) * floats(layout.lift);
    const Floats below_ledge_m = hn::MulAdd(prints, metres(layout.width), below_m);
    Floats dripped = hn::Max(exponential(hn::Neg(below_ledge_m / (drip_m * floats(std::sqrt(layout.lift))))),
                             exponential(hn::Neg(below_m / drip_m)) * floats(0.2F)) *
                     steepness;

    Floats fastener = zero;
    Floats near = hn::Max(joint, rim * floats(0.7F)) * hn::IfThenElse(prints > half, floats(0.35F), one);
    Floats dark = zero;
    Floats height = zero;
    if (layout.fastener.metres > 0) {
      const Vectors way = from_fastener(layout, patch, piece);
      const Floats away =
          hn::Sqrt(way.x * way.x + way.y * way.y) * (one + middle.first.y * floats(0.14F) + fine.last * floats(0.1F));
      const Floats radius = metres(layout.fastener) * half;
      const Floats seen = hn::Max(radius, footprint * half);
      const Floats size = radius * radius / (seen * seen);
      fastener = saturated((seen - away) / footprint + half) * size;
      height = (metres(layout.fastener_height) - metres(layout.fastener_depth)) * size *
               hn::Sqrt(saturated(one - away * away / (seen * seen)));
      const Floats fall = way.x * falls_along + way.y * falls_across;
      const Floats aside = hn::Abs(way.x * falls_across - way.y * falls_along);
      const Floats tail = saturated(one - aside / (seen * floats(1.6F))) * saturated(fall / seen) * radius / seen *
                          exponential(hn::Neg(hn::Abs(fall)) / (radius * floats(8) * exponential(way.z)));
      // Wood draws a nail's stain out along its grain.
      const Floats soaked = layout.is_wood ? hn::Sqrt(way.x * way.x * floats(0.08F) + way.y * way.y) : away;
      const Floats halo = exponential((radius - hn::Max(soaked, radius)) / (seen * floats(0.9F)) + way.z +
                                      fine.first.z * floats(0.4F)) *
                          size * floats(0.7F);
      dripped = hn::Max(dripped, tail);
      near = hn::Max(near, hn::Max(halo, tail * half));
      dark = (fastener * floats(0.5F) + halo * floats(0.35F) + tail * floats(0.12F)) *
             floats(1.6 * layout.fastener_shadow) * (one + way.z * half);
    }

    Vectors colour = piece_colour(layout, patch, piece, rim, middle, fine);
    Vectors shift = vector_field(piece.more(8)) * floats(3);
    if (layout.knots > 0) {
      const Knot knot = knot_at(layout, piece, footprint, middle.first.z + fine.first.z);
      colour = colour - vectors({0.7F, 0.95F, 1.2F}) * knot.darkness;
      dark += knot.darkness * floats(0.22F);
      height -= knot.darkness * floats(3e-4F);
      shift = shift + across * knot.swerve;
    }
    const Floats broken = joints.broken * face;
    const Floats arris = rim * rim * rim * face * saturated(floats(0.8F) + broad.first.y * floats(0.4F));
    const Floats sunk =
        joint * exponential(broad.first.x * floats(0.3F) + wide.last * floats(0.25F) + middle.first.z * floats(0.12F));
    height += joints.bed * metres(layout.joint_height) -
              (sunk + broken * half + arris * floats(0.25F)) * metres(layout.joint_depth) +
              (field<0>(piece.more(9)) * face + wide.first.z * half - rim) * metres(layout.unevenness);
    // Mortar is sandy, and has the marks of the trowel.
    if (layout.joint_colour) height += joint * (fine.last * floats(7e-5F) + middle.first.x * floats(2e-4F));
    // A sunk joint is darkest under the piece above it.
    const Floats overhung =
        saturated(half + (half - below_m / (metres(layout.joint) + footprint)) * floats(2)) * steepness;
    dark += (sunk * (floats(0.7F) + overhung * floats(0.6F)) + broken * floats(0.35F) + rim * floats(0.12F)) *
            floats(static_cast<float>(-std::log(1.01 - layout.joint_shadow)));
    // Here and there the mortar has shrunk from a piece.
    if (layout.joint_colour) {
      dark += on_line(hn::Abs(joints.inside), saturated(broad.last + middle.last * half - floats(0.6F)) * floats(1e-3F),
                      footprint) *
              floats(0.8F);
    }
    const Floats pace = bell(piece.more(10)) * floats(layout.pace) * face;
    dark += pace * floats(0.15F);
    // Mortar was smeared over the edges of some pieces.
    const Floats smear = saturated(rim * floats(1.2F) +
                                   (broad.last + middle.first.y + fine.first.y * floats(0.7F)) * floats(0.3F) - one) *
                         floats(0.8F);

    store(hn::Max(joint, fastener), detail.joint, first);
    store(dripped * face, detail.below_joint, first);
    store(below_ledge_m, detail.below_m, first);
    store(hn::MulAdd(field<0>(piece.more(11)), half, half), detail.piece, first);
    store(layout.joint_colour ? hn::MulAdd(smear, face, joint) : zero, detail.mortar, first);
    store({exponential(colour.x), exponential(colour.y), exponential(colour.z)}, detail.tint, first);
    store(exponential(wide.first.z * floats(0.14F) + broad.first.z * floats(0.12F) + middle.last * floats(0.08F) +
                      fine.first.y * floats(0.1F)),
          detail.mortar_shade, first);
    store(exponential(hn::Neg(dark)), detail.shadow, first);
    store(exponential(pace) * (one + near * floats(1.2F) + dripped * floats(1.2F) + broken), detail.lodging, first);
    store(height * floats(1e6F), detail.height_um, first);
    store(near, patches.near_joint, first);
    store(pace, patches.pace, first);
    store(shift * hn::IfThenElseZero(joints.inside > zero, one), patches.shift, first);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(draw_piece_lanes);

void draw_pieces(const PieceLayout& layout, std::uint32_t key, const LaneVectors& across, const Lanes& face_keys,
                 Patches& patches, PieceDetail& detail) {
  HWY_DYNAMIC_DISPATCH(draw_piece_lanes)(layout, key, across, face_keys, patches, detail);
}

}  // namespace patina
#endif
