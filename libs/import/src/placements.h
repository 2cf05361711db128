#pragma once

#include "source_file.h"

namespace patina {

/// A primitive of triangles, in one of the places where it stands.
struct Placement {
  int node = 0;
  int instance = -1;  ///< among the node's GPU instances
  int primitive = 0;
  Imath::M44d instance_matrix{};
  std::string object{};              ///< no other object's
  std::vector<std::string> names{};  ///< as the file has them: of its object, then of the groups above that
  std::string material{};
  bool is_hidden = false;
};

/// Those of the source's default scene. Throws if there is none.
std::vector<Placement> find_placements(const SourceFile& source, Journal& journal);

const Json& primitive_of(const Scene& scene, const Placement& placement);

/// Takes the primitives of `removed` out of the scene, and renumbers `kept` to fit.
void remove_placements(Scene& scene, const std::vector<Placement>& removed, std::vector<Placement>& kept);

}  // namespace patina
