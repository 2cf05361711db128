#include <numeric>

#include "target.h"

namespace patina {
namespace {

constexpr std::size_t quantile_count = 64;
/// Of the differences place by place, where those of the distributions have 2. Alone they would prefer a flat look
/// wherever our pattern is not the reference's: a correlation r leaves a share (2 + w r) / (2 + w) of the contrast.
constexpr double pattern_weight = 0.3;
/// Of the differences of a picture's contrast at each size.
constexpr double contrast_weight = 1;
/// A contrast that can't be seen, in ΔE76.
constexpr double least_contrast = 0.5;

/// The colours' lengths along a direction are sorted, and averaged in equal runs.
std::vector<double> quantiles_along(const V3d& direction, const std::vector<Lab>& colours) {
  std::vector<float> values(colours.size());
  std::ranges::transform(colours, values.begin(), [&](const Lab& colour) { return direction.dot(lab_vector(colour)); });
  std::ranges::sort(values);
  std::vector<double> quantiles(quantile_count);
  for (std::size_t i = 0; i < quantile_count; ++i) {
    const std::size_t first = values.size() * i / quantile_count;
    const std::size_t end = std::max(values.size() * (i + 1) / quantile_count, first + 1);
    quantiles[i] = std::accumulate(values.data() + first, values.data() + end, 0.0) / static_cast<double>(end - first);
  }
  return quantiles;
}

/// L*, a* and b* are each sorted.
std::vector<V3d> quantiles_of(const std::vector<Lab>& colours) {
  std::vector<V3d> quantiles(quantile_count);
  for (int c = 0; c < 3; ++c) {
    V3d axis(0);
    axis[c] = 1;
    const std::vector<double> values = quantiles_along(axis, colours);
    for (std::size_t i = 0; i < quantile_count; ++i) quantiles[i][c] = values[i];
  }
  return quantiles;
}

struct PlaceMean {
  V3d colour{0};
  double share = 0;  ///< of all the colours
};

std::vector<PlaceMean> place_means(const ColourSample& sample) {
  std::vector<PlaceMean> means(sample.places.empty() ? 0 : std::ranges::max(sample.places) + 1);
  for (std::size_t i = 0; i < sample.places.size(); ++i) {
    means[sample.places[i]].colour += V3d(lab_vector(sample.colours[i]));
    ++means[sample.places[i]].share;
  }
  for (PlaceMean& mean : means)
    mean = {mean.colour / mean.share, mean.share / static_cast<double>(sample.places.size())};
  return means;
}

double lightness_covariance(const std::vector<PlaceMean>& first, const std::vector<PlaceMean>& second) {
  V3d sums(0);
  for (std::size_t i = 0; i < first.size(); ++i)
    sums += V3d(first[i].colour.x, second[i].colour.x, first[i].colour.x * second[i].colour.x) * first[i].share;
  return sums.z - sums.x * sums.y;
}

}  // namespace

bool ColourSample::varies() const {
  if (colours.empty()) return false;
  const std::vector<V3d> quantiles = quantiles_of(colours);
  return (quantiles.back() - quantiles.front()).length() > 1;
}

std::vector<float> signature(const ColourSample& sample) {
  std::vector<float> numbers;
  const auto add = [&](const V3d& colour, double weight) {
    for (int c = 0; c < 3; ++c) numbers.push_back(static_cast<float>(colour[c] * std::sqrt(weight)));
  };
  for (const V3d& quantile : quantiles_of(sample.colours)) add(quantile, 1.0 / quantile_count);
  // With the axes alone, green shadows could stand for green lights. More directions tell them apart, and make this a
  // sliced Wasserstein distance (Rabin and others, 2011), which has no jumps to trap a search.
  for (const V3d& direction : {V3d(1, 2, 0), V3d(1, -2, 0), V3d(1, 0, 2), V3d(1, 0, -2), V3d(0, 1, 1), V3d(0, 1, -1)}) {
    for (const double value : quantiles_along(direction.normalized(), sample.colours))
      numbers.push_back(static_cast<float>(value * std::sqrt(0.5 / quantile_count)));
  }
  for (const PlaceMean& mean : place_means(sample)) add(mean.colour, pattern_weight * mean.share);
  for (const double contrast : sample.contrasts)
    numbers.push_back(static_cast<float>(contrast * std::sqrt(contrast_weight)));
  return numbers;
}

Closeness closeness(const ColourSample& reference, const ColourSample& ours) {
  Closeness result;
  const std::vector<V3d> wanted = quantiles_of(reference.colours);
  const std::vector<V3d> found = quantiles_of(ours.colours);
  for (std::size_t i = 0; i < quantile_count; ++i) result.colours += (wanted[i] - found[i]).length() / quantile_count;
  for (std::size_t size = 0; size < reference.contrasts.size(); ++size) {
    const auto [lesser, greater] = std::minmax(reference.contrasts[size], ours.contrasts[size]);
    result.pattern +=
        (lesser + least_contrast) / (greater + least_contrast) / static_cast<double>(reference.contrasts.size());
  }
  if (reference.places.empty()) return result;
  const std::vector<PlaceMean> real = place_means(reference);
  const std::vector<PlaceMean> own = place_means(ours);
  const double spread = lightness_covariance(real, real) * lightness_covariance(own, own);
  result.pattern = spread > 1e-9 ? lightness_covariance(real, own) / std::sqrt(spread) : 0;
  double& apart = result.places.emplace(0);
  for (std::size_t i = 0; i < real.size(); ++i) apart += (real[i].colour - own[i].colour).length() * real[i].share;
  return result;
}

std::string Closeness::text() const {
  return fmt::format("colours {:.1f}, pattern {:.2f}{}", colours, pattern,
                     places ? fmt::format(", places {:.1f}", *places) : "");
}

}  // namespace patina
