#pragma once

#include <vector>

namespace patina {

/// What the blocks of a parallel loop have found, in order. Each block is freed once it is copied.
template <class Item>
std::vector<Item> joined(std::vector<std::vector<Item>> blocks) {
  std::size_t count = 0;
  for (const std::vector<Item>& block : blocks) count += block.size();
  std::vector<Item> all;
  all.reserve(count);
  for (std::vector<Item>& block : blocks) {
    all.insert(all.end(), block.begin(), block.end());
    block = std::vector<Item>();
  }
  return all;
}

}  // namespace patina
