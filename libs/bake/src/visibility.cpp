// Directions are fixed in the model's space, not about each normal, so that the sites of a cluster look the same way at
// once, and the shadow tree can answer for all of them.
#include "visibility.h"

#include "patina/core/parallel.h"

namespace patina {
namespace {

static_assert(lane_count == packet_size);

/// Sites that lie close together, and what they see of a sky.
class SiteCluster {
 public:
  /// `tree` may be null, and then all rays are traced.
  SiteCluster(const Baking& baking, const Tracer& tracer, const ShadowTree* tree, std::span<const Site> sites)
      : tracer_(tracer), tree_(tree) {
    for (std::size_t i = 0; i < sites.size(); ++i) {
      const auto [origin, face_normal] = baking.footing(sites[i]);
      origins_.push_back(origin);
      set_lane(faces_[i / lane_count], i % lane_count, face_normal);
      set_lane(normals_[i / lane_count], i % lane_count, baking.normal(sites[i]));
    }
  }

  /// The sum of the samples, if nothing stood in the way.
  ClusterLanes unshaded(std::span<const SkySample> samples) const {
    return vectorised([&] {
      ClusterLanes sums;
      for (std::size_t packet = 0; packet < lane_count; ++packet) {
        for (const SkySample& sample : samples) sums[packet] = sums[packet] + gains(packet, sample);
      }
      return sums;
    });
  }

  /// The open share of the samples. A smooth normal can face some that lie under the site's own triangle, and a coarse
  /// ball would shade itself from those. They are left out, or mirrored to above where they are most of the sum.
  ClusterLanes open_shares(std::span<const SkySample> samples) const {
    const PointCluster points(origins_);
    return vectorised([&] {
      ClusterLanes open;
      ClusterLanes above;
      ClusterLanes under;
      ClusterLanes lit;
      ClusterLanes doubt;
      for (const SkySample& sample : samples) {
        for (std::size_t packet = 0; packet < lane_count; ++packet) {
          const Lanes all = gains(packet, sample);
          lit[packet] = where_positive(dot_lanes(faces_[packet], sample.direction), all, 0);
          above[packet] = above[packet] + lit[packet];
          under[packet] = under[packet] + (all - lit[packet]);
          doubt[packet] = tree_ != nullptr ? 0 : 1;
        }
        if (tree_ != nullptr) cast_shadows(*tree_, points, sample.direction, lit, doubt);
        for (std::size_t packet = 0; packet < lane_count; ++packet) {
          if (const Lanes asked = min(doubt[packet], lit[packet]); asked.any_positive())
            trace(packet, sample.direction, asked, lit[packet]);
          open[packet] = open[packet] + lit[packet];
        }
      }
      for (std::size_t packet = 0; packet < lane_count; ++packet) {
        const Lanes weight =
            min(where_positive(under[packet], 2 * (under[packet] - above[packet]) / under[packet], 0), 1);
        for (std::size_t i = 0; i < samples.size() && weight.any_positive(); ++i) {
          Lanes mirrored = where_positive(dot_lanes(faces_[packet], samples[i].direction), 0,
                                          gains(packet, samples[i]) * max(weight, 0));
          above[packet] = above[packet] + mirrored;
          if (mirrored.any_positive()) trace(packet, samples[i].direction, mirrored, mirrored);
          open[packet] = open[packet] + mirrored;
        }
        open[packet] = where_positive(above[packet], open[packet] / above[packet], 0);
      }
      return open;
    });
  }

 private:
  [[gnu::always_inline]] Lanes gains(std::size_t packet, const SkySample& sample) const {
    return max(dot_lanes(normals_[packet], sample.direction * sample.weight), 0);
  }

  /// Sets `lit` to 0 in those of the `asked` lanes whose ray is blocked.
  [[gnu::noinline]] void trace(std::size_t packet, const V3f& direction, const Lanes& asked, Lanes& lit) const {
    RayPacket rays;
    rays.reach.fill(-1);
    for (int lane = 0; lane < packet_size; ++lane) {
      if (asked[lane] > 0)
        rays.set(lane, ray_to_sky({origins_[packet * lane_count + lane], lane_of(faces_[packet], lane)}, direction));
    }
    for (std::uint32_t blocked = tracer_.occluded(rays, Beam::narrow); blocked != 0; blocked &= blocked - 1)
      lit[std::countr_zero(blocked)] = 0;
  }

  std::array<LaneVectors, lane_count> normals_;  ///< 0 in spare lanes
  std::array<LaneVectors, lane_count> faces_;
  const Tracer& tracer_;
  const ShadowTree* tree_;
  std::vector<V3f> origins_;
};

/// A direction costs several times as much on such a mesh, and neighbouring texels differ by more than sampling's
/// noise.
bool is_intricate(const Baking& baking) {
  return baking.mesh.triangles.size() > std::max<std::size_t>(100'000, baking.site_count() / 4);
}

}  // namespace

std::vector<SkySample> sample_sky(const Sky& sky, int count) {
  std::vector<SkySample> samples(count);
  float on_flat_top = 0;
  for (int i = 0; i < count; ++i) {
    samples[i] = sky.sample_at(static_cast<float>((i + 0.5) / count),
                               static_cast<float>(std::fmod((i + 0.5) * std::numbers::phi, 1.0)));
    on_flat_top += samples[i].weight * std::max(samples[i].direction.y, 0.0F);
  }
  for (SkySample& each : samples) each.weight = on_flat_top > 0 ? each.weight / on_flat_top : 0;
  return samples;
}

std::vector<float> gather_sky(Baking& baking, const Sky& sky) {
  const std::vector<SkySample> samples = sample_sky(sky, is_intricate(baking) ? (sky.samples + 1) / 2 : sky.samples);
  const std::vector<SkySample> fine_samples = sample_sky(sky, 4 * sky.samples);
  const Tracer& tracer = baking.tracer();
  const ShadowTree* tree = baking.shadow_tree();
  const std::span<const Site> order = baking.sites_in_space();
  std::vector<float> sums(order.size());
  constexpr std::size_t sites_a_report = 1 << 20;
  for (std::size_t done = 0; done < order.size();) {
    const std::span<const Site> next = order.subspan(done, std::min(sites_a_report, order.size() - done));
    parallel_blocks(next.size(), PointCluster::size, [&](std::size_t begin, std::size_t end) {
      const std::span<const Site> sites = next.subspan(begin, end - begin);
      const SiteCluster cluster(baking, tracer, tree, sites);
      const ClusterLanes shares = cluster.open_shares(samples);
      for (std::size_t i = 0; i < sites.size(); ++i) sums[sites[i]] = shares[i / lane_count][i % lane_count];
      if (sky.scale == SkyScale::unshaded_site) return;
      const ClusterLanes unshaded = cluster.unshaded(fine_samples);
      for (std::size_t i = 0; i < sites.size(); ++i) sums[sites[i]] *= unshaded[i / lane_count][i % lane_count];
    });
    done += next.size();
    baking.journal.progress(sky.task, static_cast<double>(done) / static_cast<double>(order.size()));
  }
  return sums;
}

}  // namespace patina
