#include "patina/pipeline/stored_maps.h"

#include "patina/core/memory.h"
#include "patina/core/parallel.h"
#include "patina/maps/flow_graph.h"
#include "patina/pipeline/map_saver.h"
#include "patina/scene/prepared.h"
#include "patina/shading/evaluator.h"

namespace patina {
namespace {

/// A map of format version 1 has no flow and no splash, and a later one may have been copied without its flow.
bool lacks_flow(const SurfaceMap& map, const std::function<bool(std::string_view channel)>& wanted) {
  const auto is_wanted = [&](std::string_view name) { return !wanted || wanted(name); };
  const bool uses_runoff =
      map.channels.contains(runs_channel) || (wanted ? wanted("runoff.Y") : map.channels.contains("runoff.Y"));
  return uses_runoff && ((is_wanted(flow_channel) && !map.flow) ||
                         (is_wanted("runoff_splash.Y") && !map.channels.contains("runoff_splash.Y")));
}

}  // namespace

StoredMap save_surface(const std::filesystem::path& file, const PreparedSurface& surface, Journal& journal) {
  const CancellationScope scope(&journal);
  return {file, write_surface_map(file, surface.map, encode_mesh(surface.mesh, file), journal)};
}

PreparedSurface load_surface(const std::filesystem::path& file, Journal& journal,
                             const std::function<bool(std::string_view channel)>& wanted) {
  const CancellationScope scope(&journal);
  const std::string mesh_bytes = read_prepared_mesh(file, journal);
  PreparedSurface surface;
  // Each of these has serial stretches, which the other fills.
  parallel_invoke([&] { surface.mesh = decode_mesh(mesh_bytes, file); },
                  [&] { surface.map = read_surface_map(file, journal, wanted); });
  if (lacks_flow(surface.map, wanted)) bake_missing_flow(surface.mesh, surface.map, journal);
  return surface;
}

PreparedSurface load_surface_to_shade(const std::filesystem::path& file, Journal& journal,
                                      const std::function<bool(std::string_view channel)>& wanted) {
  require_memory(Evaluator::bytes_per_site * static_cast<double>(read_site_count(file, journal)),
                 "shading " + file.string(), "bake at a lower resolution");
  return load_surface(file, journal, wanted);
}

SurfaceMap load_surface_to_grow(const std::filesystem::path& file, const Growth& growth, Journal& journal) {
  const CancellationScope scope(&journal);
  const auto is_wanted = [&](std::string_view name) {
    if (name == "runoff.Y" && (growth.reads(flow_channel) || growth.reads("runoff_splash.Y"))) return true;
    return growth.reads(name) || name.starts_with("position.") || name.starts_with("normal.");
  };
  SurfaceMap surface = read_surface_map(file, journal, is_wanted);
  if (lacks_flow(surface, is_wanted))
    bake_missing_flow(decode_mesh(read_prepared_mesh(file, journal), file), surface, journal);
  return surface;
}

StoredMap save_layers(const std::filesystem::path& file, ThicknessMap& layers, const StoredMap& surface,
                      Precision precision, Journal& journal) {
  const CancellationScope scope(&journal);
  StoredMap stored = MapSaver{surface, precision}.save(file, layers, journal);
  round_as_stored(layers, precision);
  return stored;
}

}  // namespace patina
