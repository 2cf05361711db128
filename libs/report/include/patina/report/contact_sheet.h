#pragma once

#include "patina/picture/image.h"
#include "patina/report/inspection.h"

namespace patina {

/// An sRGB picture with a labelled panel and a colour scale for each channel. A panel shows all tiles, and is
/// `panel_size` pixels a side. With `channels`, only those whose names match one of these patterns are drawn.
Image contact_sheet(const Inspection& map, int panel_size, const std::vector<std::string>& channels);

}  // namespace patina
