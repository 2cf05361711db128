#pragma once

#include "patina/interchange/export_target.h"
#include "patina/scene/scene.h"

namespace patina {

/// The viewer, with gaps for an asset and its name. Throws if it has not been bundled.
std::string read_page_template();

/// As a GLB or, if the target is a page, as one HTML file that shows it and needs no other.
std::string encode_scene(Scene scene, const ExportTarget& target);

}  // namespace patina
