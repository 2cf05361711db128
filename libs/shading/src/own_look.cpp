#include "own_look.h"

#include "patina/core/parallel.h"
#include "patina/shading/source_textures.h"

namespace patina {
namespace {

using TextureSlot = TextureUse SourceMaterial::*;

const SourceMaterial& material_of(const Mesh& mesh, std::size_t part) {
  return mesh.materials[mesh.parts[part].material];
}

/// The area of each part in its source's UVs, over the count of its sites.
std::vector<double> uv_areas_of_sites(const SurfaceMap& surface, const Mesh& mesh) {
  std::vector<double> areas(mesh.parts.size());
  for (std::size_t t = 0; t < mesh.triangles.size() && !mesh.source_uvs.empty(); ++t) {
    const auto& [a, b, c] = mesh.triangles[t];
    const std::vector<V2f>& uvs = mesh.source_uvs;
    areas[mesh.triangle_parts[t]] += std::abs((uvs[b] - uvs[a]).cross(uvs[c] - uvs[a])) / 2;
  }
  std::vector<double> counts(mesh.parts.size());
  for (const std::uint16_t part : surface.parts) ++counts[part];
  for (std::size_t part = 0; part < areas.size(); ++part) areas[part] /= std::max(counts[part], 1.0);
  return areas;
}

Image halved(const Image& image) {
  Image half((image.width + 1) / 2, (image.height + 1) / 2, 4);
  parallel_for(half.pixel_count(), [&](std::size_t pixel) {
    const int x = static_cast<int>(pixel % half.width);
    const int y = static_cast<int>(pixel / half.width);
    const V4f mean = sample_bilinear(image, {(x + 0.5F) / half.width, 1 - (y + 0.5F) / half.height});
    for (int c = 0; c < 4; ++c) half.at(x, y)[c] = mean[c];
  });
  return half;
}

/// Decodes the asset's textures one at a time, and keeps the last, since roughness and metalness often share one.
class TextureReader {
 public:
  TextureReader(const SurfaceMap& surface, const Mesh& mesh, Journal& journal)
      : surface_(surface), mesh_(mesh), journal_(journal), uv_areas_(uv_areas_of_sites(surface, mesh)) {}

  /// Calls `use(site, its material, texel)` for each site whose material has this texture in this slot.
  template <class Use>
  void read(int texture, TextureSlot slot, const Use& use) {
    std::optional<double> least_uv_area;
    for (std::size_t part = 0; part < mesh_.parts.size(); ++part) {
      if (mesh_.parts[part].occluder || (material_of(mesh_, part).*slot).texture != texture) continue;
      least_uv_area = std::min(least_uv_area.value_or(uv_areas_[part]), uv_areas_[part]);
    }
    if (!least_uv_area || !surface_.channels.contains("uv.U") ||
        !decode(texture, slot == &SourceMaterial::base_colour_texture))
      return;
    // Detail finer than the map would come out as noise.
    while (image_.pixel_count() > 1 && *least_uv_area * static_cast<double>(image_.pixel_count()) > 3)
      image_ = halved(image_);
    const std::vector<float>& u = surface_.channel("uv.U");
    const std::vector<float>& v = surface_.channel("uv.V");
    // A site at a chart's border is off its texel's centre. On the texture's own grid it still takes that very texel.
    const Layout& layout = *surface_.layout;
    const bool is_own_grid = surface_.header.kept_uvs && std::ranges::all_of(layout.tiles, [&](const Tile& tile) {
                               return tile.width == image_.width && tile.height == image_.height;
                             });
    parallel_for(surface_.site_count(), [&](std::size_t site) {
      const SourceMaterial& material = material_of(mesh_, surface_.parts[site]);
      if ((material.*slot).texture != texture) return;
      const auto texel = static_cast<int>(layout.texels[site]);
      use(site, material,
          is_own_grid ? image_.rgba(texel % image_.width, texel / image_.width)
                      : sample_bilinear(image_, {u[site], v[site]}));
    });
  }

 private:
  bool decode(int texture, bool is_colour) {
    if (decoded_ == std::pair(texture, is_colour)) return true;
    std::optional<Image> image = decode_texture(mesh_, {.texture = texture}, journal_);
    if (!image) return false;
    image_ = is_colour ? linear_colours(std::move(*image)) : std::move(*image);
    decoded_ = {texture, is_colour};
    return true;
  }

  const SurfaceMap& surface_;
  const Mesh& mesh_;
  Journal& journal_;
  std::vector<double> uv_areas_;
  Image image_;
  std::pair<int, bool> decoded_{-1, false};
};

}  // namespace

MetallicRoughness plain_look(const Mesh& mesh, std::size_t part) {
  const SourceMaterial& material = material_of(mesh, part);
  const V4f& colour = material.base_colour;
  return {{saturate(colour.x), saturate(colour.y), saturate(colour.z)},
          saturate(material.metalness),
          saturate(material.roughness)};
}

bool look_varies(const SurfaceMap& surface, const Mesh& mesh, std::size_t part) {
  const SourceMaterial& material = material_of(mesh, part);
  return !mesh.parts[part].occluder && (material.base_colour_texture || material.roughness_texture ||
                                        material.metalness_texture || surface.channels.contains("colour.R"));
}

std::vector<MetallicRoughness> own_looks(const SurfaceMap& surface, const Mesh& mesh, Journal& journal) {
  std::vector<MetallicRoughness> looks(surface.site_count());
  parallel_for(looks.size(), [&](std::size_t site) { looks[site] = plain_look(mesh, surface.parts[site]); });
  if (surface.channels.contains("colour.R")) {
    for (int c = 0; c < 3; ++c) {
      const std::vector<float>& channel = surface.channel(std::string("colour.") + "RGB"[c]);
      parallel_for(looks.size(), [&](std::size_t site) { looks[site].base_colour[c] *= saturate(channel[site]); });
    }
  }
  TextureReader reader(surface, mesh, journal);
  for (int texture = 0; texture < std::ssize(mesh.textures); ++texture) {
    reader.read(texture, &SourceMaterial::base_colour_texture,
                [&](std::size_t site, const SourceMaterial&, const V4f& texel) {
                  looks[site].base_colour *= V3f(saturate(texel.x), saturate(texel.y), saturate(texel.z));
                });
    reader.read(texture, &SourceMaterial::roughness_texture,
                [&](std::size_t site, const SourceMaterial& material, const V4f& texel) {
                  looks[site].roughness *= saturate(texel[material.roughness_texture.channel]);
                });
    reader.read(texture, &SourceMaterial::metalness_texture,
                [&](std::size_t site, const SourceMaterial& material, const V4f& texel) {
                  looks[site].metalness *= saturate(texel[material.metalness_texture.channel]);
                });
  }
  return looks;
}

std::vector<V3f> own_normals(const SurfaceMap& surface, const Mesh& mesh, Journal& journal) {
  const auto has_normals = [](const SourceMaterial& material) { return static_cast<bool>(material.normal_texture); };
  if (!surface.channels.contains("uv.U") || std::none_of(mesh.materials.begin(), mesh.materials.end(), has_normals))
    return {};
  std::vector<V3f> normals(surface.site_count(), V3f(0, 0, 1));
  TextureReader reader(surface, mesh, journal);
  for (int texture = 0; texture < std::ssize(mesh.textures); ++texture) {
    reader.read(
        texture, &SourceMaterial::normal_texture,
        [&](std::size_t site, const SourceMaterial& material, const V4f& texel) {
          const float scale = material.normal_scale;
          normals[site] =
              V3f((2 * texel.x - 1) * scale, (2 * texel.y - 1) * scale, std::max(2 * texel.z - 1, 0.01F)).normalized();
        });
  }
  return normals;
}

}  // namespace patina
