#include "whole_run.h"

#include "patina/core/files.h"

namespace patina {

GrowthOptions copper_by_default(GrowthOptions options) {
  if (!options.recipe && !options.base && options.parts.empty() && options.steps.empty()) options.recipe = "copper";
  return options;
}

void check_before_baking(const GrowJob& grow, const RenderOptions& render, Journal& journal) {
  if (grow.surface) fail_usage("--surface: this command bakes its own surface map; to reuse one, run patina-grow");
  render.check();
  for (const auto& file : {render.light.environment_file(), render.camera.file}) {
    if (file) require_file(*file, journal);
  }
}

}  // namespace patina
