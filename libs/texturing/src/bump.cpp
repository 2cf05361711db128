#include "patina/texturing/bump.h"

namespace patina {

bool is_grey(const Image& image) {
  if (image.channels < 3) return true;
  double hue = 0;
  for (std::size_t i = 0; i < image.values.size(); i += image.channels) {
    hue += std::abs(image.values[i + 2] - (image.values[i] + image.values[i + 1]) / 2);
  }
  // A flat normal texture has a half.
  return hue < 0.1 * static_cast<double>(image.pixel_count());
}

Image normals_from_heights(const Image& heights) {
  const float white_texels = static_cast<float>(heights.width) * bump_height;
  const auto height = [&](int x, int y) {
    return *heights.at(std::clamp(x, 0, heights.width - 1), std::clamp(y, 0, heights.height - 1)) * white_texels;
  };
  Image normals(heights.width, heights.height, 3);
  for (int y = 0; y < heights.height; ++y) {
    for (int x = 0; x < heights.width; ++x) {
      const V3f normal = V3f(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1), 2).normalized();
      for (int c = 0; c < 3; ++c) normals.at(x, y)[c] = (normal[c] + 1) / 2;
    }
  }
  return normals;
}

}  // namespace patina
