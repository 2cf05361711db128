#pragma once

#include "source_file.h"

namespace patina {

/// From what the translator says of a material. Its textures are added to the source's.
SourceMaterial convert_usd_material(const Json& material, SourceFile& source, Journal& journal);

}  // namespace patina
