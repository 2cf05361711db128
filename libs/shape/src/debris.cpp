// Each of a fixed few of the walls' sites has a scrap on the ground below it, which grows as the wall goes there.
#include "patina/core/random.h"
#include "patina/mesh/triangle_plane.h"
#include "patina/shape/worn_mesh.h"
#include "shape_state.h"

namespace patina {
namespace {

constexpr std::size_t most_scraps = 10'000;
constexpr std::size_t most_panels = 60;
/// Artistic: the radii of scraps in diagonals, and how far they stray over the height that they fell from.
constexpr float least_scrap = 0.0012F;
constexpr float largest_scrap = 0.022F;
constexpr float largest_panel = 0.065F;
constexpr float straying = 0.22F;

struct Scrap {
  std::uint32_t key;
  V3f centre;
  float radius_m;
  bool is_panel;
};

/// It is ragged and curled, and looks like the wall that it came from.
void add_scrap(const Mesh& mesh, const SurfacePatch& origin, const Scrap& scrap, WornMesh& made) {
  const std::uint32_t key = scrap.key;
  const Frame lie(V3f(random_unit(key, 4) - 0.5F, scrap.is_panel ? 3 : 1.3F, random_unit(key, 5) - 0.5F).normalized());
  const float turn = 2 * pi * random_unit(key, 8);
  const V3f length_way(std::cos(turn), std::sin(turn), 0);
  const float curl = 0.9F * random_unit(key, 9) / scrap.radius_m;
  const TrianglePlane plane(mesh, origin.triangle);
  const std::uint32_t hub = made.positions.size();
  std::vector<V2f> looks;
  const auto add_corner = [&](const V3f& offset) {
    const float along_m = offset.dot(length_way);
    const V3f normal = lie.to_world(V3f(0, 0, 1) - length_way * (2 * curl * along_m)).normalized();
    looks.push_back(origin.weights + plane.short_step(Frame(plane.normal).to_world(offset)));
    made.positions.push_back(scrap.centre + lie.to_world(offset + V3f(0, 0, curl * square(along_m))));
    made.normals.emplace_back(normal.x, normal.y, normal.z, 1);
  };
  const std::uint32_t corners = scrap.is_panel ? 40 : 5;
  if (scrap.is_panel) add_corner(V3f(0));
  for (std::uint32_t corner = 0; corner < corners; ++corner) {
    const float angle = 2 * pi * (static_cast<float>(corner) + 0.8F * random_unit(key, 6, corner)) / corners;
    const float lobe = mix(0.45F, 1.0F, random_unit(key, 7, scrap.is_panel ? corner / 6 : corner));
    add_corner(V3f(std::cos(angle), std::sin(angle), 0) *
               (scrap.radius_m * lobe * mix(0.8F, 1.0F, random_unit(key, 10, corner))));
  }
  const std::uint32_t last = looks.size() - 1;
  for (std::uint32_t corner = 1; corner < last + (scrap.is_panel ? 1 : 0); ++corner) {
    const std::uint32_t next = corner % last + 1;
    made.triangles.push_back({hub, hub + corner, hub + next});
    made.facets.push_back({origin.triangle, {looks[0], looks[corner], looks[next]}, true});
  }
}

}  // namespace

WornMesh debris_of(const WornShape& shape) {
  const WornShape::State& state = shape.state();
  const SurfaceMap& surface = state.model.surface;
  const SiteVectors positions = surface.vectors("position");
  const SiteVectors normals = surface.vectors("normal");
  const auto ground_m = static_cast<float>(surface.header.bounds_min.y);
  const auto diagonal_m = static_cast<float>(surface.header.diagonal_m());
  WornMesh made;
  if (state.strengths.empty() || !stands(surface.header)) return made;
  for (std::size_t scrap = 0; scrap < most_scraps; ++scrap) {
    const std::uint32_t key = random_bits(name_key("debris"), state.map.header.seed, scrap);
    const Site site = key % state.strengths.size();
    const float grown = state.fallen_share(site);
    const float size = std::pow(random_unit(key, 0), 2.6F);
    const bool is_panel = scrap < most_panels;
    const float radius_m =
        diagonal_m * (is_panel ? square(grown) * mix(largest_scrap, largest_panel, random_unit(key, 3))
                               : grown * least_scrap * std::pow(largest_scrap / least_scrap, size));
    if (radius_m < 1e-6F * diagonal_m) continue;
    const V3f from = vector_at(positions, site);
    const float angle = 2 * pi * random_unit(key, 1);
    const V3f way = vector_at(normals, site) + V3f(std::cos(angle), 0, std::sin(angle));
    V3f centre = from + way * (straying * square(random_unit(key, 2)) * (from.y - ground_m + diagonal_m / 8) *
                               (1 - 0.6F * size));
    centre.y = ground_m + 0.2F * radius_m;
    add_scrap(state.model.mesh, state.model.evaluator.patch_of(site), {key, centre, radius_m, is_panel}, made);
  }
  return made;
}

}  // namespace patina
