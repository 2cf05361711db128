#pragma once

#include <Imath/ImathBox.h>

#include "placements.h"

namespace patina {

enum class Role { ageing, occluding, surrounding };

/// Throws if the placements would take the mesh past the limit of triangles, or past the memory.
void check_size(const Scene& scene, const std::vector<Placement>& placements, const Mesh& mesh);

/// Of the faces' corners that are finite, in their default pose, after `onward`.
Imath::Box3d face_bounds(const Scene& scene, const std::vector<Placement>& placements, const Imath::M44d& onward);

/// Moves the source's materials and textures to the end of the mesh's. Returns the number of the first material.
int take_materials(SourceFile& source, Mesh& mesh);

struct Assembly {
  Role role = Role::ageing;
  Imath::M44d to_model;
  int first_material = 0;
  int uv_set = 0;  ///< that the maps are to lie on
  bool shares_instances = false;
};

/// Appends the placements to a mesh, as one part for each object and material. A vertex with no normal gets zero.
/// `source_uvs` gets the set that a part's textures lie on, or else `uv_set`. If the two differ, `map_uvs` gets
/// `uv_set`.
void append_placements(const Scene& scene, const std::vector<Placement>& placements, const Assembly& assembly,
                       Mesh& mesh);

}  // namespace patina
