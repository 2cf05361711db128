#include "site_packet.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "site_packet_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Points the rays along one sample, and gives what each will add if it is open. False if no site faces that way.
bool aim_rays(const SitePacket& sites, const SkySample& sample, RayPacket& rays, RayPacket::Column& gains) {
  const hn::CappedTag<float, packet_size> d;
  const auto constant = [&](float value) HWY_ATTR { return hn::Set(d, value); };
  const auto x = constant(sample.direction.x), y = constant(sample.direction.y), z = constant(sample.direction.z);
  bool any_faces_it = false;
  for (std::size_t lane = 0; lane < packet_size; lane += hn::Lanes(d)) {
    const auto load = [&](const RayPacket::Column& lanes) HWY_ATTR { return hn::LoadU(d, &lanes[lane]); };
    const auto gain =
        constant(sample.weight) * (x * load(sites.normal[0]) + y * load(sites.normal[1]) + z * load(sites.normal[2]));
    const auto faces_it = gain > hn::Zero(d);
    any_faces_it |= !hn::AllFalse(d, faces_it);

    // A smooth normal can send a ray under its own face. Mirror it to above, or a coarse ball would shade itself.
    const auto fx = load(sites.face_normal[0]), fy = load(sites.face_normal[1]), fz = load(sites.face_normal[2]);
    const auto sunk = constant(2) * hn::Min(x * fx + y * fy + z * fz, hn::Zero(d));
    hn::StoreU(x - sunk * fx, d, &rays.direction[0][lane]);
    hn::StoreU(y - sunk * fy, d, &rays.direction[1][lane]);
    hn::StoreU(z - sunk * fz, d, &rays.direction[2][lane]);
    hn::StoreU(hn::IfThenElse(faces_it, constant(unlimited), constant(-1)), d, &rays.reach[lane]);
    hn::StoreU(hn::IfThenElseZero(faces_it, gain), d, &gains[lane]);
  }
  return any_faces_it;
}

void add_gains(const RayPacket::Column& gains, std::uint32_t blocked, SampleSums& sums) {
  const hn::CappedTag<float, packet_size> d;
  const hn::RebindToUnsigned<decltype(d)> bits;
  for (std::size_t lane = 0; lane < packet_size; lane += hn::Lanes(d)) {
    const auto is_open = hn::TestBit(hn::Set(bits, ~blocked), hn::Set(bits, 1) << hn::Iota(bits, lane));
    const auto gain = hn::LoadU(d, &gains[lane]);
    hn::StoreU(hn::LoadU(d, &sums.open[lane]) + hn::IfThenElseZero(hn::RebindMask(d, is_open), gain), d,
               &sums.open[lane]);
    hn::StoreU(hn::LoadU(d, &sums.unshaded[lane]) + gain, d, &sums.unshaded[lane]);
  }
}

SampleSums sum_lanes(const Tracer& tracer, const SitePacket& sites, std::span<const SkySample> samples) {
  RayPacket rays;
  rays.origin = sites.origin;
  RayPacket::Column gains{};
  SampleSums sums;
  for (const SkySample& sample : samples) {
    if (aim_rays(sites, sample, rays, gains)) add_gains(gains, tracer.occluded(rays, Beam::narrow), sums);
  }
  return sums;
}

RayPacket::Column sum_facing(const SitePacket& sites, std::span<const SkySample> samples) {
  const hn::CappedTag<float, packet_size> d;
  RayPacket::Column sums{};
  for (std::size_t lane = 0; lane < packet_size; lane += hn::Lanes(d)) {
    const auto along = [&](int axis, const SkySample& sample) HWY_ATTR {
      return hn::Set(d, sample.direction[axis]) * hn::LoadU(d, &sites.normal[axis][lane]);
    };
    auto sum = hn::Zero(d);
    for (const SkySample& sample : samples) {
      const auto cosine = along(0, sample) + along(1, sample) + along(2, sample);
      sum += hn::Set(d, sample.weight) * hn::Max(cosine, hn::Zero(d));
    }
    hn::StoreU(sum, d, &sums[lane]);
  }
  return sums;
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(sum_lanes);
HWY_EXPORT(sum_facing);

RayPacket::Column sum_unshaded(const SitePacket& sites, std::span<const SkySample> samples) {
  return HWY_DYNAMIC_DISPATCH(sum_facing)(sites, samples);
}

SampleSums sum_samples(const Tracer& tracer, const SitePacket& sites, std::span<const SkySample> samples) {
  return HWY_DYNAMIC_DISPATCH(sum_lanes)(tracer, sites, samples);
}

}  // namespace patina
#endif
