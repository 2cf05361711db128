#include "udim_set.h"

#include "mip_map.h"
#include "patina/core/error.h"
#include "patina/core/hash.h"
#include "patina/mesh/udim.h"
#include "patina/texturing/bump.h"
#include "stated_colours.h"

namespace patina {
namespace {

/// Rays, which have no footprint, come to all tiles in any order. Of files that are decoded whole they are given the
/// size at which a set has this many texels, and so stays in the cache.
constexpr double most_texels_for_rays = 32e6;

}  // namespace

UdimSet::UdimSet(const SourceTexture& texture, TextureScale scale, TextureCache& cache, Journal& journal)
    : texture_(texture), scale_(scale), cache_(cache), journal_(journal), files_(texture.tiles.size()) {}

TextureCache::File UdimSet::open(const TextureTile& tile) const {
  if (std::error_code error; !std::filesystem::is_regular_file(tile.file, error)) {
    fail("{}: this tile of the asset's texture is missing; put it back, or run patina-preprocess again", tile.file);
  }
  journal_.note_input(tile.file);
  if (hash_file(tile.file) != tile.hash) {
    fail("{}: this tile of the asset's texture has changed since the bake; run patina-preprocess again", tile.file);
  }
  TextureCache::File file = cache_.open(tile.file);
  apply_stated_colours(texture_, file.format);
  return file;
}

const TextureCache::File* UdimSet::file_of(int udim) const {
  const auto tile = std::ranges::lower_bound(texture_.tiles, udim, {}, &TextureTile::udim);
  if (tile == texture_.tiles.end() || tile->udim != udim) return nullptr;
  LazyFile& lazy = files_[tile - texture_.tiles.begin()];
  std::call_once(lazy.once, [&] {
    try {
      lazy.file = open(*tile);
    } catch (const Error& error) {
      lazy.fault = error.what();
    }
  });
  if (!lazy.fault.empty()) throw Error(lazy.fault);
  return &lazy.file;
}

double UdimSet::texel_count(int udim) const {
  const TextureCache::File* file = file_of(udim);
  return file != nullptr ? static_cast<double>(file->format.pixel_count()) : 0;
}

bool UdimSet::has_alpha() const {
  return file_of(texture_.tiles[0].udim)->format.channels % 2 == 0;
}

Image UdimSet::glimpse() const {
  constexpr int side = 16;
  const TextureCache::File& file = *file_of(texture_.tiles[0].udim);
  Image image(side, side, 4);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const V4f value = cache_.sample(file, V2f(x + 0.5F, y + 0.5F) / side, 0);
      std::copy_n(&value.x, 4, image.at(x, y));
    }
  }
  return image;
}

std::optional<V4f> UdimSet::sample(int udim, const V2f& uv, float width) const {
  const TextureCache::File* file = file_of(udim);
  if (file == nullptr) return std::nullopt;
  const Image& format = file->format;
  if (width == 0 && !file->is_tiled)
    width = static_cast<float>(std::sqrt(static_cast<double>(files_.size()) / most_texels_for_rays));
  if (!(width * static_cast<float>(std::max(format.width, format.height)) > sharp_width_texels)) width = 0;
  const V4f stored = cache_.sample(*file, uv - udim_origin(udim), std::min(width, 1.0F));
  if (scale_ == TextureScale::data) return stored;
  V3f rgb(stored.x, stored.y, stored.z);
  if (format.is_premultiplied && stored.w > 0) rgb /= stored.w;
  for (int c = 0; c < 3 && !format.is_linear; ++c) rgb[c] = linear_from_srgb(rgb[c]);
  rgb *= format.to_rec709;
  return V4f(std::max(rgb.x, 0.0F), std::max(rgb.y, 0.0F), std::max(rgb.z, 0.0F), stored.w);
}

std::optional<V4f> UdimSet::sample_as_normals(int udim, const V2f& uv, float width) const {
  const TextureCache::File* file = file_of(udim);
  if (file == nullptr) return std::nullopt;
  const float step = std::max(width, 1.0F / static_cast<float>(file->format.width));
  const auto fall = [&](const V2f& way) {
    return (sample(udim, uv - way, width).value_or(V4f(0)).x - sample(udim, uv + way, width).value_or(V4f(0)).x) *
           bump_height;
  };
  const V3f normal = (V3f(fall({step, 0}), fall({0, step}), 2 * step).normalized() + V3f(1)) / 2;
  return V4f(normal.x, normal.y, normal.z, 1);
}

}  // namespace patina
