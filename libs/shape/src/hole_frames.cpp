#include "patina/shape/hole_frames.h"

#include "patina/core/parallel.h"
#include "shape_state.h"

namespace patina {

struct HoleFrames::Data {
  static constexpr float steps_a_level = 2048;

  struct SiteFrames {
    FrameSet lacy = 0;
    FrameSet gone = 0;
    std::array<std::int16_t, capacity> levels{};
  };

  Walls walls;
  std::vector<SiteFrames> sites;
};

HoleFrames::HoleFrames(const WornShape& any)
    : data_(new Data{any.state().walls, std::vector<Data::SiteFrames>(any.state().levels.size())}) {}

HoleFrames::~HoleFrames() = default;

void HoleFrames::store(int frame, const WornShape& shape) {
  using Fate = WornShape::State::Fate;
  const WornShape::State& state = shape.state();
  const auto with = [&](FrameSet frames, bool is_in) {
    return static_cast<FrameSet>((frames & ~(1U << frame)) | static_cast<unsigned>(is_in) << frame);
  };
  parallel_for(data_->sites.size(), [&](std::size_t site) {
    Data::SiteFrames& own = data_->sites[site];
    own.lacy = with(own.lacy, state.fates[site] == Fate::lacy);
    own.gone = with(own.gone, state.fates[site] == Fate::gone);
    own.levels[frame] = static_cast<std::int16_t>(std::clamp(state.levels[site], -15.0F, 15.0F) * Data::steps_a_level);
  });
}

FrameSet HoleFrames::at(std::uint32_t triangle, const V2f& weights) const {
  const std::optional<Walls::Point> point = data_->walls.point_at(triangle, weights);
  if (!point) return 0;
  const Data::SiteFrames& own = data_->sites[point->site];
  if (own.lacy == 0) return own.gone;
  const auto [sites, shares] = data_->walls.sites_round(*point);
  const float pitting = data_->walls.pitting_at(point->part, point->place, 0) * Data::steps_a_level;
  std::array<float, capacity> levels{};
  for (std::size_t i = 0; i < sites.size(); ++i) {
    for (int frame = 0; frame < capacity; ++frame) levels[frame] += shares[i] * data_->sites[sites[i]].levels[frame];
  }
  unsigned holes = 0;
  for (int frame = 0; frame < capacity; ++frame) holes |= static_cast<unsigned>(pitting < levels[frame]) << frame;
  return static_cast<FrameSet>(own.gone | (own.lacy & holes));
}

}  // namespace patina
