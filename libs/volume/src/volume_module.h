#pragma once

#include "patina/volume/volume_file.h"

// OpenVDB takes 50 ms to load, which every run would pay. These are those of volume_file.h.
namespace patina {

extern "C" void patina_sample_volume(const std::filesystem::path& file, const std::string& grid,
                                     const PointColumns& points, const Imath::M44d& source_to_model, const Journal* job,
                                     std::span<float> values);

extern "C" void patina_encode_volume(const PointColumns& points, std::span<const PointValues> grids, double voxel_m,
                                     const Imath::M44d& source_to_model, const Settings& notes, const Journal* job,
                                     std::string& bytes);

}  // namespace patina
