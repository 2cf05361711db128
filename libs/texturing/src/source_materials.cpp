#include "patina/texturing/source_materials.h"

#include <atomic>
#include <deque>

#include "mip_map.h"
#include "patina/core/error.h"
#include "patina/mesh/materials.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/normals.h"
#include "patina/mesh/triangle_plane.h"
#include "patina/mesh/udim.h"
#include "patina/picture/image_files.h"
#include "patina/texturing/bump.h"
#include "stated_colours.h"
#include "udim_set.h"

namespace patina {
namespace {

/// A cut-out stays soft this far to each side of its cutoff, so that a texture of it can have its edge between texels.
constexpr float cutoff_ramp = 0.1F;

V3f rgb_of(const V4f& value) {
  return {value.x, value.y, value.z};
}

/// Quicker than `normalized`, and as good for a length near 1.
V3f unit_length(const V3f& vector) {
  return vector * (1 / std::sqrt(vector.length2() + 1e-30F));
}

float uv_area(const std::vector<V2f>& uvs, const Triangle& triangle, const TextureUse& use) {
  const float area = (uvs[triangle[1]] - uvs[triangle[0]]).cross(uvs[triangle[2]] - uvs[triangle[0]]) / 2;
  return std::abs(use.on_source_uvs ? area : area * use.transform.fastMinor(0, 1, 0, 1));
}

float apply_alpha_mode(const SourceMaterial& material, float alpha) {
  if (material.alpha_mode == AlphaMode::blend) return saturate(alpha);
  const float cutoff = material.alpha_cutoff;
  const float ramp = std::min({cutoff_ramp, cutoff, 1 - cutoff});
  return ramp > 0 ? smoothstep(-ramp, ramp, alpha - cutoff) : static_cast<float>(alpha >= cutoff - 1e-6F);
}

}  // namespace

struct SourceMaterials::State {
  /// A point of the surface, and the area to average over as a share of its triangle's.
  struct SourcePoint {
    const Triangle& triangle;
    V2f weights;
    float area_share;
  };

  struct LazyTexture {
    std::once_flag once;
    std::atomic<bool> is_loaded;    ///< much quicker to ask
    std::optional<MipMap> mip_map;  ///< it has this or the set, unless it can't be read
    std::optional<UdimSet> set;
    bool has_heights = false;  ///< the set is a grey bump

    bool has_alpha() const { return set ? set->has_alpha() : mip_map && mip_map->has_alpha(); }
  };

  const Mesh& mesh;
  Journal& journal;
  std::deque<LazyTexture> textures = std::deque<LazyTexture>(3 * mesh.textures.size());  ///< data, colour, bump
  std::vector<V4f> made_tangents{};                                                      ///< if the mesh has none
  std::vector<char> has_colours = std::vector<char>(mesh.parts.size());
  std::once_flag cache_made{};
  std::unique_ptr<TextureCache> cache{};
  std::once_flag measured{};
  std::vector<double> densities{};

  const SourceMaterial& material_of(std::uint32_t triangle) const {
    return mesh.materials[mesh.parts[mesh.triangle_parts[triangle]].material];
  }

  const std::vector<V2f>& uvs_of(const TextureUse& use) const {
    return use.on_source_uvs ? mesh.source_uvs : mesh.uv_sets[use.uv_set];
  }

  SourcePoint point(std::uint32_t t, const V2f& weights, float footprint_m) const {
    const Triangle& triangle = mesh.triangles[t];
    if (!(footprint_m > 0) || mesh.textures.empty()) return {triangle, weights, 0};
    const V3f& origin = mesh.positions[triangle[0]];
    const V3f across = (mesh.positions[triangle[1]] - origin).cross(mesh.positions[triangle[2]] - origin);
    return {triangle, weights, 2 * square(footprint_m) / std::sqrt(across.length2())};
  }

  void load(const TextureUse& use, TextureScale scale, LazyTexture& texture) {
    const SourceTexture& source = mesh.textures[use.texture];
    if (!source.tiles.empty()) {
      std::call_once(cache_made, [&] { cache = make_texture_cache(); });
      texture.set.emplace(source, scale, *cache, journal);
      texture.has_heights = use.may_be_height && is_grey(texture.set->glimpse());
    } else {
      std::optional<Image> image;
      try {
        image = decode_source_texture(source);
      } catch (const Error& error) {
        journal.warn(fmt::format("{}; this texture is left out", error.what()));
        return;
      }
      if (use.may_be_height && is_grey(*image)) image = normals_from_heights(*image);
      texture.mip_map.emplace(std::move(*image), scale);
    }
  }

  /// Null if there is nothing to read.
  const LazyTexture* texture_of(const TextureUse& use, TextureScale scale) {
    if (!use || uvs_of(use).empty()) return nullptr;
    LazyTexture& texture = textures[3 * use.texture + (use.may_be_height ? 2 : static_cast<int>(scale))];
    if (!texture.is_loaded) {
      std::call_once(texture.once, [&] { load(use, scale, texture); });
      texture.is_loaded = true;
    }
    return texture.mip_map || texture.set ? &texture : nullptr;
  }

  V2f uv_at(const TextureUse& use, const Triangle& triangle, const V2f& weights) const {
    const V2f uv = interpolate(uvs_of(use), triangle, weights);
    return use.on_source_uvs ? uv : uv * use.transform;
  }

  /// A point on or just past its triangle's edge takes the tile that is inside the edge.
  int udim_of(const TextureUse& use, const Triangle& triangle, const V2f& weights) const {
    constexpr float inset = 1e-3F;
    const V3f shares(std::max(1 - weights.x - weights.y, inset), std::max(weights.x, inset),
                     std::max(weights.y, inset));
    return udim_at(uv_at(use, triangle, V2f(shares.y, shares.z) / (shares.x + shares.y + shares.z)));
  }

  /// Empty if there is no image there.
  std::optional<V4f> find(const TextureUse& use, TextureScale scale, const SourcePoint& at) {
    const LazyTexture* texture = texture_of(use, scale);
    if (texture == nullptr) return std::nullopt;
    const V2f uv = uv_at(use, at.triangle, at.weights);
    const float area = uv_area(uvs_of(use), at.triangle, use) * at.area_share;
    std::optional<V4f> value;
    if (const std::optional<MipMap>& image = texture->mip_map) {
      value = image->sample(uv, std::sqrt(static_cast<float>(image->texel_count()) * area), use);
    } else if (texture->set) {
      const int udim = udim_of(use, at.triangle, at.weights);
      value = texture->has_heights ? texture->set->sample_as_normals(udim, uv, std::sqrt(area))
                                   : texture->set->sample(udim, uv, std::sqrt(area));
    }
    if (value) *value = *value * use.gain + use.bias;
    return value;
  }

  V4f read(const TextureUse& use, TextureScale scale, const SourcePoint& at) {
    return use ? find(use, scale, at).value_or(use.fallback) : use.fallback;
  }

  double texel_count(const TextureUse& use, TextureScale scale, const Triangle& triangle) {
    const LazyTexture* texture = texture_of(use, scale);
    if (texture == nullptr) return 0;
    const double whole = texture->set       ? texture->set->texel_count(udim_of(use, triangle, V2f(1.0F / 3)))
                         : texture->mip_map ? texture->mip_map->texel_count()
                                            : 0;
    return whole * uv_area(uvs_of(use), triangle, use);
  }

  /// `colour_alpha` is that of the base colour's texture and the vertex colours.
  float alpha(const SourceMaterial& material, const SourcePoint& at, float colour_alpha) {
    float opacity = material.base_colour.w * colour_alpha;
    const TextureUse& use = material.opacity_texture;
    if (const std::optional<V4f> value = find(use, TextureScale::data, at)) {
      opacity *= (*value)[use.channel < 3 || texture_of(use, TextureScale::data)->has_alpha() ? use.channel : 0];
    }
    return apply_alpha_mode(material, opacity);
  }

  V4f tint(const SourceMaterial& material, const SourcePoint& at) {
    V4f value = read(material.base_colour_texture, TextureScale::colour, at);
    if (material.opacity_texture) value.w = 1;
    return mesh.colours.empty() ? value : value * interpolate(mesh.colours, at.triangle, at.weights);
  }

  V3f normal(const SourceMaterial& material, std::uint32_t t, const SourcePoint& at, const V2f& shift = V2f(0)) {
    V3f smooth = interpolate(mesh.normals, at.triangle, at.weights);
    smooth = smooth.length2() > 1e-8F ? unit_length(smooth) : V3f(area_vector(mesh, t).normalized());
    const std::optional<V4f> stored =
        find(material.normal_texture, TextureScale::data, {at.triangle, at.weights + shift, at.area_share});
    if (!stored) return smooth;
    const V3f local = rgb_of(*stored) * 2 - V3f(1);
    const V4f frame = interpolate(mesh.tangents.empty() ? made_tangents : mesh.tangents, at.triangle, at.weights);
    const V3f tangent = unit_length(rgb_of(frame) - smooth * smooth.dot(rgb_of(frame)));
    const V3f bitangent = smooth.cross(tangent) * std::copysign(1.0F, frame.w);
    return unit_length((tangent * local.x + bitangent * local.y) * material.normal_scale +
                       smooth * std::max(local.z, 0.01F));
  }

  void fill_finish(const SourceMaterial& material, const SourcePoint& at, SourceSample& look) {
    // The three often share one image.
    const TextureUse* last = nullptr;
    std::optional<V4f> texel;
    const auto channel = [&](const TextureUse& use) {
      if (!use) return 1.0F;
      if (last == nullptr || last->texture != use.texture || !last->on_source_uvs || !use.on_source_uvs ||
          last->wrap != use.wrap || last->gain != use.gain || last->bias != use.bias) {
        texel = find(use, TextureScale::data, at);
      }
      last = &use;
      return saturate(texel.value_or(use.fallback)[use.channel]);
    };
    look.roughness = material.roughness * channel(material.roughness_texture);
    look.metalness = material.metalness * channel(material.metalness_texture);
    look.occlusion = mix(1.0F, channel(material.occlusion_texture), material.occlusion_strength);
    look.transmission = material.transmission;
    look.specular = material.specular;
    for (const auto& [key, use] : material.extension_textures) {
      if (key == "transmissionTexture") look.transmission *= read(use, TextureScale::data, at).x;
      if (key == "specularTexture") look.specular *= read(use, TextureScale::data, at).w;
    }
  }

  void measure_densities() {
    std::vector<double> areas(mesh.parts.size());
    std::vector<std::array<double, 5>> texels(mesh.parts.size());
    for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
      const SourceMaterial& m = material_of(t);
      areas[mesh.triangle_parts[t]] += area_vector(mesh, t).length();
      std::size_t slot = 0;
      for (const TextureUse* use : {&m.base_colour_texture, &m.roughness_texture, &m.metalness_texture,
                                    &m.opacity_texture, &m.normal_texture}) {
        texels[mesh.triangle_parts[t]][slot] +=
            texel_count(*use, slot == 0 ? TextureScale::colour : TextureScale::data, mesh.triangles[t]);
        ++slot;
      }
    }
    for (std::size_t part = 0; part < areas.size(); ++part) {
      densities.push_back(areas[part] > 0 ? std::sqrt(std::ranges::max(texels[part]) / areas[part]) : 0);
    }
  }
};

SourceMaterials::SourceMaterials(const Mesh& mesh, Journal& journal) : state_(new State{mesh, journal}) {
  const auto has_normals = [](const SourceMaterial& material) { return static_cast<bool>(material.normal_texture); };
  if (mesh.tangents.empty() && !mesh.source_uvs.empty() && std::ranges::any_of(mesh.materials, has_normals)) {
    state_->made_tangents = vertex_tangents(mesh, mesh.source_uvs);
  }
  for (std::size_t t = 0; t < mesh.triangles.size() && !mesh.colours.empty(); ++t) {
    for (const std::uint32_t vertex : mesh.triangles[t]) {
      if (mesh.colours[vertex] != V4f(1)) state_->has_colours[mesh.triangle_parts[t]] = 1;
    }
  }
}

SourceMaterials::~SourceMaterials() = default;

SourceSample SourceMaterials::at(std::uint32_t triangle, const V2f& weights, float footprint_m) const {
  State& state = *state_;
  const SourceMaterial& material = state.material_of(triangle);
  const auto point = state.point(triangle, weights, footprint_m);
  SourceSample look;
  const V4f tint = state.tint(material, point);
  look.base_colour = rgb_of(material.base_colour * tint);
  if (material.alpha_mode != AlphaMode::opaque) look.alpha = state.alpha(material, point, tint.w);
  state.fill_finish(material, point, look);
  if (const std::optional<SpecularGlossiness>& older = material.specular_glossiness) {
    const V4f texel = state.read(older->texture, TextureScale::colour, point);
    const MetalColour mixed = from_specular_workflow(older->diffuse * rgb_of(tint), older->specular * rgb_of(texel));
    look.base_colour = mixed.base_colour;
    look.metalness = mixed.metalness;
    look.roughness = 1 - older->glossiness * texel.w;
  }
  for (int c = 0; c < 3; ++c) look.base_colour[c] = saturate(look.base_colour[c]);
  if (material.emission != V3f(0)) {
    look.emission = material.emission * rgb_of(state.read(material.emission_texture, TextureScale::colour, point));
  }
  look.normal = state.normal(material, triangle, point);
  return look;
}

float SourceMaterials::alpha(std::uint32_t triangle, const V2f& weights, float footprint_m) const {
  const SourceMaterial& material = state_->material_of(triangle);
  if (material.alpha_mode == AlphaMode::opaque) return 1;
  const auto point = state_->point(triangle, weights, footprint_m);
  return state_->alpha(material, point, state_->tint(material, point).w);
}

V3f SourceMaterials::tilt(std::uint32_t triangle, const V2f& weights, float footprint_m, const V3f& shift_m) const {
  const SourceMaterial& material = state_->material_of(triangle);
  if (!material.normal_texture) return V3f(0);
  const Mesh& mesh = state_->mesh;
  const Triangle& corners = mesh.triangles[triangle];
  const V2f shift = TrianglePlane(mesh, triangle).step(shift_m);
  const V3f smooth = interpolate(mesh.normals, corners, weights).normalized();
  const V3f tilted = state_->normal(material, triangle, state_->point(triangle, weights, footprint_m), shift);
  return tilted - smooth * smooth.dot(tilted);
}

V4f SourceMaterials::sample(const TextureUse& use, TextureScale scale, std::uint32_t triangle, const V2f& weights,
                            float footprint_m) const {
  return use ? state_->read(use, scale, state_->point(triangle, weights, footprint_m)) : V4f(1);
}

bool SourceMaterials::varies(std::size_t part) const {
  const SourceMaterial& material = state_->mesh.materials[state_->mesh.parts[part].material];
  bool found = state_->has_colours[part] != 0;
  for_each_texture(material, [&](const TextureUse& use) { found = found || &use != &material.normal_texture; });
  return found;
}

double SourceMaterials::texels_per_metre(std::size_t part) const {
  std::call_once(state_->measured, [&] { state_->measure_densities(); });
  return state_->densities[part];
}

void SourceMaterials::release_tiles() const {
  if (state_->cache) state_->cache->release();
}

Image decode_source_texture(const SourceTexture& texture) {
  Image image = decode_image(texture.bytes, texture.name);
  apply_stated_colours(texture, image);
  return image;
}

}  // namespace patina
