#include "texels.h"

#include "clear_film.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

/// In texels: how far off a neighbour in the image may be, if it is one on the surface.
constexpr float texel_reach = 5;

V3f unit_or_zero(const V3f& vector) {
  return vector * (1 / std::sqrt(vector.length2() + 1e-30F));
}

V3f smooth_normal(const Mesh& mesh, const SurfacePatch& patch) {
  return unit_or_zero(interpolate(mesh.normals, mesh.triangles[patch.triangle], patch.weights));
}

/// In the frame that a renderer interpolates from the vertices.
V3f tangent_space_normal(const V3f& bent, const V3f& smooth, const V4f& signed_tangent) {
  V3f tangent(signed_tangent.x, signed_tangent.y, signed_tangent.z);
  tangent = unit_or_zero(tangent - smooth * smooth.dot(tangent));
  const V3f bitangent = smooth.cross(tangent) * std::copysign(1.0F, signed_tangent.w);
  return unit_or_zero({bent.dot(tangent), bent.dot(bitangent), std::max(bent.dot(smooth), 1e-3F)});
}

}  // namespace

void TexelMaker::add(std::span<const SurfacePatch> patches, std::size_t first, std::span<const int> cells) {
  const Mesh& mesh = model_.mesh;
  const auto by_layer = [&](std::vector<float>& values, std::size_t from, std::size_t count) {
    return values.empty() ? std::span<float>() : std::span(values).subspan(from * layer_count_, count * layer_count_);
  };
  shader_.shade(patches, shades_, by_layer(masks_, first, patches.size()),
                by_layer(thickness_um_, first, patches.size()));
  shape_.wear(patches, shades_);
  const bool is_rounded = shape_.is_rounded();
  const std::vector<Palette>& palettes = shader_.palettes();
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const SurfacePatch& patch = patches[i];
    const auto& [shade, source, height_um, exposure] = shades_[i];
    const int part = mesh.triangle_parts[patch.triangle];
    Texel& texel = texels_[first + i];
    texel.patch = patch;
    texel.material = metallic_roughness(shade.appearance, shade.finish, palettes[part]);
    texel.normal = source.normal;
    if (is_rounded) {
      const V3f smooth = smooth_normal(mesh, patch);
      const Rounding rounding = shape_.rounding(patch, smooth);
      texel.normal += unit_or_zero(mix(smooth, rounding.normal, rounding.share)) - smooth;
    }
    if (needs_.remaining) texel.remaining_um = shape_.remaining_um(patch);
    texel.height_um = height_um;
    texel.film_weight = clear_film_weight(texel.material, shade.finish, palettes[part].film_index);
    texel.film_um = shade.finish.film_nm / 1000;
    // The asset's occlusion and ours are mostly of the same hollows, so their product would count those twice.
    texel.occlusion = std::min(source.occlusion, exposure);
    texel.opacity = source.alpha;
    const float strength = emission_strength(mesh.materials[mesh.parts[part].material]);
    texel.emission = strength > 0 ? source.emission * (shade.finish.bare / strength) : V3f(0);
    texel.bare = shade.finish.bare;
    texel.masks = by_layer(masks_, first + i, 1);
    texel.thickness_um = by_layer(thickness_um_, first + i, 1);
    if (first + i >= cells.size()) continue;
    points_[cells[first + i]] = {interpolate(mesh.positions, mesh.triangles[patch.triangle], patch.weights),
                                 smooth_normal(mesh, patch), height_um * shader_.metres_per_um(part),
                                 texel_reach * patch.footprint_m, part};
  }
}

V3f TexelMaker::in_tangent_space(const V3f& normal, const SurfacePatch& patch) const {
  const auto on = [](const V3f& bent, const Mesh& mesh, const std::vector<V4f>& tangents, const SurfacePatch& point) {
    return tangent_space_normal(bent, smooth_normal(mesh, point),
                                interpolate(tangents, mesh.triangles[point.triangle], point.weights));
  };
  const Mesh& mesh = model_.mesh;
  if (worn_ == nullptr) return on(normal, mesh, model_.tangents, patch);
  const std::optional<SurfacePoint> point =
      worn_->locator().find(mesh.triangle_parts[patch.triangle], mesh.triangle_tiles[patch.triangle],
                            interpolate(mesh.map_uvs, mesh.triangles[patch.triangle], patch.weights));
  return point ? on(shape_.sagged_normal(patch, normal), worn_->mesh(), worn_->tangents(),
                    {point->triangle, point->weights})
               : V3f(0, 0, 1);
}

std::span<const Texel> TexelMaker::make(std::span<const SurfacePatch> patches, std::span<const int> cells, int width,
                                        int height) {
  masks_.resize(needs_.masks ? patches.size() * layer_count_ : 0);
  thickness_um_.resize(needs_.thickness ? patches.size() * layer_count_ : 0);
  texels_.resize(std::max(texels_.size(), patches.size()));
  points_.assign(static_cast<std::size_t>(width) * height, {});
  for (std::size_t first = 0; first < patches.size(); first += shades_.size())
    add(patches.subspan(first, std::min(shades_.size(), patches.size() - first)), first, cells);

  for (std::size_t i = 0; i < patches.size(); ++i) {
    Texel& texel = texels_[i];
    const bool is_on_grid = i < cells.size();
    const Relief relief = is_on_grid ? relief_at(points_, width, cells[i] % width, cells[i] / width) : Relief{};
    texel.occlusion *= relief.openness;
    texel.pallor = mix(relief.pallor, 1.0F, texel.material.metalness);
    texel.material.base_colour *= texel.pallor;
    texel.normal = in_tangent_space(texel.normal + relief.tilt, texel.patch);
  }
  return std::span(texels_).first(patches.size());
}

float emission_strength(const SourceMaterial& material) {
  return std::max({material.emission.x, material.emission.y, material.emission.z});
}

bool has_opacity(const Mesh& mesh) {
  return std::ranges::any_of(mesh.parts, [&](const Part& part) {
    return !part.occluder && mesh.materials[part.material].alpha_mode != AlphaMode::opaque;
  });
}

}  // namespace patina
