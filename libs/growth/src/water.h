#pragma once

#include <set>

#include "patina/maps/flow_graph.h"
#include "patina/maps/thickness_map.h"
#include "region.h"
#include "strata.h"

namespace patina {

/// Where some matter can settle on a region, and what it becomes.
struct Sink {
  Region& region;
  Strata& strata;
  LayerId layer;
  Field where;  ///< scales the capacity
  float capacity_um;
  float reach_m;    ///< how far the matter typically gets over an empty surface, in water that doesn't dry
  float expansion;  ///< the layer's volume for each of the matter's
  float gathering;  ///< scales the capacity too: see `run_factor`
  float leaching;   ///< by the next flow, the rain would leave a share exp(-leaching) of the layer
};

/// Carries matter down the surface's flow, between all regions. Steps put matter in and offer places for it, in any
/// order, and then `flow` moves it all.
class Water {
 public:
  /// Only the `carried` matters have somewhere to settle. The surface must outlive it, and so must each region.
  Water(const SurfaceMap& surface, std::set<std::string> carried) : surface_(surface), carried_(std::move(carried)) {}

  /// Finds the nodes of a region's sites, after which it needs no positions, and of the normals only their Y.
  void join(Region& region);
  /// `depths_um` is what each site of the region gives.
  void release(const std::string& matter, Region& region, std::vector<float> depths_um);
  /// What it refers to must last until the next `flow`.
  void offer(const std::string& matter, const Sink& sink);
  void flow(MatterBudgets& budgets);

 private:
  /// A node of the flow. They are in the water's order.
  struct Reach {
    std::array<Outlet, 4> outlets;
    float run_m;
    float drying;
  };

  /// Which nodes stand for each site of a region. A site's shares sum to 1, unless it is dry and has none.
  struct Links {
    /// There are several for each site, so they are small.
    struct Link {
      static constexpr int whole = 256;
      std::uint32_t node : 24;
      std::uint32_t parts : 8;  ///< of `whole`, less 1

      float share() const { return static_cast<float>(parts + 1) * (1.0F / whole); }
    };

    std::vector<std::uint32_t> offsets;
    std::vector<Link> nodes;
    std::vector<float> node_areas;  ///< of the sites, in m²

    std::span<const Link> of(std::size_t site) const {
      return {nodes.data() + offsets[site], nodes.data() + offsets[site + 1]};
    }
  };

  /// A sink, on the nodes. Volumes are of the matter, in µm m².
  struct Bed {
    const Sink* sink;
    const Links* links;
    std::vector<float> capacities_um;  ///< by site
    /// By node, the capacity, what it holds, and the capacity that it would have in a run. Once the water has passed:
    /// the share of the capacity that has been added, and the share of what it held that is left.
    std::vector<V3f> nodes;
    float per_reach_m;
    float per_capacity_um;
  };

  struct Source {
    Region* region;
    std::vector<float> depths_um;
  };

  /// What a node's stain has taken from the water, and what the rain has taken from that.
  struct Uptake {
    float settled = 0;
    float leached = 0;
  };

  /// One matter, in one flow.
  struct Load {
    std::optional<double> released_cm3;
    std::vector<Source> sources;  ///< only if it is carried
    std::vector<Sink> sinks;
    std::vector<Bed> beds;
    MatterBudget budget;
  };

  void order_nodes();
  std::vector<float> take_up(Load& load) const;
  Bed bed_of(const Sink& sink) const;
  Uptake exchange(Bed& bed, std::size_t node, float carried) const;
  static void fill(const Bed& bed);
  void sweep(Load& load, std::vector<float>& carried_by_node) const;

  const SurfaceMap& surface_;
  std::set<std::string> carried_;
  std::vector<Reach> reaches_;
  std::vector<std::uint32_t> ranks_;  ///< each node's place in `reaches_`
  std::map<const Region*, Links> links_;
  std::map<std::string, Load> loads_;
};

}  // namespace patina
