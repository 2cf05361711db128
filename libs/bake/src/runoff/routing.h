#pragma once

#include "runoff/terrain.h"

namespace patina {

/// Where some of a node's water lands after a fall: on the model, on an occluder or on the ground below.
struct DripLanding {
  std::uint32_t from;
  Outlet to;  ///< no node, on the ground
  V3f position;
};

/// What becomes of a node's water.
enum class WayOut : std::uint8_t { stands, runs_on, drips, creeps_back };

struct Routes {
  std::vector<DripLanding> drips;
  std::vector<WayOut> ways;  ///< one a node
};

/// Gives each node of the terrain's catchment its outlets and its run. No water comes back to where it has been.
Routes route_water(const Terrain& terrain, Catchment& catchment, Journal& journal);

/// Leads the water of level nodes where it stands to the nearest node at their level where it does not.
void drain_level_nodes(Catchment& catchment, std::span<const WayOut> ways_out);

}  // namespace patina
