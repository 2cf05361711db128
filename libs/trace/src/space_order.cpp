#include "patina/trace/space_order.h"

#include <Imath/ImathBox.h>

#include <bit>
#include <span>

#include "patina/core/parallel.h"

namespace patina {
namespace {

struct PlacedItem {
  V3f position;
  std::uint32_t number;
};

void split_in_space(std::span<PlacedItem> items) {
  if (items.size() <= 16) return;
  Imath::Box3f bounds;
  for (std::size_t i = 0; i < items.size(); i += 1 + items.size() / 256) bounds.extendBy(items[i].position);
  const int axis = static_cast<int>(bounds.majorAxis());
  const std::size_t first = std::bit_floor(items.size() - 1);
  std::ranges::nth_element(items, items.begin() + first, {},
                           [axis](const PlacedItem& item) { return item.position[axis]; });
  if (first >= 8192)
    return parallel_invoke([&] { split_in_space(items.first(first)); }, [&] { split_in_space(items.subspan(first)); });
  split_in_space(items.first(first));
  split_in_space(items.subspan(first));
}

}  // namespace

std::vector<std::uint32_t> space_order(std::size_t count, const std::function<V3f(std::size_t item)>& position) {
  std::vector<PlacedItem> items(count);
  parallel_for(count, [&](std::size_t i) { items[i] = {position(i), static_cast<std::uint32_t>(i)}; });
  split_in_space(items);
  std::vector<std::uint32_t> order(count);
  std::ranges::transform(items, order.begin(), &PlacedItem::number);
  return order;
}

}  // namespace patina
