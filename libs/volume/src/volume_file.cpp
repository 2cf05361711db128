#include "patina/volume/volume_file.h"

#include "patina/core/files.h"
#include "patina/core/modules.h"
#include "patina/core/parallel.h"
#include "volume_module.h"

namespace patina {

std::vector<float> sample_volume(const std::filesystem::path& file, const std::string& grid, const PointColumns& points,
                                 const Imath::M44d& source_to_model, Journal& journal) {
  require_file(file, journal);
  std::vector<float> values(points[0].size());
  module_function<decltype(patina_sample_volume)>("volumes", "patina_sample_volume")(file, grid, points,
                                                                                     source_to_model, &journal, values);
  return values;
}

std::string encode_volume(const PointColumns& points, std::span<const PointValues> grids, double voxel_m,
                          const Imath::M44d& source_to_model, const Settings& notes) {
  std::string bytes;
  module_function<decltype(patina_encode_volume)>("volumes", "patina_encode_volume")(
      points, grids, voxel_m, source_to_model, notes, CancellationScope::journal(), bytes);
  return bytes;
}

}  // namespace patina
