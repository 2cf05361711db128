#include <tiffio.h>

#include <memory>

#include "formats.h"
#include "patina/core/error.h"

namespace patina {
namespace {

struct TiffSource {
  std::string_view bytes;
  toff_t position = 0;
};

TIFF* open_tiff(TiffSource& source) {
  const auto read = [](thandle_t handle, void* data, tmsize_t size) {
    auto& from = *static_cast<TiffSource*>(handle);
    if (from.position > from.bytes.size()) return tmsize_t{0};
    const std::size_t count = from.bytes.copy(static_cast<char*>(data), size, from.position);
    from.position += count;
    return static_cast<tmsize_t>(count);
  };
  const auto seek = [](thandle_t handle, toff_t offset, int whence) {
    auto& from = *static_cast<TiffSource*>(handle);
    return from.position = offset + (whence == SEEK_CUR ? from.position : whence == SEEK_END ? from.bytes.size() : 0);
  };
  const auto size = [](thandle_t handle) -> toff_t { return static_cast<TiffSource*>(handle)->bytes.size(); };
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
  return TIFFClientOpen(
      "image", "rm", &source, read, read, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr);
}

template <class Value>
Value tiff_field(TIFF* tiff, ttag_t tag) {
  Value value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

/// Interleaved rows of grey or RGB, at their full precision.
template <class Sample>
Image read_tiff_rows(TIFF* tiff, Image image, float white) {
  std::vector<Sample> row(static_cast<std::size_t>(image.width) * image.channels);
  if (static_cast<std::size_t>(TIFFScanlineSize(tiff)) != row.size() * sizeof(Sample)) fail("its header is damaged");
  for (int y = 0; y < image.height; ++y) {
    if (TIFFReadScanline(tiff, row.data(), y, 0) < 0) fail("its pixels are damaged or cut short");
    std::ranges::transform(row, image.at(0, y), [=](Sample value) { return value / white; });
  }
  image.is_linear = std::is_floating_point_v<Sample>;
  return image;
}

/// Palettes, tiles, planes and all else that libtiff can turn into 8-bit RGBA.
Image read_tiff_as_bytes(TIFF* tiff, Image image) {
  std::vector<std::uint32_t> pixels(image.pixel_count());
  if (TIFFReadRGBAImageOriented(tiff, image.width, image.height, pixels.data(), ORIENTATION_TOPLEFT, 1) == 0) {
    fail("it is damaged, or a kind of TIFF that is not supported; save it as PNG or EXR");
  }
  for (std::size_t i = 0; i < image.values.size(); ++i) {
    image.values[i] = static_cast<float>((pixels[i / 4] >> (8 * (i % 4))) & 255) / 255;
  }
  return image;
}

}  // namespace

Image decode_tiff(std::string_view bytes) {
  TiffSource source{bytes};
  const std::unique_ptr<TIFF, void (*)(TIFF*)> owner(open_tiff(source), TIFFClose);
  TIFF* tiff = owner.get();
  if (tiff == nullptr) fail("its header is damaged or cut short");
  const auto width = static_cast<int>(tiff_field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH));
  const auto height = static_cast<int>(tiff_field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH));
  const auto field = [&](ttag_t tag) { return tiff_field<std::uint16_t>(tiff, tag); };
  const int channels = field(TIFFTAG_SAMPLESPERPIXEL);
  const int colours = field(TIFFTAG_PHOTOMETRIC);
  if (TIFFIsTiled(tiff) == 0 && field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG && channels <= 4 &&
      (colours == PHOTOMETRIC_RGB || colours == PHOTOMETRIC_MINISBLACK)) {
    const int bits = field(TIFFTAG_BITSPERSAMPLE);
    const int format = field(TIFFTAG_SAMPLEFORMAT);
    const auto blank = [&] { return Image(width, height, channels); };
    if (format == SAMPLEFORMAT_UINT && bits == 8) return read_tiff_rows<std::uint8_t>(tiff, blank(), 255);
    if (format == SAMPLEFORMAT_UINT && bits == 16) return read_tiff_rows<std::uint16_t>(tiff, blank(), 65535);
    if (format == SAMPLEFORMAT_IEEEFP && bits == 32) return read_tiff_rows<float>(tiff, blank(), 1);
  }
  return read_tiff_as_bytes(tiff, Image(width, height, 4));
}

}  // namespace patina
