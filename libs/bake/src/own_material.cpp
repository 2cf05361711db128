#include "own_material.h"

#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

/// The greys that modellers and importers give a new material, as they are stored and as they are if read as sRGB.
bool is_default_grey(const V4f& colour) {
  constexpr std::array greys{1.0F, 0.8F, 0.7529F, 0.7F, 0.64F, 0.6F, 0.588F, 0.5F, 0.4F};
  const auto is_grey_of = [&](float grey) {
    return V3f(colour.x, colour.y, colour.z).equalWithAbsError(V3f(grey), 0.006F);
  };
  return std::ranges::any_of(greys, [&](float grey) { return is_grey_of(grey) || is_grey_of(linear_from_srgb(grey)); });
}

/// By medians, since a blue lid with orange stripes is blue, and not grey.
MeanMaterial typical_look(std::span<const SourceSample> samples, float each_share) {
  if (samples.empty()) return {};
  std::vector<float> values(samples.size());
  const auto median = [&](const auto& read) {
    std::ranges::transform(samples, values.begin(), read);
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    return values[values.size() / 2];
  };
  MeanMaterial look{static_cast<float>(samples.size()) * each_share,
                    {},
                    median(&SourceSample::roughness),
                    median(&SourceSample::metalness)};
  for (int c = 0; c < 3; ++c)
    look.colour[c] = median([c](const SourceSample& sample) { return sample.base_colour[c]; });
  return look;
}

/// From points that are spread evenly over the part, so that the map's resolution has no say.
PartMaterial measure_look(const Baking& baking, std::size_t part, std::span<const std::uint32_t> triangles) {
  const Mesh& mesh = baking.mesh;
  const SourceMaterial& material = mesh.materials[mesh.parts[part].material];
  PartMaterial look;
  look.varies = baking.source.varies(part);
  look.is_coloured = baking.map.header.parts[part].textured || !is_default_grey(material.base_colour);
  if (material.base_colour_texture) look.texture = mesh.textures[material.base_colour_texture.texture].name;

  const std::size_t count = look.varies ? std::clamp<std::size_t>((1U << 20) / mesh.parts.size(), 64, 16'384) : 1;
  const double each_m2 = area_of(mesh, triangles) / static_cast<double>(count);
  const float share = 1 / static_cast<float>(count);
  std::vector<SourceSample> metal;
  std::vector<SourceSample> other;
  const auto surroundings_m = static_cast<float>(std::sqrt(each_m2 * static_cast<double>(count)) / 40);
  std::uint32_t taken = 0;
  double passed_m2 = 0;
  for (const std::uint32_t t : triangles) {
    for (passed_m2 += area_vector(mesh, t).length(); taken < count && (taken + 0.5) * each_m2 <= passed_m2; ++taken) {
      const float along = random_unit(2, taken);
      const V2f weights = V2f(along, 1 - along) * std::sqrt(random_unit(1, taken));
      const SourceSample sample = baking.source.at(t, weights, 0);
      // A scratch is often too thin to make its texels wholly metal.
      if (sample.metalness > 0.25F && baking.source.at(t, weights, surroundings_m).metalness < 0.5F * sample.metalness)
        look.scratched_share += share;
      (sample.metalness > 0.5F ? metal : other).push_back(sample);
      const bool is_veil = material.alpha_mode == AlphaMode::blend && sample.alpha > 0.02F && sample.alpha < 0.9F;
      if (is_veil || sample.transmission > 0.3F) look.clear_share += share;
    }
  }
  look.metal = typical_look(metal, share);
  look.other = typical_look(other, share);
  return look;
}

}  // namespace

void record_own_material(Baking& baking) {
  const Mesh& mesh = baking.mesh;
  std::vector<PartInfo>& parts = baking.map.header.parts;
  const PartTriangles triangles = triangles_by_part(mesh);
  parallel_for(
      parts.size(),
      [&](std::size_t part) {
        parts[part].look = mesh.parts[part].occluder ? PartMaterial{} : measure_look(baking, part, triangles[part]);
      },
      1);
  if (std::ranges::none_of(parts, [](const PartInfo& part) { return part.look && part.look->varies; })) return;

  std::vector<std::span<float>> channels;
  for (const char* name : {"own.R", "own.G", "own.B", "own_metalness.Y", "own_roughness.Y", "own_occlusion.Y"})
    channels.emplace_back(baking.map.channels[name] = std::vector<float>(baking.site_count()));
  const std::vector<float>& areas = baking.map.channel("area.Y");
  parallel_for(baking.site_count(), [&](std::size_t site) {
    const SourceSample look =
        baking.source.at(baking.points[site].triangle, baking.points[site].weights, std::sqrt(areas[site]));
    const V3f& colour = look.base_colour;
    const std::array values{colour.x, colour.y, colour.z, look.metalness, look.roughness, look.occlusion};
    for (std::size_t i = 0; i < values.size(); ++i) channels[i][site] = values[i];
  });
}

}  // namespace patina
