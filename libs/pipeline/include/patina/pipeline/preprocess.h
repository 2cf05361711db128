#pragma once

#include "patina/bake/bake.h"
#include "patina/mesh/import.h"

namespace patina {

struct PreprocessJob {
  std::filesystem::path input;   ///< a mesh
  std::filesystem::path output;  ///< a surface map
  ImportOptions import;
  AtlasOptions atlas;
  BakeOptions bake;

  void declare(Parameters& p);
};

/// A prepared mesh and its surface map, as they would be read back from their files.
struct PreparedSurface {
  Mesh mesh;
  SurfaceMap map;
};

/// Called once the parts and the bounds are known, so that a later stage can refuse a job before the slow work.
using HeaderCheck = std::function<void(const SurfaceHeader&)>;

/// Imports, unwraps and bakes `job.input`, and writes nothing.
PreparedSurface prepare_surface(const PreprocessJob& job, Journal& journal, const HeaderCheck& before_baking = {});

/// Writes `job.output`, with the prepared mesh beside it.
void preprocess(const PreprocessJob& job, Journal& journal, const HeaderCheck& before_baking = {});

}  // namespace patina
