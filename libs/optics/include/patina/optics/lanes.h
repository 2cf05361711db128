#pragma once

#include <array>
#include <cstddef>
#include <numbers>
#include <utility>

#include "patina/core/vectorised.h"

namespace patina {

inline constexpr std::size_t lane_count = 16;

/// A number for each of several points that are shaded together. Put much arithmetic on them within `vectorised`.
struct alignas(64) Lanes {
  /// What a register holds. They are passed only by reference, since that is the same with or without AVX.
  using Floats [[gnu::vector_size(vector_bytes), gnu::may_alias]] = float;
  using Ints [[gnu::vector_size(vector_bytes), gnu::may_alias]] = int;

  std::array<float, lane_count> values;

  [[gnu::always_inline]] Lanes() : Lanes(0) {}
  [[gnu::always_inline]] Lanes(float value) { fill(value, std::make_index_sequence<vector_bytes / sizeof(float)>()); }
  [[gnu::always_inline]] Lanes(const Lanes& other) { *this = other; }
  [[gnu::always_inline]] Lanes& operator=(const Lanes& other) {  // NOLINT(bugprone-unhandled-self-assignment)
#pragma GCC unroll 4
    for (std::size_t i = 0; i < vector_count; ++i) vector(i) = other.vector(i);
    return *this;
  }

  float& operator[](std::size_t lane) {
    return values[lane];
  }
  float operator[](std::size_t lane) const {
    return values[lane];
  }

  /// Calls `operation(result, arguments...)` on each register's worth.
  template <class Operation, class... Arguments>
  [[gnu::always_inline]] static Lanes by_vectors(Operation operation, const Arguments&... arguments) {
    Lanes result;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < vector_count; ++i) operation(result.vector(i), arguments.vector(i)...);
    return result;
  }

  /// Of an operation on two floats.
  template <class Operation>
  static Lanes zip(const Lanes& a, const Lanes& b, Operation operation) {
    Lanes result;
    for (std::size_t lane = 0; lane < lane_count; ++lane) result[lane] = operation(a[lane], b[lane]);
    return result;
  }

  [[gnu::always_inline]] friend Lanes operator+(const Lanes& a, const Lanes& b) {
    return by_vectors([](Floats& to, const Floats& x, const Floats& y) { to = x + y; }, a, b);
  }
  [[gnu::always_inline]] friend Lanes operator-(const Lanes& a, const Lanes& b) {
    return by_vectors([](Floats& to, const Floats& x, const Floats& y) { to = x - y; }, a, b);
  }
  [[gnu::always_inline]] friend Lanes operator*(const Lanes& a, const Lanes& b) {
    return by_vectors([](Floats& to, const Floats& x, const Floats& y) { to = x * y; }, a, b);
  }
  [[gnu::always_inline]] friend Lanes operator/(const Lanes& a, const Lanes& b) {
    return by_vectors([](Floats& to, const Floats& x, const Floats& y) { to = x / y; }, a, b);
  }
  [[gnu::always_inline]] friend Lanes min(const Lanes& a, const Lanes& b) {
    return by_vectors([](Floats& to, const Floats& x, const Floats& y) { to = x < y ? x : y; }, a, b);
  }
  [[gnu::always_inline]] friend Lanes max(const Lanes& a, const Lanes& b) {
    return by_vectors([](Floats& to, const Floats& x, const Floats& y) { to = x > y ? x : y; }, a, b);
  }
  [[gnu::always_inline]] friend Lanes where_positive(const Lanes& test, const Lanes& yes, const Lanes& no) {
    return by_vectors([](Floats& to, const Floats& t, const Floats& y, const Floats& n) { to = t > 0 ? y : n; }, test,
                      yes, no);
  }
  [[gnu::always_inline]] friend Lanes blend(const Lanes& a, const Lanes& b, const Lanes& t) {
    return a + (b - a) * t;
  }

  [[gnu::always_inline]] bool any_positive() const {
    Ints found{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < vector_count; ++i) found |= vector(i) > 0;
    using Longs [[gnu::vector_size(vector_bytes)]] = long long;
    const auto words = reinterpret_cast<Longs>(found);
    long long any = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < vector_bytes / sizeof(long long); ++i) any |= words[i];
    return any != 0;
  }

 private:
  static constexpr std::size_t vector_count = lane_count * sizeof(float) / vector_bytes;

  /// By a shuffle, since GCC would otherwise build a wide vector one number at a time.
  template <std::size_t... Each>
  [[gnu::always_inline]] void fill(float value, std::index_sequence<Each...> /*lanes*/) {
    using Four [[gnu::vector_size(16)]] = float;
    const Four four = value - Four{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < vector_count; ++i) vector(i) = __builtin_shufflevector(four, four, (Each * 0)...);
  }

  [[gnu::always_inline]] Floats& vector(std::size_t i) {
    return reinterpret_cast<Floats*>(this)[i];
  }
  [[gnu::always_inline]] const Floats& vector(std::size_t i) const {
    return reinterpret_cast<const Floats*>(this)[i];
  }
};

/// exp(-x) to 2e-7, for x from 0 up. It stops at 2e-9, so that products of a few never become denormal, which is slow.
[[gnu::always_inline]] inline Lanes decay(const Lanes& x) {
  using Floats = Lanes::Floats;
  using Ints = Lanes::Ints;
  const auto power_of_two = [](Floats& to, const Floats& power) {
    // Adding this rounds a number, and leaves the whole part in the low bits.
    constexpr float rounder = 0x1.8p23F;
    const Floats rounded = power + rounder;
    const Floats f = power - (rounded - rounder);
    const Floats sum =
        1 + f * (0.6931468559F + f * (0.2402223800F + f * (0.0555089295F + f * (0.0096716979F + f * 0.0013218672F))));
    to = reinterpret_cast<Floats>(reinterpret_cast<Ints>(sum) + (reinterpret_cast<Ints>(rounded) << 23));
  };
  return Lanes::by_vectors(power_of_two, min(x, 20) * -std::numbers::log2e_v<float>);
}

/// To 2e-7 of its size, for x above 0.
[[gnu::always_inline]] inline Lanes logarithm(const Lanes& x) {
  using Floats = Lanes::Floats;
  // x = m 2^n with m from sqrt(1/2) to sqrt(2), and log m = 2 artanh((m - 1) / (m + 1)).
  const auto log = [](Floats& to, const Floats& value) {
    constexpr int root_half = 0x3f3504f3;
    const Lanes::Ints bits = reinterpret_cast<Lanes::Ints>(value) - root_half;
    const Floats m = reinterpret_cast<Floats>((bits & 0x7fffff) + root_half);
    const Floats t = (m - 1) / (m + 1);
    const Floats t2 = t * t;
    to = __builtin_convertvector(bits >> 23, Floats) * std::numbers::ln2_v<float> +
         t * (2 + t2 * (2.0F / 3 + t2 * (2.0F / 5 + t2 * (2.0F / 7))));
  };
  return Lanes::by_vectors(log, x);
}

}  // namespace patina
