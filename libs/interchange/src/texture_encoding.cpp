#include "texture_encoding.h"

#include "export_kinds.h"
#include "patina/optics/colour.h"
#include "patina/picture/lossy_encoders.h"

namespace patina {

float quick_srgb(float linear) {
  // The table goes by the square root, in which the curve is nearly straight.
  constexpr int steps = 2048;
  static const auto table = [] {
    std::array<float, steps + 2> values{};
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = srgb_from_linear(square(static_cast<float>(i) / steps));
    return values;
  }();
  const float place = std::sqrt(linear > 0 ? std::min(linear, 1.0F) : 0) * steps;
  const int below = static_cast<int>(place);
  return mix(table[below], table[below + 1], place - static_cast<float>(below));
}

TextureEncoding::TextureEncoding(const ExportOptions& options, ExportKind kind, const std::string& job_hash)
    : format(options.texture_format),
      quality(options.texture_quality),
      primaries(options.texture_primaries),
      height_range(options.height_range) {
  if (kind == ExportKind::glb || kind == ExportKind::page) {
    if (format == TextureFormat::png16 || format == TextureFormat::exr) format = TextureFormat::automatic;
    primaries = Primaries::rec709;
  } else {
    notes["patina:job_hash"] = job_hash;
  }
  if (format == TextureFormat::automatic) format = kind == ExportKind::page ? TextureFormat::jpeg : TextureFormat::png;
}

TextureFormat TextureEncoding::format_of(const TextureMap& map) const {
  if (format != TextureFormat::exr && map.is_in_micrometres()) return TextureFormat::png16;
  return format == TextureFormat::jpeg && map.channels % 2 == 0 ? TextureFormat::png : format;
}

std::string TextureEncoding::extension_of(const TextureMap& map) const {
  const TextureFormat own = format_of(map);
  return own == TextureFormat::exr    ? ".exr"
         : own == TextureFormat::jpeg ? ".jpg"
         : own == TextureFormat::webp ? ".webp"
                                      : ".png";
}

V4f TextureEncoding::stored(const TextureMap& map, const V4f& value) const {
  if (primaries == Primaries::acescg && map.scale == TextureMap::Scale::colour) {
    const V3f colour = acescg_from_rgb({value.x, value.y, value.z});
    return {colour.x, colour.y, colour.z, value.w};
  }
  if (format == TextureFormat::exr || map.scale == TextureMap::Scale::data) return value;
  if (map.scale == TextureMap::Scale::height) return V4f(height_as_share(value.x, height_range));
  if (map.scale == TextureMap::Scale::thickness) return V4f(thickness_as_share(value.x));
  const float red = quick_srgb(value.x);
  return map.channels < 3 ? V4f(red) : V4f(red, quick_srgb(value.y), quick_srgb(value.z), value.w);
}

std::unique_ptr<RowEncoder> TextureEncoding::encoder(const TextureMap& map, const Tile& tile) const {
  const ImageShape shape{tile.width, tile.height, map.channels};
  const bool is_height = map.scale == TextureMap::Scale::height;
  const TextureFormat own = format_of(map);
  if (own == TextureFormat::exr) {
    const bool is_colour = map.scale == TextureMap::Scale::colour;
    ImageNotes labelled = notes;
    if (!is_colour) labelled["colorInteropID"] = "data";
    return exr_encoder(shape, !map.is_in_micrometres(), labelled, is_colour ? primaries : Primaries::rec709);
  }
  if (own == TextureFormat::jpeg) return jpeg_encoder(shape, quality, notes);
  if (own == TextureFormat::webp) return webp_encoder(shape, quality, notes);
  ImageNotes with_range = notes;
  if (is_height) with_range["patina:height_range"] = format_value(height_range);
  return png_encoder(shape, own == TextureFormat::png16 ? BitDepth::sixteen : BitDepth::eight, with_range, content);
}

}  // namespace patina
