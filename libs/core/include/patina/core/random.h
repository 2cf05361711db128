#pragma once

#include <cstdint>
#include <string_view>

// Counter-based random numbers: each is a pure function of its keys, so threads and order don't matter.
namespace patina {

/// A bijection in which every input bit stirs every output bit. The constants are those of Wellons's "lowbias32".
constexpr std::uint32_t mix_bits(std::uint32_t x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

/// Folds counters into a key. The result is both 32 random bits and a key for further counters.
template <class... Counters>
constexpr std::uint32_t random_bits(std::uint32_t key, Counters... counters) {
  ((key = mix_bits(mix_bits(key + 0x9e3779b9U) ^ static_cast<std::uint32_t>(counters))), ...);
  return key;
}

constexpr std::uint32_t name_key(std::string_view name) {
  std::uint32_t key = 0;
  for (const char letter : name) key = random_bits(key, static_cast<unsigned char>(letter));
  return key;
}

/// Uniform in [0, 1).
constexpr float unit_float(std::uint32_t bits) {
  return static_cast<float>(bits >> 8) * 0x1p-24F;
}

template <class... Counters>
constexpr float random_unit(std::uint32_t key, Counters... counters) {
  return unit_float(random_bits(key, counters...));
}

}  // namespace patina
