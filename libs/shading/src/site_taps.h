#pragma once

#include "patina/optics/lanes.h"
#include "patina/shading/site_lookup.h"

namespace patina {

inline constexpr float thickest_um = 1e6F;

/// A map may have been painted by hand. What is negative, not a number, or far thinner than an atom counts as 0.
inline Lanes sanitised(const Lanes& values, float most) {
  return min(Lanes::zip(values, 1e-5F, [](float x, float least) { return x > least ? x : 0; }), most);
}

/// The sites whose weighted mean each lane's patch takes.
class SiteTaps {
 public:
  void clear() {
    blends_.fill({});
    more_.clear();
  }

  void set(std::size_t lane, const SiteBlend& blend) { blends_[lane] = blend; }
  void add(std::size_t lane, Site site, float weight) { more_.push_back({lane, site, weight}); }

  template <class Value>
  Lanes mean(const Value& value_at) const {
    Lanes sum;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const auto& [sites, weights] = blends_[lane];
      sum[lane] = (value_at(sites[0]) * weights[0] + value_at(sites[1]) * weights[1]) +
                  (value_at(sites[2]) * weights[2] + value_at(sites[3]) * weights[3]);
    }
    for (const Tap& tap : more_) sum[tap.lane] += value_at(tap.site) * tap.weight;
    return sum;
  }

  Lanes mean_of(std::span<const float> values, float most) const {
    return values.empty() ? Lanes(0) : sanitised(mean([&](Site site) { return values[site]; }), most);
  }

 private:
  struct Tap {
    std::size_t lane;
    Site site;
    float weight;
  };
  std::array<SiteBlend, lane_count> blends_{};
  std::vector<Tap> more_;
};

}  // namespace patina
