// The thickness of the matter behind each site, in real millimetres, or 0 on a sheet.
#include "patina/maps/body.h"
#include "baking.h"
#include "patina/core/disjoint_sets.h"
#include "patina/core/parallel.h"
#include "patina/maps/rounding.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/topology.h"

namespace patina {
namespace {

/// No weather eats through more than this, so a thicker body is recorded as this thick.
constexpr float thickest_body_mm = 1000;
/// The faces of a thicker plate are not paired.
constexpr float thickest_plate_mm = 50;
/// A scan's folds are thinner than any real thing. Only faces that lie back to back are believed below a few mm.
constexpr float thinnest_plate_mm = 0.2F;
constexpr float thinnest_wedge_mm = 3;

/// Where a ray from just under the surface comes out, after any other solids that it has entered on its way.
/// `hit` is the first that it meets.
Hit exit_of(const Tracer& tracer, Ray ray, Hit hit) {
  constexpr int most_faces = 12;
  float travelled = tracer.clearance();
  for (int faces = 0, depth = 1; hit && faces < most_faces; ++faces) {
    const float step = hit.distance + tracer.clearance();
    depth += hit.normal.dot(ray.direction) > 0 ? -1 : 1;
    if (depth == 0) {
      hit.distance += travelled;
      hit.normal.normalize();
      return hit;
    }
    travelled += step;
    ray.origin += ray.direction * step;
    hit = tracer.intersect(ray);
  }
  return {};
}

Hit exit_of(const Tracer& tracer, const Ray& ray) {
  return exit_of(tracer, ray, tracer.intersect(ray));
}

/// A plate's narrow rim has the whole plate behind it. Returns the distance between the two faces that it joins.
float width_of_rim(const Mesh& mesh, const Tracer& tracer, std::uint32_t triangle) {
  const V3f normal(area_vector(mesh, triangle).normalized());
  const V3f origin = tracer.lift(interpolate(mesh.positions, mesh.triangles[triangle], V2f(1.0F / 3)), -normal);
  const Frame frame(normal);
  float width_m = unlimited;
  for (const float angle : {0.0F, pi / 3, 2 * pi / 3}) {
    const V3f side = frame.to_world({std::cos(angle), std::sin(angle), 0}) * 0.8F;
    const V3f left = side - normal * 0.6F;
    const V3f right = -side - normal * 0.6F;
    const Hit first = exit_of(tracer, {origin, left});
    const Hit second = first ? exit_of(tracer, {origin, right}) : Hit();
    if (second && first.normal.dot(second.normal) < -0.98F)
      width_m = std::min(width_m, first.distance * first.normal.dot(left) + second.distance * second.normal.dot(right));
  }
  return width_m;
}

/// For each triangle, a number that it shares with all that it is joined to.
std::vector<std::uint32_t> shells_of(const Mesh& mesh) {
  const std::vector<Triangle> welded = welded_triangles(mesh);
  DisjointSets sets(mesh.positions.size());
  for (const auto& [a, b, c] : welded) {
    sets.unite(a, b);
    sets.unite(a, c);
  }
  std::vector<std::uint32_t> shells(welded.size());
  for (std::size_t t = 0; t < shells.size(); ++t) shells[t] = sets.find(welded[t][0]);
  return shells;
}

struct BackedArea {
  double all = 0;
  double backed = 0;  ///< with a face behind it
  double log_mm = 0;  ///< summed over that

  void add(float area, float body_mm) {
    all += area;
    if (body_mm == 0) return;
    backed += area;
    log_mm += area * std::log(body_mm);
  }
};

/// A shell that mostly has a face behind it is solid, gaps and all, and any other is a sheet. A scrap goes by its part.
/// A ridge or a corner draws on the mass beside it, so only a plate is much thinner than the rest of its shell.
void judge_shells(const Baking& baking, std::vector<float>& body_mm, std::vector<float>& across) {
  constexpr double scrap_share = 0.002;
  const std::vector<std::uint32_t> shell_of = shells_of(baking.mesh);
  const std::vector<float>& areas = baking.map.channel("area.Y");
  std::vector<BackedArea> shells(baking.mesh.positions.size());
  std::vector<BackedArea> parts(baking.mesh.parts.size());
  for (std::size_t site = 0; site < body_mm.size(); ++site) {
    shells[shell_of[baking.points[site].triangle]].add(areas[site], body_mm[site]);
    parts[baking.map.parts[site]].add(areas[site], body_mm[site]);
  }
  parallel_for(body_mm.size(), [&](std::size_t site) {
    const BackedArea& part = parts[baking.map.parts[site]];
    const BackedArea& shell = shells[shell_of[baking.points[site].triangle]];
    const bool is_scrap = shell.all < scrap_share * part.all && 2 * shell.backed <= shell.all;
    const BackedArea& judge = is_scrap ? part : shell;
    if (2 * judge.backed <= judge.all) {
      body_mm[site] = across[site] = 0;
    } else if (across[site] == 0) {
      const auto typical_mm = static_cast<float>(std::exp(judge.log_mm / judge.backed));
      body_mm[site] = body_mm[site] == 0 ? typical_mm : std::max(body_mm[site], typical_mm / 2);
    }
  });
}

}  // namespace

std::vector<float> bake_body(Baking& baking) {
  const Mesh& mesh = baking.mesh;
  const Tracer& tracer = baking.tracer();
  const Layout& layout = *baking.map.layout;
  const auto to_mm = static_cast<float>(1000 * baking.map.header.detail_scale);
  std::vector<std::vector<Site>> tiles;
  for (std::size_t tile = 0; tile < layout.tiles.size(); ++tile) tiles.push_back(filled_sites(layout, tile));
  const auto site_at = [&](const Hit& hit) {
    const std::size_t index = mesh.triangle_tiles[hit.triangle];
    const Tile& tile = layout.tiles[index];
    const V2f uv = interpolate(mesh.map_uvs, mesh.triangles[hit.triangle], V2f(hit.u, hit.v));
    const int x = std::min(static_cast<int>(saturate(uv.x) * tile.width), tile.width - 1);
    const int y = std::min(static_cast<int>(saturate(1 - uv.y) * tile.height), tile.height - 1);
    return tiles[index][static_cast<std::size_t>(y) * tile.width + x];
  };

  std::vector<float> body_mm(baking.site_count());
  std::vector<float> across(baking.site_count());
  const auto inward = [&](std::size_t site) {
    const auto [origin, normal] = baking.footing(site);
    // Along the smooth normal, so that the body doesn't step from facet to facet.
    const V3f smooth = baking.normal(site);
    return Ray{origin - normal * (2 * tracer.clearance()), smooth.dot(normal) > 0.9F ? -smooth : -normal};
  };
  baking.trace_sites(inward, [&](std::size_t site, const Ray& ray, const Hit& hit) {
    const Hit exit = exit_of(tracer, ray, hit);
    if (!exit) return;
    const V3f face(area_vector(mesh, baking.points[site].triangle).normalized());
    const float depth_mm = -ray.direction.dot(face) * exit.distance * to_mm;
    const bool is_plate = exit.normal.dot(face) < -0.98F && depth_mm <= thickest_plate_mm;
    body_mm[site] = is_plate ? std::max(depth_mm, thinnest_plate_mm)
                             : std::clamp(exit.distance * to_mm, thinnest_wedge_mm, thickest_body_mm);
    if (!is_plate || !ages(mesh, exit.triangle)) return;
    if (const Site other = site_at(exit); other != no_site)
      across[site] = static_cast<float>(std::int64_t{other} - static_cast<std::int64_t>(site));
  });

  judge_shells(baking, body_mm, across);

  std::vector<char> has_plates(mesh.parts.size());
  for (std::size_t site = 0; site < across.size(); ++site) has_plates[baking.map.parts[site]] |= across[site] != 0;
  std::vector<char> may_be_rim(mesh.triangles.size());
  for (std::size_t site = 0; site < across.size(); ++site)
    may_be_rim[baking.points[site].triangle] |= has_plates[baking.map.parts[site]] != 0 && across[site] == 0;
  std::vector<float> rims_mm(mesh.triangles.size(), unlimited);
  parallel_for(rims_mm.size(), [&](std::size_t t) {
    if (may_be_rim[t] != 0) rims_mm[t] = std::max(width_of_rim(mesh, tracer, t) * to_mm, thinnest_plate_mm);
  });
  parallel_for(body_mm.size(), [&](std::size_t site) {
    const float rim_mm = rims_mm[baking.points[site].triangle];
    if (across[site] == 0 && rim_mm <= thickest_plate_mm) body_mm[site] = std::min(body_mm[site], rim_mm);
    body_mm[site] = with_leading_bits(body_mm[site], body_mm[site] > thickest_plate_mm ? 6 : 10);
  });

  baking.map.channels[body_across_channel] = std::move(across);
  return body_mm;
}

}  // namespace patina
