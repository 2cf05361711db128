#include <gmock/gmock.h>

#include "mapped.h"
#include "patina/core/disjoint_sets.h"
#include "support/shapes.h"

namespace patina::test {
namespace {

Raster raster_of(const Mesh& mesh, int resolution, Unwrap unwrap = Unwrap::automatic) {
  const Mapped mapped(mesh, at_resolution(resolution, unwrap));
  return rasterise(mapped.mesh, mapped.atlas);
}

V3f site_position(const SurfaceMap& map, std::size_t site) {
  const auto axes = map.vectors("position");
  return {axes[0][site], axes[1][site], axes[2][site]};
}

/// How many pieces the joins and the links leave.
std::size_t piece_count(const SurfaceMap& map) {
  DisjointSets pieces(map.site_count());
  for (std::size_t tile = 0; tile < map.layout->tiles.size(); ++tile) {
    const std::vector<Site> sites = covered_sites(*map.layout, tile);
    for (Site site = map.layout->first_sites[tile]; site < map.layout->first_sites[tile + 1]; ++site) {
      const std::uint32_t texel = map.layout->texels[site];
      if ((map.joins[site] & joins_right) != 0) pieces.unite(site, sites[texel + 1]);
      if ((map.joins[site] & joins_below) != 0) pieces.unite(site, sites[texel + map.layout->tiles[tile].width]);
      if (map.links[site] != no_site) pieces.unite(site, map.links[site]);
    }
  }
  std::size_t count = 0;
  for (Site site = 0; site < map.site_count(); ++site) count += pieces.find(site) == site ? 1 : 0;
  return count;
}

TEST(Rasterise, TheFirstRowIsAtTheTopOfTheUvs) {
  const SurfaceMap map = raster_of(quad({0, 0, 0}, {16, 0, 0}, {0, 32, 0}), 16).map;
  ASSERT_EQ(map.site_count(), 256U);
  EXPECT_TRUE(site_position(map, 3).equalWithAbsError({3.5F, 31, 0}, 1e-5F));
  EXPECT_NEAR(map.channel("uv.V")[3], 31.0 / 32, 1e-6);
  EXPECT_THAT(map.channel("area.Y"), testing::Each(testing::FloatNear(2, 1e-5F)));
}

TEST(Rasterise, AColourAtAnyCornerGivesAPartALookOfItsOwn) {
  Mesh mesh = quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
  for (std::size_t corner = 0; corner <= 4; ++corner) {
    mesh.colours.assign(4, V4f(1));
    if (corner < 4) mesh.colours[corner] = {1, 0, 0, 1};
    EXPECT_EQ(raster_of(mesh, 16).map.header.parts[0].textured, corner < 4) << corner;
  }
}

TEST(Rasterise, AreasSumToTheMeshAtAnyResolution) {
  const Mesh mesh = combined({sphere({0, 0, 0}, 1), box({2, 0, 0}, {3, 0.01F, 4}), as_occluder(floor(9, -1))});
  for (const int resolution : {16, 50, 256}) {
    for (const Unwrap unwrap : {Unwrap::never, Unwrap::always}) {
      EXPECT_NEAR(summed_area(raster_of(mesh, resolution, unwrap).map) / ageing_area(mesh), 1, 1e-3);
    }
  }
}

TEST(Rasterise, APartThinnerThanATexelGetsSitesAllAlong) {
  const Mesh mesh = combined({floor(1), quad({0, 1, 0}, {0.001F, 0, 0}, {0, 1, 0}, "Spike")});
  const SurfaceMap map = raster_of(mesh, 32, Unwrap::always).map;
  EXPECT_GE(std::ranges::count(map.parts, 1), 24);
  EXPECT_EQ(piece_count(map), 2U);
}

TEST(Rasterise, TheTriangleThatHoldsTheCentreWinsTheTexel) {
  const auto bent = [](float u, float v) { return V3f(u, v, std::sin(9 * u)); };
  const SurfaceMap map = raster_of(sheet(bent, 37, 41, "Sheet"), 16).map;
  for (int site = 0; site < 256; ++site) EXPECT_NEAR(map.channel("uv.U")[site], (site % 16 + 0.5) / 16, 1e-6);
}

TEST(Rasterise, SitesAtAChartsBorderStayOnTheirTriangle) {
  const Raster raster = raster_of(disc({0, 0, 0}, 1, 7), 32, Unwrap::always);
  for (std::size_t site = 0; site < raster.points.size(); ++site) {
    const V2f& weights = raster.points[site].weights;
    EXPECT_GE(std::min({weights.x, weights.y, 1 - weights.x - weights.y}), -1e-6F);
    EXPECT_LE(site_position(raster.map, site).length(), 1.00001F);
  }
}

TEST(Rasterise, LinksCloseEverySeamWithANearSite) {
  for (const Mesh& mesh : {sphere({0, 0, 0}, 1), box({0, 0, 0}, {1, 2, 3})}) {
    const SurfaceMap map = raster_of(mesh, 128, Unwrap::always).map;
    EXPECT_EQ(piece_count(map), 1U);
    const double texel = std::sqrt(ageing_area(mesh) / static_cast<double>(map.site_count()));
    for (Site site = 0; site < map.site_count(); ++site) {
      if (map.links[site] == no_site) continue;
      EXPECT_LT((site_position(map, site) - site_position(map, map.links[site])).length(), 2.5 * texel);
    }
  }
}

TEST(Rasterise, LinksCrossUdimTiles) {
  Mesh mesh = combined({quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0}), quad({1, 0, 0}, {1, 0, 0}, {0, 1, 0})});
  for (int i = 4; i < 8; ++i) mesh.source_uvs[i].y += 1;
  const SurfaceMap map = raster_of(mesh, 32).map;
  EXPECT_EQ(map.layout->tiles.size(), 2U);
  EXPECT_EQ(piece_count(map), 1U);
}

TEST(Rasterise, PanelsAreLinkedAtATJunctionButNotOverAGap) {
  const auto panels = [](float gap) {
    return combined({quad({0, 0, 0}, {2, 0, 0}, {0, 1, 0}), quad({0.3F, 1 + gap, 0}, {1, 0, 0}, {0, 1, 0})});
  };
  EXPECT_EQ(piece_count(raster_of(panels(0), 64).map), 1U);
  EXPECT_EQ(piece_count(raster_of(panels(0.05F), 64).map), 2U);
}

TEST(Rasterise, ChartsThatTouchOnlyInTheMapAreNotJoined) {
  Mesh mesh = combined({floor(1, 0), floor(1, 0.001F)});
  for (int i = 0; i < 8; ++i) mesh.source_uvs[i] = (floor(1).source_uvs[i % 4] + V2f(i < 4 ? 0 : 1, 0)) / 2;
  const SurfaceMap map = raster_of(mesh, 32).map;
  EXPECT_EQ(map.site_count(), 512U);
  EXPECT_EQ(piece_count(map), 2U);
}

}  // namespace
}  // namespace patina::test
