#include "patina/picture/image.h"

#include "patina/core/error.h"
#include "patina/core/memory.h"
#include "patina/core/parallel.h"

namespace patina {

void check_image_size(int width, int height, int channels) {
  if (std::min(width, height) < 1 || std::max(width, height) > max_image_size) {
    fail("an image may have 1 to {} pixels a side, and this one is {}x{}", max_image_size, width, height);
  }
  require_memory(4.0 * width * height * channels, fmt::format("a {}x{} image", width, height), "use a smaller one");
}

Image::Image(int columns, int rows, int channel_count, float value)
    : width(columns), height(rows), channels(channel_count) {
  check_image_size(width, height, channels);
  values.assign(pixel_count() * channels, value);
}

V4f sample_bilinear(const Image& image, V2f uv, TextureWrap wrap) {
  const TexelPair x(uv.x, image.width, wrap);
  const TexelPair y(1 - uv.y, image.height, wrap);
  return mix(mix(image.rgba(x.first, y.first), image.rgba(x.second, y.first), x.share),
             mix(image.rgba(x.first, y.second), image.rgba(x.second, y.second), x.share), y.share);
}

Image linear_colours(Image image) {
  unpremultiply(image);
  if (image.channels >= 3 && image.to_rec709 != Imath::M33f()) {
    parallel_for(image.pixel_count(), [&](std::size_t pixel) {
      float* values = &image.values[pixel * image.channels];
      const V3f colour = V3f(values[0], values[1], values[2]) * image.to_rec709;
      for (int c = 0; c < 3; ++c) values[c] = std::max(colour[c], 0.0F);
    });
    image.to_rec709.makeIdentity();
  }
  if (image.is_linear) return image;
  const int colours = image.channels < 3 ? 1 : 3;
  parallel_for(image.pixel_count(), [&](std::size_t pixel) {
    float* values = &image.values[pixel * image.channels];
    std::transform(values, values + colours, values, linear_from_srgb);
  });
  image.is_linear = true;
  return image;
}

}  // namespace patina
