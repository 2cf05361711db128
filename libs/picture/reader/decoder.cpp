#include <OpenEXR/ImfEnvmap.h>
#include <OpenImageIO/filesystem.h>

#include "oiio.h"
#include "reader_module.h"

namespace patina {
namespace {

[[noreturn]] void refuse(const std::string& cause) {
  throw std::runtime_error(short_cause(cause));
}

/// The colour's, then alpha. OpenImageIO puts R, G and B first.
std::vector<int> wanted_channels(const OIIO::ImageSpec& spec, bool is_exr) {
  std::vector<int> channels{0};
  if (is_exr && spec.channelindex("R") != 0 && spec.nchannels > 1) {
    channels = {spec.channelindex("Y")};
    if (channels[0] < 0) refuse("it has no channels R, G and B, nor Y; save the layer that you want on its own");
  } else if (spec.nchannels >= 3) {
    channels = {0, 1, 2};
  }
  const bool has_spare = !is_exr && spec.nchannels == std::ssize(channels) + 1;
  if (const int alpha = is_exr      ? spec.channelindex("A")
                        : has_spare ? spec.nchannels - 1
                                    : spec.alpha_channel;
      alpha > 0) {
    channels.push_back(alpha);
  }
  return channels;
}

/// The display window. It is read a band at a time, so a file that only claims to be vast takes no memory.
void read_pixels(OIIO::ImageInput& input, const OIIO::ImageSpec& spec, const OIIO::ROI& window,
                 const std::vector<int>& channels, Image& image) {
  const int band = spec.tile_height > 0 ? spec.tile_height : 64;
  const int stored = std::ranges::max(channels) + 1;
  const std::size_t row_size = static_cast<std::size_t>(image.width) * image.channels;
  std::vector<float> rows(static_cast<std::size_t>(spec.width) * std::min(band, spec.height) * stored);
  image.values.reserve(row_size * image.height);
  for (int top = spec.y; top < spec.y + spec.height; top += band) {
    const int bottom = std::min(top + band, spec.y + spec.height);
    const bool is_read = spec.tile_height > 0
                             ? input.read_tiles(0, 0, spec.x, spec.x + spec.width, top, bottom, spec.z, spec.z + 1, 0,
                                                stored, OIIO::TypeFloat, rows.data())
                             : input.read_scanlines(0, 0, top, bottom, spec.z, 0, stored, OIIO::TypeFloat, rows.data());
    if (!is_read || input.has_error()) refuse(input.geterror());
    for (int y = std::max(top, window.ybegin); y < std::min(bottom, window.yend); ++y) {
      image.values.resize(row_size * (y - window.ybegin + 1));
      for (int x = std::max(spec.x, window.xbegin); x < std::min(spec.x + spec.width, window.xend); ++x) {
        const float* from = &rows[(static_cast<std::size_t>(y - top) * spec.width + (x - spec.x)) * stored];
        float* to = image.at(x - window.xbegin, y - window.ybegin);
        for (const int channel : channels) *to++ = from[channel];
      }
    }
  }
  image.values.resize(row_size * image.height);
}

/// `orientation` is TIFF's, from 1 to 8.
void turn_upright(int orientation, Image& image) {
  if (orientation < 2 || orientation > 8) return;
  const Image stored = image;
  const bool is_transposed = orientation > 4;
  const bool flips_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool flips_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  if (is_transposed) std::swap(image.width, image.height);
  for (int y = 0; y < stored.height; ++y) {
    for (int x = 0; x < stored.width; ++x) {
      const int u = flips_x ? stored.width - 1 - x : x;
      const int v = flips_y ? stored.height - 1 - y : y;
      std::copy_n(stored.at(x, y), image.channels, is_transposed ? image.at(v, u) : image.at(u, v));
    }
  }
}

/// From OpenEXR's six faces to its latitude and longitude.
void unfold_cube(Image& image) {
  const Image cube = image;
  const Imath::Box2i faces({0, 0}, {cube.width - 1, cube.height - 1});
  image.width = 4 * cube.width;
  image.height = 2 * cube.width;
  image.values.assign(image.pixel_count() * image.channels, 0);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      // OpenEXR's own grid has pixels on the poles and on the seam, so each of ours is half a pixel further.
      const V3f direction = Imf::LatLongMap::direction({{0, 0}, {image.width, image.height}}, {x + 0.5F, y + 0.5F});
      Imf::CubeMapFace face{};
      V2f within;
      Imf::CubeMap::faceAndPixelPosition(direction, faces, face, within);
      const V2f at = Imf::CubeMap::pixelPosition(face, faces, within);
      for (int corner = 0; corner < 4; ++corner) {
        const Imath::V2i pixel(static_cast<int>(at.x) + corner % 2, static_cast<int>(at.y) + corner / 2);
        const float weight = (1 - std::abs(at.x - pixel.x)) * (1 - std::abs(at.y - pixel.y));
        if (!faces.intersects(pixel)) continue;
        for (int c = 0; c < image.channels; ++c) image.at(x, y)[c] += weight * cube.at(pixel.x, pixel.y)[c];
      }
    }
  }
}

}  // namespace

void patina_read_image(std::string_view bytes, const std::string& extension, bool heeds_exif,
                       const std::function<void(int, int, int)>& check, Image& image) {
  set_up_oiio();
  OIIO::ImageSpec hints = reading_hints();
  OIIO::Filesystem::IOMemReader memory(const_cast<char*>(bytes.data()), bytes.size());
  void* proxy = &memory;
  hints.attribute("oiio:ioproxy", OIIO::TypeDesc::PTR, &proxy);  // where version 2.4 looks for it
  const auto input = OIIO::ImageInput::open("image" + extension, &hints, &memory);
  if (!input) {
    OIIO::geterror();
    refuse("it is damaged, or its format is unknown; save it as PNG, JPEG, TIFF, WebP or EXR");
  }
  const OIIO::ImageSpec spec = input->spec();
  const std::string format = input->format_name();
  const bool is_exr = format == "openexr";
  const OIIO::ROI window = is_exr ? spec.roi_full() : spec.roi();
  if (spec.deep || spec.depth > 1 || spec.nchannels < 1) refuse("it is not a flat image");
  const std::vector<int> channels = wanted_channels(spec, is_exr);
  image.width = window.width();
  image.height = window.height();
  image.channels = static_cast<int>(channels.size());
  check(spec.width, spec.height, std::ranges::max(channels) + 1);
  check(image.width, image.height, image.channels);
  read_pixels(*input, spec, window, channels, image);

  note_format(*input, image);
  if (image.is_premultiplied && !spec.format.is_floating_point()) {
    unpremultiply(image);
    for (float& value : image.values) value = saturate(value);
  }
  if (heeds_exif || format == "tiff" || format == "hdr") turn_upright(spec.get_int_attribute("Orientation", 1), image);
  if (is_exr && spec.get_string_attribute("textureformat") == "CubeFace Environment") {
    if (image.height != 6 * image.width) refuse("it says that it is a cube, and is not six times as high as wide");
    check(4 * image.width, 2 * image.width, image.channels);
    unfold_cube(image);
  }
  if (const float exposure = spec.get_float_attribute("hdr:exposure"); exposure > 0) {
    for (float& value : image.values) value /= exposure;
  }
}

}  // namespace patina
