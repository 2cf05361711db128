#include "patina/core/random.h"
#include "piece_kernel.h"

namespace patina {
namespace {

/// Calls `visit(value, mean)` for each of the shares and the factors.
template <class Detail, class Mean, class Shares, class Factors>
void for_each_figure(Detail& detail, Mean& mean, const Shares& share, const Factors& factor) {
  for (Lanes PieceDetail::*figure : {&PieceDetail::joint, &PieceDetail::below_joint, &PieceDetail::piece,
                                     &PieceDetail::mortar, &PieceDetail::height_um})
    share(detail.*figure, mean.*figure);
  for (Lanes PieceDetail::*figure : {&PieceDetail::mortar_shade, &PieceDetail::shadow, &PieceDetail::lodging})
    factor(detail.*figure, mean.*figure);
  for (int c = 0; c < 3; ++c) factor(detail.tint[c], mean.tint[c]);
}

bool is_level(const V3f& normal, const V3f& down) {
  return std::abs(normal.dot(down)) > 0.99F;
}

}  // namespace

LayoutPattern::LayoutPattern(const PieceLayout& layout, std::uint32_t key)
    : layout_(std::make_shared<PieceLayout>(layout)), key_(key) {
  constexpr int rounds = 512;
  const auto wall_m = static_cast<float>(400 * layout.width.metres);
  Patches patches;
  patches.normal[2] = patches.along[0] = 1;
  if (layout.direction == CourseDirection::downhill) patches.down = {-1, 0, 0};
  patches.footprint_m = static_cast<float>(layout.width.metres / 40);
  const auto clear = [](const Lanes& /*value*/, Lanes& mean) { mean = 0; };
  const auto add = [](const Lanes& value, Lanes& mean) {
    for (const float lane : value.values) mean[0] += lane / (rounds * lane_count);
  };
  for_each_figure(mean_, mean_, clear, clear);
  Lanes near_joint;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t lane = 0; lane < lane_count; ++lane)
      set_lane(patches.position, lane, V3f(random_unit(0, round, lane), random_unit(1, round, lane), 0) * wall_m);
    PieceDetail detail;
    draw_pieces(layout, key, {0.0F, 1.0F, 0.0F}, 0, patches, detail);
    for_each_figure(detail, mean_, add, add);
    add(patches.near_joint, near_joint);
  }
  mean_near_joint_ = near_joint[0];
}

void LayoutPattern::draw(Patches& patches, const LaneVectors& across, const Lanes& face_keys,
                         PieceDetail& detail) const {
  draw_pieces(*layout_, key_, across, face_keys, patches, detail);
  const Lanes& built = detail.built;
  const Lanes courses = patches.footprint_m * static_cast<float>(1 / layout_->width.metres);
  const Lanes shown = min(max(2 - 2.5F * courses, 0), 1);
  for_each_figure(
      detail, mean_, [&](Lanes& share, const Lanes& mean) { share = blend(mean[0], share, shown) * built; },
      [&](Lanes& factor, const Lanes& mean) { factor = blend(1, factor * (1 / mean[0]), shown * built); });
  detail.piece = detail.piece + 0.5F * (1 - built);
  detail.below_m = detail.below_m + 1e9F * (1 - built);
  patches.near_joint = blend(mean_near_joint_, patches.near_joint, shown) * built;
  patches.pace = patches.pace * shown * built;
  for (Lanes& shift : patches.shift) shift = shift * built;
}

PieceField::PieceField(std::shared_ptr<const LayoutPattern> pattern, std::vector<FlatFace> faces, PieceExtent extent,
                       const V3f& down)
    : pattern_(std::move(pattern)), faces_(std::move(faces)), extent_(extent), down_(down), bearing_(Frame(-down).x) {
  const auto wall = std::ranges::find_if(faces_, [&](const FlatFace& face) { return !is_level(face.normal, down); });
  // Of its four quarter turns, the one nearest to the part's own axis, so that it needn't be the same wall each time.
  if (wall != faces_.end() && wall->is_large) {
    const V3f level = wall->normal.cross(down).normalized();
    const V3f nearest = square(level.dot(bearing_)) > 0.51F ? level : level.cross(down);
    bearing_ = nearest.dot(bearing_) < 0 ? -nearest : nearest;
  }
  for (const FlatFace& face : faces_) {
    const bool is_built = extent == PieceExtent::everywhere || (extent == PieceExtent::large_faces && face.is_large);
    courses_.push_back(courses_of(face.normal, face.is_tall, is_built));
  }
}

PieceField::Courses PieceField::courses_of(const V3f& normal, bool is_tall, bool is_built) const {
  const V3f level = is_level(normal, down_) ? bearing_ : normal.cross(down_).normalized();
  const V3f uphill = normal.cross(level).normalized();
  const CourseDirection direction = pattern_->layout().direction;
  const float key = std::round(normal.dot(V3f(3.1F, 7.3F, 17.2F)));
  if (direction == CourseDirection::downhill || (direction == CourseDirection::longest && is_tall))
    return {uphill, level, key, is_built};
  return {level, uphill, key, is_built};
}

PieceField::Courses PieceField::courses_at(const V3f& position, const V3f& normal) const {
  const Courses* parallel = nullptr;
  for (std::size_t face = 0; face < faces_.size(); ++face) {
    if (faces_[face].holds(position, normal)) return courses_[face];
    if (parallel == nullptr && faces_[face].faces_like(normal)) parallel = &courses_[face];
  }
  if (extent_ != PieceExtent::everywhere) return {-down_, bearing_, 0, false};
  if (parallel != nullptr) return *parallel;

  // Following every turn of a curved wall would make the pieces slide, so it is taken for one of a few facets. Their
  // borders miss the faces of an octagon.
  constexpr float facet = pi / 4;
  const float upward = -normal.dot(down_);
  const V3f aside = bearing_.cross(down_);
  const float turn = facet * std::floor(std::atan2(normal.dot(aside), normal.dot(bearing_)) / facet + 0.47F);
  const float pitch = facet * std::floor(std::asin(std::clamp(upward, -1.0F, 1.0F)) / facet + 0.47F);
  return courses_of((bearing_ * std::cos(turn) + aside * std::sin(turn)) * std::cos(pitch) - down_ * std::sin(pitch),
                    true, true);
}

PieceDetail PieceField::lay_out(Patches& patches) const {
  PieceDetail detail;
  LaneVectors across;
  Lanes keys;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const Courses courses = courses_at(lane_of(patches.position, lane), lane_of(patches.normal, lane));
    set_lane(patches.along, lane, courses.along);
    set_lane(across, lane, courses.across);
    keys[lane] = courses.key;
    detail.built[lane] = courses.is_built ? 1 : 0;
  }
  patches.is_wood = pattern_->layout().is_wood;
  patches.shift = {};
  patches.near_joint = patches.pace = 0;
  if (detail.built.any_positive()) pattern_->draw(patches, across, keys, detail);
  return detail;
}

}  // namespace patina
