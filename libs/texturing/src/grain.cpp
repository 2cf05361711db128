// The lines of a texture are found by its structure tensor (Bigün and Granlund 1987).
#include "patina/texturing/grain.h"

#include <Imath/ImathMatrixAlgo.h>

#include "patina/core/disjoint_sets.h"
#include "patina/core/random.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/triangle_plane.h"

namespace patina {
namespace {

Imath::M33d outer_square(const V3d& v) {
  return Imath::outerProduct(v, v);
}

/// Triangles that hang together and face the same axis. All are sums by area.
struct GrainFace {
  double area = 0;
  V3d normal{0};
  V3d centre{0};
  Imath::M33d spread{0.0};
  Imath::M33d gradients{0.0};

  V3f direction() const {
    constexpr double clear_lines = 0.6;  // of the gradients' energy, in one direction
    constexpr double upright_bias = 1.05;
    V3d across(0);
    Imath::M33d matrix = gradients;
    Imath::maxEigenVector(matrix, across);
    const double energy = gradients[0][0] + gradients[1][1] + gradients[2][2];
    if (across.dot(across * gradients) > clear_lines * energy) return V3f(across.cross(normal).normalized());

    matrix = spread - outer_square(centre) / (area + 1e-60);
    matrix[1][1] *= upright_bias;
    V3d along(0);
    Imath::maxEigenVector(matrix, along);
    return V3f(along);
  }
};

/// Of the logarithm of the lightness, over a few of the texture's texels.
V3d lightness_gradient(const Mesh& mesh, const SourceMaterials& source, std::uint32_t t, const V2f& weights,
                       double step_m) {
  const TextureUse& use = mesh.materials[mesh.parts[mesh.triangle_parts[t]].material].base_colour_texture;
  const auto lightness = [&](const V2f& at) {
    return std::log(source.sample(use, TextureScale::colour, t, at, static_cast<float>(step_m)).y + 0.01);
  };
  const TrianglePlane plane(mesh, t);
  const Frame frame(plane.normal);
  V3d gradient(0);
  for (const V3d& axis : {V3d(frame.x), V3d(frame.y)}) {
    const V2f shift = plane.step(V3f(axis * step_m));
    gradient += axis * (lightness(weights + shift) - lightness(weights - shift));
  }
  // One dark knot or nail must not outweigh the grain.
  return gradient / (gradient.length() + 0.05);
}

}  // namespace

std::vector<V3f> grain_directions(const Mesh& mesh, const SourceMaterials& source) {
  constexpr double sample_count = 100'000;
  DisjointSets pieces(mesh.positions.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    pieces.unite(a, b);
    pieces.unite(a, c);
  }

  const double samples_a_m2 = sample_count / ageing_area(mesh);
  std::map<std::pair<std::uint32_t, int>, GrainFace> faces;
  std::vector<const GrainFace*> faces_of_triangles(mesh.triangles.size());
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const V3d facing = area_vector(mesh, t);
    const double area = facing.length();
    if (!ages(mesh, t) || area == 0) continue;
    int axis = 0;
    for (int other = 1; other < 3; ++other)
      axis = std::abs(facing[other]) > 1.01 * std::abs(facing[axis]) ? other : axis;
    GrainFace& face = faces[{pieces.find(mesh.triangles[t][0]), 2 * axis + (facing[axis] < 0 ? 1 : 0)}];
    faces_of_triangles[t] = &face;
    face.area += area;
    face.normal += facing;
    // The middles of its sides give a triangle's second moment exactly.
    for (const V2f& middle : {V2f(0.5F, 0), V2f(0, 0.5F), V2f(0.5F)}) {
      const V3d point(interpolate(mesh.positions, mesh.triangles[t], middle));
      face.centre += point * (area / 3);
      face.spread += outer_square(point) * (area / 3);
    }
    const std::size_t part = mesh.triangle_parts[t];
    if (!mesh.materials[mesh.parts[part].material].base_colour_texture || source.texels_per_metre(part) == 0) continue;
    for (std::uint32_t i = 0; static_cast<double>(i) + random_unit(0, t) < area * samples_a_m2; ++i) {
      const float out = std::sqrt(random_unit(t, 2 * i));
      const float along = random_unit(t, 2 * i + 1);
      face.gradients += outer_square(
          lightness_gradient(mesh, source, t, V2f(along, 1 - along) * out, 1.5 / source.texels_per_metre(part)));
    }
  }

  std::map<const GrainFace*, V3f> directions{{nullptr, V3f(0, 1, 0)}};
  for (const auto& [key, face] : faces) directions[&face] = face.direction();
  std::vector<V3f> grain(mesh.triangles.size());
  std::ranges::transform(faces_of_triangles, grain.begin(), [&](const GrainFace* face) { return directions[face]; });
  return grain;
}

}  // namespace patina
