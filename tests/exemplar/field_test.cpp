#include <gmock/gmock.h>

#include "patina/exemplar/exemplar_field.h"
#include "patina/exemplar/learning.h"
#include "spotted_picture.h"

namespace patina::test {
namespace {

constexpr float spot_pixel_m = 1.0F / 192;

/// The spotted picture, a metre wide, laid on everything.
struct SpottedField {
  ExemplarAges ages{learn_exemplar({spotted_picture(), true}, {}, Weathering::rusts).exemplar};
  ExemplarField field{ages, 1, {0, -1, 0}, 3};

  ExemplarLook at(const V3f& position, const V3f& normal, float degree, float footprint_m = spot_pixel_m,
                  const ExemplarLook* paint = nullptr) const {
    return ages.look(field.at(position, normal, footprint_m, V2f(0)), degree, 0, paint);
  }

  /// The mean of `value(point)` over 6 m of a plane.
  template <class Value>
  static auto mean_on(const V3f& normal, const Value& value) {
    constexpr int count = 6000;
    const auto point = [&](int i) {
      return Frame(normal).to_world(V3f(random_unit(1, i), random_unit(2, i), 0.1F) * 6);
    };
    auto sum = value(point(0));
    for (int i = 1; i < count; ++i) sum += value(point(i));
    return sum / count;
  }
};

const V3f spot_front(0, 0, 1);

TEST(ExemplarField, APictureThatIsPaintAboveAndRustBelowIsPaintWhenNew) {
  Image halves(96, 96, 3);
  for (std::size_t i = 0; i < halves.values.size(); ++i)
    halves.values[i] = (i < halves.values.size() / 2 ? V3f(0.8F, 0.78F, 0.7F) : V3f(0.48F, 0.23F, 0.11F))[i % 3];
  const LearntExemplar learnt = learn_exemplar({halves, true}, {}, Weathering::rusts);
  EXPECT_LT((ExemplarAges(learnt.exemplar).sound().colour - learnt.sound_colour).length(), 0.02F);
  EXPECT_GT(learnt.sound_colour.z, 0.4F);
}

TEST(ExemplarField, IsCleanWhenNewAndItsMarksOnlySpread) {
  const SpottedField spotted;
  const ExemplarLook paint{{0.5F, 0.02F, 0.01F}, 0.3F};
  for (int i = 0; i < 500; ++i) {
    const V3f point(random_unit(1, i) * 3, random_unit(2, i) * 3, 0);
    const ExemplarLook clean = spotted.at(point, spot_front, 0, spot_pixel_m, &paint);
    ASSERT_LT((clean.colour - paint.colour).length(), 1e-4F);
    ASSERT_NEAR(clean.roughness, paint.roughness, 1e-4F);
    ASSERT_EQ(clean.height, 0);
    float cover = 0;
    for (int step = 0; step <= 60; ++step) {
      const float next = spotted.at(point, spot_front, step / 60.0F).cover;
      ASSERT_GE(next, cover - 0.004F);
      cover = next;
    }
  }
}

TEST(ExemplarField, CoversAboutItsDegree) {
  const SpottedField spotted;
  for (const float degree : {0.05F, 0.2F, 0.5F, 0.9F}) {
    const float cover =
        spotted.mean_on(spot_front, [&](const V3f& point) { return spotted.at(point, spot_front, degree).cover; });
    EXPECT_NEAR(cover, degree, 0.04 + 0.2 * degree);
  }
}

TEST(ExemplarField, HasTheSameMeanAtEveryFootprint) {
  const SpottedField spotted;
  const ExemplarLook paint{{0.02F, 0.07F, 0.25F}, 0.3F};
  for (const ExemplarLook* painted : {static_cast<const ExemplarLook*>(nullptr), &paint}) {
    for (const float degree : {0.1F, 0.6F}) {
      const auto mean_at = [&](float pixels) {
        return lab_from_rgb(spotted.mean_on(spot_front, [&](const V3f& point) {
          return spotted.at(point, spot_front, degree, pixels * spot_pixel_m, painted).colour;
        }));
      };
      EXPECT_LT(delta_e76(mean_at(1), mean_at(4)), 2) << degree;
      EXPECT_LT(delta_e76(mean_at(1), mean_at(30)), 3) << degree;
    }
  }
}

TEST(ExemplarField, HangsItsStreaksDownwardAtOneScaleOnAnySlope) {
  const SpottedField spotted;
  std::vector<float> changes;
  for (const V3f& facing : {spot_front, V3f(-1, 0, 0.4F), V3f(1, 1, -1), V3f(0, 3, -1), V3f(0.3F, -1, 1)}) {
    const V3f normal = facing.normalized();
    const V3f downhill = (normal * normal.y - V3f(0, 1, 0)).normalized();
    const auto cover = [&](const V3f& point) { return spotted.at(point, normal, 0.25F).cover; };
    const auto beside_wounds = [&](const V3f& way) {
      return spotted.mean_on(normal, [&](const V3f& point) {
        const float beside = cover(point + way * (10 * spot_pixel_m));
        return cover(point) > 0.9F && beside > 0.05F && beside < 0.4F ? 1.0F : 0.0F;
      });
    };
    EXPECT_GT(beside_wounds(downhill), 1.5F * beside_wounds(-downhill)) << normal;
    changes.push_back(spotted.mean_on(normal, [&](const V3f& point) {
      return std::abs(cover(point) - cover(point + normal.cross(downhill) * spot_pixel_m));
    }));
  }
  EXPECT_LT(std::ranges::max(changes) / std::ranges::min(changes), 1.3);
}

TEST(ExemplarField, DoesNotRepeat) {
  const SpottedField spotted;
  const auto cover = [&](const V3f& point) { return spotted.at(point, spot_front, 0.3F).cover; };
  const auto change_over = [&](const V3f& shift) {
    return spotted.mean_on(spot_front, [&](const V3f& point) { return std::abs(cover(point) - cover(point + shift)); });
  };
  const V2f tile = V2f(spotted.ages.size()) * spot_pixel_m;
  for (const V3f& shift : {V3f(tile.x, 0, 0), V3f(0, tile.y, 0), V3f(0, 0, 2)})
    EXPECT_GT(change_over(shift), 0.85F * change_over({7.3F, 3.1F, 0})) << shift;
}

}  // namespace
}  // namespace patina::test
