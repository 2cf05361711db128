#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "site_run.h"

namespace patina {

/// An index into `Strata::thickness_um`.
using LayerId = std::size_t;

/// An index into `Strata::doses`.
using FamilyId = std::size_t;

/// At this dose, marks have merged and cover everything.
inline constexpr float full_dose = 16;

/// The layers on the sites of one region, which all have the same stack.
struct Strata {
  std::vector<std::vector<float>> thickness_um;
  std::vector<LayerId> order;  ///< from the base upward
  std::vector<float> loss_um;
  std::vector<float> polish;
  std::vector<std::vector<float>> doses{};  ///< of each family of marks
  /// By layer, the share of each site that lies between its holes. It is empty for a layer that has none.
  std::vector<std::vector<float>> remaining{};
  /// The layers that shield the base, and the thickness at which each does.
  std::vector<std::pair<LayerId, float>> barriers_um{};
  /// Each family's dose on a stripped site: its holes are everywhere, its layers nowhere, and its pits as they were.
  std::vector<std::optional<float>> stripped_doses{};

  /// The part of the loss that rain has carried off. It is empty if nothing ever corrodes.
  std::vector<float> washed_um{};
  std::vector<std::string> materials{};  ///< by layer

  static constexpr float dulling_um = 0.5F;

  std::size_t site_count() const { return loss_um.size(); }

  float height(std::size_t site) const {
    float sum = 0;
    for (const LayerId layer : order) sum += thickness_um[layer][site];
    return sum;
  }

  /// The share of the base that the weather reaches. The holes of one coat lie within those of another.
  [[gnu::always_inline]] Lanes openness(const SiteRun& run) const {
    Lanes shielded;
    for (const auto& [layer, barrier_um] : barriers_um) {
      const Lanes whole = remaining[layer].empty() ? 1 : run.read(remaining[layer]);
      shielded = max(shielded, min(whole, run.read(thickness_um[layer]) / barrier_um));
    }
    return 1 - shielded;
  }

  /// Marks go with the layers, if those have all been taken.
  void forget_marks_if_bare(std::size_t site) {
    if (doses.empty() || height(site) > 0) return;
    for (FamilyId family = 0; family < doses.size(); ++family) {
      doses[family][site] = stripped_doses[family].value_or(doses[family][site]);
    }
    for (std::vector<float>& shares : remaining) {
      if (!shares.empty()) shares[site] = 0;
    }
  }

  /// New growth also dulls a polished finish.
  void add(LayerId layer, std::size_t site, float amount_um) {
    thickness_um[layer][site] += amount_um;
    if (polish[site] > 0) polish[site] *= std::exp(-amount_um / dulling_um);
  }
  [[gnu::always_inline]] void add(LayerId layer, const SiteRun& run, const Lanes& amount_um) {
    run.write(run.read(thickness_um[layer]) + amount_um, thickness_um[layer]);
    if (const Lanes before = run.read(polish); before.any_positive()) {
      const Lanes after = before * decay(amount_um * (1 / dulling_um));
      run.write(where_positive(after - 1e-20F, after, 0), polish);
    }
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
