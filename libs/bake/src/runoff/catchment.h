#pragma once

#include "baking.h"
#include "patina/maps/flow_graph.h"
#include "runoff/crawl.h"

namespace patina {

/// What the bake knows of a node besides what it stores.
struct NodePatch {
  V3f centre;          ///< of its area, so on a curved surface it is a little off it
  SurfacePoint point;  ///< on the surface, near the centre
  Foothold hold;       ///< at that point
  /// It lies behind another surface, as where parts run through one another.
  bool is_buried = false;
  float rain_m2 = 0;  ///< the level area that catches as much rain
};

/// The lengths that shape run-off, in the model's metres.
struct RunoffSizes {
  float streak_width;
  float streak_length;
  float run_length;  ///< likewise for runs, which keep nearer to their real size
  float cling;       ///< how far water typically creeps along an underside
  float splash;      ///< how high a splash typically gets
  float rain_slant;  ///< how far a drop moves sideways for each metre that it falls
};

/// The surface that rain runs over, cut into nodes: the model, and the occluders that stand by it or over it.
struct Catchment {
  RunoffSizes sizes{};
  FlowGraph flow;
  std::vector<NodePatch> patches;  ///< one a node
};

/// For whatever is left to chance at a node. It stays the same when the model is moved or turned.
std::uint32_t key_of(const FlowNode& node);

/// The nodes have no outlets yet.
Catchment cut_catchment(Baking& baking);

}  // namespace patina
