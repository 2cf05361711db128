#pragma once

#include "patina/scene/scene.h"

namespace patina {

/// A buffer view's bytes. `format` is its EXT_meshopt_compression or KHR_meshopt_compression.
std::string meshopt_decoded(const Json& format, const std::string& packed);

}  // namespace patina
