#pragma once

#include <cstddef>

namespace patina {

#if defined(__x86_64__)
inline constexpr std::size_t vector_bytes = 32;

template <class Work>
[[gnu::target("avx2"), gnu::flatten, gnu::noinline]] auto run_with_avx2(const Work& work) {
  return work();
}

template <class Work>
[[gnu::noinline]] auto run_with_sse2(const Work& work) {
  return work();
}
#else
inline constexpr std::size_t vector_bytes = 16;
#endif

/// Returns `work()`, whose loops and `Lanes` are compiled for AVX2 too, and run so where the processor has it. That
/// reaches as far as calls are inlined. Nothing is fused or reordered, so both ways give the same bytes.
template <class Work>
auto vectorised(const Work& work) {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx2") ? run_with_avx2(work) : run_with_sse2(work);
#else
  return work();
#endif
}

}  // namespace patina
