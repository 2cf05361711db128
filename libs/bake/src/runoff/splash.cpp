// Rain that bounces up from the ground and from ledges, and far more of it where drips land. The heights are artistic.
#include <unordered_map>

#include "cell_index.h"
#include "patina/core/parallel.h"
#include "runoff/drainage.h"

namespace patina {
namespace {

/// How much drips about each point, as a multiple of the open rain.
class DripDensity {
 public:
  DripDensity(const Drainage& drainage, float cell_m)
      : to_cells_(drainage.catchment.flow.to_cubes * Imath::M44f().setScale(drainage.catchment.flow.cube_m / cell_m)) {
    const float cell_m2 = square(cell_m);
    for (const DripLanding& drip : drainage.drips) {
      const float density = drainage.water_m2[drip.from] * drip.to.share / cell_m2;
      for_each_corner(drip.position, [&](std::uint64_t cell, float weight) { cells_[cell] += density * weight; });
    }
  }

  float at(const V3f& point) const {
    float density = 0;
    for_each_corner(point, [&](std::uint64_t cell, float weight) {
      if (const auto found = cells_.find(cell); found != cells_.end()) density += found->second * weight;
    });
    return density;
  }

 private:
  /// Across the level, a cell's share falls off smoothly. Up and down it does not, since all lies on surfaces.
  template <class Visit>
  void for_each_corner(const V3f& point, const Visit& visit) const {
    const V3f place = point * to_cells_;
    const V2f within(place.x - std::floor(place.x), place.z - std::floor(place.z));
    for (int corner = 0; corner < 4; ++corner) {
      const V2f side(corner & 1, corner >> 1);
      visit(CellLattice{V3f(0)}.cell_of(place + V3f(side.x, 0, side.y)),
            std::abs((1 - side.x - within.x) * (1 - side.y - within.y)));
    }
  }

  Imath::M44f to_cells_;
  std::unordered_map<std::uint64_t, float> cells_;
};

}  // namespace

std::vector<float> splashes_of(Baking& baking, const Drainage& drainage) {
  const Catchment& catchment = drainage.catchment;
  const Tracer& tracer = baking.tracer();
  // On a vast model it would fall between the nodes.
  const float rise_m = std::max(catchment.sizes.splash, catchment.flow.cube_m);
  const DripDensity drips(drainage, 2.5F * rise_m);
  // A model stands on something, whether or not that is given.
  const auto floor_y = static_cast<float>(baking.map.header.bounds_min.y);

  // Each node looks back along the ways that a splash could come, out from it and down.
  std::vector<float> splashes(catchment.patches.size());
  parallel_for(splashes.size(), [&](std::size_t node) {
    const V3f& normal = catchment.flow.nodes[node].normal;
    const float steepness = smoothstep(0.85F, 0.4F, normal.y);
    if (steepness == 0 || catchment.patches[node].is_buried) return;
    const Foothold& hold = catchment.patches[node].hold;
    const V3f outward = V3f(normal.x, 0, normal.z).normalized();
    for (const float spread : {0.35F, 1.0F, 2.6F}) {
      const V3f direction = outward * spread - V3f(0, 1, 0);
      if (direction.dot(hold.face) <= 0) continue;
      const V3f origin = tracer.lift(hold.position, hold.face);
      const Hit hit = tracer.intersect({origin, direction, 3.5F * rise_m});
      const float drop_m = hit ? hit.distance : std::max(origin.y - floor_y, 0.0F);
      const float level = hit ? smoothstep(0.5F, 0.9F, hit.normal.normalized().y) : 1;
      if (drop_m >= 3.5F * rise_m || level == 0) continue;
      const V3f impact = origin + direction * drop_m;
      const V3f lifted = impact + V3f(0, 0.03F * rise_m, 0);
      // A ledge narrower than a few fingers holds no film of water to splash from.
      if (hit && !tracer.occluded({lifted + outward * (0.25F * rise_m), {0, -1, 0}, 0.25F * rise_m})) continue;
      const float rain = tracer.occluded({lifted, outward * 0.25F + V3f(0, 1, 0)}) ? 0 : 1;
      const float falloff = std::exp(-drop_m / rise_m) * smoothstep(3.5F * rise_m, 2.5F * rise_m, drop_m);
      splashes[node] += steepness * level * falloff * (rain + drips.at(impact)) / 3;
    }
  });
  return splashes;
}

}  // namespace patina
