#include "resampling.h"

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

struct WeightedSite {
  Site site;
  float weight;
};

/// Bilinear, or a grid of the source's texels where the patch covers many.
void add_taps(const EvaluatedMesh& source, const SurfacePatch& patch, std::vector<WeightedSite>& taps) {
  const Mesh& mesh = source.mesh;
  if (patch.triangle == no_triangle || !ages(mesh, patch.triangle)) return;
  const SiteLookup& lookup = source.evaluator.lookup();
  const std::size_t tile = mesh.triangle_tiles[patch.triangle];
  const V2f uv = interpolate(mesh.map_uvs, mesh.triangles[patch.triangle], patch.weights);
  const SiteBlend blend = lookup.at(tile, uv);
  if (blend.sites[0] == no_site) return;

  const float texels = patch.footprint_m / source.evaluator.texel_m(patch.triangle);
  if (!(texels > 2)) {
    for (std::size_t i = 0; i < blend.sites.size(); ++i) taps.push_back({blend.sites[i], blend.weights[i]});
    return;
  }
  const SiteGrid grid = lookup.grid(tile, uv, texels, patch.footprint_m, SiteGrid::widest);
  for (const Site site : grid.taps()) taps.push_back({site, grid.weight()});
}

}  // namespace

std::vector<std::vector<float>> resample(const EvaluatedMesh& source, std::span<const SurfacePatch> patches,
                                         std::span<const std::span<const float>> channels) {
  std::vector<std::vector<float>> results(channels.size());
  parallel_for(
      results.size(), [&](std::size_t channel) { results[channel].resize(patches.size()); }, 1);
  parallel_blocks(patches.size(), 2048, [&](std::size_t begin, std::size_t end) {
    std::vector<WeightedSite> taps;
    std::vector<std::size_t> ends;
    for (std::size_t i = begin; i < end; ++i) {
      add_taps(source, patches[i], taps);
      ends.push_back(taps.size());
    }
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
      for (std::size_t i = begin, tap = 0; i < end; ++i) {
        float sum = 0;
        for (; tap < ends[i - begin]; ++tap) sum += channels[channel][taps[tap].site] * taps[tap].weight;
        results[channel][i] = sum;
      }
    }
  });
  return results;
}

}  // namespace patina
