#include "age_survey.h"

#include "patina/core/parallel.h"
#include "patina/core/random.h"

namespace patina {

AgeSurvey::AgeSurvey(const TexelMaker::Model& model, const std::vector<Tile>& tiles) {
  constexpr std::size_t most_texels = 3072;
  const Layout& layout = *model.surface.layout;
  const std::size_t count = std::min(most_texels, layout.site_count());
  const std::size_t stride = layout.site_count() / std::max<std::size_t>(count, 1);
  for (std::size_t i = 0; i < count; ++i) {
    const auto site = static_cast<Site>(i * layout.site_count() / count + random_bits(name_key("survey"), i) % stride);
    const std::size_t tile = layout.tile_of(site);
    patches_.push_back(model.evaluator.patch_of(site));
    patches_.back().footprint_m *= static_cast<float>(layout.tiles[tile].width) / static_cast<float>(tiles[tile].width);
  }
}

std::size_t AgeSurvey::add(double years, const TextureBaker& baker) {
  years_.push_back(years);
  std::vector<V4f>& looks = looks_.emplace_back(patches_.size());
  parallel_blocks(patches_.size(), 256, [&](std::size_t begin, std::size_t end) {
    TexelMaker maker = baker.texel_maker();
    std::ranges::transform(maker.make(std::span(patches_).subspan(begin, end - begin), {}, 0, 0), &looks[begin],
                           plain_look);
  });
  return years_.size() - 1;
}

float AgeSurvey::difference(std::size_t first, std::size_t second) const {
  float sum = 0;
  for (std::size_t i = 0; i < patches_.size(); ++i) sum += look_difference(looks_[first][i], looks_[second][i]);
  return sum / static_cast<float>(std::max<std::size_t>(patches_.size(), 1));
}

std::vector<float> AgeSurvey::times(std::span<const std::size_t> interval) const {
  const double start = years_[interval.front()];
  std::vector<float> shares;
  for (const std::size_t age : interval)
    shares.push_back(static_cast<float>((years_[age] - start) / (years_[interval.back()] - start)));
  return shares;
}

Timing AgeSurvey::usual_timing(std::span<const std::size_t> interval) const {
  const std::vector<V4f>& from = looks_[interval.front()];
  const std::vector<V4f>& to = looks_[interval.back()];
  std::vector<V2f> sums(interval.size(), V2f(0, 1e-12F));
  for (std::size_t i = 0; i < patches_.size(); ++i) {
    if (changes_much(from[i], to[i])) continue;
    for (std::size_t k = 1; k < interval.size(); ++k)
      sums[k] += progress_between(from[i], to[i], looks_[interval[k]][i]);
  }
  const std::vector<float> shares = times(interval);
  Timing timing;
  float done = 0;
  for (std::size_t k = 1; k < interval.size(); ++k) {
    const float now = k + 1 == interval.size() ? 1 : std::clamp(sums[k].x / sums[k].y, done, 1.0F);
    timing.add(now - done, shares[k - 1], shares[k]);
    done = now;
  }
  return timing;
}

KeyError AgeSurvey::error(std::span<const std::size_t> interval) const {
  const std::size_t first = interval.front();
  const std::size_t last = interval.back();
  std::vector<int> changing;
  for (int i = 0; i < std::ssize(patches_); ++i) {
    if (changes_much(looks_[first][i], looks_[last][i])) changing.push_back(i);
  }
  const LooksAt looks_at = [&](std::size_t time, std::span<const int> texels, std::span<V4f> looks) {
    for (std::size_t i = 0; i < texels.size(); ++i) looks[i] = looks_[interval[time]][texels[i]];
  };
  std::vector<std::optional<Timing>> timings(patches_.size());
  find_timings(changing, looks_[first], looks_[last], times(interval), looks_at, timings);
  const Timing usual = usual_timing(interval);
  std::vector<float> sums(last - first);
  const auto sum_errors = [&](std::size_t step) {
    const std::size_t age = first + step;
    const float time = times(std::array{first, age, last})[1];
    for (std::size_t i = 0; i < patches_.size(); ++i) {
      const V4f blend =
          looks_[first][i] + (looks_[last][i] - looks_[first][i]) * timings[i].value_or(usual).weight_at(time);
      sums[step] += look_difference(blend, looks_[age][i]);
    }
  };
  parallel_for(sums.size(), sum_errors, 1);
  double integral = 0;
  for (std::size_t age = first + 1; age < last; ++age)
    integral += sums[age - first] * (years_[age + 1] - years_[age - 1]) / 2;
  const auto count = static_cast<float>(std::max<std::size_t>(patches_.size(), 1));
  return {static_cast<float>(integral / (years_[last] - years_[first])) / count, std::ranges::max(sums) / count};
}

}  // namespace patina
