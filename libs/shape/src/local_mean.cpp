#include "local_mean.h"

namespace patina {

LocalMean::LocalMean(const SurfaceMap& surface, float reach, const std::function<Sample(Site)>& sample_at)
    : cube_m_(static_cast<float>(surface.header.diagonal_m()) * reach) {
  constexpr std::size_t most_samples = 60'000;
  const SiteVectors positions = surface.vectors("position");
  const std::vector<float>& areas = surface.channel("area.Y");
  for (std::size_t site = 0; site < areas.size(); site += areas.size() / most_samples | 1U) {
    const Sample sample = sample_at(site);
    for_each_corner(vector_at(positions, site) / cube_m_, [&](const Imath::V3i& node, float weight) {
      sums_.at({node, sample.group}, V2f(0)) += V2f(sample.value, 1) * (areas[site] * weight);
    });
  }
}

float LocalMean::at(std::uint32_t group, const V3f& point) const {
  V2f sum(0, 1e-30F);
  for_each_corner(point / cube_m_, [&](const Imath::V3i& node, float weight) {
    if (const V2f* found = sums_.find({node, group})) sum += *found * weight;
  });
  return sum.x / sum.y;
}

}  // namespace patina
