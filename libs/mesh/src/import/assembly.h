#pragma once

#include "source_file.h"

namespace patina {

enum class Role { ageing, occluding, surrounding };

/// Throws if the placements would take the mesh past the limit of triangles, or past the memory.
void check_size(const SourceFile& source, const std::vector<Placement>& placements, const Mesh& mesh);

/// Appends the placements to a mesh whose `source_to_model` is set, as one part for each object and material. A vertex
/// with no normal gets zero. `source_uvs` gets the set that a part's textures lie on, or else `uv_set`. If the two
/// differ, `map_uvs` gets `uv_set`.
void append_placements(const SourceFile& source, const std::vector<Placement>& placements, Role role, unsigned uv_set,
                       Mesh& mesh, Journal& journal);

}  // namespace patina
