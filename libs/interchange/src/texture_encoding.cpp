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

void TextureEncoding::store(const TextureMap& map, std::span<V4f> values) const {
  const bool is_acescg = primaries == Primaries::acescg && map.scale == TextureMap::Scale::colour;
  if (map.scale == TextureMap::Scale::data || (format == TextureFormat::exr && !is_acescg)) return;
  for (V4f& value : values) {
    if (is_acescg) {
      const V3f colour = acescg_from_rgb({value.x, value.y, value.z});
      value = {colour.x, colour.y, colour.z, value.w};
    } else if (map.is_in_micrometres()) {
      value.x =
          map.scale == TextureMap::Scale::height ? height_as_share(value.x, height_range) : thickness_as_share(value.x);
    } else {
      for (int c = 0; c < std::min(map.channels, 3); ++c) value[c] = quick_srgb(value[c]);
    }
  }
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
