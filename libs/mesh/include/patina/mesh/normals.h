#pragma once

#include "patina/mesh/mesh.h"

namespace patina {

/// Gives a normal to each vertex whose own is zero, or to all if the mesh has none. It is smooth across an edge unless
/// that is a crease, where the vertices are split.
void fill_normals(Mesh& mesh);

/// For each vertex, the unit direction in which u rises, at right angles to the normal. The bitangent, along which v
/// rises, is cross(normal, xyz) * w. This is glTF's TANGENT, for normal maps with green up. `uvs` is one of the mesh's
/// two sets. Faces are weighted by their angles, as in MikkTSpace.
std::vector<V4f> vertex_tangents(const Mesh& mesh, const std::vector<V2f>& uvs);

}  // namespace patina
