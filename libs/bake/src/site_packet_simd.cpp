#include "site_packet.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "site_packet_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Points the rays along one sample, and gives what each will add if it is open.
void aim_rays(const SitePacket& sites, const SkySample& sample, SkyFrame frame, RayPacket& rays,
              RayPacket::Lanes& gains) {
  const hn::CappedTag<float, packet_size> d;
  const auto constant = [&](float value) HWY_ATTR { return hn::Set(d, value); };
  for (std::size_t lane = 0; lane < packet_size; lane += hn::Lanes(d)) {
    const auto load = [&](const RayPacket::Lanes& lanes) HWY_ATTR { return hn::LoadU(d, &lanes[lane]); };
    const auto nx = load(sites.normal[0]), ny = load(sites.normal[1]), nz = load(sites.normal[2]);
    auto x = constant(sample.direction.x), y = constant(sample.direction.y), z = constant(sample.direction.z);
    auto gain = constant(sample.weight);

    if (frame == SkyFrame::surface) {
      // The least rotation from up to the normal, which has no seam but straight down (Frisvad 2012).
      const auto lean = x * nx + z * nz;
      const auto along = y - lean / hn::Max(constant(1) + ny, constant(1e-4F));
      x = x + along * nx;
      z = z + along * nz;
      y = y * ny - lean;
    } else {
      gain = gain * (x * nx + y * ny + z * nz);
    }

    // A smooth normal can send a ray under its own face. Mirror it to above, or a coarse ball would shade itself.
    const auto fx = load(sites.face_normal[0]), fy = load(sites.face_normal[1]), fz = load(sites.face_normal[2]);
    const auto sunk = constant(2) * hn::Min(x * fx + y * fy + z * fz, hn::Zero(d));
    hn::StoreU(x - sunk * fx, d, &rays.direction[0][lane]);
    hn::StoreU(y - sunk * fy, d, &rays.direction[1][lane]);
    hn::StoreU(z - sunk * fz, d, &rays.direction[2][lane]);
    hn::StoreU(hn::IfThenElse(gain > hn::Zero(d), constant(unlimited), constant(-1)), d, &rays.reach[lane]);
    hn::StoreU(hn::Max(gain, hn::Zero(d)), d, &gains[lane]);
  }
}

RayPacket::Lanes sum_open_lanes(const Tracer& tracer, const SitePacket& sites, std::span<const SkySample> samples,
                                SkyFrame frame) {
  RayPacket rays;
  rays.origin = sites.origin;
  RayPacket::Lanes gains{};
  RayPacket::Lanes sums{};
  for (const SkySample& sample : samples) {
    aim_rays(sites, sample, frame, rays, gains);
    const std::uint32_t blocked = tracer.occluded(rays);
    for (int lane = 0; lane < packet_size; ++lane) sums[lane] += gains[lane] * static_cast<float>(~blocked >> lane & 1);
  }
  return sums;
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(sum_open_lanes);

RayPacket::Lanes sum_open_samples(const Tracer& tracer, const SitePacket& sites, std::span<const SkySample> samples,
                                  SkyFrame frame) {
  return HWY_DYNAMIC_DISPATCH(sum_open_lanes)(tracer, sites, samples, frame);
}

}  // namespace patina
#endif
