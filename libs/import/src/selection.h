#pragma once

#include <set>

#include "placements.h"

namespace patina {

/// By Godot's suffixes and Unreal's prefixes. Unreal's hull is named after its mesh, as UCX_Rock_01 after Rock or
/// Rock_LOD0, which tells it from a pistol's USP_Slide. `objects` are in lower case.
bool is_hull_among(const std::set<std::string>& objects, const Placement& placement);

struct LevelOfDetail {
  std::string model;
  int level = 0;
};

/// From a name such as "Rock_LOD2".
std::optional<LevelOfDetail> level_of_detail(const Placement& placement);

struct Selection {
  std::vector<Placement> ageing;  ///< never empty
  std::vector<Placement> occluding;
};

/// Applies --include, --exclude and --occlude-only, and passes over collision hulls, lower levels of detail and hidden
/// objects. What is excluded leaves the source's scene, and what is passed over stays in it.
Selection select_parts(SourceFile& source, const ImportOptions& options, Journal& journal);

}  // namespace patina
