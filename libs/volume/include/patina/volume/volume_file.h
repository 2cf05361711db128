#pragma once

#include <Imath/ImathMatrix.h>

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "patina/core/journal.h"
#include "patina/core/parameters.h"

namespace patina {

/// The X, Y and Z of points in model space, as `SurfaceMap::vectors("position")` gives them.
using PointColumns = std::array<std::span<const float>, 3>;

/// The value of a .vdb file's scalar grid at each point, interpolated. The file is in the source's space. An empty
/// `grid` means the one named "density", else the first. A level set gives 1 inside and 0 outside.
std::vector<float> sample_volume(const std::filesystem::path& file, const std::string& grid, const PointColumns& points,
                                 const Imath::M44d& source_to_model, Journal& journal);

/// One value a point.
struct PointValues {
  std::string name;
  std::span<const float> values;
};

/// The bytes of a .vdb file in the source's space, with a float grid for each of `grids`. The voxels around the points
/// hold the weighted mean of the points near them, so that sampling at the surface gives the values back. `voxel_m`
/// should be no less than the points' spacing. `notes` become the file's metadata. The same arguments give the same
/// bytes.
std::string encode_volume(const PointColumns& points, std::span<const PointValues> grids, double voxel_m,
                          const Imath::M44d& source_to_model, const Settings& notes = {});

}  // namespace patina
