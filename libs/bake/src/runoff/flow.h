#pragma once

#include "runoff/crawl.h"
#include "runoff/droplets.h"
#include "runoff/rivulets.h"
#include "runoff/trail.h"

namespace patina {

/// What droplets run over. Lengths are in metres.
struct Terrain {
  const Mesh& mesh;
  Crawler crawler;
  Rivulets rivulets;
  float streak_width;
  float streak_length;
  float longest_run;
};

/// Follows a droplet until it dries, settles in a pool or leaves the model, and adds its marks to `trail`.
void follow_droplet(const Terrain& terrain, const Droplet& droplet, Trail& trail);

}  // namespace patina
