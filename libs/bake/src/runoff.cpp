// Rain is followed over the mesh as droplets, with no regard to the texels, and each site then sums the trails near it.
#include <atomic>

#include "patina/core/memory.h"
#include "patina/core/parallel.h"
#include "runoff/flow.h"
#include "runoff/flux.h"

namespace patina {
namespace {

std::vector<Trail> follow_droplets(const Terrain& terrain, const std::vector<Droplet>& droplets, Journal& journal) {
  constexpr std::size_t block = 128;
  std::vector<Trail> trails((droplets.size() + block - 1) / block);
  std::atomic<std::size_t> done = 0;
  parallel_blocks(droplets.size(), block, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) follow_droplet(terrain, droplets[i], trails[begin / block]);
    journal.progress("run-off", static_cast<double>(++done) / static_cast<double>(trails.size()));
  });
  return trails;
}

}  // namespace

std::vector<float> bake_runoff(Baking& baking) {
  const BakeOptions& options = baking.options;
  const float diagonal = baking.diagonal();
  const auto width = static_cast<float>(options.streak_width.metres(diagonal));
  const double widths = diagonal / width;
  const double droplet_count = 14 * widths * std::sqrt(options.rays) + 1000;
  constexpr double bytes_a_droplet_and_width = 15;
  require_memory(droplet_count * widths * bytes_a_droplet_and_width,
                 fmt::format("run-off in streaks of {:.3g} m", width), "raise --streak-width");

  const Terrain terrain{.mesh = baking.mesh,
                        .crawler = {baking.mesh, baking.tracer(), std::max(width / 16, baking.tracer().clearance())},
                        .rivulets = {baking.mesh, width},
                        .streak_width = width,
                        .streak_length = static_cast<float>(options.streak_length.metres(diagonal)),
                        .longest_run = 3 * diagonal};
  const std::vector<Droplet> droplets = rain_droplets(baking, static_cast<std::size_t>(droplet_count));
  Flux flux = gather_flux(baking, follow_droplets(terrain, droplets, baking.journal), width);

  baking.map.channels["runoff_part.Y"] = std::move(flux.source_part);
  baking.map.channels["runoff_share.Y"] = std::move(flux.source_share);
  std::vector<float> runoff = std::move(flux.catchment_m);
  const float half_way = half_runoff_catchment * diagonal;
  parallel_for(runoff.size(), [&](std::size_t site) { runoff[site] /= runoff[site] + half_way; });
  return runoff;
}

}  // namespace patina
