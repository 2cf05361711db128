#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/core/vectors.h"

namespace patina {

inline std::uint32_t position_hash(const V3f& point) {
  // Adding zero turns -0 into 0, which it equals.
  const auto bits = [](float x) { return std::bit_cast<std::uint32_t>(x + 0.0F); };
  return random_bits(bits(point.x), bits(point.y), bits(point.z));
}

/// For each of `count` items, the first that equals it. `equal` is only asked about items with one hash.
template <class Hash, class Equal>
std::vector<std::uint32_t> first_equal(std::size_t count, const Hash& hash, const Equal& equal) {
  constexpr std::uint32_t vacant = ~std::uint32_t{0};
  std::vector<std::uint32_t> hashes(count);
  parallel_for(count, [&](std::size_t i) { hashes[i] = hash(i); });
  std::vector<std::uint32_t> table(std::bit_ceil(count + count / 2 + 1), vacant);
  const std::size_t mask = table.size() - 1;
  std::vector<std::uint32_t> firsts(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    if (i + 16 < count) __builtin_prefetch(&table[hashes[i + 16] & mask]);
    std::size_t slot = hashes[i] & mask;
    while (table[slot] != vacant && !(hashes[table[slot]] == hashes[i] && equal(table[slot], i))) {
      slot = (slot + 1) & mask;
    }
    if (table[slot] == vacant) table[slot] = i;
    firsts[i] = table[slot];
  }
  return firsts;
}

}  // namespace patina
