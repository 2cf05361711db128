#pragma once

#include <functional>
#include <string>
#include <vector>

#include "patina/mesh/mesh.h"

// Tiny meshes with known answers. Each has one part, exact normals, and source UVs that don't overlap. Pass one to
// `make_atlas` and `rasterise`, or write it with `to_obj`.
namespace patina::test {

/// A grid of quads over (u, v) in 0..1, which are its UVs. It faces along cross(d/du, d/dv), and normals are smooth.
Mesh sheet(const std::function<V3f(float u, float v)>& position, int columns, int rows, const std::string& name);

/// Two triangles that face along cross(u_side, v_side).
Mesh quad(const V3f& corner, const V3f& u_side, const V3f& v_side, const std::string& name = "Quad");

/// A square about the Y axis that faces up. u runs along +X, and v along -Z.
Mesh floor(float side, float height = 0, const std::string& name = "Floor");

/// Longitude is u and latitude is v, so it has one seam.
Mesh sphere(const V3f& centre, float radius, int segments = 48, const std::string& name = "Sphere");

/// Six charts, and hard edges.
Mesh box(const V3f& low, const V3f& high, const std::string& name = "Box");

/// A level disc that faces up.
Mesh disc(const V3f& centre, float radius, int segments = 64, const std::string& name = "Disc");

/// An open upright tube that stands on `base`.
Mesh cylinder(const V3f& base, float radius, float height, int segments = 48, const std::string& name = "Cylinder");

/// A groove along Z that opens upward by `degrees`, with its bottom on the Z axis. Each wall is `depth` by `length`.
Mesh wedge(double degrees, float depth, float length, const std::string& name = "Wedge");

/// The shapes as the parts of one mesh. Their UVs are shrunk into the cells of a grid, row by row from (0, 0).
Mesh combined(const std::vector<Mesh>& shapes);

/// The same shape as a part that shelters others and doesn't age.
Mesh as_occluder(Mesh shape);

/// Moved, turned or scaled evenly.
Mesh transformed(Mesh shape, const Imath::M44f& matrix);

/// OBJ text with an object for each part, and with the normals and the source UVs unless they have been cleared.
std::string to_obj(const Mesh& mesh);

}  // namespace patina::test
