#pragma once

#include <memory>
#include <span>

#include "patina/picture/image_files.h"

namespace patina {

/// Encodes an image as its rows come, from the top, so that it is never held whole.
class RowEncoder {
 public:
  RowEncoder() = default;
  virtual ~RowEncoder() = default;
  RowEncoder(const RowEncoder&) = delete;
  RowEncoder& operator=(const RowEncoder&) = delete;

  /// Whole rows, interleaved as in an `Image`.
  virtual void add_rows(std::span<const float> values) = 0;
  /// The file's bytes, once all rows are in.
  virtual std::string finish() = 0;
};

struct ImageShape {
  int width = 0;
  int height = 0;
  int channels = 0;
};

/// What a PNG holds, which decides how it is best compressed.
enum class PngContent {
  any,         ///< quickest
  photograph,  ///< about a tenth smaller
  few_levels   ///< each channel has few values, in no smooth order
};

/// Values are clamped to 0..1 and rounded.
std::unique_ptr<RowEncoder> png_encoder(const ImageShape& shape, BitDepth depth, const ImageNotes& notes = {},
                                        PngContent content = PngContent::any);

/// The channels are Y, or R, G, B and A.
std::unique_ptr<RowEncoder> exr_encoder(const ImageShape& shape, bool is_half, const ImageNotes& notes = {},
                                        Primaries primaries = Primaries::rec709);

}  // namespace patina
