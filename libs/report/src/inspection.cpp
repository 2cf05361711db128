#include "patina/report/inspection.h"

#include "patina/scene/prepared.h"

namespace patina {

Inspection inspect_map(const std::filesystem::path& file, const std::filesystem::path& surface_override,
                       Journal& journal) {
  Inspection map;
  if (map_kind(file, journal) == MapKind::surface) {
    map.surface = read_surface_map(file, journal);
    return map;
  }
  map.thickness = read_thickness_map(file, journal);
  const std::filesystem::path surface_file = locate_surface(file, map.thickness->header, surface_override, journal);
  map.surface = read_surface_map(surface_file, journal, Evaluator::needs_channel);
  const Mesh mesh = decode_mesh(read_prepared_mesh(surface_file, journal), surface_file);
  map.appearance = Evaluator(map.surface, mesh, journal).evaluate(*map.thickness);
  return map;
}

}  // namespace patina
