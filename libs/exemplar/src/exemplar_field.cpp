#include "patina/exemplar/exemplar_field.h"

#include <Imath/ImathMatrix.h>

#include "patina/core/random.h"

namespace patina {
namespace {

/// Of the projections. They are closer near the poles, so that streaks run down a low roof too.
constexpr std::array band_elevations{radians(-90), radians(-68), radians(-36), 0.0F,
                                     radians(36),  radians(68),  radians(90)};

/// The distance between cells, as a share of the exemplar's shorter side.
constexpr float cell_share = 0.75F;

/// How much stronger the claim of a weathered pixel is than that of a sound one.
constexpr float weathered_lead = 0.9F;

/// A claim shows while it is within this share of the strongest: the first if the two pixels are alike.
constexpr float widest_blend = 0.45F;
constexpr float narrowest_blend = 0.06F;

struct WeightedKey {
  std::uint32_t key = 0;
  float weight = 0;
};

/// The corners of the tetrahedron around a point in a body-centred cubic lattice, with their barycentric weights.
std::array<WeightedKey, 4> cells_around(const V3f& point, std::uint32_t key) {
  const V3f skewed = point + V3f((point.x + point.y + point.z) / 3);
  const V3f low(std::floor(skewed.x), std::floor(skewed.y), std::floor(skewed.z));
  const V3f part = skewed - low;
  std::array axes{0, 1, 2};
  for (const int i : {0, 1, 0}) {
    if (part[axes[i]] < part[axes[i + 1]]) std::swap(axes[i], axes[i + 1]);
  }
  std::array<WeightedKey, 4> cells;
  Imath::V3i corner(low);
  float before = 1;
  for (int i = 0; i < 4; ++i) {
    const float next = i < 3 ? part[axes[i]] : 0;
    cells[i] = {mix_bits(key + corner.x * 0x9e3779b1U + corner.y * 0x85ebca77U + corner.z * 0xc2b2ae3dU),
                before - next};
    if (i < 3) ++corner[axes[i]];
    before = next;
  }
  return cells;
}

}  // namespace

ExemplarField::ExemplarField(const ExemplarAges& ages, float size_m, const V3f& down, std::uint32_t key)
    : ages_(&ages), pixel_m_(size_m / ages.pixels_across()), key_(key) {
  const V3f across = std::abs(down.x) < 0.9F ? V3f(1, 0, 0) : V3f(0, 0, 1);
  axes_[2] = -down;
  axes_[0] = (across - down * down.dot(across)).normalized();
  axes_[1] = axes_[2].cross(axes_[0]);
  for (int band = 0; band < bands; ++band) {
    for (int sector = 0; sector < sectors; ++sector) {
      const float azimuth = 2 * pi * sector / sectors;
      const V3f outward = axes_[0] * std::cos(azimuth) + axes_[1] * std::sin(azimuth);
      const V3f downhill = outward * std::sin(band_elevations[band]) + down * std::cos(band_elevations[band]);
      projections_[band * sectors + sector] = {axes_[2].cross(outward) / pixel_m_, downhill / pixel_m_};
    }
  }
  // Turned, so that no wall or floor cuts the lattice in a regular pattern.
  Imath::M44f turn;
  turn.setEulerAngles(V3f(0.61F, 1.13F, 0.37F));
  const float cell_m = cell_share * pixel_m_ * std::min(ages.size().x, ages.size().y);
  for (int axis = 0; axis < 3; ++axis)
    to_lattice_[axis] = V3f(turn[axis][0], turn[axis][1], turn[axis][2]) * (0.866F / cell_m);
}

V2f ExemplarField::place_in(std::uint32_t cell, int projection, const V3f& position) const {
  const ExemplarPeriods& periods = ages_->periods();
  const std::uint32_t bits = mix_bits(cell + projection);
  V2f place(position.dot(projections_[projection].right), position.dot(projections_[projection].downhill));
  // Nothing runs down a level face, so there the streaks are given no one direction.
  if (const int band = projection / sectors; (band == 0 || band == bands - 1) && periods.allows_turn()) {
    const float angle = 2 * pi * unit_float(mix_bits(bits + 1));
    place = V2f(place.x, place.y) * std::cos(angle) + V2f(-place.y, place.x) * std::sin(angle);
  }
  if ((bits & 1) != 0 && periods.allows_mirror()) place.x = -place.x;
  return place + V2f(periods.shift(0, unit_float(bits), ages_->size().x),
                     periods.shift(1, unit_float(mix_bits(bits)), ages_->size().y));
}

ExemplarAges::Texel ExemplarField::at(const V3f& position, const V3f& normal, float footprint_m,
                                      const V2f& jitter) const {
  const float elevation = std::asin(std::clamp(normal.dot(axes_[2]), -1.0F, 1.0F));
  const float azimuth = (std::atan2(normal.dot(axes_[1]), normal.dot(axes_[0])) / (2 * pi) + 1) * sectors;
  int band = 0;
  while (band + 2 < bands && elevation > band_elevations[band + 1]) ++band;
  const float upper = (elevation - band_elevations[band]) / (band_elevations[band + 1] - band_elevations[band]);
  const float later = azimuth - std::floor(azimuth);

  struct Claim {
    std::uint32_t cell;
    int projection;
    float strength;
  };
  std::array<Claim, 16> claims;
  std::size_t count = 0;
  const V3f point(position.dot(to_lattice_[0]), position.dot(to_lattice_[1]), position.dot(to_lattice_[2]));
  const std::array<WeightedKey, 4> cells = cells_around(point + V3f(unit_float(key_)), key_);
  for (int corner = 0; corner < 4; ++corner) {
    const int own_band = band + corner / 2;
    const bool is_pole = own_band == 0 || own_band == bands - 1;
    const float in_sector = is_pole ? corner % 2 : (corner % 2 == 0 ? 1 - later : later) / std::max(later, 1 - later);
    const float facing = (corner < 2 ? 1 - upper : upper) * in_sector;
    const int sector = is_pole ? 0 : (static_cast<int>(azimuth) + corner % 2) % sectors;
    for (std::size_t i = 0; i < cells.size() && facing > 0.1F; ++i)
      claims[count++] = {cells[i].key, own_band * sectors + sector, cells[i].weight * square(facing)};
  }
  // Only a normal that is no direction has no claim.
  if (count == 0) return ages_->texel(V2f(0), 1e9F);

  // The strongest go first, so that those which can't show are never looked up.
  std::array<ExemplarAges::Texel, 4> texels;
  std::size_t shown = 0;
  std::size_t best = 0;
  for (; shown < std::min(count, texels.size()); ++shown) {
    Claim& claim = claims[shown];
    std::swap(claim, *std::ranges::max_element(&claim, claims.data() + count, {}, &Claim::strength));
    if (shown > 0 && claim.strength * (1 + weathered_lead) < claims[best].strength * (1 - widest_blend)) break;
    texels[shown] = ages_->texel(place_in(claim.cell, claim.projection, position) + jitter, footprint_m / pixel_m_);
    claim.strength *= 1 + weathered_lead / 255 * texels[shown][ExemplarAges::claim];
    if (claim.strength > claims[best].strength) best = shown;
  }

  ExemplarAges::Texel blend = texels[best];
  float total = 1;
  const float order_weight = ages_->has_sound_end() ? 3 : 0;
  for (std::size_t i = 0; i < shown; ++i) {
    const auto unlike = [&](int field) { return std::abs(texels[i][field] - texels[best][field]) / 128; };
    const float difference = std::max(
        {unlike(ExemplarAges::covers), unlike(ExemplarAges::covers + 1), unlike(ExemplarAges::order) * order_weight});
    const float weight =
        1 - (1 - claims[i].strength / claims[best].strength) / mix(widest_blend, narrowest_blend, saturate(difference));
    if (i == best || !(weight > 0)) continue;
    total += weight;
    for (std::size_t field = 0; field < blend.size(); ++field)
      blend[field] += (texels[i][field] - blend[field]) * (weight / total);
  }
  return blend;
}

}  // namespace patina
