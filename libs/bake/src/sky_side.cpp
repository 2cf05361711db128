// A sheet has texels on one side only, and files often wind it at random. The side that sees the sky is the one that
// weathers, and the one that is looked at.
#include <unordered_map>

#include "patina/bake/bake.h"
#include "patina/core/disjoint_sets.h"
#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/topology.h"
#include "patina/trace/tracer.h"

namespace patina {
namespace {

/// Faces that meet at less than 35 degrees are one panel.
constexpr float crease_cosine = 0.82F;
/// A smaller panel, such as the soffit of a window in a facade that has no back, goes with its piece.
constexpr double least_panel_share = 0.1;
/// A facade under deep eaves sees half as much sky as its open back does, and is still meant as it is wound.
constexpr float turning_ratio = 3;
constexpr float least_sky = 0.02F;

/// Some triangles that are turned or left together.
struct SheetPanel {
  std::vector<std::uint32_t> triangles;
  std::size_t piece = 0;  ///< the panel that has the small panels of its piece; perhaps itself
  double area = 0;
  V2f sky{0};  ///< that its front and its back see; 1 on an open flat top
};

/// The large panels of each piece that ages and has a border, and the rest of each as one more.
std::vector<SheetPanel> open_panels(const Mesh& mesh) {
  const std::size_t count = mesh.triangles.size();
  const std::vector<std::uint32_t> neighbours = opposite_edges(welded_triangles(mesh), EdgeMatch::sole_neighbour);
  if (std::ranges::find(neighbours, no_edge) == neighbours.end()) return {};
  std::vector<V3f> faces(count);
  parallel_for(count, [&](std::size_t t) { faces[t] = V3f(area_vector(mesh, t).normalized()); });
  DisjointSets joined(count);
  DisjointSets smooth(count);
  for (std::uint32_t edge = 0; edge < neighbours.size(); ++edge) {
    if (neighbours[edge] > edge) continue;
    const std::uint32_t other = neighbours[edge] / 3;
    joined.unite(edge / 3, other);
    if (faces[edge / 3].dot(faces[other]) > crease_cosine) smooth.unite(edge / 3, other);
  }
  const std::vector<std::uint32_t> pieces = std::move(joined).labels();
  const std::vector<std::uint32_t> regions = std::move(smooth).labels();

  std::vector<bool> is_open(count);
  for (std::uint32_t edge = 0; edge < neighbours.size(); ++edge) {
    if (neighbours[edge] == no_edge) is_open[pieces[edge / 3]] = true;
  }
  std::vector<double> piece_areas(count);
  std::vector<double> region_areas(count);
  for (std::size_t t = 0; t < count; ++t) {
    piece_areas[pieces[t]] += area_vector(mesh, t).length();
    region_areas[regions[t]] += area_vector(mesh, t).length();
  }

  std::vector<SheetPanel> panels;
  std::unordered_map<std::uint64_t, std::size_t> numbers;
  const auto panel_for = [&](std::uint64_t key) {
    const auto [entry, is_new] = numbers.try_emplace(key, panels.size());
    if (is_new) panels.push_back({.triangles = {}, .piece = panels.size()});
    return entry->second;
  };
  for (std::uint32_t t = 0; t < count; ++t) {
    if (!is_open[pieces[t]] || !ages(mesh, t)) continue;
    const std::size_t rest = panel_for(count + pieces[t]);
    const bool is_large = region_areas[regions[t]] >= least_panel_share * piece_areas[pieces[t]];
    SheetPanel& panel = panels[is_large ? panel_for(regions[t]) : rest];
    panel.triangles.push_back(t);
    panel.piece = rest;
    panel.area += area_vector(mesh, t).length();
  }
  return panels;
}

/// From points spread evenly over it, towards a sky that is brightest overhead, as the rain is.
V2f sky_seen(const Mesh& mesh, const Tracer& tracer, const SheetPanel& panel, int ray_count) {
  V2f sky(0);
  int taken = 0;
  double passed = 0;
  for (const std::uint32_t t : panel.triangles) {
    passed += area_vector(mesh, t).length();
    for (; taken < ray_count && (taken + 0.5) * panel.area <= passed * ray_count; ++taken) {
      const float along = random_unit(1, taken);
      const V3f point =
          interpolate(mesh.positions, mesh.triangles[t], V2f(along, 1 - along) * std::sqrt(random_unit(2, taken)));
      const float aside = std::sqrt(random_unit(3, taken));
      const auto bearing = static_cast<float>(2 * pi * std::numbers::phi * taken);
      const V3f direction(aside * std::cos(bearing), std::sqrt(1 - square(aside)), aside * std::sin(bearing));
      const V3f face(area_vector(mesh, t).normalized());
      const float cosine = direction.dot(face);
      if (tracer.occluded({tracer.lift(point, cosine > 0 ? face : -face), direction})) continue;
      sky[cosine > 0 ? 0 : 1] += 1.5F * std::abs(cosine) / static_cast<float>(ray_count);
    }
  }
  return sky;
}

bool is_backward(const V2f& sky) {
  return sky.y > turning_ratio * sky.x + least_sky;
}

/// For each corner, 1 if its triangle is to be turned.
std::vector<std::uint32_t> backward_corners(const Mesh& mesh, std::vector<SheetPanel>& panels) {
  const Tracer tracer(mesh);
  const double area = ageing_area(mesh);
  const auto look = [&](std::size_t i) {
    const double ray_count = std::clamp(65'536 * panels[i].area / area, 48.0, 512.0);
    panels[i].sky = sky_seen(mesh, tracer, panels[i], static_cast<int>(ray_count));
  };
  parallel_for(panels.size(), look, 16);

  std::vector<V3d> sums(panels.size(), V3d(0));
  for (const SheetPanel& panel : panels) sums[panel.piece] += V3d(panel.sky.x, panel.sky.y, 1) * panel.area;
  std::vector<std::uint32_t> corners(3 * mesh.triangles.size());
  for (std::size_t i = 0; i < panels.size(); ++i) {
    const SheetPanel& panel = panels[i];
    const V3d& sum = sums[panel.piece];
    bool turns = is_backward(V2f(sum.x / sum.z, sum.y / sum.z));
    if (panel.piece != i) turns = turns ? !is_backward({panel.sky.y, panel.sky.x}) : is_backward(panel.sky);
    if (!turns) continue;
    for (const std::uint32_t t : panel.triangles) std::fill_n(&corners[3 * t], 3, 1);
  }
  return corners;
}

}  // namespace

void turn_sheets_to_sky(Mesh& mesh, Journal& journal) {
  std::vector<SheetPanel> panels = open_panels(mesh);
  if (panels.empty()) return;
  const std::vector<std::uint32_t> corners = backward_corners(mesh, panels);
  const auto count = std::ranges::count(corners, 1U) / 3;
  if (count == 0) return;

  const std::vector<std::uint32_t> vertices = split_vertices(mesh, corners);
  for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
    if (vertices[vertex] == 0) continue;
    mesh.normals[vertex].negate();
    if (!mesh.tangents.empty()) mesh.tangents[vertex].w *= -1;
  }
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    if (corners[3 * t] == 0) continue;
    std::swap(mesh.triangles[t][1], mesh.triangles[t][2]);
    // The side that the file gave it is still to be seen.
    mesh.materials[mesh.parts[mesh.triangle_parts[t]].material].double_sided = true;
    if (!mesh.triangle_origins.empty()) mesh.triangle_origins[t] ^= 1;
  }
  journal.notice(
      fmt::format("turned {} face{} of open sheets to the side that sees the sky", count, count == 1 ? "" : "s"));
}

}  // namespace patina
