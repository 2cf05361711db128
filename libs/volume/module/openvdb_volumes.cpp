#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <openvdb/tools/Interpolation.h>

#include <fstream>
#include <sstream>

#include "patina/core/error.h"
#include "patina/core/hash.h"
#include "patina/core/parallel.h"
#include "volume_module.h"

namespace patina {
namespace {

openvdb::Vec3d source_point(const PointColumns& points, std::size_t i, const Imath::M44d& model_to_source) {
  const V3d p = V3d(points[0][i], points[1][i], points[2][i]) * model_to_source;
  return {p.x, p.y, p.z};
}

openvdb::GridPtrVec read_grids(const std::filesystem::path& file) {
  openvdb::initialize();
  // OpenVDB doesn't check its reads, and would take a truncated file's missing bytes as data.
  std::ifstream bytes(file, std::ios::binary);
  bytes.exceptions(std::ios::failbit | std::ios::badbit);
  try {
    return *openvdb::io::Stream(bytes, false).getGrids();
  } catch (const std::ios::failure&) {
    fail("{}: the volume ends too soon; save or copy it again", file.string());
  } catch (const std::exception& error) {
    fail("{}: can't be read as an OpenVDB volume ({})", file.string(), error.what());
  }
}

openvdb::FloatGrid::Ptr choose_grid(const std::filesystem::path& file, const std::string& name) {
  const openvdb::GridPtrVec grids = read_grids(file);
  if (grids.empty()) fail("{}: the volume has no grids", file.string());
  openvdb::GridBase::Ptr chosen = openvdb::findGridByName(grids, name.empty() ? "density" : name);
  if (!chosen && name.empty()) chosen = grids.front();
  if (!chosen) {
    std::vector<std::string> names;
    names.reserve(grids.size());
    for (const auto& grid : grids) names.push_back(grid->getName());
    fail("{}: {}", file.string(), unknown_name("grid", name, names));
  }
  auto floats = openvdb::gridPtrCast<openvdb::FloatGrid>(chosen);
  if (!floats) {
    fail("{}: grid '{}' holds {} values; save it as float", file.string(), chosen->getName(), chosen->valueType());
  }
  return floats;
}

/// Adds each point's value to the eight voxels around it, by its trilinear weights.
template <class Value>
void scatter(openvdb::FloatGrid& grid, const std::vector<openvdb::Vec3s>& voxel_points, const Value& value) {
  // A point on a voxel's face still gives the far voxels a value.
  constexpr float least_weight = 1e-6F;
  auto voxels = grid.getUnsafeAccessor();
  for (std::size_t i = 0; i < voxel_points.size(); ++i) {
    const openvdb::Vec3s& point = voxel_points[i];
    for_each_corner({point.x(), point.y(), point.z()}, [&](const Imath::V3i& voxel, float weight) {
      voxels.modifyValue({voxel.x, voxel.y, voxel.z}, [&](float& sum) { sum += (weight + least_weight) * value(i); });
    });
  }
}

/// `io::File` writes the offsets that let a reader load one grid alone, but only to a named file.
struct SeekableArchive : openvdb::io::Archive {
  std::string encode(const openvdb::GridCPtrVec& grids, const Settings& notes) const {
    openvdb::MetaMap metadata;
    for (const auto& [name, text] : notes) metadata.insertMeta(name, openvdb::StringMetadata(text));
    std::ostringstream bytes(std::ios::binary);
    Archive::write(bytes, grids, true, metadata);
    return std::move(bytes).str();
  }
};

/// The header's UUID is random. This puts one made from the content in its place.
void replace_tag(std::string& bytes, const std::string& tag) {
  const std::size_t start = bytes.find(tag);
  const std::string hash = hash_bytes(std::string_view(bytes).substr(start + tag.size()));
  auto digit = hash.begin();
  for (std::size_t i = 0; i < tag.size(); ++i) {
    if (tag[i] != '-') bytes[start + i] = *digit++;
  }
}

}  // namespace

void patina_sample_volume(const std::filesystem::path& file, const std::string& grid, const PointColumns& points,
                          const Imath::M44d& source_to_model, const Journal* job, std::span<float> values) {
  const CancellationScope scope(job);
  const openvdb::FloatGrid::Ptr volume = choose_grid(file, grid);
  const bool is_level_set = volume->getGridClass() == openvdb::GRID_LEVEL_SET;
  const auto half_voxel = static_cast<float>(volume->voxelSize()[0] / 2);
  const Imath::M44d model_to_source = source_to_model.inverse();

  parallel_blocks(values.size(), 4096, [&](std::size_t begin, std::size_t end) {
    const auto voxels = volume->getConstUnsafeAccessor();
    for (std::size_t i = begin; i < end; ++i) {
      const float value =
          openvdb::tools::BoxSampler::sample(voxels, volume->worldToIndex(source_point(points, i, model_to_source)));
      values[i] = is_level_set ? smoothstep(half_voxel, -half_voxel, value) : value;
    }
  });
}

void patina_encode_volume(const PointColumns& points, std::span<const PointValues> grids, double voxel_m,
                          const Imath::M44d& source_to_model, const Settings& notes, const Journal* job,
                          std::string& bytes) {
  const CancellationScope scope(job);
  openvdb::initialize();
  const Imath::M44d model_to_source = source_to_model.inverse();
  const double voxel = voxel_m * std::cbrt(std::abs(model_to_source.determinant()));
  // Voxels are counted from the model's origin, since a far-off source would overflow their indices.
  const V3d origin = model_to_source.translation();
  const auto transform = openvdb::math::Transform::createLinearTransform(voxel);
  transform->postTranslate({origin.x, origin.y, origin.z});

  std::vector<openvdb::Vec3s> voxel_points(points[0].size());
  parallel_for(voxel_points.size(), [&](std::size_t i) {
    voxel_points[i] = transform->worldToIndex(source_point(points, i, model_to_source));
  });
  openvdb::FloatGrid weights;
  scatter(weights, voxel_points, [](std::size_t) { return 1.0F; });

  openvdb::GridCPtrVec means(grids.size());
  const auto average = [&](std::size_t g) {
    const openvdb::FloatGrid::Ptr grid = openvdb::FloatGrid::create();
    scatter(*grid, voxel_points, [&](std::size_t i) { return grids[g].values[i]; });
    const auto weight = weights.getConstUnsafeAccessor();
    for (auto sum = grid->beginValueOn(); sum; ++sum) sum.setValue(*sum / weight.getValue(sum.getCoord()));
    grid->setName(grids[g].name);
    grid->setTransform(transform);
    grid->setGridClass(openvdb::GRID_FOG_VOLUME);
    means[g] = grid;
  };
  parallel_for(grids.size(), average, 1);

  const SeekableArchive archive;
  bytes = archive.encode(means, notes);
  replace_tag(bytes, archive.getUniqueTag());
}

}  // namespace patina
