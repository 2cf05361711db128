#pragma once

#include "patina/shape/worn_shape.h"

namespace patina {

/// A piece of one of the model's triangles, or a flake that has come off it.
struct Facet {
  std::uint32_t triangle = 0;
  std::array<V2f, 3> corners{V2f(0, 0), V2f(1, 0), V2f(0, 1)};  ///< their weights in it
  bool has_fallen = false;                                      ///< so it is whole, though it came from a hole
  bool may_be_holed = true;

  V2f weights(const V2f& own) const {
    return corners[0] + (corners[1] - corners[0]) * own.x + (corners[2] - corners[0]) * own.y;
  }
};

/// The model cut into facets. They share their vertices wherever they meet, whatever their UVs and normals.
struct WornMesh {
  std::vector<V3f> positions;
  /// By vertex: a normal, and in w how far it replaces that of the model's triangle.
  std::vector<V4f> normals;
  std::vector<Triangle> triangles;
  std::vector<Facet> facets;  ///< by triangle
  /// By vertex, what sagging does to the normals there, as `normal * turn`. Empty if it doesn't sag.
  std::vector<Imath::M33f> turns{};
};

/// How finely a shape is wanted, from place to place.
struct ViewDetail {
  /// The width of a pixel at its nearest in a ball, or infinity if the ball is out of view.
  std::function<float(const V3f& centre, float radius_m)> pixel_m;
  /// Whether a point is hidden by something that is more than `slack_m` in front of it. It may be empty.
  std::function<bool(const V3f& point, float slack_m)> is_hidden{};
  /// In view or not.
  float longest_edge_m = std::numeric_limits<float>::infinity();
};

/// Facets of a few pixels, which hold at any age.
struct Tessellation {
  static constexpr float longest_edge_pixels = 6;

  WornMesh mesh;  ///< as new. Its normals are unit vectors, with no share
  /// Where each vertex is on the model. One that stays where it is has no footprint.
  std::vector<SurfacePatch> patches;
};

/// Leaves out its last halvings if they would add more than `most_added` facets.
Tessellation tessellate(const Mesh& mesh, const ViewDetail& detail, std::size_t most_added);

/// The model's own triangles, each as one facet.
WornMesh as_facets(const Mesh& mesh);

/// Moves each vertex by its height and its rounding, both times `strength`, and leaves out the limbs that have snapped.
WornMesh displace(const Tessellation& tessellation, const WornShape& shape, float strength = 1);

/// The flakes that curl up where a coat with a lip meets a wound, as far as they are some pixels long. Of more than
/// `most_triangles`, the largest are kept. `strength` is that of the displacement that they stand on.
WornMesh flakes_of(const WornShape& shape, const ViewDetail& detail, std::size_t most_triangles, float strength = 1);

/// The scraps that have fallen from its walls, on a ground under its lowest point.
WornMesh debris_of(const WornShape& shape);

/// `more` has no turns of its own.
void add_facets(WornMesh& mesh, const WornMesh& more);

/// Facets no longer than this can follow the model as it sags.
float sagging_edge_m(const Mesh& mesh);

/// Lets displaced facets and flakes sink and crumple as the shape has.
WornMesh sagged(WornMesh worn, const WornShape& shape);

/// For rays: without the facets that are all hole, and with `may_be_holed` cleared on those that are far from any.
WornMesh sifted(WornMesh worn, const WornShape& shape);

}  // namespace patina
