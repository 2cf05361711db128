// A site looks along its smooth normal, as bakers of normal maps do: unlike the nearest point, that has no jump in a
// groove. The nearest point stands in where the ray finds nothing close.
#include "projection.h"

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

class Projector {
 public:
  Projector(const Mesh& source, const MeshTracer& tracer, const PartMatch& match)
      : source_(source), tracer_(tracer), match_(match) {}

  /// All is in the source's model space.
  Hit find(const V3f& point, const V3f& normal, float texel_m) const {
    const float reach = 3 * match_.distance_m + texel_m + tracer_.clearance();
    const auto is_donor = [&](std::uint32_t t) { return match_.draws_on(source_.triangle_parts[t]); };
    const auto cast = [&](const V3f& direction, float as_far_as) {
      const Hit hit = tracer_.intersect({tracer_.lift(point, -direction), direction, as_far_as});
      return hit && hit.normal.dot(normal) > 0 && is_donor(hit.triangle) ? hit : Hit();
    };
    const Hit outward = cast(normal, reach);
    const Hit inward = cast(-normal, outward ? outward.distance : reach);
    if (inward || outward) return inward ? inward : outward;

    const Hit alike = tracer_.nearest(
        point, reach, [&](std::uint32_t t) { return is_donor(t) && area_vector(source_, t).dot(V3d(normal)) > 0; });
    return alike ? alike : tracer_.nearest(point, unlimited, is_donor);
  }

 private:
  const Mesh& source_;
  const MeshTracer& tracer_;
  const PartMatch& match_;
};

bool has_normal_texture(const Mesh& mesh, std::uint32_t triangle) {
  return static_cast<bool>(mesh.materials[mesh.parts[mesh.triangle_parts[triangle]].material].normal_texture);
}

V3f vertex_normal_at(const Mesh& mesh, const SurfacePatch& patch) {
  return interpolate(mesh.normals, mesh.triangles[patch.triangle], patch.weights).normalized();
}

V3f shading_normal_at(const EvaluatedMesh& side, const SurfacePatch& patch) {
  if (!has_normal_texture(side.mesh, patch.triangle)) return vertex_normal_at(side.mesh, patch);
  return side.evaluator.source().at(patch.triangle, patch.weights, patch.footprint_m).normal;
}

/// Both normals are means over the texel, so a normal texture of the target's keeps all that is finer. One that the
/// source has no answer to was baked or painted for the target, and is left as it is.
V3f tilt_between(const EvaluatedMesh& source, const SurfacePatch& theirs, const EvaluatedMesh& target,
                 const SurfacePatch& own, const Imath::M44f& to_source) {
  if (has_normal_texture(target.mesh, own.triangle) && !has_normal_texture(source.mesh, theirs.triangle)) return V3f(0);
  V3f normal;
  to_source.transposed().multDirMatrix(shading_normal_at(source, theirs), normal);
  normal.normalize();
  const V3f own_normal = shading_normal_at(target, own);
  return (normal - own_normal) * smoothstep(0, 0.2F, normal.dot(own_normal));
}

}  // namespace

Projection project_sites(const EvaluatedMesh& source, const MeshTracer& tracer, const EvaluatedMesh& target,
                         const MeshMatch& match) {
  const std::size_t count = target.map.site_count();
  const bool has_new_shape =
      std::ranges::any_of(match.parts, [](const PartMatch& part) { return !part.is_twin && !part.donors.empty(); });
  Projection projection{std::vector<SurfacePatch>(count, {no_triangle}),
                        std::vector<V3f>(has_new_shape ? count : 0, V3f(0))};
  // The first call finds the sites' points, with all threads.
  if (count > 0) target.evaluator.patch_of(0);

  parallel_for(count, [&](std::size_t site) {
    const SurfacePatch own = target.evaluator.patch_of(site);
    const PartMatch& part = match.parts[target.mesh.triangle_parts[own.triangle]];
    if (part.donors.empty()) return;
    const auto texel_m = static_cast<float>(own.footprint_m * part.scale());
    SurfacePatch& patch = projection.patches[site];
    if (const TwinTriangle& twin = match.triangles[own.triangle]; twin.triangle != no_triangle) {
      patch = {twin.triangle, twin.is_turned ? V2f(own.weights.y, own.weights.x) : own.weights, texel_m};
      return;
    }

    // A site on its triangle's edge steps in, so that at a hard edge it finds its own side.
    const V2f weights = mix(own.weights, V2f(1.0F / 3), 1e-3F);
    const V3d point(interpolate(target.mesh.positions, target.mesh.triangles[own.triangle], weights));
    const Imath::M44f to_source(part.to_source);
    V3f normal;
    to_source.multDirMatrix(vertex_normal_at(target.mesh, own), normal);
    const Hit hit =
        Projector(source.mesh, tracer, part).find(V3f(point * part.to_source), normal.normalized(), texel_m);
    if (!hit) return;
    patch = {hit.triangle, {hit.u, hit.v}, texel_m};
    if (!part.is_twin) projection.tilts[site] = tilt_between(source, patch, target, own, to_source);
  });
  return projection;
}

}  // namespace patina
