#include "patina/core/random.h"
#include "patina/maps/rounding.h"
#include "shape_state.h"

namespace patina {
namespace {

/// A can's holes are smaller than a hull's.
float largest_pit_m(const SurfaceHeader& surface) {
  return std::clamp(static_cast<float>(surface.diagonal_m() * surface.detail_scale) / 8, 0.04F, 0.3F);
}

}  // namespace

Walls::Walls(const ShapeModel::Data& model, const ThicknessHeader& header)
    : body(model.surface, header),
      pitting(random_bits(name_key("pitting"), header.seed), largest_pit_m(model.surface.header)),
      shards(random_bits(name_key("shards"), header.seed), 3 * largest_pit_m(model.surface.header)),
      model_(model) {
  for (std::size_t part = 0; part < model.owners.size(); ++part) {
    const std::uint32_t owner = model.owners[part];
    frames.emplace_back(Imath::M44d(model.to_owners[part]) * rest_frame(header, model.surface.header, owner));
    are_glass.push_back(Structure::of(header, owner).cracked > 0);
  }
}

V3f Walls::place_of(std::uint32_t part, Site site, const V3f& position, const V3f& normal) const {
  const RestFrame& frame = frames[part];
  V3f place;
  frame.from_model.multDirMatrix(position, place);
  place += frame.from_model.translation();
  if (body.across(site) != no_site) place -= frame.direction(normal) * (body.thickness_um(site) * 0.5e-6F);
  return are_glass[part] ? Shards::flattened(place, frame.direction(normal)) : place;
}

std::optional<Walls::Point> Walls::point_at(std::uint32_t triangle, const V2f& weights) const {
  const Mesh& mesh = model_.mesh;
  if (!ages(mesh, triangle)) return std::nullopt;
  const Triangle& corners = mesh.triangles[triangle];
  const V2f uv = interpolate(mesh.map_uvs, corners, weights);
  const Site site = model_.evaluator.lookup().nearest(mesh.triangle_tiles[triangle], uv);
  if (site == no_site) return std::nullopt;
  const std::uint32_t part = mesh.triangle_parts[triangle];
  return Point{
      triangle, part, uv, site,
      place_of(part, site, interpolate(mesh.positions, corners, weights), interpolate(mesh.normals, corners, weights))};
}

SiteBlend Walls::sites_round(const Point& point) const {
  // A power of two, so that most neighbouring triangles agree on it.
  const float texel_m =
      with_leading_bits(model_.evaluator.texel_m(point.triangle) * frames[point.part].scale + 1e-9F, 1);
  const V2f wobble = pitting.wobble(point.place, 1.5F * texel_m) * 0.4F;
  return model_.evaluator.lookup().at(model_.mesh.triangle_tiles[point.triangle], point.uv,
                                      {std::clamp(wobble.x, -1.0F, 1.0F), std::clamp(wobble.y, -1.0F, 1.0F)});
}

float Walls::pitting_at(std::uint32_t part, const V3f& place, float footprint_m) const {
  return are_glass[part] ? Pitting::level_of(mix(0.005F, 0.995F, shards.at(place).order))
                         : pitting.at(place, footprint_m * frames[part].scale);
}

bool Walls::is_below(const Point& point, float level) const {
  return are_glass[point.part] ? pitting_at(point.part, point.place, 0) < level : pitting.is_below(point.place, level);
}

}  // namespace patina
