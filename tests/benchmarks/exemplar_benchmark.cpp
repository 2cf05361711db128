#include <benchmark/benchmark.h>

#include "exemplar/spotted_picture.h"
#include "patina/exemplar/exemplar_ages.h"
#include "patina/exemplar/learning.h"

namespace patina::test {
namespace {

/// A 2K photograph, whose light must be evened and which does not tile, from its pixels to what a map stores.
void learn_exemplar_2k(benchmark::State& state) {
  const Image picture = spotted_picture(largest_exemplar, 0.6F);
  while (state.KeepRunning())
    benchmark::DoNotOptimize(pack_exemplar(learn_exemplar({picture}, {}, Weathering::rusts).exemplar));
}
BENCHMARK(learn_exemplar_2k)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime();

/// What render and export do once before they shade.
void load_exemplar_2k(benchmark::State& state) {
  const std::string packed =
      pack_exemplar(learn_exemplar({spotted_picture(largest_exemplar)}, {}, Weathering::rusts).exemplar);
  while (state.KeepRunning()) benchmark::DoNotOptimize(ExemplarAges(unpack_exemplar(packed)).size());
}
BENCHMARK(load_exemplar_2k)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime();

}  // namespace
}  // namespace patina::test
