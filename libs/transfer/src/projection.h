#pragma once

#include "part_match.h"
#include "patina/shading/evaluator.h"

namespace patina {

/// Where the target's sites are on the source.
struct Projection {
  /// With the target's texel as the footprint. The triangle is `no_triangle` for a site that lies on nothing.
  std::vector<SurfacePatch> patches;
  /// What the source's shape adds to the target's normal, in the target's model space. Empty if all parts are twins.
  std::vector<V3f> tilts;
};

struct EvaluatedMesh : MappedMesh {
  Evaluator evaluator;

  EvaluatedMesh(MappedMesh mapped, Journal& journal) : MappedMesh(mapped), evaluator(map, mesh, journal) {}
};

/// `tracer` is the source's.
Projection project_sites(const EvaluatedMesh& source, const MeshTracer& tracer, const EvaluatedMesh& target,
                         const MeshMatch& match);

}  // namespace patina
