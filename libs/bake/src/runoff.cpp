// Rain is followed over the mesh with no regard to the texels, and each site then reads the nodes and the runs near it.
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/tiling.h"
#include "patina/patterns/runs.h"
#include "runoff/drainage.h"
#include "runoff/tiling_runs.h"

namespace patina {
namespace {

/// What a site reads of the nodes about it.
struct SiteWater {
  float drained_m = 0;  ///< the level area that drains past it, for each metre across the flow
  float splash = 0;
  WaterSource source{};  ///< with its share of the water
};

SiteWater water_at(const Baking& baking, const Drainage& drainage, std::span<const float> splashes,
                   const FlowIndex& index, std::size_t site) {
  const FlowGraph& flow = drainage.catchment.flow;
  float weights = 0;
  float drained = 0;
  float splash = 0;
  std::array<WaterSource, 3> sources{};
  index.for_each_near(baking.position(site), baking.normal(site), baking.map.parts[site],
                      [&](std::uint32_t node, float weight) {
                        if (drainage.catchment.patches[node].is_buried) return;
                        const float per_water = weight * flow.nodes[node].run / flow.nodes[node].area;
                        weights += weight;
                        drained += per_water * drainage.water_m2[node];
                        splash += weight * splashes[node];
                        for (const WaterSource& source : drainage.sources[node]) {
                          if (source.part != no_part) add_source(sources, {source.part, per_water * source.water_m2});
                        }
                      });
  if (weights == 0) return {};
  SiteWater water{drained / (weights * flow.cube_m), splash / (splash + weights)};
  const WaterSource main = std::ranges::max(sources, {}, &WaterSource::water_m2);
  if (drained > 0 && main.water_m2 > 0) water.source = {main.part, saturate(main.water_m2 / drained)};
  return water;
}

/// Moves water from between the runs into them. Each corner of a coarse lattice keeps the water that it had.
void gather_into_runs(const Baking& baking, const Catchment& catchment, std::span<const float> runs,
                      std::span<float> drained_m) {
  constexpr float gathering = 0.92F;
  constexpr int most_cells = 96;
  const Imath::M44f& to_cubes = catchment.flow.to_cubes;
  std::vector<V3f> places(runs.size());
  parallel_for(places.size(), [&](std::size_t site) { to_cubes.multVecMatrix(baking.position(site), places[site]); });
  Imath::Box3f bounds;
  for (const V3f& place : places) bounds.extendBy(place);
  const auto cell_along = [&](int axis, float cubes) {
    return std::max({cubes, 2.0F, bounds.size()[axis] / most_cells});
  };
  // Its cells are flat, since water moves only across the slope.
  const float wide = 40 * catchment.sizes.streak_width / catchment.flow.cube_m;
  const V3f cell(cell_along(0, wide), cell_along(1, 0), cell_along(2, wide));
  const Imath::V3i size = Imath::V3i(bounds.size() / cell) + Imath::V3i(2);
  const auto for_each_sum = [&](std::size_t site, const auto& visit) {
    for_each_corner((places[site] - bounds.min) / cell, [&](const Imath::V3i& corner, float weight) {
      visit((corner.x * size.z + corner.z) * size.y + corner.y, weight);
    });
  };
  const auto factor_at = [&](std::size_t site) { return run_factor(gathering, runs[site], baking.normal(site).y); };

  const std::vector<float>& areas = baking.map.channel("area.Y");
  std::vector<V2f> sums(static_cast<std::size_t>(size.x) * size.y * size.z, V2f(1e-30F));
  for (std::size_t site = 0; site < runs.size(); ++site) {
    const float volume = drained_m[site] * areas[site] * run_steepness(baking.normal(site).y);
    if (volume == 0) continue;
    const V2f volumes(volume, volume * factor_at(site));
    for_each_sum(site, [&](int corner, float weight) { sums[corner] += volumes * weight; });
  }
  parallel_for(runs.size(), [&](std::size_t site) {
    const float steepness = run_steepness(baking.normal(site).y);
    if (drained_m[site] * steepness == 0) return;
    float scale = 0;
    for_each_sum(site, [&](int corner, float weight) { scale += weight * sums[corner].x / sums[corner].y; });
    drained_m[site] *= mix(1.0F, scale * factor_at(site), steepness);
  });
}

}  // namespace

std::vector<float> bake_runoff(Baking& baking) {
  const Drainage drainage(baking);
  const std::vector<float> splashes = splashes_of(baking, drainage);
  const auto flow = std::make_shared<FlowGraph>(drainage.wet_flow());
  if (is_tiling(baking.map.header.parameters)) flow->runs = repeating_runs(flow->runs, baking.mesh);
  baking.map.flow = flow;
  const std::size_t count = baking.site_count();
  const auto texel_m = static_cast<float>(std::sqrt(ageing_area(baking.mesh) / static_cast<double>(count)));
  std::optional<FlowIndex> index;
  std::optional<RunField> field;
  parallel_invoke([&] { index.emplace(drainage.catchment.flow, flow_reach_for(drainage.catchment.flow, texel_m)); },
                  [&] { field.emplace(flow->runs, texel_m); });

  const auto channel = [&](std::string_view name) -> std::vector<float>& {
    return baking.map.channels[std::string(name)] = std::vector<float>(count);
  };
  std::vector<float>& source_parts = channel("runoff_part.Y");
  std::vector<float>& source_shares = channel("runoff_share.Y");
  std::vector<float>& splash = channel("runoff_splash.Y");
  std::vector<float>& runs = channel(runs_channel);
  std::vector<float> runoff(count);
  const auto read = [&](std::size_t site) {
    const SiteWater water = water_at(baking, drainage, splashes, index.value(), site);
    runoff[site] = water.drained_m;
    splash[site] = water.splash;
    source_parts[site] = water.source.part == no_part ? -1.0F : static_cast<float>(water.source.part);
    source_shares[site] = water.source.water_m2;
    if (run_steepness(baking.normal(site).y) > 0)
      runs[site] = field.value().at(baking.position(site), baking.normal(site), texel_m);
  };
  parallel_for(count, read, 1024);

  gather_into_runs(baking, drainage.catchment, runs, runoff);
  const float half_way = half_runoff_catchment * baking.diagonal();
  parallel_for(count, [&](std::size_t site) { runoff[site] /= runoff[site] + half_way; });
  return runoff;
}

}  // namespace patina
