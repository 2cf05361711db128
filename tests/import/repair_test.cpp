#include <gmock/gmock.h>

#include "patina/mesh/normals.h"
#include "patina/mesh/topology.h"
#include "support/imported.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

Mesh inside_out(Mesh mesh) {
  for (Triangle& triangle : mesh.triangles) std::swap(triangle[0], triangle[1]);
  for (V3f& normal : mesh.normals) normal = -normal;
  return mesh;
}

Imported through_obj(const Mesh& mesh, const std::string& more_lines = "") {
  return import_bytes("a.obj", to_obj(mesh) + more_lines);
}

TEST(Repair, AnInsideOutSolidIsTurned) {
  const Imported ball = through_obj(inside_out(sphere({0, 0, 0}, 1, 12)));
  EXPECT_GT(ball.volume(), 3);
  EXPECT_THAT(ball.said, HasSubstr("turned 1 inside-out piece"));
  for (std::size_t i = 0; i < ball.mesh.normals.size(); ++i) {
    EXPECT_GT(ball.mesh.normals[i].dot(ball.mesh.positions[i]), 0.99F);
  }
}

TEST(Repair, AStrayFaceFollowsTheRest) {
  Mesh brick = bare_brick();
  std::swap(brick.triangles[0][0], brick.triangles[0][1]);
  const Imported mended = through_obj(transformed(brick, Imath::M44f().setTranslation(V3f(1))));
  EXPECT_NEAR(mended.volume(), 6, 1e-9);
  EXPECT_THAT(mended.said, HasSubstr("turned round 1 face"));
}

TEST(Repair, ACavityAndAnOpenSheetKeepTheirSide) {
  EXPECT_NEAR(through_obj(combined({box(V3f(0), V3f(3)), inside_out(box(V3f(1), V3f(2)))})).volume(), 26, 1e-9);
  EXPECT_LT(area_vector(through_obj(inside_out(floor(1, 5))).mesh, 0).y, 0);
}

TEST(Repair, BadFacesAreDroppedWithANotice) {
  const Imported brick =
      through_obj(bare_brick(), "v nan 0 0\nv 1.#INF 0 0\nf 1 2 -1\nf 1 2 -2\nf 1 1 2\nf 1 2 4\nf 2 4 1\n");
  EXPECT_EQ(brick.mesh.triangles.size(), 12U);
  EXPECT_NEAR(brick.volume(), 6, 1e-9);
  EXPECT_THAT(brick.said, HasSubstr("dropped 2 faces with NaN or infinite positions"));
  EXPECT_THAT(brick.said, HasSubstr("dropped 1 face with no area"));
  EXPECT_THAT(brick.said, HasSubstr("dropped 2 faces lying doubled"));
}

TEST(Repair, BothSidesOfATwoSidedFaceAreKeptAndParted) {
  // The two sides are cut along different diagonals.
  const std::string points = "o Sign\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
  const std::string front = "usemtl Front\nf 1 2 3\nf 1 3 4\n";
  const std::string back = "usemtl Back\nf 4 3 2\nf 4 2 1\n";
  for (const std::string& faces : {front + back, back + front}) {
    const Mesh sign = import_bytes("a.obj", points + faces).mesh;
    ASSERT_EQ(sign.triangles.size(), 4U);
    for (std::size_t t = 0; t < 4; ++t) {
      const SourceMaterial& material = sign.materials[sign.parts[sign.triangle_parts[t]].material];
      const float side = material.name == "Front" ? 1 : -1;
      EXPECT_FALSE(material.double_sided);
      for (const std::uint32_t vertex : sign.triangles[t]) {
        EXPECT_EQ(sign.normals[vertex], V3f(0, 0, side));
        EXPECT_THAT(sign.positions[vertex].z * side, testing::AllOf(testing::Gt(0), testing::Lt(2e-5F)));
      }
    }
  }
}

TEST(Repair, ATwoSidedBoxIsTwoClosedShells) {
  const Mesh both = combined({inside_out(bare_brick()), bare_brick()});
  const Imported shells = through_obj(both);
  EXPECT_THAT(opposite_edges(welded_triangles(shells.mesh), EdgeMatch::sole_neighbour),
              testing::Each(testing::Ne(no_edge)));
  EXPECT_THAT(shells.volume(), testing::AllOf(testing::Gt(0), testing::Lt(1e-3)));
}

TEST(Repair, AFinOnAnEdgeIsKept) {
  const Imported finned = through_obj(bare_brick(), "v -1 0 0\nf 1 2 -1\n");
  EXPECT_EQ(finned.mesh.triangles.size(), 13U);
  EXPECT_NEAR(finned.volume(), 6, 1e-9);
}

TEST(Repair, CracksFromRoundingAreClosed) {
  Mesh brick = bare_brick();
  for (int i = 0; i < 4; ++i) brick.positions[i].x -= 1e-6F;
  EXPECT_THAT(opposite_edges(welded_triangles(through_obj(brick).mesh)), testing::Each(testing::Ne(no_edge)));
}

TEST(Normals, MissingOnesAreSmoothOnACurve) {
  Mesh ball = sphere({0, 0, 0}, 1, 24);
  ball.normals.clear();
  fill_normals(ball);
  for (std::size_t i = 0; i < ball.normals.size(); ++i) EXPECT_GT(ball.normals[i].dot(ball.positions[i]), 0.999F);
}

TEST(Normals, TangentsSplitAtAMirrorLine) {
  Mesh wall = sheet([](float u, float v) { return V3f(u, v, 0); }, 2, 1, "Wall");
  for (V2f& uv : wall.source_uvs) uv.x = std::abs(uv.x - 0.5F);
  split_at_mirrors(wall, wall.source_uvs);
  const std::vector<V4f> tangents = vertex_tangents(wall, wall.source_uvs);
  for (const Triangle& triangle : wall.triangles) {
    const float side = interpolate(wall.positions, triangle, V2f(0.3F)).x < 0.5F ? -1 : 1;
    for (const std::uint32_t vertex : triangle) EXPECT_EQ(tangents[vertex], V4f(side, 0, 0, side));
  }
}

TEST(Normals, TangentsFollowUAndKnowAMirroredIsland) {
  Mesh wall = quad({0, 0, 0}, {2, 0, 0}, {0, 1, 0});
  EXPECT_EQ(vertex_tangents(wall, wall.source_uvs)[0], V4f(1, 0, 0, 1));
  for (V2f& uv : wall.source_uvs) uv.x = 1 - uv.x;
  EXPECT_EQ(vertex_tangents(wall, wall.source_uvs)[0], V4f(-1, 0, 0, -1));
}

}  // namespace
}  // namespace patina::test
