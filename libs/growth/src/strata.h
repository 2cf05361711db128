#pragma once

#include <cmath>
#include <vector>

namespace patina {

/// An index into `Strata::thickness_um`.
using LayerId = std::size_t;

/// The layers on the sites of one region, which all have the same stack.
struct Strata {
  std::vector<std::vector<float>> thickness_um;
  std::vector<LayerId> order;  ///< from the base upward
  std::vector<float> loss_um;
  std::vector<float> polish;

  std::size_t site_count() const { return loss_um.size(); }

  float height(std::size_t site) const {
    float sum = 0;
    for (const LayerId layer : order) sum += thickness_um[layer][site];
    return sum;
  }

  /// New growth also dulls a polished finish.
  void add(LayerId layer, std::size_t site, float amount_um) {
    constexpr float dulling_um = 0.5F;
    thickness_um[layer][site] += amount_um;
    if (polish[site] > 0) polish[site] *= std::exp(-amount_um / dulling_um);
  }

  /// Takes a depth from the top, through as many layers as it needs, and stops at the base.
  void remove(std::size_t site, float depth_um) {
    for (auto layer = order.rbegin(); layer != order.rend() && depth_um > 0; ++layer) {
      float& thickness = thickness_um[*layer][site];
      const float taken = std::fmin(thickness, depth_um);
      thickness -= taken;
      depth_um -= taken;
    }
  }
};

}  // namespace patina
