#include "tiling_textures.h"

#include "patina/core/parallel.h"
#include "patina/mesh/tiling.h"
#include "patina/picture/quilt.h"

namespace patina {
namespace {

Quilt quilt_of_plane(const Image& guide) {
  const auto axis = [](int side) {
    const int step = side / tiling_plane;
    return Quilt::Axis{tiling_guard * step, tiling_repeat * step, tiling_overlap * step};
  };
  return {guide, axis(guide.width), axis(guide.height)};
}

/// A channel for each of the first `count` bytes of a texel.
Image image_of_key(const std::vector<KeyTexel>& texels, const Tile& plane, int count) {
  Image image(plane.width, plane.height, count);
  for (std::size_t i = 0; i < texels.size(); ++i) {
    std::copy_n(reinterpret_cast<const std::uint8_t*>(&texels[i]), count, &image.values[i * count]);
  }
  return image;
}

}  // namespace

Tile tiling_plane_size(const TexelMaker::Model& model, const ExportOptions& options) {
  Tile tile = model.surface.layout->tiles[0];
  const auto& [corner, right, opposite] = model.mesh.triangles[0];
  const std::vector<V3f>& positions = model.mesh.positions;
  const Imath::V2d sides((positions[right] - positions[corner]).length(),
                         (positions[opposite] - positions[right]).length());
  const Imath::V2d repeat_m = sides * tiling_repeat / tiling_plane;
  const double own = model.evaluator.source().texels_per_metre(0);
  const double longest_m = std::max(repeat_m.x, repeat_m.y);
  const double density = options.texture_size ? *options.texture_size / longest_m
                         : own > 0            ? own
                                              : tile.width / longest_m;
  const auto side = [&](double length_m) {
    return tiling_plane *
           std::clamp<int>(std::lround(length_m * density / tiling_repeat), 1, max_resolution / tiling_repeat);
  };
  tile.width = side(repeat_m.x);
  tile.height = side(repeat_m.y);
  return tile;
}

std::vector<std::string> encode_repeats(std::vector<Image> planes, std::size_t guide, std::span<const TextureMap> maps,
                                        const TextureEncoding& encoding) {
  const Quilt quilt = quilt_of_plane(planes[guide]);
  std::vector<std::string> files(maps.size());
  const auto encode = [&](std::size_t i) {
    const Image repeat = quilt.wrapped(std::exchange(planes[i], {}));
    const std::unique_ptr<RowEncoder> encoder =
        encoding.encoder(maps[i], {"", Tile{}.udim, repeat.width, repeat.height});
    encoder->add_rows(repeat.values);
    files[i] = encoder->finish();
  };
  parallel_for(maps.size(), encode, 1);
  return files;
}

Tile wrap_keys(std::vector<KeyTexels>& keys, const Tile& plane) {
  // Marks differ most in the middle of a life, before they merge.
  const Quilt quilt = quilt_of_plane(image_of_key(keys[keys.size() * 2 / 3][0], plane, 3));
  Tile repeat = plane;
  for (KeyTexels& key : keys) {
    const Image wrapped = quilt.wrapped(image_of_key(key[0], plane, sizeof(KeyTexel)));
    key[0].resize(wrapped.pixel_count());
    std::ranges::transform(wrapped.values, reinterpret_cast<std::uint8_t*>(key[0].data()),
                           [](float value) { return static_cast<std::uint8_t>(std::lrint(value)); });
    repeat.width = wrapped.width;
    repeat.height = wrapped.height;
  }
  return repeat;
}

}  // namespace patina
