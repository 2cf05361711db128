// Ward's RGBE format ("Real Pixels", Graphics Gems II, 1991), flat or with each channel of a row in runs.
#include <cstdint>
#include <sstream>

#include "formats.h"
#include "patina/core/error.h"

namespace patina {
namespace {

std::string_view take_line(std::string_view& rest) {
  const std::size_t end = rest.find('\n');
  if (end == std::string_view::npos) throw Error(ends_early);
  const std::string_view line = rest.substr(0, end);
  rest.remove_prefix(end + 1);
  return line;
}

std::uint8_t take_byte(std::string_view& rest) {
  if (rest.empty()) throw Error(ends_early);
  const auto byte = static_cast<std::uint8_t>(rest.front());
  rest.remove_prefix(1);
  return byte;
}

void read_rgbe_row(std::string_view& rest, std::vector<std::uint8_t>& row) {
  const std::size_t width = row.size() / 4;
  const char mark[] = {2, 2, static_cast<char>(width >> 8), static_cast<char>(width & 255)};
  if (!rest.starts_with(std::string_view(mark, 4))) {
    for (std::uint8_t& byte : row) byte = take_byte(rest);
    return;
  }
  rest.remove_prefix(4);
  for (std::size_t channel = 0; channel < 4; ++channel) {
    for (std::size_t x = 0; x < width;) {
      const int code = take_byte(rest);
      const bool is_run = code > 128;
      const std::size_t end = x + (is_run ? code - 128 : code);
      if (end > width) fail("a run of pixels passes the end of its row");
      const std::uint8_t repeated = is_run ? take_byte(rest) : 0;
      for (; x < end; ++x) row[4 * x + channel] = is_run ? repeated : take_byte(rest);
    }
  }
}

}  // namespace

Image decode_radiance(std::string_view bytes) {
  for (std::string_view line = take_line(bytes); !line.empty(); line = take_line(bytes)) {
    if (line == "FORMAT=32-bit_rle_xyze") fail("its colours are XYZ; save it as RGB");
  }
  std::istringstream size{std::string(take_line(bytes))};
  std::string rows;
  std::string columns;
  int width = 0;
  int height = 0;
  size >> rows >> height >> columns >> width;
  if (!size || rows != "-Y" || columns != "+X") fail("its size is not of the form '-Y 512 +X 1024'; save it as EXR");

  // Before the pixels are allocated. Four runs, of eight bytes in all, give up to 127 of them.
  if (static_cast<double>(width) * height > 16.0 * static_cast<double>(bytes.size())) throw Error(ends_early);
  Image image(width, height, 3);
  image.is_linear = true;
  std::vector<std::uint8_t> row(4 * static_cast<std::size_t>(width));
  for (int y = 0; y < height; ++y) {
    read_rgbe_row(bytes, row);
    for (int x = 0; x < width; ++x) {
      const int exponent = row[4 * x + 3];
      const float scale = exponent == 0 ? 0 : std::ldexp(1.0F, exponent - 136);
      for (int channel = 0; channel < 3; ++channel) image.at(x, y)[channel] = row[4 * x + channel] * scale;
    }
  }
  return image;
}

}  // namespace patina
