#include "relief.h"

#include "patina/core/parallel.h"
#include "patina/core/random.h"

namespace patina {
namespace {

/// Micrometres would show no slope on a statue, whose real crust is far more uneven than a texel's mean. So heights
/// are drawn as they would be on a model of this size.
constexpr float relief_diagonal_um = 0.25e6F;
constexpr float steepest_slope = 0.7F;

/// Three independent values from -1 to 1, smooth between the corners of a unit lattice.
V3f lattice_vector(const V3f& p) {
  const V3f corner(std::floor(p.x), std::floor(p.y), std::floor(p.z));
  const V3f t(smoothstep(0, 1, p.x - corner.x), smoothstep(0, 1, p.y - corner.y), smoothstep(0, 1, p.z - corner.z));
  const auto key = [](float cell, std::uint32_t prime) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(cell)) * prime;
  };
  const std::array<std::uint32_t, 3> primes{0x8da6b343U, 0xd8163841U, 0xcb1ab31fU};
  const std::uint32_t origin = key(corner.x, primes[0]) + key(corner.y, primes[1]) + key(corner.z, primes[2]);
  V3f sum(0);
  for (std::uint32_t i = 0; i < 8; ++i) {
    const std::uint32_t bits = mix_bits(origin + (i & 1) * primes[0] + (i >> 1 & 1) * primes[1] + (i >> 2) * primes[2]);
    const float weight =
        ((i & 1) != 0 ? t.x : 1 - t.x) * ((i & 2) != 0 ? t.y : 1 - t.y) * ((i & 4) != 0 ? t.z : 1 - t.z);
    sum += V3f(static_cast<float>(bits & 1023), static_cast<float>(bits >> 10 & 1023),
               static_cast<float>(bits >> 20 & 1023)) *
           weight;
  }
  return sum / 511.5F - V3f(1);
}

/// Bumps at two sizes, with slopes near 1. The lattices are turned so that they line up with no wall.
V3f bumps(const V3f& p) {
  const V3f turned(p.dot({0.36F, 0.48F, -0.8F}), p.dot({-0.8F, 0.6F, 0}), p.dot({0.48F, 0.64F, 0.6F}));
  return lattice_vector(turned * 170) + lattice_vector(V3f(turned.z, turned.x, turned.y) * 430) * 1.5F;
}

}  // namespace

Relief::Relief(const SurfaceMap& surface, const std::vector<V3f>& own_normals)
    : positions_(surface.vectors("position")),
      normals_(surface.vectors("normal")),
      diagonal_m_(
          std::max(static_cast<float>((surface.header.bounds_max - surface.header.bounds_min).length()), 1e-9F)),
      reaches_(surface.site_count()) {
  const Layout& layout = *surface.layout;
  for (Site site = 0; site < reaches_.size(); ++site) reaches_[site] = {{{site, site}, {site, site}}};
  for (std::size_t tile = 0; tile < layout.tiles.size(); ++tile) {
    const Site end = layout.first_sites[tile + 1];
    for (Site site = layout.first_sites[tile], below = site; site < end; ++site) {
      const auto join = [&](int axis, Site next) {
        reaches_[site][axis].to = next;
        reaches_[next][axis].from = site;
      };
      while (below < end && layout.texels[below] < layout.texels[site] + layout.tiles[tile].width) ++below;
      if ((surface.joins[site] & joins_right) != 0 && site + 1 < end) join(0, site + 1);
      if ((surface.joins[site] & joins_below) != 0 && below < end) join(1, below);
    }
  }
  if (own_normals.empty()) return;
  own_tilts_.resize(own_normals.size());
  const std::vector<float>& u = surface.channel("uv.U");
  const std::vector<float>& v = surface.channel("uv.V");
  parallel_for(own_tilts_.size(),
               [&](std::size_t site) { own_tilts_[site] = own_tilt(site, u, v, own_normals[site]); });
}

V3f Relief::gradient(std::size_t site, const std::array<Reach, 2>& reaches, const V2f& steps) const {
  const V3f n = normal(site);
  const V3f a = position(reaches[0].to) - position(reaches[0].from);
  const V3f b = position(reaches[1].to) - position(reaches[1].from);
  const float area = n.dot(a.cross(b));
  if (!(std::abs(area) > 0.01F * (a.length2() + b.length2()))) return V3f(0);
  return (b.cross(n) * steps.x + n.cross(a) * steps.y) / area;
}

V3f Relief::own_tilt(std::size_t site, std::span<const float> u, std::span<const float> v,
                     const V3f& own_normal) const {
  // A seam of the source's UVs may cross a chart of ours, so each difference is taken on the side where they jump less.
  const auto step = [&](const Reach& reach) { return V2f(u[reach.to] - u[reach.from], v[reach.to] - v[reach.from]); };
  std::array<Reach, 2> reaches = reaches_[site];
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

V3f Relief::tilt(std::size_t site, std::span<const float> height_um, float grain) const {
  const std::array<Reach, 2>& reaches = reaches_[site];
  const V2f steps(height_um[reaches[0].to] - height_um[reaches[0].from],
                  height_um[reaches[1].to] - height_um[reaches[1].from]);
  V3f slope = gradient(site, reaches, steps * (-diagonal_m_ / relief_diagonal_um));
  if (grain > 0) {
    const V3f n = normal(site);
    const V3f bump = bumps(position(static_cast<Site>(site)) / diagonal_m_) * grain;
    slope += bump - n * n.dot(bump);
  }
  slope /= std::sqrt(1 + slope.length2() / square(steepest_slope));
  return own_tilts_.empty() ? slope : slope + own_tilts_[site];
}

}  // namespace patina
