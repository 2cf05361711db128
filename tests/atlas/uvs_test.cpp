#include <gmock/gmock.h>

#include "mapped.h"
#include "patina/picture/image_files.h"
#include "support/scratch.h"
#include "support/shapes.h"

namespace patina::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

/// Two floors, each with a material of its own. The first's UVs are 0..1, and the second's are that times `scale`
/// plus `offset`.
Mesh two_floors(const V2f& scale, const V2f& offset) {
  Mesh mesh = combined({floor(1, 0, "Low"), floor(1, 1, "High")});
  const std::vector<V2f> uvs = floor(1).source_uvs;
  for (int i = 0; i < 4; ++i) {
    mesh.source_uvs[i] = uvs[i];
    mesh.source_uvs[4 + i] = uvs[i] * scale + offset;
  }
  mesh.materials.assign(2, {});
  mesh.materials[0].name = "Oak/old";
  mesh.materials[1].name = "Iron";
  mesh.parts[1].material = 1;
  return mesh;
}

Mesh floor_with_uvs(float scale, float offset) {
  Mesh mesh = floor(1);
  for (V2f& uv : mesh.source_uvs) uv = uv * scale + V2f(offset);
  return mesh;
}

TEST(Uvs, UsableOnesAreKeptExactly) {
  const Mapped mapped(sphere({0, 0, 0}, 1));
  EXPECT_TRUE(mapped.atlas.kept_uvs);
  EXPECT_EQ(mapped.mesh.map_uvs, mapped.mesh.source_uvs);
  EXPECT_EQ(mapped.said, "kept the mesh's own UVs\n");
}

TEST(Uvs, StackedOrMirroredOnesAreReplacedWithANotice) {
  for (const Mesh& mesh : {two_floors({1, 1}, {0, 0}), two_floors({-1, 1}, {1, 0})}) {
    const Mapped mapped(mesh);
    EXPECT_FALSE(mapped.atlas.kept_uvs);
    EXPECT_THAT(mapped.said, HasSubstr("overlap on 100%"));
    EXPECT_THAT(mapped.said, HasSubstr("--texture-sets would keep the layouts of 2 of the 2"));
    EXPECT_EQ(mapped.overlaps(), 0);
  }
}

TEST(Uvs, AreJudgedByAreaAndNotByPresence) {
  EXPECT_THAT(Mapped(floor_with_uvs(0, 0.5F)).said, HasSubstr("the UVs have no area: unwrapped"));
  EXPECT_THAT(Mapped(two_floors({0, 0}, {0, 0})).said, HasSubstr("no area on 50% of the surface"));
  EXPECT_THAT(Mapped(floor_with_uvs(0.05F, 0)).said, HasSubstr("cover only"));
}

TEST(Uvs, UdimTilesAreKept) {
  const Mapped mapped(two_floors({1, 1}, {2, 1}));
  EXPECT_TRUE(mapped.atlas.kept_uvs);
  EXPECT_THAT(mapped.atlas.tiles, ElementsAre(Field(&Tile::udim, 1001), Field(&Tile::udim, 1013)));
  EXPECT_THAT(mapped.mesh.triangle_tiles, ElementsAre(0, 0, 1, 1));
  EXPECT_EQ(mapped.mesh.map_uvs.back() + V2f(2, 1), mapped.mesh.source_uvs.back());
}

TEST(Uvs, AnIslandMayStrayALittleOverItsUdimTile) {
  EXPECT_THAT(Mapped(two_floors({1, 1}, {1, 0.01F})).said, HasSubstr("on 2 UDIM tiles"));
  EXPECT_THAT(Mapped(two_floors({1, 1}, {1, 0.2F})).said, HasSubstr("the UVs tile"));
}

TEST(Uvs, ASlightOvershootIsFittedIn) {
  const Mapped mapped(floor_with_uvs(1.04F, -0.05F));
  EXPECT_THAT(mapped.said, HasSubstr("overshoot"));
  EXPECT_FALSE(mapped.atlas.kept_uvs);
  EXPECT_NEAR(mapped.cover(), 1, 1e-5);
}

TEST(Uvs, TilingOnesStayBesideTheNewOnes) {
  Mesh fine = sheet([](float u, float v) { return V3f(u, v, 0); }, 151, 1, "Wall");
  for (V2f& uv : fine.source_uvs) uv.x *= 2;
  for (const Mesh& mesh : {floor_with_uvs(2, 0), fine}) {
    const Mapped mapped(mesh);
    EXPECT_THAT(mapped.said, HasSubstr("the UVs tile"));
    EXPECT_EQ(mapped.atlas.tiles.size(), 1U);
    EXPECT_THAT(mapped.mesh.source_uvs, testing::Contains(V2f(2, 0)));
  }
}

TEST(Uvs, EachMaterialCanKeepItsOwnLayout) {
  AtlasOptions options = at_resolution(32);
  options.texture_sets = true;
  const Mapped mapped(two_floors({1, 1}, {0, 0}), options);
  EXPECT_TRUE(mapped.atlas.kept_uvs);
  EXPECT_THAT(mapped.atlas.tiles, ElementsAre(Field(&Tile::texture_set, "Oak_old"), Field(&Tile::texture_set, "Iron")));
}

TEST(Uvs, TheUserCanOverruleTheJudgement) {
  EXPECT_FALSE(Mapped(floor(1), at_resolution(32, Unwrap::always)).atlas.kept_uvs);
  Mesh floors = two_floors({1, 1}, {0, 0});
  const Mapped apart(floors, at_resolution(32, Unwrap::never));
  EXPECT_TRUE(apart.atlas.kept_uvs);
  EXPECT_EQ(apart.atlas.tiles.size(), 2) << "one material would be painted as the other";
  floors.parts[1].material = 0;
  const Mapped stacked(floors, at_resolution(32, Unwrap::never));
  EXPECT_TRUE(stacked.atlas.kept_uvs);
  EXPECT_THAT(stacked.said, HasSubstr("age alike, as their mean"));
  EXPECT_THAT(error_of([] { return Mapped(floor_with_uvs(0, 0), at_resolution(32, Unwrap::never)); }),
              HasSubstr("nothing to keep"));
}

TEST(Uvs, ATexelSizeSetsTheResolution) {
  AtlasOptions options;
  options.texel_size = Length{0.01};
  EXPECT_EQ(Mapped(floor(2), options).atlas.tiles[0].width, 200);
  options.unwrap = Unwrap::always;
  const Mapped ball(sphere({0, 0, 0}, 1), options);
  EXPECT_NEAR(std::sqrt(ageing_area(ball.mesh) / ball.cover()) / ball.atlas.tiles[0].width, 0.0095, 0.0006);
}

TEST(Uvs, AMapPastTheLimitsIsRefused) {
  AtlasOptions options;
  options.texel_size = Length{1e-6};
  EXPECT_THAT(error_of([&] { return Mapped(floor(2), options); }), HasSubstr("the limit is 16384"));
  options.resolution = 64;
  EXPECT_THROW(Mapped(floor(2), options), UsageError);

  Mesh many = combined(std::vector<Mesh>(max_tiles + 1, floor(1)));
  many.materials.resize(many.parts.size());
  for (int part = 0; part <= max_tiles; ++part) many.parts[part].material = part;
  options = at_resolution(16);
  options.texture_sets = true;
  EXPECT_THAT(error_of([&] { return Mapped(many, options); }), HasSubstr("257 tiles, and the limit is 256"));
}

TEST(OwnUvs, ASlightOverlapKeepsThem) {
  for (const auto& [side, is_kept] : {std::pair(0.07F, true), {0.3F, false}}) {
    Mesh mesh = combined({floor(1), floor(side, 1, "Label")});
    for (std::size_t i = 0; i < 4; ++i) mesh.source_uvs[4 + i] = V2f(0.1F) + mesh.source_uvs[i] * side;
    EXPECT_EQ(Mapped(mesh).atlas.kept_uvs, is_kept) << side;
  }
}

TEST(OwnUvs, TexturesTooFineForOneMapGetSeveral) {
  // Both lie on the whole of one image of 4096².
  Mesh mesh = combined({floor(1), floor(1, 1, "Upper")});
  for (std::size_t i = 0; i < 8; ++i) mesh.source_uvs[i] = floor(1).source_uvs[i % 4];
  mesh.textures.push_back({"a.png", encode_png(Image(4096, 4096, 1))});
  for (SourceMaterial& material : mesh.materials) material.base_colour_texture.texture = 0;
  mesh.parts[1].material = 0;
  const Mapped one_material(mesh);
  EXPECT_EQ(one_material.atlas.tiles.size(), 2);
  EXPECT_NE(one_material.mesh.triangle_tiles[0], one_material.mesh.triangle_tiles[2]);

  mesh.parts[1].material = 1;
  mesh.materials.resize(2, SourceMaterial(mesh.materials[0]));
  const Mapped two_materials(mesh);
  EXPECT_EQ(two_materials.atlas.tiles.size(), 2);
  EXPECT_TRUE(two_materials.atlas.kept_uvs);

  mesh.textures[0].bytes = encode_png(Image(1024, 1024, 1));
  EXPECT_EQ(Mapped(mesh).atlas.tiles.size(), 1);
}

}  // namespace
}  // namespace patina::test
