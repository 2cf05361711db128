#pragma once

#include "patina/interchange/export_target.h"
#include "patina/picture/row_encoder.h"
#include "texture_maps.h"

namespace patina {

/// How textures become files.
struct TextureEncoding {
  TextureEncoding(const ExportOptions& options, ExportKind kind, const std::string& job_hash = "");

  TextureFormat format;  ///< never `automatic`
  int quality;
  Primaries primaries;
  Thickness height_range;
  ImageNotes notes;
  PngContent content = PngContent::any;

  /// A height needs 16 bits, and a JPEG has no alpha, so such maps are PNGs whatever was asked for.
  TextureFormat format_of(const TextureMap& map) const;
  /// With its dot.
  std::string extension_of(const TextureMap& map) const;

  /// Turns some of the map's values into what the file holds.
  void store(const TextureMap& map, std::span<V4f> values) const;
  /// It takes values as they are stored.
  std::unique_ptr<RowEncoder> encoder(const TextureMap& map, const Tile& tile) const;
};

/// `srgb_from_linear` to a 16-bit step, and clamped.
float quick_srgb(float linear);

}  // namespace patina
