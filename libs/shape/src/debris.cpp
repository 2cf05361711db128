// Each of a fixed few of the walls' sites has a scrap on the ground below it, which grows as the wall goes there.
#include "patina/core/random.h"
#include "patina/mesh/triangle_plane.h"
#include "patina/shape/worn_mesh.h"
#include "shape_state.h"

namespace patina {
namespace {

constexpr std::size_t most_scraps = 10'000;
constexpr std::uint32_t scrap_corners = 5;
/// Artistic: the radii of scraps in diagonals, and how far they stray over the height that they fell from.
constexpr float least_scrap = 0.0012F;
constexpr float largest_scrap = 0.022F;
constexpr float straying = 0.22F;

/// It looks like the wall that it came from.
void add_scrap(const Mesh& mesh, const SurfacePatch& origin, const V3f& centre, float radius_m, std::uint32_t key,
               WornMesh& made) {
  const V3f normal = V3f(random_unit(key, 4) - 0.5F, 1.3F, random_unit(key, 5) - 0.5F).normalized();
  const std::uint32_t first = made.positions.size();
  const TrianglePlane plane(mesh, origin.triangle);
  std::array<V2f, scrap_corners> looks;
  for (std::uint32_t corner = 0; corner < scrap_corners; ++corner) {
    const float angle = 2 * pi * (static_cast<float>(corner) + 0.8F * random_unit(key, 6, corner)) / scrap_corners;
    const float reach_m = radius_m * mix(0.45F, 1.0F, random_unit(key, 7, corner));
    const V3f offset = V3f(std::cos(angle), std::sin(angle), 0) * reach_m;
    looks[corner] = origin.weights + plane.short_step(Frame(plane.normal).to_world(offset));
    made.positions.push_back(centre + Frame(normal).to_world(offset));
    made.normals.emplace_back(normal.x, normal.y, normal.z, 1);
    if (corner < 2) continue;
    made.triangles.push_back({first, first + corner - 1, first + corner});
    made.facets.push_back({origin.triangle, {looks[0], looks[corner - 1], looks[corner]}, true});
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
    const float grown = smoothstep(0, -0.8F, state.strengths[site]);
    if (grown == 0 || !state.parts[surface.parts[site]].is_wall) continue;
    const float size = std::pow(random_unit(key, 0), 2.6F);
    const float radius_m = grown * diagonal_m * least_scrap * std::pow(largest_scrap / least_scrap, size);
    const V3f from = vector_at(positions, site);
    const float angle = 2 * pi * random_unit(key, 1);
    const V3f way = vector_at(normals, site) + V3f(std::cos(angle), 0, std::sin(angle));
    V3f centre = from + way * (straying * square(random_unit(key, 2)) * (from.y - ground_m + diagonal_m / 8) *
                               (1 - 0.6F * size));
    centre.y = ground_m + 0.2F * radius_m;
    add_scrap(state.model.mesh, state.model.evaluator.patch_of(site), centre, radius_m, key, made);
  }
  return made;
}

}  // namespace patina
