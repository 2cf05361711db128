#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "field.h"
#include "patina/core/parallel.h"

namespace patina {

/// Up to `lane_count` sites that follow one another.
struct SiteRun {
  std::size_t first;
  std::size_t count;

  /// Spare lanes are 0.
  [[gnu::always_inline]] Lanes read(std::span<const float> values) const {
    Lanes lanes;
    if (count == lane_count) {
      std::memcpy(lanes.values.data(), &values[first], sizeof(lanes));
    } else {
      std::copy_n(&values[first], count, lanes.values.begin());
    }
    return lanes;
  }

  [[gnu::always_inline]] Lanes read(const Field& field) const {
    return SiteRun{0, count}.read(std::span(&field[first], count));
  }

  [[gnu::always_inline]] void write(const Lanes& lanes, std::span<float> values) const {
    if (count == lane_count) {
      std::memcpy(&values[first], lanes.values.data(), sizeof(lanes));
    } else {
      std::copy_n(lanes.values.begin(), count, &values[first]);
    }
  }
};

/// Calls `body(run)` in parallel, and vectorised, on runs of all the sites.
template <class Body>
void for_each_site_run(std::size_t site_count, const Body& body) {
  parallel_blocks(site_count, 8192, [&](std::size_t begin, std::size_t end) {
    vectorised([&] {
      for (std::size_t first = begin; first < end; first += lane_count)
        body(SiteRun{first, std::min(lane_count, end - first)});
    });
  });
}

}  // namespace patina
