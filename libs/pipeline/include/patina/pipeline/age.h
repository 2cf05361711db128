#pragma once

#include "patina/pipeline/export.h"
#include "patina/pipeline/grow.h"
#include "patina/pipeline/preprocess.h"
#include "patina/pipeline/render.h"

namespace patina {

/// Every stage, from a mesh to a picture and a GLB. The stages' own inputs and outputs are ignored.
struct AgeJob {
  std::filesystem::path input;   ///< a mesh; with --tile, an image of a texture set, or empty
  std::filesystem::path output;  ///< a folder, or a .png or .exr picture, beside which the other files go
  PreprocessJob preprocess;
  GrowJob grow;  ///< with no recipe, part, base or step, the recipe is copper
  RenderJob render;
  ExportJob export_asset;
  bool no_picture = false;
  bool no_glb = false;
  bool overwrite = false;  ///< even what was made from another mesh

  /// All flags but the input and -o.
  void declare(Parameters& p);
};

/// What `age` wrote. For statue.obj and a folder: statue.surface.exr, and statue.aged.exr, .png and .glb.
struct AgedFiles {
  std::filesystem::path surface_map;
  std::filesystem::path thickness_map;
  std::filesystem::path picture;  ///< empty with `no_picture`
  std::filesystem::path glb;      ///< empty with `no_glb`
  /// With --tile there is no picture and no GLB, but a texture set in this folder.
  std::filesystem::path textures{};
};

/// Runs the stages in memory, and gives the bytes that their own programs would, except that a part which no recipe
/// touches takes no texels. Mistakes in the options stop it before the bake, and its files appear all together.
AgedFiles age(const AgeJob& job, Journal& journal);

}  // namespace patina
