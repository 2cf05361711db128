#pragma once

#include <functional>

#include "gltf_primitives.h"
#include "patina/interchange/export_options.h"

namespace patina {

/// How some of a mesh's parts get new materials.
struct MaterialBinding {
  MapUvs place = MapUvs::shared;
  std::vector<bool> changed_parts;
  std::vector<V2f> tile_offsets;  ///< added to the map's UVs
  /// The number of a material that it has added to the scene. It may give the primitive more attributes.
  std::function<int(const Piece&, MappedPrimitive&)> material;
};

/// Gives the node of each changed part a mesh on the map's UVs. Instances that share their texels share that too.
/// `mesh` must have a scene, which `scene` is a copy of.
void rebind_parts(Scene& scene, const Mesh& mesh, const std::vector<V4f>& map_tangents, const MaterialBinding& binding);

/// Gives a node a child in place of each of its `gpu_instances`, with the mesh of that number.
void replace_gpu_instances(Scene& scene, int node, std::vector<Json> instances, const std::vector<int>& meshes);

/// Turns and scales the whole scene from the source's coordinates.
void move_scene(Scene& scene, const Mesh& mesh, MeshSpace space);

/// Gives a mesh that has no scene one with a node for each object, in the source's coordinates. `parameters` are those
/// of its bake.
Mesh with_flat_scene(Mesh mesh, const Settings& parameters);

}  // namespace patina
