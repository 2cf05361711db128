#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <numeric>

#include <numeric>

#include "patina/core/hash.h"
#include "patina/core/random.h"
#include "patina/maps/site_graph.h"
#include "patina/maps/thickness_map.h"
#include "support/scratch.h"

namespace patina {
namespace {

using test::error_of;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

/// Two 3 x 3 tiles. The first has a 2 x 2 chart (sites 0 to 3) that touches one of a single texel (4). The second has
/// one site (5), linked to site 3.
SurfaceMap two_tile_surface() {
  auto layout = std::make_shared<Layout>();
  layout->add_tile({"", 1001, 3, 3}, std::vector<std::uint32_t>{0, 1, 3, 4, 5});
  layout->add_tile({"", 1002, 3, 3}, std::vector<std::uint32_t>{8});
  SurfaceMap map;
  map.layout = layout;
  map.header.parts = {{"Roof \"A\"", "caf\u00e9", false, true}, {"Wall", "stone", false, false}};
  map.header.source_to_model.setTranslation(V3d(1e6 + 0.1, 2, 3));
  map.header.parameters = {{"rays", "64"}};
  map.channels["position.X"] = {0.1F, 1000.001F, 2, 3, 4, 5};
  map.channels["exposure.Y"] = {0.1F, 0.2F, 0.3F, 0.4F, 0.5F, 0.6F};
  map.parts = {0, 0, 0, 0, 1, 0};
  map.joins = {joins_right | joins_below, joins_below, joins_right, 0, 0, 0};
  map.links = {no_site, no_site, no_site, no_site, no_site, 3};
  return map;
}

class MapFiles : public testing::Test {
 protected:
  MapFiles() {
    write_surface_map(scratch / "s.exr", surface, "GLB", journal);
    grown.layout = surface.layout;
    grown.header.stacks = {{"copper", false, {"wax_2"}}, {}};
    grown.header.materials = {{"copper", "a = 1"}, {"wax", "b = 2"}};
    grown.header.years = 0.1;
    grown.header.surface_path = "s.exr";
    grown.header.surface_hash = hash_file(scratch / "s.exr");
    grown.layers = {{"wax_2", "wax", {0, 1e-5F, 2, 3, 4, 1e5F}}};
    grown.loss_um = grown.polish = {0, 0.1F, 0, 0, 0, 1};
    write_thickness_map(scratch / "t.exr", grown, Precision::full, journal);
  }

  std::string surface_error(const std::string& name) {
    return error_of([&] { read_surface_map(scratch / name, journal); });
  }

  /// Copies s.exr, with other bytes at the start of an attribute's value.
  void write_patched(const std::string& name, const std::string& attribute, const std::vector<int>& values) const {
    std::string bytes = scratch.read("s.exr");
    const std::size_t type = bytes.find(attribute + '\0') + attribute.size() + 1;
    bytes.replace(bytes.find('\0', type) + 5, values.size() * 4, reinterpret_cast<const char*>(values.data()),
                  values.size() * 4);
    scratch.write(name, bytes);
  }

  test::Scratch scratch;
  Journal journal;
  SurfaceMap surface = two_tile_surface();
  ThicknessMap grown;
};

TEST_F(MapFiles, ASurfaceMapComesBackAsStored) {
  const SurfaceMap read = read_surface_map(scratch / "s.exr", journal);
  EXPECT_EQ(read.channel("position.X"), surface.channel("position.X"));
  round_as_stored(surface);
  EXPECT_EQ(*read.layout, *surface.layout);
  EXPECT_EQ(read.channels, surface.channels);
  EXPECT_EQ(read.parts, surface.parts);
  EXPECT_EQ(read.joins, surface.joins);
  EXPECT_EQ(read.links, surface.links);
  EXPECT_EQ(read.header.source_to_model, surface.header.source_to_model);
  EXPECT_EQ(read.header.parts[0].object, "Roof \"A\"");
  EXPECT_EQ(read_prepared_mesh(scratch / "s.exr", journal), "GLB");
}

TEST_F(MapFiles, AThicknessMapComesBackExactly) {
  const ThicknessMap read = read_thickness_map(scratch / "t.exr", journal);
  EXPECT_EQ(read.layers.at(0).thickness_um, grown.layers[0].thickness_um);
  EXPECT_EQ(read.layers.at(0).material, "wax");
  EXPECT_EQ(read.loss_um, grown.loss_um);
  EXPECT_EQ(read.header.stacks, grown.header.stacks);
  EXPECT_EQ(read.header.years, 0.1);
}

TEST_F(MapFiles, BothPackingsAreReadByAnotherProgramAndItsOwnAreReadBack) {
  auto layout = std::make_shared<Layout>();
  std::vector<std::uint32_t> texels(70 * 150 - 30);
  std::iota(texels.begin(), texels.end(), 20);
  layout->add_tile({"", 1001, 70, 150}, texels);
  grown.layout = layout;
  grown.polish = grown.loss_um = std::vector<float>(texels.size(), 0.5F);
  for (const auto& [step, packing] : {std::pair(0.25F, "pxr24"), std::pair(0.1F, "zip")}) {
    std::vector<float>& values = grown.layers[0].thickness_um = {};
    for (const std::uint32_t texel : texels) values.push_back(step * static_cast<float>(texel * 7 % 1000));
    write_thickness_map(scratch / "own.exr", grown, Precision::full, journal);
    EXPECT_THAT(scratch.must("oiiotool --info -v own.exr"), HasSubstr(std::string("compression: \"") + packing));
    for (const std::string flags : {"--compression none", "--compression piz", "--compression zip",
                                    "--compression pxr24", "--compression zip --tile 32 32"}) {
      if (step == 0.1F && flags.ends_with("pxr24")) continue;
      scratch.must("oiiotool own.exr " + flags + " -o other.exr");
      const ThicknessMap read = read_thickness_map(scratch / "other.exr", journal);
      EXPECT_EQ(*read.layout, *layout) << flags;
      EXPECT_EQ(read.layers.at(0).thickness_um, values) << flags;
    }
  }
}

TEST_F(MapFiles, HalfPrecisionDoesNotOverflow) {
  write_thickness_map(scratch / "h.exr", grown, Precision::half, journal);
  const ThicknessMap read = read_thickness_map(scratch / "h.exr", journal);
  EXPECT_EQ(read.layers.at(0).thickness_um.back(), 1e5F);
  EXPECT_EQ(read.loss_um[1], 0.0999755859375F);
}

TEST_F(MapFiles, AMovedFolderWorksAndAChangedSurfaceIsNamed) {
  scratch.must("mkdir moved && mv ./*.exr ./*.glb moved");
  const auto locate = [&](const std::filesystem::path& override) {
    return locate_surface(scratch / "moved/t.exr", grown.header, override, journal);
  };
  EXPECT_EQ(locate({}), scratch / "moved/s.exr");
  scratch.must("mv moved/s.exr elsewhere.exr");
  EXPECT_THAT(error_of([&] { locate({}); }), HasSubstr("is missing; say where it is with --surface"));
  EXPECT_EQ(locate(scratch / "elsewhere.exr"), scratch / "elsewhere.exr");
  EXPECT_THAT(error_of([&] { locate(scratch / "moved/t.exr"); }), HasSubstr("has changed"));
}

TEST_F(MapFiles, AMissingOrChangedSideFileIsNamed) {
  scratch.write("s.mesh.glb", "other");
  EXPECT_THAT(error_of([&] { read_prepared_mesh(scratch / "s.exr", journal); }), HasSubstr("s.mesh.glb has changed"));
  EXPECT_THAT(surface_error("s.tile2_1002.exr"), HasSubstr("only one tile"));
  scratch.must("rm s.tile2_1002.exr");
  EXPECT_THAT(surface_error("s.exr"), HasSubstr("s.tile2_1002.exr is missing"));
}

TEST_F(MapFiles, AJoinToNoTexelIsRefused) {
  for (const std::uint8_t join : {joins_right, joins_below}) {
    surface.joins.back() = join;
    write_surface_map(scratch / "joined.exr", surface, "GLB", journal);
    EXPECT_THAT(surface_error("joined.exr"), HasSubstr("joined to one that is not covered"));
  }
}

TEST_F(MapFiles, EveryTruncationIsRefused) {
  const std::string bytes = scratch.read("s.exr");
  for (std::size_t size = 1; size < bytes.size(); size += 7) {
    scratch.write("cut.exr", bytes.substr(0, size));
    EXPECT_THAT(surface_error("cut.exr"), HasSubstr("truncated")) << size;
  }
}

TEST_F(MapFiles, OtherFilesAreRefusedByName) {
  scratch.write("empty.exr", "");
  scratch.write("mesh.obj", "v 0 0 0\n");
  write_patched("huge.exr", "dataWindow", {0, 0, 999'999'999, 999'999'999});
  write_patched("newer.exr", "patina:version", {4});
  EXPECT_THAT(surface_error("absent.exr"), HasSubstr("no such file"));
  EXPECT_THAT(surface_error("empty.exr"), HasSubstr("is empty"));
  EXPECT_THAT(surface_error("mesh.obj"), HasSubstr("no EXR file"));
  EXPECT_THAT(surface_error("t.exr"), HasSubstr("this is a thickness map"));
  EXPECT_THAT(surface_error("huge.exr"), HasSubstr("claims 1000000000 x 1000000000 texels"));
  EXPECT_THAT(surface_error("newer.exr"), HasSubstr("format version 4"));
}

TEST(SiteGraphs, JoinChartsAndSeamsButNotChartsThatMerelyTouch) {
  const SiteGraph graph = build_site_graph(two_tile_surface());
  const auto neighbours = [&](Site site) {
    return std::vector(graph.neighbours(site).begin(), graph.neighbours(site).end());
  };
  EXPECT_THAT(neighbours(0), UnorderedElementsAre(1, 2));
  EXPECT_THAT(neighbours(3), UnorderedElementsAre(1, 2, 5));
  EXPECT_THAT(neighbours(4), testing::IsEmpty());
  EXPECT_THAT(neighbours(5), UnorderedElementsAre(3));
}

TEST(Gutters, TakeTheNearestSiteAndNoneStaysEmpty) {
  EXPECT_TRUE(rc::check([] {
    constexpr int width = 70;
    constexpr int height = 45;
    const auto covered = *rc::gen::nonEmpty(
        rc::gen::container<std::set<std::uint32_t>>(rc::gen::resize(100, rc::gen::inRange(0U, 1U * width * height))));
    Layout layout;
    layout.add_tile({"", 1001, width, height}, std::vector(covered.begin(), covered.end()));
    const std::vector<Site> filled = filled_sites(layout, 0);
    for (int texel = 0; texel < width * height; ++texel) {
      const auto distance = [&](int other) {
        return std::hypot(other % width - texel % width, other / width - texel / width);
      };
      double nearest = width + height;
      for (const std::uint32_t other : covered) nearest = std::min(nearest, distance(static_cast<int>(other)));
      const double taken = distance(static_cast<int>(layout.texels.at(filled[texel])));
      RC_ASSERT(taken <= nearest + (nearest <= 16 ? 1e-9 : 2 * std::hypot(15, 15)));
    }
  }));
}

}  // namespace
}  // namespace patina
