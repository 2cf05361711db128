// What water does at an edge. All lengths are real, so a drip edge works alike on a plinth and on a tower. The shares
// are artistic.
#include "patina/core/random.h"
#include "runoff/handover.h"

namespace patina {
namespace {

/// Of the water that comes to an edge near its end, what runs along to that.
constexpr float corner_share = 0.5F;
/// Of the drips that fall close before a wall: what the usual wind takes to it, and what bounces up to its foot.
constexpr float blown_share = 0.3F;
constexpr float bounced_share = 0.1F;
constexpr float usual_slant = 0.3F;
/// Drips from further out than this many `RunoffSizes::cling` don't reach a wall.
constexpr float furthest_wall = 16;

struct WallBehind {
  Foothold hold;
  V3f direction;
  float gap_m;
};

/// One share of a node's water, at an edge.
class EdgeWater {
 public:
  EdgeWater(const Terrain& terrain, const Foothold& edge, float share, Handover& handover)
      : terrain_(terrain), sizes_(terrain.sizes), edge_(edge), share_(share), handover_(handover) {
    edge_.position.y -= std::min(terrain.cube_m / 4, sizes_.cling / 4);
    const V3f across = across_of(edge.normal);
    float reach_m = furthest_wall * sizes_.cling;
    for (const V3f& direction : {V3f(across.z, 0, -across.x), across, -across}) {
      const auto found = direction == V3f(0) ? std::nullopt : terrain.crawler.leap(edge_, direction, reach_m);
      if (!found || std::abs(found->normal.y) > water_grip) continue;
      reach_m = std::max((found->position - edge_.position).dot(direction), 0.0F);
      wall_ = {*found, direction, reach_m};
    }
  }

  /// Along the underside. A lip that is turned down has none to cling to. Returns whether much did.
  bool creep_back(float cling_m) {
    if (!wall_) return false;
    Foothold under = edge_;
    under.position += wall_->direction * (wall_->gap_m / 2);
    const bool has_soffit = terrain_.crawler.leap(under, {0, 1, 0}, 0.6F * sizes_.cling).has_value();
    const float share = std::exp(-wall_->gap_m / (has_soffit ? cling_m : cling_m / 5));
    give(wall_->hold, share);
    return share > 0.1F;
  }

  void fall() {
    const std::optional<Foothold> landing = terrain_.crawler.leap(edge_, {0, -1, 0}, unlimited);
    const V3f end = landing ? landing->position : V3f(edge_.position.x, terrain_.floor_y, edge_.position.z);
    const float drop_m = edge_.position.y - end.y;
    const bool splashes = drop_m > sizes_.splash && (!landing || landing->normal.y > 0.5F);
    if (wall_ && sizes_.rain_slant > 0) {
      // A drop must fall some way before the wind has taken it across the gap, so the wall is cleanest at its top.
      const float nearness = square(1 - wall_->gap_m / (furthest_wall * sizes_.cling));
      const float depth_m = wall_->gap_m / sizes_.rain_slant * (1.2F + 3.5F * chance(0)) + terrain_.cube_m / 2;
      if (depth_m < drop_m)
        throw_at_wall(depth_m, blown_share * nearness * std::min(sizes_.rain_slant / usual_slant, 1.5F));
      if (splashes) throw_at_wall(drop_m - sizes_.splash * std::min(0.3F + chance(1), 3.0F), bounced_share * nearness);
    }
    handover_.land(landing, end, share_, splashes);
  }

 private:
  /// Exponential, with a mean of 1.
  float chance(int which) const { return -std::log(1 - random_unit(handover_.key(), which)); }

  void throw_at_wall(float depth_m, float share) {
    if (!wall_ || depth_m <= 0) return;
    Foothold drop = edge_;
    drop.position.y -= depth_m;
    if (const auto wall = terrain_.crawler.leap(drop, wall_->direction, furthest_wall * sizes_.cling))
      give(*wall, share);
  }

  void give(Foothold wall, float share) {
    if (share < 0.005F) return;
    // The node that it touches may be centred above the edge.
    for (int tries = 0; tries < 2; ++tries) {
      if (handover_.arrive(wall, share * share_)) {
        share_ *= 1 - share;
        return;
      }
      wall.position += Terrain::downhill(wall) * (0.75F * terrain_.cube_m);
    }
  }

  const Terrain& terrain_;
  const RunoffSizes& sizes_;
  Foothold edge_;
  float share_;  ///< that is still to be handed over
  Handover& handover_;
  std::optional<WallBehind> wall_;
};

/// The nearer end of the straight edge that runs by a point of a flat face, if it is within a few hands.
std::optional<Foothold> corner_near(const Terrain& terrain, const Foothold& hold) {
  if (hold.normal.dot(hold.face) < 0.9999F || is_level(hold.face)) return std::nullopt;
  std::optional<Foothold> corner;
  float reach_m = 8 * terrain.sizes.cling;
  for (const V3f& heading : {across_of(hold.face), -across_of(hold.face)}) {
    const Crawler::Step step = terrain.crawler.step(hold, heading, reach_m, 0);
    if (step.blocked || (step.next && step.next->face.dot(hold.face) > 0.6F)) continue;
    reach_m = step.length;
    corner.emplace(hold).position += heading * std::max(0.0F, step.length - terrain.sizes.cling / 2);
  }
  return corner;
}

}  // namespace

WayOut let_go(const Terrain& terrain, Foothold from, const V3f& onward, float share, Handover& handover) {
  WayOut way = WayOut::drips;
  const auto leave = [&](Foothold edge, float part, float cling_m) {
    edge.position += onward;
    EdgeWater water(terrain, edge, part, handover);
    if (water.creep_back(cling_m)) way = WayOut::creeps_back;
    water.fall();
  };
  // At a corner it has a side to run back along.
  if (const std::optional<Foothold> corner = corner_near(terrain, from)) {
    leave(*corner, share * corner_share, 3 * terrain.sizes.cling);
    share *= 1 - corner_share;
  }
  if (is_level(from.face)) from.normal = onward.normalized();
  leave(from, share, terrain.sizes.cling);
  return way;
}

}  // namespace patina
