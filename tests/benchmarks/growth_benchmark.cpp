// Each operator's throughput on two million sites, beside the memory's. `bytes_per_second` counts only what must be
// read and written once, so it compares with that of `memory`. A figure includes making the frame's arrays, which
// `frame` shows alone.
#include <benchmark/benchmark.h>

#include "growth/lattice.h"
#include "patina/core/parallel.h"

namespace patina::test {
namespace {

const SurfaceMap& large_lattice() {
  static const SurfaceMap surface = lattice(1448);
  return surface;
}

/// Copies between arrays that no cache holds, with every thread.
void memory(benchmark::State& state) {
  const std::vector<float> from(std::size_t{1} << 26, 1);
  std::vector<float> to(from.size());
  for ([[maybe_unused]] const auto run : state) {
    parallel_blocks(from.size(), 1 << 20,
                    [&](std::size_t begin, std::size_t end) { std::copy_n(&from[begin], end - begin, &to[begin]); });
  }
  state.SetBytesProcessed(state.iterations() * 2 * sizeof(float) * from.size());
}
BENCHMARK(memory)->Name("growth/memory")->Unit(benchmark::kMillisecond)->UseRealTime()->MeasureProcessCPUTime();

void growth(benchmark::State& state, const std::string& command) {
  const SurfaceMap& surface = large_lattice();
  const auto start =
      std::make_shared<ThicknessMap>(grown(surface, "--base copper deposit --layer dust --thickness 4um"));
  Journal journal;
  std::size_t arrays = 0;
  for ([[maybe_unused]] const auto run : state) {
    Growth growth(options_of(command), surface.header, start, journal);
    const ThicknessMap map = growth.at(surface, growth.default_years());
    arrays += start->layers.size() + 2 + map.layers.size() + 2;
    for (const auto& channel : surface.channels) arrays += growth.reads(channel.first) ? 1 : 0;
  }
  state.SetBytesProcessed(arrays * sizeof(float) * surface.site_count());
  state.counters["sites"] = benchmark::Counter(surface.site_count(), benchmark::Counter::kIsIterationInvariantRate);
}

[[maybe_unused]] const bool growth_is_registered = [] {
  const std::string dust = " --layer dust --thickness 2um";
  const std::vector<std::pair<std::string, std::string>> commands{
      {"frame", ""},
      {"coat", "coat" + dust},
      {"thicken", "thicken --law parabolic" + dust},
      {"deposit/random", "deposit" + dust},
      {"deposit/relaxed", "deposit --model relaxed" + dust},
      {"deposit/ballistic", "deposit --model ballistic" + dust},
      {"deposit/granularity", "deposit --granularity 0.5%" + dust},
      {"spread", "spread" + dust},
      {"relax", "relax --layer dust --radius 0.5%"},
      {"erode", "erode --thickness 2um"},
      {"polish", "polish --level 2um"},
      {"fill", "fill --layer dust --level 5um"},
      {"offset", "offset" + dust},
      {"convert", "convert --into soot" + dust},
      {"corrode", "corrode"},
      {"marks", "marks --cover 0.1" + dust},
      {"wash", "wash --layer dust --lifetime 2"},
      {"settle", "corrode settle --matter copper --layer dust --capacity 9um"},
      {"fractal", "coat --where fractal(9%,6)" + dust},
      {"cells", "coat --where cells(2%)" + dust},
      {"copper", "--recipe copper"},
  };
  for (const auto& [name, command] : commands) {
    benchmark::RegisterBenchmark(("growth/" + name).c_str(), growth, command)
        ->Unit(benchmark::kMillisecond)
        ->UseRealTime()
        ->MeasureProcessCPUTime();
  }
  return true;
}();

}  // namespace
}  // namespace patina::test
