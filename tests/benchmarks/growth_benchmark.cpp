// Each operator's throughput on two million sites, beside the memory's. `sites` is how many a second, and `copies` is
// how many times one float a site could have been copied in the same time. A figure includes making the frame's arrays,
// which `frame` shows alone.
#include <benchmark/benchmark.h>

#include <chrono>

#include "growth/lattice.h"
#include "patina/core/parallel.h"

namespace patina::test {
namespace {

const SurfaceMap& large_lattice() {
  static const SurfaceMap surface = lattice(1448);
  return surface;
}

/// Measured on arrays that no cache holds, with every thread.
double copied_floats_a_second() {
  static const double rate = [] {
    const std::vector<float> from(std::size_t{1} << 27, 1);
    std::vector<float> to(from.size());
    std::chrono::duration<double> least(INFINITY);
    for (int run = 0; run < 4; ++run) {
      const auto start = std::chrono::steady_clock::now();
      parallel_blocks(from.size(), 1 << 20,
                      [&](std::size_t begin, std::size_t end) { std::copy_n(&from[begin], end - begin, &to[begin]); });
      least = std::min<std::chrono::duration<double>>(least, std::chrono::steady_clock::now() - start);
    }
    return static_cast<double>(from.size()) / least.count();
  }();
  return rate;
}

void growth(benchmark::State& state, const std::string& command) {
  const SurfaceMap& surface = large_lattice();
  const auto start =
      std::make_shared<ThicknessMap>(grown(surface, "--base copper deposit --layer dust --thickness 4um"));
  const double copy_rate = copied_floats_a_second();
  Journal journal;
  for ([[maybe_unused]] const auto run : state) {
    Growth growth(options_of(command), surface.header, start, journal);
    benchmark::DoNotOptimize(growth.at(surface, growth.default_years()));
  }
  using benchmark::Counter;
  const auto sites = static_cast<double>(surface.site_count());
  state.counters["sites"] = Counter(sites, Counter::kIsIterationInvariantRate);
  state.counters["copies"] =
      Counter(sites / copy_rate, Counter::Flags(Counter::kIsIterationInvariantRate | Counter::kInvert));
  state.SetLabel(fmt::format("memory: {:.1f} GB/s", 2 * sizeof(float) * copy_rate / 1e9));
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
      {"deposit/grain", "deposit --grain 0.5%" + dust},
      {"spread", "spread" + dust},
      {"relax", "relax --layer dust --radius 0.5%"},
      {"erode", "erode --thickness 2um"},
      {"polish", "polish --level 2um"},
      {"fill", "fill --layer dust --level 5um"},
      {"offset", "offset" + dust},
      {"convert", "convert --into soot" + dust},
      {"corrode", "corrode"},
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
