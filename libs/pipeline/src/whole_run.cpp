#include "whole_run.h"

#include <algorithm>

#include "patina/core/files.h"
#include "patina/mesh/gltf_camera.h"

namespace patina {

void drop_flags(Parameters& p, std::initializer_list<std::string_view> names) {
  std::erase_if(p.list(), [&](const Parameter& parameter) { return std::ranges::count(names, parameter.name) > 0; });
}

void check_before_baking(const GrowJob& grow, const RenderOptions& render, Journal& journal) {
  if (grow.surface) fail_usage("--surface: this command bakes its own surface map; to reuse one, run patina-grow");
  render.check();
  if (const auto panorama = render.light.environment_file()) require_file(*panorama, journal);
  if (render.camera.file) read_gltf_camera(*render.camera.file, render.camera.name.value_or(""), journal);
}

}  // namespace patina
