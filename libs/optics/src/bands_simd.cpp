// The spectral arithmetic that runs for every site, with the bands across a vector's lanes.
#include "patina/optics/kubelka_munk.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bands_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, band_count>;
using Bands = hn::Vec<Tag>;

HWY_INLINE Bands all(float value) {
  return hn::Set(Tag(), value);
}

HWY_INLINE Bands load(const Spectrum& spectrum, std::size_t band) {
  return hn::LoadU(Tag(), &spectrum[band]);
}

HWY_INLINE void store(Bands values, Spectrum& spectrum, std::size_t band) {
  hn::StoreU(values, Tag(), &spectrum[band]);
}

HWY_INLINE float total(Bands values) {
  return hn::GetLane(hn::SumOfLanes(Tag(), values));
}

/// exp(-x). It stops at 2e-9, so that products of a few never become denormal, which is slow.
HWY_INLINE Bands decay(Bands x) {
  return hn::Exp(Tag(), hn::Neg(hn::Min(x, all(20))));
}

// Kubelka (1948) gives R = sinh(x) / D and T = b / D, with x = bSd and D = a sinh(x) + b cosh(x). That overflows for a
// thick layer and is 0 / 0 where K or S is 0. Multiplying through by 2 exp(-x) / b leaves only exp(-x), and
// q = (1 - exp(-2x)) / bS, which tends to 2d.
HWY_INLINE void solve_slab(Bands k, Bands s, Bands d, Bands& reflectance, Bands& transmittance) {
  const Bands bs = hn::Sqrt(hn::Mul(k, hn::MulAdd(all(2), s, k)));
  const Bands x = hn::Mul(bs, d);
  const Bands e = decay(x);
  const Bands series = hn::Mul(d, hn::MulAdd(x, hn::MulAdd(x, all(4.0F / 3), all(-2)), all(2)));
  const Bands closed = hn::Div(hn::NegMulAdd(e, e, all(1)), hn::Max(bs, all(1e-20F)));
  const Bands q = hn::IfThenElse(hn::Lt(x, all(0.02F)), series, closed);
  const Bands scale = hn::Div(all(1), hn::MulAdd(hn::Add(k, s), q, hn::MulAdd(e, e, all(1))));
  reflectance = hn::Mul(hn::Mul(s, q), scale);
  transmittance = hn::Mul(hn::Add(e, e), scale);
}

void slab_bands(const Pigment& pigment, float thickness_um, Slab& slab) {
  for (std::size_t band = 0; band < band_count; band += hn::Lanes(Tag())) {
    Bands r;
    Bands t;
    solve_slab(load(pigment.absorption, band), load(pigment.scattering, band), all(thickness_um), r, t);
    store(r, slab.reflectance, band);
    store(t, slab.transmittance, band);
  }
}

float cover_bands(Ground& ground, const Pigment& pigment, float thickness_um) {
  Bands unscattered_sum = all(0);
  for (std::size_t band = 0; band < band_count; band += hn::Lanes(Tag())) {
    const Bands k = load(pigment.absorption, band);
    const Bands s = load(pigment.scattering, band);
    Bands r;
    Bands t;
    solve_slab(k, s, all(thickness_um), r, t);
    const Bands below = hn::Add(load(ground.diffuse, band), load(ground.facing, band));
    const Bands trapping = hn::Max(hn::NegMulAdd(r, below, all(1)), all(1e-6F));
    const Bands above = hn::MulAdd(hn::Mul(t, t), hn::Div(below, trapping), r);

    const Bands unscattered = decay(hn::Mul(hn::Add(k, s), all(2 * thickness_um)));
    const auto dimmed = [&](Spectrum& mirrored) HWY_ATTR {
      const Bands left = hn::Mul(load(mirrored, band), unscattered);
      store(hn::IfThenZeroElse(hn::Lt(hn::Abs(left), all(1e-8F)), left), mirrored, band);
    };
    dimmed(ground.facing);
    dimmed(ground.oblique);
    store(hn::Sub(above, load(ground.facing, band)), ground.diffuse, band);
    unscattered_sum = hn::Add(unscattered_sum, unscattered);
  }
  return total(unscattered_sum) / band_count;
}

void weigh_bands(const Spectrum& spectrum, const std::array<Spectrum, 3>& weights, V3f& rgb) {
  for (int c = 0; c < 3; ++c) {
    Bands sum = all(0);
    for (std::size_t band = 0; band < band_count; band += hn::Lanes(Tag())) {
      sum = hn::MulAdd(load(spectrum, band), load(weights[c], band), sum);
    }
    rgb[c] = total(sum);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(slab_bands);
HWY_EXPORT(cover_bands);
HWY_EXPORT(weigh_bands);

Slab kubelka_munk(const Pigment& pigment, float thickness_um) {
  Slab slab{};
  HWY_DYNAMIC_DISPATCH(slab_bands)(pigment, thickness_um, slab);
  return slab;
}

float cover(Ground& ground, const Pigment& pigment, float thickness_um) {
  return HWY_DYNAMIC_DISPATCH(cover_bands)(ground, pigment, thickness_um);
}

V3f rgb_from_spectrum(const Spectrum& reflectance) {
  V3f rgb(0);
  HWY_DYNAMIC_DISPATCH(weigh_bands)(reflectance, rgb_weights(), rgb);
  return rgb;
}

}  // namespace patina
#endif
