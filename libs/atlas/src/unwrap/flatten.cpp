// As-rigid-as-possible flattening (Liu, Zhang, Xu, Gotsman and Gortler 2008): turn a true copy of each face to fit its
// image, then move the points to fit those copies, and repeat. The projection along the patch's mean normal already has
// the broad shape, so a few steps of conjugate gradients do in place of an exact solve.
#include "unwrap/flatten.h"

#include <utility>

#include "patina/core/disjoint_sets.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/topology.h"

namespace patina {
namespace {

constexpr int relax_rounds = 8;
constexpr int gradient_steps = 16;
// Cotangents grow without bound on a sliver, and would stall the solver.
constexpr double most_cotangent = 20;

struct RigidFace {
  std::array<V2d, 3> edges;       ///< edge k runs from corner k to the next
  std::array<double, 3> weights;  ///< the cotangents of the angles that face them
};

V2d turned_by(const V2d& vector, const V2d& turn) {
  return {vector.x * turn.x - vector.y * turn.y, vector.x * turn.y + vector.y * turn.x};
}

/// The face as it lies after the shortest turn that takes its normal to `frame.z`.
RigidFace rigid_face(const Mesh& mesh, std::uint32_t t, const std::array<V3d, 3>& frame) {
  const V3d facing = area_vector(mesh, t);
  const V3d normal = facing.normalized();
  // Two reflections make that turn: one in the face itself, which moves no edge, and one between the two normals.
  const V3d between = (normal + frame[2]).length2() > 1e-12 ? (normal + frame[2]).normalized() : frame[0];
  RigidFace face{};
  for (int k = 0; k < 3; ++k) {
    const V3d edge = V3d(mesh.positions[mesh.triangles[t][(k + 1) % 3]]) - V3d(mesh.positions[mesh.triangles[t][k]]);
    const V3d flat = edge - between * (2 * between.dot(edge));
    face.edges[k] = {flat.dot(frame[0]), flat.dot(frame[1])};
  }
  for (int k = 0; k < 3; ++k) {
    face.weights[k] = -face.edges[(k + 1) % 3].dot(face.edges[(k + 2) % 3]) / (2 * facing.length());
  }
  const double scale = std::min(1.0, most_cotangent / std::max({face.weights[0], face.weights[1], face.weights[2]}));
  for (double& weight : face.weights) weight *= scale;
  return face;
}

/// The chart as seen along `frame.z`. Corners share a point only if the patch joins them.
Chart project(const Mesh& mesh, const Patch& patch, const std::array<V3d, 3>& frame) {
  DisjointSets sets(patch.opposites.size());
  for (std::uint32_t edge = 0; edge < patch.opposites.size(); ++edge) {
    if (patch.opposites[edge] != no_edge) sets.unite(edge, next_corner(patch.opposites[edge]));
  }
  Chart chart{patch.triangles, std::vector<Triangle>(patch.triangles.size()), {}};
  const V3d origin(mesh.positions[mesh.triangles[patch.triangles[0]][0]]);
  for (std::uint32_t corner = 0; corner < patch.opposites.size(); ++corner) {
    const std::uint32_t first = sets.find(corner);
    chart.faces[corner / 3][corner % 3] = first == corner ? chart.points.size() : vertex_at(chart.faces, first);
    if (first != corner) continue;
    const V3d offset = V3d(mesh.positions[mesh.triangles[patch.triangles[corner / 3]][corner % 3]]) - origin;
    chart.points.emplace_back(offset.dot(frame[0]), offset.dot(frame[1]));
  }
  return chart;
}

/// The cotangent Laplacian, edge by edge.
class Springs {
 public:
  Springs(const Patch& patch, const Chart& chart, const std::vector<RigidFace>& rigid)
      : stiffness_(chart.points.size()) {
    for (std::uint32_t edge = 0; edge < patch.opposites.size(); ++edge) {
      const std::uint32_t other = patch.opposites[edge];
      if (other < edge) continue;
      const double weight =
          rigid[edge / 3].weights[edge % 3] + (other != no_edge ? rigid[other / 3].weights[other % 3] : 0);
      springs_.push_back({vertex_at(chart.faces, edge), vertex_at(chart.faces, next_corner(edge)), weight});
      stiffness_[springs_.back().from] += weight;
      stiffness_[springs_.back().to] += weight;
    }
  }

  /// Moves the points toward where the springs balance `forces`, by Jacobi-preconditioned conjugate gradients.
  void yield(std::vector<V2d> forces, std::vector<V2d>& points, double least_energy) const {
    std::vector<V2d> direction(points.size(), V2d(0));
    std::vector<V2d> response(points.size());
    double previous = INFINITY;
    for (int step = 0; step < gradient_steps; ++step) {
      double energy = 0;
      for (std::size_t i = 0; i < points.size(); ++i) energy += forces[i].length2() / stiffness_[i];
      if (!(energy > least_energy)) return;
      const double momentum = energy / std::exchange(previous, energy);
      for (std::size_t i = 0; i < points.size(); ++i)
        direction[i] = forces[i] / stiffness_[i] + direction[i] * momentum;
      std::fill(response.begin(), response.end(), V2d(0));
      double curvature = 0;
      for (const auto& [from, to, weight] : springs_) {
        const V2d stretch = direction[to] - direction[from];
        response[to] += stretch * weight;
        response[from] -= stretch * weight;
        curvature += stretch.length2() * weight;
      }
      if (!(curvature > 0)) return;
      for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] += direction[i] * (energy / curvature);
        forces[i] -= response[i] * (energy / curvature);
      }
    }
  }

 private:
  struct Spring {
    std::uint32_t from;
    std::uint32_t to;
    double weight;
  };
  std::vector<Spring> springs_;
  std::vector<double> stiffness_;
};

/// How each point is pulled toward the true copies. With `turn_copies`, each is first turned to fit its face's image.
std::vector<V2d> rigid_forces(const Chart& chart, const std::vector<RigidFace>& rigid, bool turn_copies) {
  std::vector<V2d> forces(chart.points.size(), V2d(0));
  for (std::size_t i = 0; i < rigid.size(); ++i) {
    const Triangle& face = chart.faces[i];
    std::array<V2d, 3> images;
    V2d turn(0);
    for (int k = 0; k < 3; ++k) {
      images[k] = chart.points[face[(k + 1) % 3]] - chart.points[face[k]];
      turn += V2d(rigid[i].edges[k].dot(images[k]), rigid[i].edges[k].cross(images[k])) * rigid[i].weights[k];
    }
    turn = turn_copies && turn != V2d(0) ? turn.normalized() : V2d(1, 0);
    for (int k = 0; k < 3; ++k) {
      const V2d pull = (turned_by(rigid[i].edges[k], turn) - images[k]) * rigid[i].weights[k];
      forces[face[(k + 1) % 3]] += pull;
      forces[face[k]] -= pull;
    }
  }
  return forces;
}

}  // namespace

Chart flatten(const Mesh& mesh, const Patch& patch) {
  V3d facing(0);
  for (const std::uint32_t t : patch.triangles) facing += area_vector(mesh, t);
  const V3d z = facing == V3d(0) ? V3d(0, 1, 0) : facing.normalized();
  const V3d x = (std::abs(z.y) < 0.9 ? V3d(0, 1, 0) : V3d(0, 0, -1)).cross(z).normalized();
  const std::array<V3d, 3> frame{x, z.cross(x), z};
  Chart chart = project(mesh, patch, frame);
  if (patch.triangles.size() == 1) return chart;

  std::vector<RigidFace> rigid;
  rigid.reserve(patch.triangles.size());
  for (const std::uint32_t t : patch.triangles) rigid.push_back(rigid_face(mesh, t, frame));
  const Springs springs(patch, chart, rigid);
  for (int round = 0; round < relax_rounds; ++round) {
    springs.yield(rigid_forces(chart, rigid, round > 1), chart.points, 1e-8 * facing.length());
  }
  return chart;
}

}  // namespace patina
