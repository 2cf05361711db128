#include "patina/maps/body.h"
#include "baked.h"

namespace patina::test {
namespace {

TEST(BodyMap, IsAPlatesThicknessEvenOnItsRimAndPairsItsFaces) {
  const Baked plate(box({0, 0, 0}, {0.5F, 0.5F, 0.004F}), only({"body"}));
  EXPECT_THAT(plate.values("body"), all_near(4, 0.03F));
  const std::vector<float>& across = plate.map.channel(body_across_channel);
  for (const Site site : plate.sites(facing({0, 0, 1}))) {
    const auto other = static_cast<std::size_t>(static_cast<float>(site) + across[site]);
    EXPECT_LT((plate.vector("position", other) - plate.vector("position", site)).length(), 0.03F);
  }
}

TEST(BodyMap, IsNothingOnASheetEvenOverASolid) {
  const Baked yard(combined({floor(1, 1), box({-1, 0, -1}, {1, 0.3F, 1})}), only({"body"}));
  EXPECT_THAT(yard.values("body", [](const V3f& at, const V3f&) { return at.y > 0.9F; }), all_near(0, 0));
  EXPECT_THAT(yard.values("body", [](const V3f& at, const V3f& normal) { return at.y < 0.9F && normal.y > 0.9F; }),
              all_near(300, 8));
}

TEST(BodyMap, AScanWithGapsIsSolid) {
  const auto bust = [](float u, float v) {
    const float latitude = pi * (0.25F + 0.75F * v);
    return V3f(std::sin(latitude) * std::sin(2 * pi * u), -std::cos(latitude),
               std::sin(latitude) * std::cos(2 * pi * u)) *
           0.2F;
  };
  EXPECT_THAT(Baked(sheet(bust, 48, 24, "Bust"), only({"body"})).values("body"), all_near(400, 12));
}

}  // namespace
}  // namespace patina::test
