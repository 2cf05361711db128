#pragma once

#include "source_file.h"

namespace patina {

/// A morph target, as changes to the vertices.
struct LooseTarget {
  std::vector<V3f> positions;
  std::vector<V3f> normals;
};

/// Triangles of one material as a format other than glTF gives them. What it doesn't give is empty.
struct LooseMesh {
  std::vector<Triangle> triangles;
  std::vector<V3f> positions;
  std::vector<V3f> normals;
  std::vector<V4f> tangents;
  std::vector<std::vector<V2f>> uv_sets;      ///< V up
  std::vector<std::vector<V4f>> colour_sets;  ///< sRGB, and alpha
  std::map<std::string, Elements> skin;       ///< JOINTS_0, WEIGHTS_0 and so on
  std::vector<LooseTarget> targets;
};

/// Adds the mesh's data to the source's scene, welded and mended so that it is valid glTF, and returns the primitive.
/// That is null if no face is left. `material` is one of the source's, or -1 for none.
Json add_primitive(LooseMesh mesh, int material, SourceFile& source);

}  // namespace patina
