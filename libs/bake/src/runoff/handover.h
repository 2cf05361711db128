#pragma once

#include "runoff/routing.h"

namespace patina {

/// Collects the nodes that one node's water goes on to. They are all lower than it.
class Handover {
 public:
  Handover(const Terrain& terrain, std::uint32_t node, std::vector<DripLanding>& drips)
      : terrain_(terrain), node_(node), centre_(terrain.catchment.patches[node].centre), drips_(drips) {}

  /// Shares water among the nodes about a point. False if there is none. With a `heading`, it got there by running
  /// over the surface, and can go `clear_m` further before something stands in its way.
  bool arrive(const Foothold& at, float share, const V3f& heading = V3f(0), float clear_m = unlimited);
  /// Water has fallen to `end`, which is on the ground if there is no `landing`.
  void land(const std::optional<Foothold>& landing, const V3f& end, float share, bool splashes);
  /// Gives the node its outlets and its run.
  void close(FlowNode& node);

  /// For whatever is left to chance.
  std::uint32_t key() const { return key_of(terrain_.catchment.flow.nodes[node_]); }

 private:
  const Terrain& terrain_;
  std::uint32_t node_;
  V3f centre_;
  std::vector<DripLanding>& drips_;
  std::vector<Outlet> found_;
  float run_m_ = 0;
  float run_shares_ = 0;
};

/// Water has come to an overhang or a free edge, `onward` from where it is. It creeps back to a wall, is blown to one
/// or falls.
WayOut let_go(const Terrain& terrain, Foothold from, const V3f& onward, float share, Handover& handover);

}  // namespace patina
