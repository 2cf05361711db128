#include "patina/studio/trials.h"

#include "patina/core/files.h"
#include "patina/pipeline/whole_run.h"
#include "patina/scene/prepared.h"

namespace patina {
namespace {

void refuse_bake_flags(PreprocessJob& bake, const std::filesystem::path& map) {
  PreprocessJob usual;
  Parameters given;
  Parameters defaults;
  declare_trial_bake(given, bake);
  declare_trial_bake(defaults, usual);
  for (const Parameter& flag : given.list()) {
    if (flag.texts() == defaults.find(flag.name)->texts()) continue;
    fail_usage("--{}: {} is baked already; give the mesh, or leave this out", flag.name, map.string());
  }
}

}  // namespace

void declare_trial_bake(Parameters& p, PreprocessJob& bake) {
  declare_bake_without_climate(p, bake);
  p.find("resolution")->help = "the side of each tile of the map, in texels; 512 unless given";
}

PreparedSurface load_or_bake_surface(const std::filesystem::path& file, PreprocessJob bake,
                                     const ClimateChoice& climate, Journal& journal) {
  if (extension_of(file) != ".exr") {
    bake.input = file;
    bake.climate = climate;
    if (!bake.atlas.resolution && !bake.atlas.texel_size) bake.atlas.resolution = 512;
    return prepare_surface(bake, journal);
  }
  refuse_bake_flags(bake, file);
  return load_surface(file, journal);
}

}  // namespace patina
