#pragma once

#include "patina/picture/row_encoder.h"

// Values are clamped to 0..1 and rounded to 8 bits. `quality` runs from 1 to 100.
namespace patina {

/// Grey or RGB. Every channel keeps its full resolution, since a texture's may hold unrelated things.
std::unique_ptr<RowEncoder> jpeg_encoder(const ImageShape& shape, int quality, const ImageNotes& notes = {});

/// At a quality of 100 it is lossless. The image is held whole, and has at most 16,383 pixels a side.
std::unique_ptr<RowEncoder> webp_encoder(const ImageShape& shape, int quality, const ImageNotes& notes = {});

}  // namespace patina
