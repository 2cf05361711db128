#include "patina/report/statistics.h"

namespace patina {
namespace {

/// Until `normalise`, the mean and the share hold sums.
void accumulate(Statistics& sums, double value, double area_m2) {
  sums.min = sums.area_m2 > 0 ? std::min(sums.min, value) : value;
  sums.max = sums.area_m2 > 0 ? std::max(sums.max, value) : value;
  sums.area_m2 += area_m2;
  sums.mean += value * area_m2;
  if (value >= covering_thickness_um) sums.covered_share += area_m2;
}

void normalise(Statistics& sums) {
  if (sums.area_m2 <= 0) return;
  sums.mean /= sums.area_m2;
  sums.covered_share /= sums.area_m2;
}

}  // namespace

ChannelStatistics measure_channel(std::span<const float> values, const SurfaceMap& surface) {
  const std::vector<float>& areas = surface.channel("area.Y");
  ChannelStatistics result;
  result.parts.resize(surface.header.parts.size());
  for (std::size_t site = 0; site < values.size(); ++site) {
    if (areas[site] <= 0) continue;
    accumulate(result.whole, values[site], areas[site]);
    accumulate(result.parts[surface.parts[site]], values[site], areas[site]);
  }
  normalise(result.whole);
  for (Statistics& part : result.parts) normalise(part);
  return result;
}

}  // namespace patina
