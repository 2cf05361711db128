#include "runoff/catchment.h"

#include <tbb/parallel_sort.h>

#include "cell_index.h"
#include "patina/core/joined.h"
#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/mesh/measures.h"
#include "rain.h"
#include "visibility.h"

namespace patina {
namespace {

RunoffSizes choose_sizes(Baking& baking, double area_m2) {
  const auto real = [&](double metres) { return static_cast<float>(metres / baking.map.header.detail_scale); };
  const float length_m = std::max(real(1.2), 0.6F * static_cast<float>(std::sqrt(area_m2)));
  // Positions have too few digits for less.
  const float finest_m = 1e-5F * baking.diagonal();
  const float width_m = baking.length_or(baking.options.streak_width, std::max(real(0.004), finest_m));
  if (width_m < finest_m)
    fail("runs of {:.3g} m are too fine for this model; raise --streak-width to {:.2g}m", width_m, 1.1F * finest_m);
  return {.streak_width = width_m,
          .streak_length = baking.length_or(baking.options.streak_length, length_m),
          .run_length = baking.length_or(baking.options.streak_length, std::sqrt(real(1.2) * length_m)),
          .cling = real(0.03),
          .splash = real(0.16),
          .rain_slant = rain_slant(baking.options)};
}

/// Moves and turns a model about up, so that its largest steep triangle faces +X from the origin. What is laid out in
/// this frame stays with the model, wherever that stands.
Imath::M44f wall_frame(const Mesh& mesh) {
  std::size_t wall = 0;
  double largest = 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const V3d area = area_vector(mesh, t);
    const double upright = area.x * area.x + area.z * area.z;
    // Of near equals it is the first, so that rounding can't change the choice.
    if (!ages(mesh, t) || upright <= 1.03 * largest) continue;
    wall = t;
    largest = upright;
  }
  const V3d facing = area_vector(mesh, wall);
  return Imath::M44f().setTranslation(-mesh.positions[mesh.triangles[wall][0]]) *
         Imath::M44f().setAxisAngle(V3f(0, 1, 0), static_cast<float>(std::atan2(facing.z, facing.x)));
}

/// The six axes, and dead level.
constexpr std::uint32_t facing_count = 7;

/// The part of a triangle in one cube.
struct Shard {
  std::uint64_t cube;
  std::uint32_t group;  ///< its part, and which way it faces
  std::uint32_t triangle;
  V2f weights;  ///< of its centre
  float area;   ///< in faces of a cube

  bool operator<(const Shard& other) const {
    return std::tie(cube, group, triangle) < std::tie(other.cube, other.group, other.triangle);
  }
};

/// Cuts a triangle along the lattice's planes, an axis at a time (Sutherland and Hodgman 1974).
class TriangleCutter {
 public:
  TriangleCutter(const std::array<V3f, 3>& corners, const Imath::Box3f& bounds, const Shard& whole,
                 std::vector<Shard>& shards)
      : corners_(corners), bounds_(bounds), whole_(whole), shards_(shards) {
    cut({{V2f(0, 0), V2f(1, 0), V2f(0, 1)}, 3}, 0, V3f(0));
  }

 private:
  /// By its corners' weights in the triangle. Each of six planes can add one.
  struct Polygon {
    std::array<V2f, 12> corners;
    std::size_t count = 0;
    void add(const V2f& corner) { corners[std::min(count++, corners.size() - 1)] = corner; }
  };

  float along(const V2f& weights, int axis) const {
    const float first = corners_[0][axis];
    return first + (corners_[1][axis] - first) * weights.x + (corners_[2][axis] - first) * weights.y;
  }

  /// Returns what lies below a plane, and leaves the rest.
  Polygon split_off(Polygon& polygon, int axis, float plane) const {
    std::array<Polygon, 2> sides;
    for (std::size_t i = 0; i < polygon.count; ++i) {
      const V2f& a = polygon.corners[i];
      const V2f& b = polygon.corners[(i + 1) % polygon.count];
      const float from = along(a, axis) - plane;
      const float to = along(b, axis) - plane;
      sides[from < 0 ? 0 : 1].add(a);
      if ((from < 0) == (to < 0)) continue;
      for (Polygon& side : sides) side.add(mix(a, b, from / (from - to)));
    }
    for (Polygon& side : sides) side.count = std::min(side.count, side.corners.size());
    polygon = sides[1];
    return sides[0];
  }

  void cut(Polygon polygon, int axis, V3f cube) {
    if (axis == 3) return keep(polygon, cube);
    float low = unlimited;
    for (std::size_t i = 0; i < polygon.count; ++i) low = std::min(low, along(polygon.corners[i], axis));
    const float first = std::floor(std::max(low, bounds_.min[axis]));
    if (low < first) split_off(polygon, axis, first);
    for (cube[axis] = first; polygon.count >= 3 && cube[axis] <= bounds_.max[axis]; ++cube[axis]) {
      const Polygon slice = split_off(polygon, axis, cube[axis] + 1);
      if (slice.count >= 3) cut(slice, axis + 1, cube);
    }
  }

  void keep(const Polygon& polygon, const V3f& cube) {
    float share = 0;
    V2f sum(0);
    const V2f& first = polygon.corners[0];
    for (std::size_t i = 2; i < polygon.count; ++i) {
      const float fan = std::abs((polygon.corners[i - 1] - first).cross(polygon.corners[i] - first));
      share += fan;
      sum += (first + polygon.corners[i - 1] + polygon.corners[i]) * (fan / 3);
    }
    if (!(share * whole_.area > 0)) return;
    shards_.push_back(
        {CellLattice{V3f(0)}.cell_of(cube), whole_.group, whole_.triangle, sum / share, share * whole_.area});
  }

  const std::array<V3f, 3>& corners_;
  const Imath::Box3f& bounds_;
  const Shard& whole_;
  std::vector<Shard>& shards_;
};

/// In cubes. An occluder counts as far as it is above the model's foot, and not far to its side.
Imath::Box3f catchment_bounds(const Mesh& mesh, const FlowGraph& flow) {
  Imath::Box3f bounds;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    if (!ages(mesh, t)) continue;
    for (const std::uint32_t vertex : mesh.triangles[t]) bounds.extendBy(mesh.positions[vertex] * flow.to_cubes);
  }
  const float margin = bounds.size().length() / 4;
  return {bounds.min - V3f(margin, 0, margin), bounds.max + V3f(margin, 4 * margin, margin)};
}

std::vector<Shard> cut_triangles(const Mesh& mesh, const FlowGraph& flow) {
  constexpr std::size_t block = 256;
  const Imath::Box3f bounds = catchment_bounds(mesh, flow);
  std::vector<std::vector<Shard>> found(mesh.triangles.size() / block + 1);
  const auto cut = [&](std::size_t t) {
    std::array<V3f, 3> corners;
    for (int i = 0; i < 3; ++i) corners[i] = mesh.positions[mesh.triangles[t][i]] * flow.to_cubes;
    if (!ages(mesh, t) && std::max({corners[0].y, corners[1].y, corners[2].y}) < bounds.min.y + 1) return;
    const V3f area = (corners[1] - corners[0]).cross(corners[2] - corners[0]) / 2;
    // Ties, as on a 45 degree roof, must not fall to rounding.
    const V3f leaning = area * V3f(1, 1.02F, 1.01F);
    int axis = 0;
    for (int other = 1; other < 3; ++other) axis = std::abs(leaning[other]) > std::abs(leaning[axis]) ? other : axis;
    const int facing = is_level(V3f(area_vector(mesh, t).normalized())) ? 6 : 2 * axis + (area[axis] < 0 ? 1 : 0);
    const std::uint32_t group = mesh.triangle_parts[t] * facing_count + facing;
    TriangleCutter(corners, bounds, {0, group, static_cast<std::uint32_t>(t), V2f(0), area.length()}, found[t / block]);
  };
  parallel_for(mesh.triangles.size(), cut, block);
  std::vector<Shard> shards = joined(std::move(found));
  tbb::parallel_sort(shards.begin(), shards.end());
  return shards;
}

void join_shards(const Mesh& mesh, const Crawler& crawler, std::span<const Shard> shards, FlowNode& node,
                 NodePatch& patch) {
  const auto position = [&](const Shard& shard) {
    return interpolate(mesh.positions, mesh.triangles[shard.triangle], shard.weights);
  };
  patch.centre = position(shards[0]);
  for (const Shard& shard : shards) {
    node.area += shard.area;
    node.normal += crawler.stand_on({shard.triangle, shard.weights}).normal * shard.area;
    patch.centre = mix(patch.centre, position(shard), shard.area / node.area);
  }
  const Shard& central = *std::ranges::min_element(
      shards, {}, [&](const Shard& shard) { return (position(shard) - patch.centre).length2(); });
  patch.point = {central.triangle, central.weights};
  patch.hold = crawler.stand_on(patch.point);
  node.cube = CellLattice::indices_of(central.cube);
  node.normal.normalize();
  node.part = central.group / facing_count;
}

/// Also finds the buried patches.
void catch_rain(Baking& baking, Catchment& catchment) {
  const Tracer& tracer = baking.tracer();
  const std::vector<SkySample> samples = sample_sky(rain_sky(baking, 12), 12);
  const RainEdges& edges = baking.rain_edges();
  parallel_blocks(catchment.patches.size(), packet_size, [&](std::size_t begin, std::size_t end) {
    std::array<Baking::Footing, packet_size> footings;
    std::array<V3f, packet_size> normals;
    RayPacket outward;
    for (int lane = 0; lane < packet_size; ++lane) {
      const Foothold& hold = catchment.patches[std::min(begin + lane, end - 1)].hold;
      footings[lane] = {tracer.lift(hold.position, hold.face), hold.face};
      normals[lane] = hold.normal;
      outward.set(lane, {footings[lane].origin, hold.face, 25 * catchment.flow.cube_m});
    }
    RayPacket::Column rain{};
    RayPacket rays;
    for (const auto& [direction, weight] : samples) {
      for (int lane = 0; lane < packet_size; ++lane) {
        rays.set(lane, ray_to_sky(footings[lane], direction));
        if (direction.dot(normals[lane]) <= 0) rays.reach[lane] = -1;
      }
      const std::uint32_t blocked = tracer.occluded(rays, Beam::narrow);
      for (int lane = 0; lane < packet_size; ++lane) {
        if ((blocked >> lane & 1U) == 0) rain[lane] += weight * std::max(direction.dot(normals[lane]), 0.0F);
      }
    }
    const std::array<Hit, packet_size> hits = tracer.intersect(outward);
    for (std::size_t i = begin; i < end; ++i) {
      const FlowNode& node = catchment.flow.nodes[i];
      const Hit& hit = hits[i - begin];
      catchment.patches[i].rain_m2 = rain[i - begin] * edges.factor(catchment.patches[i].centre, node.normal) *
                                     node.area * square(catchment.flow.cube_m);
      catchment.patches[i].is_buried = rain[i - begin] == 0 && hit && hit.normal.dot(node.normal) > 0;
    }
  });
}

}  // namespace

std::uint32_t key_of(const FlowNode& node) {
  return random_bits(node.part, node.cube.x, node.cube.y, node.cube.z, std::lround(2.3F * node.normal.y));
}

Catchment cut_catchment(Baking& baking) {
  constexpr double usual_cubes = 50'000;
  const Mesh& mesh = baking.mesh;
  const double area = ageing_area(mesh);
  Catchment catchment{choose_sizes(baking, area), {}, {}};
  FlowGraph& flow = catchment.flow;
  flow.cube_m = std::max(static_cast<float>(std::sqrt(area / usual_cubes)), 0.75F * catchment.sizes.streak_width);
  // Round sizes would put a model's other walls right between two cubes.
  flow.to_cubes = wall_frame(mesh) * Imath::M44f().setScale(1 / flow.cube_m) *
                  Imath::M44f().setTranslation(V3f(0.4871F, 0.4613F, 0.5237F));

  const std::vector<Shard> shards = cut_triangles(mesh, flow);
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < shards.size(); ++i) {
    if (i == 0 || shards[i].cube != shards[i - 1].cube || shards[i].group != shards[i - 1].group) starts.push_back(i);
  }
  flow.nodes.resize(starts.size());
  catchment.patches.resize(starts.size());
  starts.push_back(shards.size());
  const Crawler crawler(mesh, baking.tracer(), flow.cube_m);
  parallel_for(flow.nodes.size(), [&](std::size_t i) {
    join_shards(mesh, crawler, std::span(shards).subspan(starts[i], starts[i + 1] - starts[i]), flow.nodes[i],
                catchment.patches[i]);
  });
  catch_rain(baking, catchment);
  return catchment;
}

}  // namespace patina
