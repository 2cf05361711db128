#include "drawing.h"

#include <fmt/format.h>

#include "patina/core/markup.h"
#include "patina/picture/image_files.h"
#include "patina/picture/lettering.h"

namespace patina {
namespace {

std::string svg_colour(const V3f& colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", std::lround(255 * colour.x), std::lround(255 * colour.y),
                     std::lround(255 * colour.z));
}

void draw_segment(Image& image, const V2f& from, const V2f& to, float width, const V3f& colour) {
  const auto pixels = [&](int axis, int size) {
    const auto [low, high] = std::minmax(from[axis], to[axis]);
    return std::pair(std::max(static_cast<int>(low - width - 1), 0),
                     std::min(static_cast<int>(high + width + 2), size));
  };
  const auto [left, right] = pixels(0, image.width);
  const auto [top, bottom] = pixels(1, image.height);
  const V2f run = to - from;
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const V2f offset = V2f(x + 0.5F, y + 0.5F) - from;
      const float distance = (offset - run * saturate(offset.dot(run) / (run.length2() + 1e-9F))).length();
      const float cover = saturate(width / 2 + 0.5F - distance);
      for (int c = 0; c < 3; ++c) image.at(x, y)[c] = mix(image.at(x, y)[c], colour[c], cover);
    }
  }
}

}  // namespace

std::string drawing_svg(const Drawing& drawing) {
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"DejaVu Sans, sans-serif\">\n<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n",
      drawing.width, drawing.height);
  for (const auto& [points, colour, width] : drawing.lines) {
    svg += fmt::format(R"(<polyline fill="none" stroke="{}" stroke-width="{}" points=")", svg_colour(colour), width);
    for (const V2f& point : points) svg += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
    svg += "\"/>\n";
  }
  for (const auto& [words, place, anchor, size, colour] : drawing.texts) {
    svg += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" font-size=\"{}\" text-anchor=\"{}\" fill=\"{}\">{}</text>\n",
                       place.x, place.y, size, std::array{"start", "middle", "end"}.at(std::lround(2 * anchor)),
                       svg_colour(colour), markup_text(words));
  }
  return svg + "</svg>\n";
}

std::string drawing_png(const Drawing& drawing) {
  constexpr int scale = 2;
  Image image(scale * drawing.width, scale * drawing.height, 3, 1);
  for (const auto& [points, colour, width] : drawing.lines) {
    for (std::size_t i = 1; i < points.size(); ++i)
      draw_segment(image, points[i - 1] * scale, points[i] * scale, width * scale, colour);
  }
  for (const auto& [words, place, anchor, size, colour] : drawing.texts) {
    const float left = place.x * scale - anchor * static_cast<float>(text_width(words, size * scale));
    draw_text(image, words, static_cast<int>(left), static_cast<int>(place.y * scale), size * scale, colour);
  }
  return encode_png(image, BitDepth::eight, {});
}

}  // namespace patina
