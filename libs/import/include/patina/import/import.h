#pragma once

#include <filesystem>
#include <optional>

#include "patina/core/journal.h"
#include "patina/core/parameters.h"
#include "patina/mesh/mesh.h"

namespace patina {

enum class UpAxis { automatic, x, y, z, minus_x, minus_y, minus_z };

/// Whether each instance of a mesh ages by itself, or all as one.
enum class Instances { separate, shared };

/// How a tiling texture lies.
enum class TilePose { wall, roof, floor };

struct ImportOptions {
  UpAxis up = UpAxis::automatic;
  std::optional<double> scale;
  std::optional<Length> model_height;
  int uv_set = 0;
  Instances instances = Instances::separate;
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::vector<std::string> occlude_only;
  std::vector<std::filesystem::path> occluders;
  std::vector<std::filesystem::path> allowed_folders;  ///< see `AssetFolder`

  std::optional<Length> tile;  ///< the file is then an image of a texture set that is this wide, or is empty
  TilePose tile_pose = TilePose::wall;

  void declare(Parameters& p);
};

/// Reads OBJ, PLY, STL, glTF, GLB, FBX, DAE or USD, and mends what it can, with a notice for each kind of repair. Every
/// file that it opens is noted in the journal. The mesh has no atlas yet: `map_uvs` is empty, unless the chosen UV set
/// is not the one that the textures lie on, and then it holds that set. Its triangles all have an area and are sorted
/// by part, and at least one part ages.
Mesh import_mesh(const std::filesystem::path& file, const ImportOptions& options, Journal& journal);

}  // namespace patina
