#pragma once

#include "patina/core/journal.h"
#include "patina/scene/scene.h"

namespace patina {

/// A scene with only that camera, in metres with +Y up, and with a key at each of its times.
Scene usd_camera_scene(const std::filesystem::path& file, const std::string& name, Journal& journal);

}  // namespace patina
