#include "older.h"

#include "patina/core/parallel.h"
#include "patina/core/text.h"
#include "patina/growth/timeline.h"

namespace patina {
namespace {

/// The surface is grown to the ages of evenly spaced greys, and a site between two of them mixes those.
constexpr int neutral_level = 6;
constexpr int top_level = 2 * neutral_level;

double age_at_level(int level, double start, double years) {
  const double share = static_cast<double>(level) / neutral_level;
  return level == neutral_level ? years : std::min(start + (years - start) * share * share, max_years);
}

float level_of_grey(float grey) {
  // Eight bits have no exact half, and a JPEG strays by a step or two.
  constexpr float stray = 0.01F;
  const float off = saturate(std::isfinite(grey) ? grey : 0.5F) - 0.5F;
  return neutral_level * (1 + std::copysign(saturate((std::abs(off) - stray) / (0.5F - stray)), off));
}

std::vector<std::vector<float>*> channels_by_site(ThicknessMap& map) {
  std::vector<std::vector<float>*> channels{&map.loss_um, &map.polish};
  for (Layer& layer : map.layers) channels.push_back(&layer.thickness_um);
  for (auto& entry : map.state) channels.push_back(&entry.second);
  return channels;
}

}  // namespace

Older::Older(const std::vector<std::string>& texts, const std::vector<PartInfo>& parts, Inputs& inputs) {
  for (const std::string& text : texts) places_.emplace_back(SourceText{text, "--older", true}, parts, inputs, 0.5F);
}

std::string Older::label() const {
  std::vector<std::string> labels;
  for (const PaintedPlace& place : places_) labels.push_back(place.label);
  return join(labels, "; ");
}

bool Older::reads(std::string_view channel) const {
  return std::ranges::any_of(places_,
                             [&](const PaintedPlace& place) { return place.mask.channels().contains(channel); });
}

double Older::oldest(double start, double years) {
  return age_at_level(top_level, start, years);
}

const std::vector<float>& Older::levels_on(const SurfaceMap& surface) {
  if (!levels_.empty()) return levels_;
  levels_.assign(surface.site_count(), neutral_level);
  for (PaintedPlace& place : places_) {
    const std::span<const float> greys = place.mask.values(surface);
    parallel_for(greys.size(), [&](std::size_t site) {
      const auto level = level_of_grey(greys[site]);
      if (place.has_part[surface.parts[site]] && level != neutral_level) levels_[site] = level;
    });
  }
  return levels_;
}

ThicknessMap Older::blend(const SurfaceMap& surface, double start, double years,
                          const std::function<ThicknessMap(double)>& evenly) {
  const std::vector<float>& levels = levels_on(surface);
  std::optional<ThicknessMap> result;
  for (int level = 0; level <= top_level; ++level) {
    const auto is_near = [&](float own) { return std::abs(own - static_cast<float>(level)) < 1; };
    if (level != neutral_level && std::ranges::none_of(levels, is_near)) continue;
    ThicknessMap map = evenly(age_at_level(level, start, years));
    if (!result) {
      result = std::move(map);
      continue;
    }
    if (level == neutral_level) result->budgets = std::move(map.budgets);
    // A site holds the values of the last level that was not above its own.
    const std::vector<std::vector<float>*> older = channels_by_site(map);
    const std::vector<std::vector<float>*> own = channels_by_site(*result);
    parallel_blocks(levels.size(), 16'384, [&](std::size_t begin, std::size_t end) {
      for (std::size_t channel = 0; channel < own.size(); ++channel) {
        for (std::size_t site = begin; site < end; ++site) {
          const float share = levels[site] - static_cast<float>(level - 1);
          float& value = (*own[channel])[site];
          if (share > 0) value = share < 1 ? mix(value, (*older[channel])[site], share) : (*older[channel])[site];
        }
      }
    });
  }
  return std::move(result).value();
}

}  // namespace patina
