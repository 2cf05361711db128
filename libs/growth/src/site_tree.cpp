#include "site_tree.h"

namespace patina {

SiteTree::SiteTree(const SiteVectors& places, const std::function<bool(const V3f&)>& wanted) {
  for (Site site = 0; site < places[0].size(); ++site) {
    if (wanted(vector_at(places, site))) entries_.push_back({vector_at(places, site), site});
  }
  arrange(entries_, 0);
}

void SiteTree::arrange(std::span<Entry> entries, int axis) {
  if (entries.size() < 2) return;
  const std::size_t middle = entries.size() / 2;
  std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(middle), {},
                           [axis](const Entry& entry) { return entry.place[axis]; });
  arrange(entries.first(middle), (axis + 1) % 3);
  arrange(entries.subspan(middle + 1), (axis + 1) % 3);
}

template <class Visit>
void SiteTree::search(std::span<const Entry> entries, int axis, const V3f& point, float& reach, const Visit& visit) {
  if (entries.empty()) return;
  const std::size_t middle = entries.size() / 2;
  if ((entries[middle].place - point).length2() <= reach * reach) visit(entries[middle]);
  const float past = point[axis] - entries[middle].place[axis];
  const std::array halves{entries.first(middle), entries.subspan(middle + 1)};
  search(halves[past > 0 ? 1 : 0], (axis + 1) % 3, point, reach, visit);
  if (std::abs(past) <= reach) search(halves[past > 0 ? 0 : 1], (axis + 1) % 3, point, reach, visit);
}

Site SiteTree::nearest(const V3f& point, float reach) const {
  Site found = no_site;
  search(entries_, 0, point, reach, [&](const Entry& entry) {
    found = entry.site;
    reach = (entry.place - point).length();
  });
  return found;
}

void SiteTree::for_each_within(const V3f& point, float reach,
                               const std::function<void(Site, const V3f& place)>& visit) const {
  search(entries_, 0, point, reach, [&](const Entry& entry) { visit(entry.site, entry.place); });
}

}  // namespace patina
