#include "runoff/crawl.h"

#include "patina/mesh/measures.h"

namespace patina {

Crawler::Crawler(const Mesh& mesh, const Tracer& tracer, float stride_m)
    : mesh_(mesh),
      tracer_(tracer),
      hover_m_(std::max(std::min(stride_m / 16, static_cast<float>(0.002 / mesh.detail_scale)), tracer.clearance())) {}

Foothold Crawler::stand_on(const SurfacePoint& point) const {
  const Triangle& triangle = mesh_.triangles[point.triangle];
  const V3f face(area_vector(mesh_, point.triangle).normalized());
  const V3f normal = interpolate(mesh_.normals, triangle, point.weights).normalized();
  // Normals that are smoothed over a bevel don't give a level top a slope.
  const bool is_smooth = normal.dot(face) > 0.5F && !is_level(face) && !is_level(normal);
  return {interpolate(mesh_.positions, triangle, point.weights), face, is_smooth ? normal : face,
          mesh_.triangle_parts[point.triangle]};
}

std::optional<Foothold> Crawler::feel(const Ray& ray) const {
  const Hit hit = tracer_.intersect(ray);
  if (!hit) return std::nullopt;
  Foothold hold = stand_on({hit.triangle, {hit.u, hit.v}});
  if (hold.face.dot(ray.direction) > 0) {
    hold.face.negate();
    hold.normal.negate();
  }
  return hold;
}

Crawler::Step Crawler::step(const Foothold& from, const V3f& heading, float length, float dip) const {
  const V3f above = from.position + from.face * hover_m_;
  const auto covered = [&](const Foothold& to) { return std::max((to.position - from.position).dot(heading), 0.0F); };
  const std::optional<Foothold> obstacle = feel({above, heading, 2 * length});
  if (obstacle && covered(*obstacle) <= length) return {covered(*obstacle), obstacle, true};

  const auto floor_at = [&](float distance) {
    const auto floor = feel({above + heading * distance, -from.face, 3 * hover_m_ + dip * distance});
    return floor && are_flush(from, *floor) ? floor : std::nullopt;
  };
  if (const auto floor = floor_at(length)) {
    const bool is_barred = obstacle && obstacle->face.dot(from.face) < 0.9F;
    return {length, floor, false, is_barred ? covered(*obstacle) - length : unlimited};
  }

  // The floor has gone, so look back for the side of what it stood on.
  const V3f beyond = from.position + heading * length - from.face * hover_m_;
  const auto side = feel({beyond, -heading, length + hover_m_});
  if (side && side->face.dot(from.face) > -0.9F) return {covered(*side), side};

  // A sheet has no side. Find its edge by halving, and go a little past it, so that what lets go there is clear.
  float off = length;
  for (const float share : {0.5F, 0.25F, 0.125F, 0.0625F, 0.03125F}) {
    if (!floor_at(off - share * length)) off -= share * length;
  }
  return {off + hover_m_, std::nullopt};
}

bool Crawler::are_flush(const Foothold& a, const Foothold& b) const {
  // A surface that turns one way stays between the planes at its two ends. Only a rough one may do more.
  const V3f way = b.position - a.position;
  const float turn = a.face.cross(b.face).length();
  const float slope = turn < 1e-3F ? 0.02F : turn + 0.15F;
  return std::abs(way.dot(a.face)) <= 3 * hover_m_ + slope * way.length();
}

std::optional<Foothold> Crawler::leap(const Foothold& from, const V3f& direction, float reach) const {
  return feel({from.position + from.face * hover_m_, direction, reach});
}

}  // namespace patina
