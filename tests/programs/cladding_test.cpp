// The stain under metal cladding, as it looks.
#include <numeric>

#include "patina/core/random.h"
#include "patina/mesh/measures.h"
#include "patina/optics/colour.h"
#include "patina/pipeline/stages.h"
#include "patina/shading/evaluator.h"
#include "weathered.h"

namespace patina::test {
namespace {

struct StainSpread {
  double mean;
  double deviation;
};

StainSpread spread_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  return {mean, std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count - mean * mean)};
}

/// A stone wall of 3 m by 2 m that faces +Z, under 2 m of cladding.
class CladWall {
 public:
  explicit CladWall(int resolution) {
    AtlasOptions atlas;
    atlas.resolution = resolution;
    BakeOptions options;
    options.rays = 8;
    options.curvature_radius = PatternLength{0.2};
    Mesh mesh =
        combined({quad({0, 0, 0}, {3, 0, 0}, {0, 2, 0}, "Stone"), quad({0, 2, 0}, {3, 0, 0}, {0, 2, 0}, "Clad")});
    surface = bake_surface({std::move(mesh), {}, {}, {}}, atlas, options, journal);
  }

  ThicknessMap under(const std::string& cladding, double years) const {
    return grown(surface.map, "--recipe limestone --part Clad=" + cladding, years, nullptr);
  }

  /// Patches 5 mm wide, all over the stone's top half metre.
  std::vector<SurfacePatch> top() const {
    const Mesh& mesh = surface.mesh;
    std::vector<SurfacePatch> patches;
    for (std::uint32_t triangle = 0; triangle < 2; ++triangle) {
      for (std::uint32_t i = 0; i < 12'000; ++i) {
        const V2f weights(random_unit(1, i), random_unit(2, i));
        if (weights.x + weights.y < 1 && interpolate(mesh.positions, mesh.triangles[triangle], weights).y > 1.5F)
          patches.push_back({triangle, weights, 0.005F});
      }
    }
    return patches;
  }

  std::vector<Lab> colours(const ThicknessMap& layers) {
    const Evaluator evaluator(surface.map, surface.mesh, journal);
    const SurfaceShader shader(evaluator, layers);
    const std::vector<SurfacePatch> patches = top();
    std::vector<PatchShade> shades(patches.size());
    shader.shade(patches, shades);
    std::vector<Lab> found(shades.size());
    std::ranges::transform(shades, found.begin(), [&](const PatchShade& shade) {
      return lab_from_rgb(albedo(shade.shade.appearance, shader.palettes()[0]));
    });
    return found;
  }

  std::vector<double> stain(const std::string& cladding, double years) {
    const std::vector<Lab> clean = colours(under("glass", years));
    std::vector<double> differences(clean.size());
    std::ranges::transform(colours(under(cladding, years)), clean, differences.begin(), delta_e76);
    return differences;
  }

  Journal journal;
  PreparedSurface surface;
};

TEST(Cladding, TintsTheStoneBelowInRuns) {
  CladWall wall(96);
  for (const auto& [cladding, most] : {std::pair("copper", 11), {"weathering-steel", 24}}) {
    const auto [mean, deviation] = spread_of(wall.stain(cladding, 60));
    RecordProperty(cladding, fmt::format("{:.1f} +- {:.1f}", mean, deviation));
    EXPECT_GT(mean, 4) << cladding;
    EXPECT_LT(mean, most) << cladding;
    EXPECT_GT(deviation, 0.3 * mean) << cladding;
  }
}

TEST(Cladding, ShowsTheSameRunsOnAMapWhoseTexelsAreFarWider) {
  const std::vector<double> coarse = CladWall(64).stain("copper", 60);
  const std::vector<double> fine = CladWall(384).stain("copper", 60);
  std::vector<double> differences(fine.size());
  std::ranges::transform(coarse, fine, differences.begin(), std::minus());
  EXPECT_LT(spread_of(differences).deviation, 0.35 * spread_of(fine).deviation);
}

TEST(Cladding, LeavesAStainThatComesToABalanceWellShortOfItsCapacity) {
  const CladWall wall(48);
  const auto held_after = [&](double years, const std::string& leaching) {
    const ThicknessMap map =
        grown(wall.surface.map,
              "--base limestone thicken --layer soot --rate 0.01um --where part(Clad) wash --layer soot "
              "--lifetime 0.1 settle --matter soot --layer silt --capacity 2um --between 1 " +
                  leaching + " --where part(Stone)",
              years, nullptr);
    const MatterBudget& budget = map.budgets.at("soot");
    EXPECT_NEAR(budget.settled_cm3 + budget.left_cm3, budget.released_cm3, 0.002 * budget.released_cm3);
    return budget.settled_cm3;
  };
  // The cladding gives 0.06 cm³ a year, and the stone could hold 12.
  EXPECT_NEAR(held_after(100, "--lifetime 10"), 0.06 * 10, 0.04);
  EXPECT_NEAR(held_after(1000, "--lifetime 10"), 0.06 * 10, 0.04);
  EXPECT_GT(held_after(1000, ""), 10);
}

}  // namespace
}  // namespace patina::test
