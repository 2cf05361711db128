#include <numeric>

#include "colour_ends.h"
#include "patina/exemplar/exemplar_ages.h"

namespace patina {
namespace {

/// The mean colour of each column or row, less that of the sixth of the picture around it. `pixel_variance` is of all
/// else that varies.
std::vector<V3f> profile_along(const PixelGrid<ExemplarPixel>& pixels, int axis, float& pixel_variance) {
  constexpr int stride = 7;
  const int size = axis == 0 ? pixels.width : pixels.height;
  const int count = (axis == 0 ? pixels.height : pixels.width) / stride;
  std::vector<V3f> means(size, V3f(0));
  pixel_variance = 0;
  for (int line = 0; line < size; ++line) {
    float squares = 0;
    for (int i = 0; i < count; ++i) {
      const V3f colour = opponent_colour(axis == 0 ? pixels(line, i * stride) : pixels(i * stride, line));
      means[line] += colour / count;
      squares += colour.length2() / count;
    }
    pixel_variance += (squares - means[line].length2()) / size;
  }
  const int reach = size / 12;
  std::vector<V3f> profile = means;
  for (int line = 0; line < size; ++line) {
    for (int near = line - reach; near <= line + reach; ++near)
      profile[line] -= means[PixelGrid<V3f>::wrap(near, size)] / (2.0F * reach + 1);
  }
  // The shore of one large rusted region is no joint.
  const V3f mean = std::accumulate(means.begin(), means.end(), V3f(0)) / static_cast<float>(size);
  for (int line = 0; line < size; ++line) pixel_variance += (means[line] - profile[line] - mean).length2() / size;
  return profile;
}

std::vector<int> periods_along(const PixelGrid<ExemplarPixel>& pixels, int axis) {
  float pixel_variance = 0;
  const std::vector<V3f> profile = profile_along(pixels, axis, pixel_variance);
  const int size = static_cast<int>(profile.size());
  std::vector<float> likeness(size);
  for (int shift = 0; shift < size; ++shift) {
    for (int line = 0; line < size; ++line)
      likeness[shift] += profile[line].dot(profile[PixelGrid<V3f>::wrap(line + shift, size)]) / size;
  }
  const int apart = std::max(size / 100, 2);
  std::vector<int> shifts{0};
  for (int shift = 2 * apart; shift + 2 * apart < size; ++shift) {
    const auto around = likeness.begin() + shift;
    if (*around > 0.35F * likeness[0] && std::max_element(around - apart, around + apart) == around)
      shifts.push_back(shift);
  }
  // Streaks make a profile too, but a weaker one that does not come again.
  const float strength = likeness[0] / (pixel_variance + 1e-6F);
  return strength > (shifts.size() > 1 ? 0.06F : 0.3F) ? shifts : std::vector<int>();
}

}  // namespace

ExemplarPeriods::ExemplarPeriods(const PixelGrid<ExemplarPixel>& pixels)
    : shifts{periods_along(pixels, 0), periods_along(pixels, 1)} {}

int ExemplarPeriods::shift(int axis, float choice, int size) const {
  if (shifts[axis].empty()) return static_cast<int>(choice * size);
  return shifts[axis][static_cast<std::size_t>(choice * shifts[axis].size())];
}

}  // namespace patina
