#include "wearing.h"

namespace patina::test {
namespace {

/// The highest point of the worn shape, of the parts and the places that count.
float top_m(const Wearing& worn, const std::function<bool(const V3f& was, std::size_t part)>& counts) {
  const Tessellation cut = tessellate(worn.mesh, even_detail(0.01F), 100'000);
  const WornMesh moved = sagged(cut.mesh, *worn.shape);
  float highest = 0;
  for (std::size_t i = 0; i < moved.positions.size(); ++i) {
    if (counts(cut.mesh.positions[i], worn.mesh.triangle_parts[cut.patches[i].triangle]))
      highest = std::max(highest, moved.positions[i].y);
  }
  return highest;
}

float top_m(const Wearing& worn) {
  return top_m(worn, [](const V3f&, std::size_t) { return true; });
}

Mesh shed() {
  return combined({quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, "Back"), quad({0, 0, 1}, {1, 0, 0}, {0, 1, 0}, "Front"),
                   quad({0, 0, 0}, {0, 0, 1}, {0, 1, 0}, "Left"), quad({1, 0, 0}, {0, 0, 1}, {0, 1, 0}, "Right"),
                   quad({0, 1, 0}, {0, 0, 1}, {1, 0, 0}, "Roof")});
}

TEST(Slump, ALargePieceThatIsCutLooseComesDownByTheGap) {
  Wearing sheet(upright_sheet(), 1000, 64);
  sheet.lose([](const V3f& at) { return at.y > 0.1F && at.y < 0.4F ? 1000.0F : 0.0F; });
  EXPECT_NEAR(top_m(sheet), 0.7, 0.04);
}

TEST(Slump, ARoofSinksBetweenItsWallsByDegrees) {
  Wearing hut(shed(), 1000, 64);
  Structure{.buckling = 1}.record(hut.map.header.parameters, "steel");
  EXPECT_FALSE(hut.lose(150).sags());
  float before = 1;
  for (int step = 0; step <= 20; ++step) {
    hut.lose(160 + 12.0F * step);
    const float middle =
        top_m(hut, [](const V3f& was, std::size_t) { return (was - V3f(0.5F, 1, 0.5F)).length() < 0.1F; });
    EXPECT_NEAR(middle, before - 0.025, 0.03) << step;
    before = middle;
  }
  EXPECT_LT(before, top_m(hut) - 0.1F);
}

TEST(Slump, ATyreGoesFlatAndAPostBesideItStands) {
  Wearing yard(combined({sphere({0, 0.5F, 0}, 0.5F), quad({0.8F, 0, 0}, {0.02F, 0, 0}, {0, 1, 0}, "Post")}), 0, 96);
  yard.map.header.materials["rubber"] = load_material("rubber", yard.journal).resolved;
  yard.map.header.stacks[0].base = "rubber";
  Structure{.slack = 1}.record(yard.map.header.parameters, "rubber");
  yard.lose(0);
  EXPECT_NEAR(top_m(yard, [](const V3f&, std::size_t part) { return part == 0; }), 1 - 0.9 * 0.28, 0.03);
  EXPECT_EQ(top_m(yard, [](const V3f&, std::size_t part) { return part == 1; }), 1);
}

TEST(Bars, ShowOnlyWhereTheirCoverHasGoneAndTakeTheirShareOfIt) {
  Wearing wall(upright_sheet(), 0, 128);
  Structure{.bar_pitch_m = 0.1F, .bar_diameter_m = 0.02F, .bar_cover_m = 0.02F}.record(wall.map.header.parameters,
                                                                                       "steel");
  const auto raised_share = [&](float loss_um) {
    const WornShape& shape = wall.lose(loss_um);
    std::vector<SurfacePatch> patches(wall.surface.site_count());
    for (Site site = 0; site < patches.size(); ++site)
      (patches[site] = wall.evaluator->patch_of(site)).footprint_m = 1e-4F;
    std::vector<PatchShade> shades(patches.size());
    shape.shader().shade(patches, shades);
    shape.wear(patches, shades);
    const auto is_raised = [&](const PatchShade& shade) { return shade.height_um > 2000 - loss_um; };
    return static_cast<double>(std::ranges::count_if(shades, is_raised)) / static_cast<double>(shades.size());
  };
  EXPECT_EQ(raised_share(15'000), 0);
  EXPECT_NEAR(raised_share(50'000), 1 - 0.8 * 0.8, 0.04);
}

}  // namespace
}  // namespace patina::test
