// The model is a stack of thin storeys. Each shortens where what stands in it has weakened, and a point drops by the
// shortening of all that is under it. So a tyre goes flat, a roof sinks between its walls, and what has been cut loose
// comes down onto what is left. All the figures are artistic.
#include "slump.h"

#include <numeric>

#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "shape_state.h"

namespace patina {
namespace {

constexpr int plan_nodes = 21;
constexpr int storey_nodes = plan_nodes * plan_nodes;
constexpr int storeys = 49;

/// The most that a storey shortens at a wall that has thinned, and further between the walls.
constexpr float wall_shortening = 0.2F;
constexpr float span_shortening = 0.3F;
/// Sideways, over the drop at the walls.
constexpr float leaning = 0.55F;
/// In diagonals: the length of the folds, and their depth.
constexpr float fold_length = 0.26F;
constexpr float fold_depth = 0.0035F;
/// The share of a slack part's height that flattens.
constexpr float flattening_share = 0.28F;

/// The area that stands at a node, and how much of that has gone, has thinned and is slack.
using Load = V4f;

V3f lattice_place(const Imath::Box3f& bounds, const V3f& point) {
  const V3f share = (point - bounds.min) / (bounds.size() + V3f(1e-9F));
  return V3f(saturate(share.x), saturate(share.y), saturate(share.z)) *
         (V3f(plan_nodes, storeys, plan_nodes) - V3f(1.001F));
}

std::vector<Imath::Box3f> part_bounds(const Mesh& mesh) {
  std::vector<Imath::Box3f> boxes(mesh.parts.size());
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    for (const std::uint32_t vertex : mesh.triangles[t]) boxes[mesh.triangle_parts[t]].extendBy(mesh.positions[vertex]);
  }
  return boxes;
}

/// All but the sound parts that stand on the ground, or on one another.
std::vector<bool> moved_parts(const WornShape::State& state, std::span<const Imath::Box3f> boxes, float ground_m) {
  std::vector<std::size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t part) { return boxes[part].min.y; });
  std::vector<bool> moved(boxes.size());
  Imath::Box3f standing;
  for (const std::size_t part : order) {
    if (state.model.mesh.parts[part].surroundings) continue;
    const bool is_sound = !state.parts[part].is_wall && state.parts[part].structure.slack == 0;
    moved[part] = !is_sound || (boxes[part].min.y > ground_m && !standing.intersects(boxes[part]));
    if (!moved[part]) standing.extendBy(boxes[part]);
  }
  return moved;
}

std::vector<Load> loads_of(const WornShape::State& state, const Imath::Box3f& bounds, bool can_buckle,
                           std::span<const Imath::Box3f> boxes, float ground_m) {
  constexpr std::size_t most_samples = 80'000;
  const SurfaceMap& surface = state.model.surface;
  const SiteVectors positions = surface.vectors("position");
  const std::span<const float> rises = surface.vectors("normal")[1];
  const std::vector<float>& areas = surface.channel("area.Y");
  std::vector<Load> loads(storeys * storey_nodes, Load(0));
  for (std::size_t site = 0; site < areas.size(); site += areas.size() / most_samples | 1U) {
    const Structure& structure = state.parts[surface.parts[site]].structure;
    if (structure.cracked > 0) continue;
    const V3f position = vector_at(positions, site);
    const Imath::Box3f& box = boxes[surface.parts[site]];
    const bool is_trodden = box.min.y < ground_m && position.y < box.min.y + flattening_share * box.size().y;
    const float thinned = smoothstep(0.3F, 1.1F, state.walls.body.consumption(site, state.map.loss_um));
    const Load load(1, state.strengths.empty() ? 0 : smoothstep(0.2F, -0.2F, state.strengths[site]),
                    can_buckle ? structure.buckling * thinned : 0, is_trodden ? structure.slack : 0);
    const V3f place = lattice_place(bounds, position);
    const Imath::V3i node(place + V3f(0.5F, 0, 0.5F));
    const float above = place.y - static_cast<float>(node.y);
    const float standing = areas[site] * (1.05F - square(rises[site]));
    const std::size_t index = node.y * storey_nodes + node.z * plan_nodes + node.x;
    loads[index] += load * (standing * (1 - above));
    loads[index + storey_nodes] += load * (standing * above);
  }
  return loads;
}

/// Over one storey, by a bell with long tails, so that every node hears of whatever stands in it.
std::vector<Load> spread_out(std::span<const Load> storey, const V3f& size, float width_m) {
  std::vector<Load> loads(storey.begin(), storey.end());
  for (const auto& [stride, side_m] : {std::pair(1, size.x), std::pair(plan_nodes, size.z)}) {
    std::array<float, plan_nodes> weights{};
    for (int i = 0; i < plan_nodes; ++i) weights[i] = 1 / square(1 + square(side_m * i / (plan_nodes * width_m)));
    const std::vector<Load> before = std::exchange(loads, std::vector(storey.size(), Load(0)));
    for (int node = 0; node < storey_nodes; ++node) {
      const int own = node / stride % plan_nodes;
      for (int i = 0; i < plan_nodes; ++i)
        loads[node] += before[node + (i - own) * stride] * weights[std::abs(i - own)];
    }
  }
  return loads;
}

}  // namespace

Slump::Slump(const Imath::Box3f& bounds, std::uint32_t key)
    : bounds_(bounds), folds_(key, 1), nodes_(storeys * storey_nodes, V3f(0)) {}

std::optional<Slump> Slump::of(const WornShape::State& state) {
  const auto gives = [](const WornShape::State::WornPart& part) {
    return part.greatest_consumption > 0.3F || part.structure.slack > 0;
  };
  const auto is_twin = [](const Part& part) { return part.shares_with >= 0; };
  const SurfaceHeader& header = state.model.surface.header;
  const Imath::Box3f bounds(V3f(header.bounds_min), V3f(header.bounds_max));
  const V3f size = bounds.size();
  const float flat_m = size.length() / 20;
  // Instances that share their texels must keep one shape.
  if (!stands(header) || std::ranges::none_of(state.parts, gives) ||
      std::ranges::any_of(state.model.mesh.parts, is_twin))
    return std::nullopt;

  Slump slump(bounds, random_bits(name_key("slump"), state.map.header.seed));
  const std::vector<Imath::Box3f> boxes = part_bounds(state.model.mesh);
  const float ground_m = bounds.min.y + size.y / 50;
  slump.are_moved_ = moved_parts(state, boxes, ground_m);
  // A flat model is a sample of a wall, which something else holds straight.
  const float narrow_m = std::max(std::min(size.x, size.z), flat_m);
  const std::vector<Load> loads = loads_of(state, bounds, narrow_m > flat_m, boxes, ground_m);

  const float storey_m = size.y / (storeys - 1);
  const auto shorten = [&](std::size_t storey) {
    const auto own = std::span(loads).subspan(storey * storey_nodes, storey_nodes);
    const std::vector<Load> wide = spread_out(own, size, 0.5F * narrow_m);
    const std::vector<Load> near = spread_out(own, size, 0.22F * narrow_m);
    const float most_near = std::ranges::max_element(near, {}, &Load::x)->x;
    for (int node = 0; node < storey_nodes && most_near > 0; ++node) {
      const Load mean = wide[node] / wide[node].x;
      const int row = node / plan_nodes;
      const V3f plan = V3f(node % plan_nodes, 0, row) * size / (plan_nodes * size.length());
      const float luck = std::exp(0.4F * slump.folds_.at(plan * 1.5F, 0.4F));
      const float weakness = std::min(smoothstep(0.02F, 0.7F, mean.z) * std::max(mean.z, 1.0F), 2.0F);
      const float span = smoothstep(0.6F, 0.1F, near[node].x / most_near) * std::min(narrow_m / size.y, 1.0F);
      const float at_walls = wall_shortening * square(weakness) * luck;
      // An end that has lost what was under it droops, though the rest stands.
      const float gone = std::max(
          smoothstep(0.6F, 0.95F, mean.y),
          0.8F * saturate(5 * mean.z) * smoothstep(0.38F, 0.8F, mix(mean.y, near[node].y / near[node].x, 0.55F)));
      const float kept =
          (1 - std::min(at_walls + span_shortening * weakness * span, 0.8F)) * (1 - 0.99F * gone) * (1 - 0.9F * mean.w);
      slump.nodes_[storey * storey_nodes + node] = {storey_m * (1 - kept), storey_m * leaning * at_walls,
                                                    fold_depth * size.length() * weakness};
    }
  };
  parallel_for(storeys, shorten, 4);

  float furthest_m = 0;
  for (int column = 0; column < storey_nodes; ++column) {
    V3f sum(0);
    V3f below = std::exchange(slump.nodes_[column], sum);
    for (int storey = 1; storey < storeys; ++storey) {
      V3f& node = slump.nodes_[storey * storey_nodes + column];
      sum += (below + node) / 2;
      below = node;
      // Folds are longer than a storey is high.
      sum.z = mix(slump.nodes_[(storey - 1) * storey_nodes + column].z, node.z, 0.25F);
      node = sum;
    }
    furthest_m = std::max(furthest_m, sum.x);
  }
  return furthest_m > 1e-4F * size.y ? std::optional(std::move(slump)) : std::nullopt;
}

V3f Slump::moved(const V3f& point) const {
  const V3f place = lattice_place(bounds_, point);
  const Imath::V3i first(place);
  const V3f t = place - V3f(first);
  const auto along_x = [&](int up, int back) {
    const V3f* row = &nodes_[(first.y + up) * storey_nodes + (first.z + back) * plan_nodes + first.x];
    return mix(row[0], row[1], t.x);
  };
  const V3f node = mix(mix(along_x(0, 0), along_x(0, 1), t.z), mix(along_x(1, 0), along_x(1, 1), t.z), t.y);
  const V3f size = bounds_.size();
  const V2f fold = node.z > 0 ? folds_.wobble(point - bounds_.min, fold_length * size.length()) * node.z : V2f(0);
  const V3f lean = size.x < size.z ? V3f(1, 0, 0.3F) : V3f(0.3F, 0, 1);
  V3f to = point + V3f(fold.x, 0.4F * (fold.x + fold.y) - node.x, fold.y) + lean * node.y;
  to.y = std::max(to.y, std::min(point.y, bounds_.min.y));
  return to;
}

Imath::M33f Slump::turn_at(const V3f& point) const {
  const float step_m = bounds_.size().length() / 150;
  const auto slope = [&](const V3f& axis) {
    return (moved(point + axis * step_m) - moved(point - axis * step_m)) / (2 * step_m);
  };
  const V3f x = slope({1, 0, 0});
  // What is squashed flat keeps a trace of its height, or its sides would have no normal.
  const V3f y = slope({0, 1, 0}) + V3f(0, 0.02F, 0);
  const V3f z = slope({0, 0, 1});
  const std::array cofactors{y.cross(z), z.cross(x), x.cross(y)};
  Imath::M33f turn;
  for (int row = 0; row < 3; ++row) std::copy_n(&cofactors[row].x, 3, turn[row]);
  return turn;
}

}  // namespace patina
