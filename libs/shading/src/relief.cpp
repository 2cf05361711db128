#include "relief.h"

#include "patina/core/parallel.h"

namespace patina {
namespace {

/// Micrometres would show no slope on a statue, whose real crust is far more uneven than a texel's mean. So heights
/// are drawn as they would be on a model of this size.
constexpr float relief_diagonal_um = 0.25e6F;
constexpr float steepest_slope = 0.7F;

}  // namespace

Relief::Relief(const SurfaceMap& surface, const std::vector<V3f>& own_normals)
    : positions_(surface.vectors("position")),
      normals_(surface.vectors("normal")),
      joins_(surface.joins),
      metres_per_um_(static_cast<float>(surface.header.diagonal_m()) / relief_diagonal_um),
      columns_(surface.site_count()) {
  const std::vector<Site> below = sites_below(*surface.layout);
  parallel_for(columns_.size(), [&](std::size_t site) {
    columns_[site] = {static_cast<Site>(site), static_cast<Site>(site)};
  });
  parallel_for(columns_.size(), [&](std::size_t site) {
    if ((joins_[site] & joins_below) == 0 || below[site] == no_site) return;
    columns_[site].to = below[site];
    columns_[below[site]].from = static_cast<Site>(site);
  });
  if (own_normals.empty()) return;
  own_tilts_.resize(own_normals.size());
  const std::vector<float>& u = surface.channel("uv.U");
  const std::vector<float>& v = surface.channel("uv.V");
  parallel_for(own_tilts_.size(),
               [&](std::size_t site) { own_tilts_[site] = own_tilt(site, u, v, own_normals[site]); });
}

std::array<Relief::Reach, 2> Relief::reaches_of(std::size_t site) const {
  const auto here = static_cast<Site>(site);
  const bool has_left = site > 0 && (joins_[site - 1] & joins_right) != 0;
  const bool has_right = site + 1 < joins_.size() && (joins_[site] & joins_right) != 0;
  return {{{has_left ? here - 1 : here, has_right ? here + 1 : here}, columns_[site]}};
}

V3f Relief::gradient(std::size_t site, const std::array<Reach, 2>& reaches, const V2f& steps) const {
  const V3f n = normal(site);
  const V3f a = position(reaches[0].to) - position(reaches[0].from);
  const V3f b = position(reaches[1].to) - position(reaches[1].from);
  const float area = n.dot(a.cross(b));
  if (!(std::abs(area) > 0.01F * (a.length2() + b.length2()))) return V3f(0);
  return (b * steps.x - a * steps.y).cross(n) * (1 / area);
}

V3f Relief::own_tilt(std::size_t site, std::span<const float> u, std::span<const float> v,
                     const V3f& own_normal) const {
  // A seam of the source's UVs may cross a chart of ours, so each difference is taken on the side where they jump less.
  const auto step = [&](const Reach& reach) { return V2f(u[reach.to] - u[reach.from], v[reach.to] - v[reach.from]); };
  std::array<Reach, 2> reaches = reaches_of(site);
  for (Reach& reach : reaches) {
    const Reach before{reach.from, static_cast<Site>(site)};
    const Reach after{static_cast<Site>(site), reach.to};
    if (reach.from == site || reach.to == site) continue;
    if (step(before).length2() > 4 * step(after).length2()) {
      reach = after;
    } else if (step(after).length2() > 4 * step(before).length2()) {
      reach = before;
    }
  }
  const V3f n = normal(site);
  const V3f along_u = gradient(site, reaches, {step(reaches[0]).x, step(reaches[1]).x});
  const V3f along_v = gradient(site, reaches, {step(reaches[0]).y, step(reaches[1]).y});
  // As in MikkTSpace, the tangent runs where V is constant, and the bitangent is square to it.
  const V3f bitangent = along_v.normalized();
  const V3f tangent = bitangent.cross(n) * (bitangent.cross(n).dot(along_u) < 0 ? -1.0F : 1.0F);
  return (tangent * own_normal.x + bitangent * own_normal.y) / std::max(own_normal.z, 0.1F);
}

V3f Relief::tilt(std::size_t site, std::span<const float> height_um, const V3f& bump) const {
  const std::array<Reach, 2> reaches = reaches_of(site);
  const V2f steps(height_um[reaches[0].to] - height_um[reaches[0].from],
                  height_um[reaches[1].to] - height_um[reaches[1].from]);
  const V3f n = normal(site);
  V3f slope = bump - n * n.dot(bump);
  if (steps != V2f(0)) slope -= gradient(site, reaches, steps * metres_per_um_);
  slope *= 1 / std::sqrt(1 + slope.length2() * (1 / square(steepest_slope)));
  return own_tilts_.empty() ? slope : slope + own_tilts_[site];
}

}  // namespace patina
