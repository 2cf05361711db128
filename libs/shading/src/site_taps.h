#pragma once

#include "patina/optics/lanes.h"
#include "patina/shading/site_lookup.h"

namespace patina {

inline constexpr float thickest_um = 1e6F;

/// A map may have been painted by hand. What is negative, not a number, or far thinner than an atom counts as 0.
inline float sanitised(float value, float most) {
  return value > 1e-5F ? std::min(value, most) : 0;
}

/// The sites whose weighted mean each lane's patch takes. Patches that lie close together share most of theirs, so each
/// site is read once for all lanes.
class SiteTaps {
 public:
  /// The most sites that one lane may have.
  static constexpr int most_a_side = 4;

  void clear() {
    for (const Tap& tap : taps_) rows_[tap.slot] = 0;
    taps_.clear();
    weights_.clear();
  }

  void add(std::size_t lane, Site site, float weight) {
    std::size_t slot = site * 0x9e3779b1U >> (32 - slot_bits);
    while (rows_[slot] != 0 && taps_[rows_[slot] - 1].site != site) slot = (slot + 1) % rows_.size();
    if (rows_[slot] == 0) {
      taps_.push_back({site, static_cast<std::uint16_t>(slot), static_cast<std::uint16_t>(taps_.size())});
      weights_.emplace_back();
      rows_[slot] = taps_.size();
    }
    weights_[rows_[slot] - 1][lane] += weight;
  }

  /// Call it when all are added. A lane's sum then has one order, whatever the other lanes hold.
  void finish() { std::ranges::sort(taps_, {}, &Tap::site); }

  /// The values must be finite.
  template <class Value>
  Lanes mean(const Value& value_at) const {
    return vectorised([&] {
      Lanes sum;
      for (const Tap& tap : taps_) sum = sum + weights_[tap.row] * value_at(tap.site);
      return sum;
    });
  }

  Lanes mean_of(std::span<const float> values, float most) const {
    return values.empty() ? Lanes(0) : mean([=](Site site) { return sanitised(values[site], most); });
  }

 private:
  static constexpr int slot_bits = 10;

  struct Tap {
    Site site;
    std::uint16_t slot;
    std::uint16_t row;
  };
  std::vector<Tap> taps_;
  std::vector<Lanes> weights_;                        ///< by row
  std::array<std::uint16_t, 1 << slot_bits> rows_{};  ///< a hash table of the sites: 1 plus the row, or 0
};

}  // namespace patina
