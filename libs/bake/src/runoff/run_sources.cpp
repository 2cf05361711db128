// A sheet of water that comes onto a steep face breaks into fingers (Huppert 1982), and later rain keeps to the paths
// that those have wetted. Their number and their sizes are artistic: many are small, and a few are strong.
#include "runoff/run_sources.h"

#include "patina/core/random.h"
#include "patina/patterns/runs.h"

namespace patina {
namespace {

/// With more than this, the runs are fewer and wider.
constexpr float most_runs = 10'000;
/// Rain on a face starts far fewer runs than water that comes to it all at once.
constexpr float rain_weight = 0.16F;
/// The lengths below are in streak widths. The sizes of runs are given for water that drains so much for each unit of
/// its width.
constexpr float usual_drained = 50;
constexpr float least_drained = 6;
constexpr float usual_spacing = 7;

/// A node at which runs start.
struct Spring {
  std::uint32_t node;
  float drained;  ///< as a share of the usual
  float count;    ///< the mean
  float lip_share;
};

std::vector<Spring> find_springs(const Catchment& catchment, std::span<const WayOut> ways,
                                 std::span<const std::uint32_t> order, std::span<const float> water_m2) {
  const std::vector<FlowNode>& nodes = catchment.flow.nodes;
  const float cube_m = catchment.flow.cube_m;
  const float unit_m = catchment.sizes.streak_width;
  // The water that is in no run yet: from the surface just above, and through the air.
  std::vector<V2f> sheets_m2(nodes.size(), V2f(0));
  std::vector<Spring> springs;
  for (const std::uint32_t i : order) {
    const FlowNode& node = nodes[i];
    const NodePatch& patch = catchment.patches[i];
    if (water_m2[i] == 0) continue;

    const float steepness = run_steepness(node.normal.y);
    const V2f broken_m2 = (sheets_m2[i] + V2f(0, rain_weight * patch.rain_m2)) * steepness;
    if (const float sum_m2 = broken_m2.x + broken_m2.y; sum_m2 > 0) {
      const float drained =
          std::max(water_m2[i] / cube_m / unit_m, least_drained * mix(1.0F, 0.3F, broken_m2.x / sum_m2)) /
          usual_drained;
      const float spacing = usual_spacing * std::pow(drained, drained < 1 ? -0.4F : 0.3F);
      springs.push_back(
          {i, drained, sum_m2 / (drained * usual_drained * spacing * square(unit_m)), broken_m2.x / sum_m2});
    }

    const float unbroken_m2 = (1 - steepness) * (sheets_m2[i].x + sheets_m2[i].y + patch.rain_m2);
    for (const Outlet& outlet : node.outlets) {
      if (outlet.node == no_flow_node) break;
      const bool ends_runs = ways[i] > WayOut::runs_on || steepness == 0 || nodes[outlet.node].part != node.part;
      const bool has_fallen =
          ways[i] == WayOut::drips || patch.centre.y - catchment.patches[outlet.node].centre.y > 2.5F * cube_m;
      sheets_m2[outlet.node][has_fallen ? 1 : 0] += (ends_runs ? water_m2[i] : unbroken_m2) * outlet.share;
    }
  }
  return springs;
}

RunSource draw_source(const Catchment& catchment, const Spring& spring, std::uint32_t key, float thinning) {
  const RunoffSizes& sizes = catchment.sizes;
  const auto chance = [&](int which) { return random_unit(key, which); };
  const auto spread = [&](int which, float ratio) { return std::pow(ratio, 2 * chance(which) - 1); };
  // No lip is quite level, so some stretches of it get more than others.
  const Imath::V3i& cube = catchment.flow.nodes[spring.node].cube;
  const auto stretch = [&](int index) {
    return static_cast<int>(std::floor(static_cast<float>(index) * catchment.flow.cube_m / (45 * sizes.streak_width)));
  };
  const float favour = std::pow(2.2F, 2 * random_unit(1, stretch(cube.x), stretch(cube.z), stretch(cube.y / 4)) - 1);
  // Pareto's distribution.
  const float size = favour * std::pow(std::max(chance(0), 0.01F), -0.7F);
  const float water = size * std::sqrt(spring.drained);

  RunSource source{
      .node = spring.node,
      .key = key,
      .is_at_lip = chance(1) < spring.lip_share,
      .half_width_m = 0.8F * sizes.streak_width * std::pow(water, 0.6F) * spread(2, 1.7F) * std::pow(thinning, 0.7F),
      .length_m = 0.55F * std::sqrt(spring.drained * usual_drained * sizes.streak_width * sizes.run_length) *
                  std::pow(size, 0.65F) * spread(3, 1.8F),
      .strength = 0.42F * std::pow(water, 0.33F) * spread(4, 1.5F)};
  // Some are broad, faint curtains, as most are that drops have started.
  if (chance(5) < (source.is_at_lip ? 0.25F : 0.6F)) {
    source.half_width_m *= 4;
    source.length_m *= 1.5F;
    source.strength *= 0.55F;
  }
  source.half_width_m =
      std::clamp(source.half_width_m, sizes.streak_width / 2, 25 * sizes.streak_width * std::sqrt(thinning));
  source.length_m = std::max(source.length_m, 18 * source.half_width_m);
  source.strength = std::tanh(source.strength);
  return source;
}

}  // namespace

std::vector<RunSource> find_run_sources(const Catchment& catchment, std::span<const WayOut> ways,
                                        std::span<const std::uint32_t> order, std::span<const float> water_m2) {
  const std::vector<Spring> springs = find_springs(catchment, ways, order, water_m2);
  double total = 0;
  for (const Spring& spring : springs) total += spring.count;
  const float thinning = std::max(static_cast<float>(total) / most_runs, 1.0F);

  std::vector<RunSource> sources;
  for (const Spring& spring : springs) {
    const std::uint32_t key = key_of(catchment.flow.nodes[spring.node]);
    const auto count = static_cast<int>(spring.count / thinning + random_unit(key, -1));
    for (int i = 0; i < count; ++i)
      sources.push_back(draw_source(catchment, spring, random_bits(key, -2, i), thinning));
  }
  return sources;
}

}  // namespace patina
