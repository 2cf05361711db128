#pragma once

#include "step_cells.h"

namespace patina {

/// Particles that look at their neighbours as they land. Heights are in particles.
class Pile {
 public:
  static constexpr float particles_per_sweep = 0.5F;

  /// A particle that `sticks` stops beside the first neighbour that it passes; another settles to the lowest. The
  /// cells must outlive the pile.
  Pile(const StepCells& cells, std::vector<float> start, bool sticks);

  /// Drops `particles_per_sweep` times its weight on each cell, on average.
  void sweep(std::uint32_t number, const std::vector<float>& weights);

  std::vector<float> heights;

 private:
  std::vector<Site> draw(std::size_t begin, std::size_t end, std::uint32_t sweep,
                         const std::vector<float>& weights) const;
  std::vector<Site> in_turns(const std::vector<Site>& sites, std::uint32_t sweep) const;
  void drop(Site site, std::uint32_t sweep);

  const SiteGraph& graph_;
  std::span<const std::uint32_t> keys_;
  bool sticks_;
  std::vector<std::uint8_t> on_rim_;
};

}  // namespace patina
