#include "patina/studio/grown_maps.h"

#include "patina/maps/body.h"
#include "patina/pipeline/stages.h"

namespace patina {
namespace {

std::size_t bytes_of(const ThicknessMap& map) {
  return sizeof(float) * map.layout->site_count() * (map.layers.size() + map.state.size() + 2);
}

}  // namespace

ThicknessMap GrownMaps::at(Growth& growth, double years, Journal& journal) {
  const std::string key = fmt::format("{} {}", growth.thickness_hash(), years);
  const auto known = std::ranges::find(maps_, key, [](const auto& entry) { return entry.first; });
  if (known != maps_.end()) {
    ThicknessMap map = known->second;
    map.header = growth.header_at(years);
    limit_loss(surface_, map);
    return map;
  }
  maps_.emplace_front(key, grow_layers(growth, surface_, years, journal));
  maps_.resize(std::clamp<std::size_t>(budget_bytes_ / (bytes_of(maps_.front().second) + 1), 1, maps_.size()));
  return maps_.front().second;
}

}  // namespace patina
