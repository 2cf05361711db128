#include "thickness_volume.h"

#include "patina/volume/volume_file.h"

namespace patina {
namespace {

/// The side of the texel that a typical point of the surface lies in.
double typical_texel_m(const SurfaceMap& surface) {
  double area = 0;
  double area_squared = 0;
  for (const double texel : surface.channel("area.Y")) {
    area += texel;
    area_squared += texel * texel;
  }
  return std::sqrt(area_squared / area);
}

}  // namespace

std::string encode_thickness_volume(const SurfaceMap& surface, const ThicknessMap& thickness,
                                    const ExportOptions& options, const ExportTarget& target, Journal& journal) {
  const double texel_m = typical_texel_m(surface);
  const double diagonal_m = surface.header.diagonal_m();
  const double voxel_m = options.voxel_size ? options.voxel_size->metres(diagonal_m) : 2 * texel_m;
  // OpenVDB takes a smaller transform for a singular one.
  const double least_m = 2e-5 * std::cbrt(std::abs(surface.header.source_to_model.determinant()));
  if (voxel_m < least_m)
    fail("OpenVDB can't hold voxels of {:.3g} m; give a --voxel-size over {:.3g}m", voxel_m, least_m);
  if (voxel_m < texel_m) {
    journal.warn(
        fmt::format("--voxel-size is {:.3g} m and a texel is {:.3g} m, so the volume will have holes; use "
                    "larger voxels, or bake at a higher resolution",
                    voxel_m, texel_m));
  }
  std::vector<PointValues> grids;
  grids.reserve(thickness.layers.size() + 1);
  for (const Layer& layer : thickness.layers) grids.push_back({"thickness_" + layer.name, layer.thickness_um});
  grids.push_back({"loss", thickness.loss_um});
  return encode_volume(surface.vectors("position"), grids, voxel_m, surface.header.source_to_model,
                       {{"patina:job_hash", target.job_hash}, {"patina:unit", "micrometres"}});
}

}  // namespace patina
