#pragma once

#include "patina/maps/site_graph.h"

namespace patina {

/// A flat model is a sample of a wall or a roof, and not something that stands on the ground.
inline bool stands(const SurfaceHeader& model) {
  return model.bounds_max.y - model.bounds_min.y > model.diagonal_m() / 20;
}

/// What holds each site of a model up: its neighbours, and the sites of other shells that touch it.
class Supports {
 public:
  /// The surface map must outlive it.
  explicit Supports(const SurfaceMap& surface);

  /// Without the contacts.
  const SiteGraph& graph() const { return graph_; }

  /// For each site, the strength of the weakest site on its strongest way to a footing: to the ground, or to a piece
  /// that is large enough to stand by itself. It is rounded up to one of some hundred grades between the two limits.
  std::vector<float> weakest_links(std::span<const float> strengths, float lowest, float highest) const;

  /// With the contacts.
  template <class Act>
  void for_each_neighbour(Site site, const Act& act) const {
    for (const Site other : graph_.neighbours(site)) act(other);
    for (const Site other : contacts_.neighbours(site)) act(other);
  }

  struct Visit {
    Site site;
    std::uint32_t steps;
  };
  /// All sites, by rising steps from the ground. A piece that is off the ground follows, from some site of its own.
  std::vector<Visit> walk_from_ground() const;

 private:
  std::span<const float> areas_;
  SiteGraph graph_;
  SiteGraph contacts_;
  /// The area that a piece with this site in it must have, to stand. It is 0 on the ground.
  std::vector<float> standing_areas_;
};

}  // namespace patina
