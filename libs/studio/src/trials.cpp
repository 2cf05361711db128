#include "patina/studio/trials.h"

#include "patina/core/files.h"
#include "patina/maps/body.h"
#include "patina/pipeline/whole_run.h"
#include "patina/scene/prepared.h"

namespace patina {
namespace {

std::size_t bytes_of(const ThicknessMap& map) {
  return sizeof(float) * map.layout->site_count() * (map.layers.size() + map.state.size() + 2);
}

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
  bake.declare(p);
  drop_flags(p, {"climate", "rainfall"});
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

void take_climate(SurfaceHeader& surface, const ThicknessHeader& grown) {
  const std::optional<Climate> climate = stored_climate(grown.parameters);
  if (!climate || !grown.parameters.contains("climate")) return;
  store_climate(*climate, surface.parameters);
  surface.parameters["climate"] = grown.parameters.at("climate");
}

ThicknessMap unaged(const SurfaceMap& surface) {
  GrowthOptions options;
  options.steps = {{"polish", {{"where", "0"}}}};
  Journal unheard;
  return grow_layers(options, surface, 0, unheard);
}

ThicknessMap GrownMaps::at(Growth& growth, double years, Journal& journal) {
  const std::string key = fmt::format("{} {}", growth.thickness_hash(), years);
  const auto known = std::ranges::find(maps_, key, [](const auto& entry) { return entry.first; });
  if (known != maps_.end()) {
    ThicknessMap map = known->second;
    map.header = growth.header_at(years);
    limit_loss(surface_, map);
    return map;
  }
  maps_.emplace_front(key, grow_layers(growth, surface_, years, journal));
  maps_.resize(std::clamp<std::size_t>(budget_bytes_ / (bytes_of(maps_.front().second) + 1), 1, maps_.size()));
  return maps_.front().second;
}

void drop_sequence_flags(Parameters& p) {
  drop_flags(p, {"turntable", "first-frame", "fps", "shutter", "colour-space", "no-passes"});
}

}  // namespace patina
