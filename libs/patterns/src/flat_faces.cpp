#include "flat_faces.h"

#include "patina/core/random.h"

namespace patina {
namespace {

struct FaceSample {
  Site site;
  V3f position;
  V3f normal;
  float area_m2;  ///< that it stands for
  std::array<int, 4> plane;
};

/// What the samples on a face add up to.
struct FaceSums {
  double area_m2 = 0;
  double rim_m = 0;  ///< about half of its perimeter
  Imath::V2d middle{0};
  Imath::V2d spread{0};  ///< across its slope, and down it
};

/// Sites of one flat face have the same normal, so the face's own doesn't depend on the map.
std::vector<FlatFace> planes_of(std::vector<FaceSample>& samples) {
  constexpr std::size_t most_faces = 48;
  constexpr float least_area_m2 = 0.005F;
  std::ranges::stable_sort(samples, {}, &FaceSample::plane);
  std::vector<std::pair<float, const FaceSample*>> bins;
  for (const FaceSample& sample : samples) {
    if (bins.empty() || bins.back().second->plane != sample.plane) bins.emplace_back(0.0F, &sample);
    bins.back().first += sample.area_m2;
  }
  std::ranges::stable_sort(bins, std::greater(), [](const auto& bin) { return bin.first; });
  std::vector<FlatFace> faces;
  for (const auto& [area_m2, first] : bins) {
    if (area_m2 < least_area_m2 || faces.size() == most_faces) break;
    const FaceSample& sample = *first;
    if (std::ranges::none_of(faces, [&](const FlatFace& face) { return face.holds(sample.position, sample.normal); }))
      faces.push_back({sample.normal, sample.normal.dot(sample.position)});
  }
  return faces;
}

/// The site in the next row, which the map says is joined to this one.
Site site_below(const Layout& layout, Site site) {
  const std::size_t tile = layout.tile_of(site);
  const auto texels = layout.texels.begin();
  return std::lower_bound(texels + site, texels + layout.first_sites[tile + 1] - 1,
                          layout.texels[site] + layout.tiles[tile].width) -
         texels;
}

/// Along its row and down its column. They differ where the UVs are stretched.
V2f texel_sides_m(const SurfaceMap& surface, Site site) {
  const float area_m2 = surface.channel("area.Y")[site];
  const Site left = (surface.joins[site] & joins_right) != 0 || site == 0 ? site : site - 1;
  if ((surface.joins[left] & joins_right) == 0) return V2f(std::sqrt(area_m2));
  const SiteVectors positions = surface.vectors("position");
  const float along_m = (vector_at(positions, left + 1) - vector_at(positions, left)).length() + 1e-9F;
  return {along_m, area_m2 / along_m};
}

PartFaces faces_of(std::vector<FaceSample>& samples, const SurfaceMap& surface, const RestFrame& frame) {
  // A square of 0.6 m is large, and no slat or post is, however long.
  constexpr double least_area_m2 = 0.3;
  constexpr double least_breadth_m = 0.24;
  PartFaces part{planes_of(samples)};
  const SiteVectors normals = surface.vectors("normal");
  std::vector<FaceSums> sums(part.faces.size());
  double area_m2 = 1e-30;
  for (const FaceSample& sample : samples) {
    area_m2 += sample.area_m2;
    const auto face =
        std::ranges::find_if(part.faces, [&](const FlatFace& f) { return f.holds(sample.position, sample.normal); });
    if (face == part.faces.end()) continue;
    const auto goes_on = [&](Site next) { return face->faces_like(frame.direction(vector_at(normals, next))); };
    const std::uint8_t joins = surface.joins[sample.site];
    const bool ends_right = (joins & joins_right) == 0 || !goes_on(sample.site + 1);
    const bool ends_below = (joins & joins_below) == 0 || !goes_on(site_below(*surface.layout, sample.site));
    const V3f slanted = face->normal.cross(frame.down);
    const V3f level = slanted.length2() > 0.02F ? slanted.normalized() : Frame(-frame.down).x;
    const Imath::V2d place(sample.position.dot(level), sample.position.dot(face->normal.cross(level)));
    FaceSums& sum = sums[face - part.faces.begin()];
    sum.area_m2 += sample.area_m2;
    if (ends_right || ends_below) {
      const V2f texel_m = texel_sides_m(surface, sample.site) * frame.scale + V2f(1e-9F);
      sum.rim_m += (ends_right ? sample.area_m2 / texel_m.x : 0) + (ends_below ? sample.area_m2 / texel_m.y : 0);
    }
    sum.middle += place * sample.area_m2;
    sum.spread += place * place * sample.area_m2;
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const FaceSums& sum = sums[i];
    const Imath::V2d variance = sum.spread - sum.middle * sum.middle / sum.area_m2;
    part.faces[i].is_tall = variance.y > 1.7 * variance.x;
    part.faces[i].is_large = sum.area_m2 > least_area_m2 && sum.area_m2 > least_breadth_m * sum.rim_m;
    if (part.faces[i].is_large) part.large_share += static_cast<float>(sum.area_m2 / area_m2);
  }
  return part;
}

}  // namespace

std::vector<PartFaces> find_flat_faces(const SurfaceMap& surface, std::span<const RestFrame> frames,
                                       const std::vector<bool>& wanted) {
  constexpr std::size_t most_samples = 1 << 16;
  const SiteVectors positions = surface.vectors("position");
  const SiteVectors normals = surface.vectors("normal");
  const std::vector<float>& areas = surface.channel("area.Y");
  const std::size_t stride = 1 + areas.size() / most_samples;
  std::vector<std::vector<FaceSample>> samples(frames.size());
  for (std::size_t first = 0; first + stride <= areas.size(); first += stride) {
    const auto site = static_cast<Site>(first + random_bits(0, first) % stride);
    if (!wanted[surface.parts[site]]) continue;
    const RestFrame& frame = frames[surface.parts[site]];
    const V3f position = vector_at(positions, site) * frame.from_model;
    const V3f normal = frame.direction(vector_at(normals, site));
    const auto bin = [](float value) { return static_cast<int>(std::lround(value)); };
    samples[surface.parts[site]].push_back(
        {site,
         position,
         normal,
         areas[site] * square(frame.scale) * static_cast<float>(stride),
         {bin(normal.x * 300), bin(normal.y * 300), bin(normal.z * 300), bin(normal.dot(position) * 100)}});
  }
  std::vector<PartFaces> parts;
  for (std::size_t part = 0; part < frames.size(); ++part)
    parts.push_back(faces_of(samples[part], surface, frames[part]));
  return parts;
}

}  // namespace patina
