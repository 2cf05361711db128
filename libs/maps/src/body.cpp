#include "patina/maps/body.h"

#include <mutex>

#include "patina/core/parallel.h"
#include "patina/core/text.h"
#include "patina/maps/state_channels.h"
#include "patina/maps/structure.h"

namespace patina {
namespace {

constexpr const char* rusted_through_key = "rusted-through";

std::span<const float> channel_if_any(const SurfaceMap& surface, const char* name) {
  const auto found = surface.channels.find(name);
  return found == surface.channels.end() ? std::span<const float>() : found->second;
}

}  // namespace

float holed_share(float consumption) {
  if (!(consumption > first_hole_consumption)) return 0;
  return smoothstep(-1, 1, std::log(consumption) / -std::log(first_hole_consumption));
}

float consumption_at(float share) {
  return std::pow(first_hole_consumption, 2 * std::sin(std::asin(1 - 2 * saturate(share)) / 3));
}

Body::Body(const SurfaceMap& surface, const ThicknessHeader& header)
    : surface_(surface),
      measured_mm_(channel_if_any(surface, body_channel)),
      across_(channel_if_any(surface, body_across_channel)),
      heights_m_(channel_if_any(surface, "position.Y")) {
  for (const Stack& stack : header.stacks) walls_.push_back({stack.gauge_um, stack.is_hollow});
  walls_.resize(surface.header.parts.size());
  if (std::ranges::none_of(walls_, [](const Wall& wall) { return wall.gauge_um > 0; })) return;
  for (std::size_t site = 0; site < heights_m_.size(); ++site) {
    Wall& wall = walls_[surface.parts[site]];
    if (heights_m_[site] < wall.lowest_m) wall.lowest_m = heights_m_[site];
    if (heights_m_[site] > wall.highest_m) wall.highest_m = heights_m_[site];
  }
}

float Body::footness(Site site) const {
  const Wall& wall = walls_[surface_.parts[site]];
  if (!(wall.highest_m > wall.lowest_m)) return 0;
  return smoothstep(0.36F, 0.12F, (heights_m_[site] - wall.lowest_m) / (wall.highest_m - wall.lowest_m));
}

BodyKind Body::kind(Site site) const {
  const auto& [gauge_um, is_hollow, lowest_m, highest_m] = walls_[surface_.parts[site]];
  if (measured_mm_.empty()) return is_hollow ? BodyKind::hollow : BodyKind::solid;
  if (!(measured_mm_[site] > 0)) return BodyKind::sheet;
  // A plate too thin for two walls has no room to be hollow.
  return is_hollow && 1000 * measured_mm_[site] > 2.1F * gauge_um ? BodyKind::hollow : BodyKind::solid;
}

float Body::thickness_um(Site site) const {
  const float um = kind(site) != BodyKind::solid ? walls_[surface_.parts[site]].gauge_um
                   : measured_mm_.empty()        ? 0
                                                 : 1000 * measured_mm_[site];
  return um > 0 ? um : std::numeric_limits<float>::infinity();
}

Site Body::across(Site site) const {
  if (across_.empty() || across_[site] == 0 || kind(site) != BodyKind::solid) return no_site;
  const double other = static_cast<double>(site) + across_[site];
  return other >= 0 && other < static_cast<double>(across_.size()) ? static_cast<Site>(other) : no_site;
}

float Body::consumption(Site site, std::span<const float> loss_um) const {
  if (!(walls_[surface_.parts[site]].gauge_um > 0 && loss_um[site] >= 0)) return 0;
  const float per_um = 1 / thickness_um(site);
  const float own = loss_um[site] * per_um;
  if (kind(site) == BodyKind::hollow) {
    // The inside starts dry, and takes the weather more as the wall gives way. But water stands in its foot.
    constexpr float standing_water = 2;
    return own * (1 + own + standing_water * footness(site));
  }
  const Site other = across(site);
  return own + (other != no_site && loss_um[other] >= 0 ? loss_um[other] * per_um : own);
}

std::vector<float> Body::greatest_consumptions(std::span<const float> loss_um) const {
  std::vector<float> greatest(walls_.size());
  if (std::ranges::none_of(walls_, [](const Wall& wall) { return wall.gauge_um > 0; })) return greatest;
  std::mutex mutex;
  parallel_blocks(loss_um.size(), 1 << 17, [&](std::size_t begin, std::size_t end) {
    std::vector<float> own(walls_.size());
    for (Site site = begin; site < end; ++site)
      own[surface_.parts[site]] = std::max(own[surface_.parts[site]], consumption(site, loss_um));
    const std::lock_guard lock(mutex);
    for (std::size_t part = 0; part < own.size(); ++part) greatest[part] = std::max(greatest[part], own[part]);
  });
  return greatest;
}

std::vector<std::string> Body::descriptions() const {
  const std::vector<float>& areas = surface_.channel("area.Y");
  std::vector<std::array<double, 3>> by_kind(walls_.size());
  for (Site site = 0; site < areas.size(); ++site)
    by_kind[surface_.parts[site]][static_cast<std::size_t>(kind(site))] += areas[site];

  std::map<std::string, std::vector<std::string>> names;
  for (std::size_t part = 0; part < walls_.size(); ++part) {
    const auto [solid, sheet, hollow] = by_kind[part];
    if (!(walls_[part].gauge_um > 0) || solid + sheet + hollow == 0) continue;
    const std::string gauge = fmt::format("{:.3g} mm", walls_[part].gauge_um / 1000);
    std::vector<std::string> clauses;
    const double least = (solid + sheet + hollow) / 20;
    if (hollow > least) clauses.push_back("hollow, with a wall of " + gauge);
    if (sheet > least) clauses.push_back("a sheet of " + gauge);
    if (solid > least)
      clauses.emplace_back(walls_[part].is_hollow ? "a plate as thick as it is modelled"
                                                  : "solid, as modelled (--set gauge=1mm makes it hollow)");
    const PartInfo& info = surface_.header.parts[part];
    std::vector<std::string>& listed = names[join(clauses, ", and in places ")];
    const std::string name = info.material.empty() ? info.object : fmt::format("{} ({})", info.object, info.material);
    listed.push_back(name);
  }
  std::vector<std::string> sentences;
  sentences.reserve(names.size());
  for (const auto& [body, parts] : names) {
    sentences.push_back(walls_.size() == 1 ? "the body is " + body
                                           : fmt::format("the body of {} is {}", first_few(parts), body));
  }
  return sentences;
}

void limit_loss(const SurfaceMap& surface, ThicknessMap& map) {
  const Body body(surface, map.header);
  const auto washed = map.state.find(washed_channel);
  parallel_for(map.loss_um.size(), [&](std::size_t site) {
    const float had_um = body.thickness_um(site);
    if (map.loss_um[site] <= had_um) return;
    if (washed != map.state.end()) washed->second[site] = std::min(washed->second[site], had_um);
    map.loss_um[site] = had_um;
  });
  const auto is_through = [](float consumption) { return consumption > first_hole_consumption; };
  if (std::ranges::any_of(body.greatest_consumptions(map.loss_um), is_through))
    map.header.parameters[rusted_through_key] = format_value(true);
}

bool has_rusted_through(const ThicknessHeader& header) {
  for (std::size_t part = 0; part < header.stacks.size(); ++part) {
    if (Structure::of(header, part).broken > 0) return true;
  }
  return header.parameters.contains(rusted_through_key);
}

}  // namespace patina
