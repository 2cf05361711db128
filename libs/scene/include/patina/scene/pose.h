#pragma once

#include "patina/scene/accessors.h"

// Where a scene's nodes and vertices stand when nothing is animated (glTF 2.0, sections 3.5.3, 3.7.2.2 and 3.7.3).
// Matrices apply as `point * matrix`.
namespace patina {

inline constexpr const char* gpu_instancing = "EXT_mesh_gpu_instancing";

/// From a node's own space to its parent's.
Imath::M44d node_matrix(const Json& node);

/// Gives a node that matrix, which may not shear, as a translation, a rotation and a scale.
void set_node_matrix(Json& node, const Imath::M44d& matrix);

/// The node's GPU instances, as nodes that would be its children. Empty if it has none.
std::vector<Json> gpu_instances(const Scene& scene, const Json& node);

/// The places of all nodes.
struct Pose {
  std::vector<int> parents;  ///< -1 for none
  std::vector<Imath::M44d> to_scene;

  Pose() = default;
  /// Throws unless the nodes form trees.
  explicit Pose(const Scene& scene);
};

/// Where the vertices of a primitive go: all by one matrix, or by their joints.
class VertexMatrices {
 public:
  /// `instance` is the matrix of a GPU instance. `onward` follows the rest.
  VertexMatrices(const Scene& scene, const Pose& pose, int node, const Json& primitive, const Imath::M44d& instance,
                 const Imath::M44d& onward);

  const Imath::M44d& operator[](std::size_t vertex) const { return matrices_[matrices_.size() == 1 ? 0 : vertex]; }

  /// Whether it turns the primitive inside out.
  bool is_mirrored() const;
  /// Unit, or zero if there is no such direction.
  V3f normal(std::size_t vertex, const V3f& local) const;
  V4f tangent(std::size_t vertex, const V4f& local) const;
  /// The other way.
  V3f local_normal(std::size_t vertex, const V3f& placed) const;
  V4f local_tangent(std::size_t vertex, const V4f& placed) const;

 private:
  std::vector<Imath::M44d> matrices_;
};

/// An attribute of a node's primitive, with the morph targets at their default weights. Empty if it has none.
std::vector<V4f> morphed_attribute(const Scene& scene, int node, const Json& primitive, const char* name,
                                   float fill = 0);

}  // namespace patina
