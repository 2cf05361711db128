// Interleaved sampling (Keller and Heidrich 2001). Texel (x, y) takes the (x + 2y) mod 5-th of five sets of directions,
// so a texel and its four neighbours hold all five, and their mean is nearly as good as five times the rays. Texels
// with the same set are traced together as a packet.
#include "visibility.h"

#include <atomic>

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "site_packet.h"

namespace patina {
namespace {

constexpr int set_count = 5;
constexpr std::uint32_t band_rows = 10;

/// A Fibonacci lattice, shifted so that the five sets fill one another's gaps.
std::vector<SkySample> sample_set(int set, int rays, SkyFrame frame,
                                  const std::function<SkySample(float, float)>& sample) {
  std::vector<SkySample> samples(rays);
  float on_flat_top = 0;
  for (int i = 0; i < rays; ++i) {
    const double u = (i + (set + 0.5) / set_count) / rays;
    const double v = i * std::numbers::phi + (2 * set + 0.5) / set_count;
    samples[i] = sample(static_cast<float>(u), static_cast<float>(v - std::floor(v)));
    on_flat_top += samples[i].weight * (frame == SkyFrame::world ? std::max(samples[i].direction.y, 0.0F) : 1);
  }
  for (SkySample& each : samples) each.weight = on_flat_top > 0 ? each.weight / on_flat_top : 0;
  return samples;
}

/// The sites of a few rows of one tile.
struct RowBand {
  Site begin;
  Site end;
  std::uint32_t width;
};

std::vector<RowBand> row_bands(const Layout& layout) {
  std::vector<RowBand> bands;
  const auto texels = layout.texels.begin();
  for (std::size_t tile = 0; tile < layout.tiles.size(); ++tile) {
    const std::uint32_t width = layout.tiles[tile].width;
    const Site tile_end = layout.first_sites[tile + 1];
    for (Site begin = layout.first_sites[tile]; begin < tile_end; begin = bands.back().end) {
      const auto end = std::lower_bound(texels + begin, texels + tile_end, (texels[begin] / width + band_rows) * width);
      bands.push_back({begin, static_cast<Site>(end - texels), width});
    }
  }
  return bands;
}

/// Each set's sites, from left to right.
std::array<std::vector<Site>, set_count> sites_by_set(const Layout& layout, const RowBand& band) {
  std::vector<Site> columns(std::size_t{band.width} * band_rows, no_site);
  const std::uint32_t top = layout.texels[band.begin] / band.width;
  for (Site site = band.begin; site < band.end; ++site) {
    columns[layout.texels[site] % band.width * band_rows + layout.texels[site] / band.width - top] = site;
  }
  std::array<std::vector<Site>, set_count> sets;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] != no_site) sets[(i / band_rows + 2 * (top + i % band_rows)) % set_count].push_back(columns[i]);
  }
  return sets;
}

/// Spare lanes repeat the last site.
SitePacket pack_sites(const Baking& baking, const Tracer& tracer, std::span<const Site> sites) {
  const Mesh& mesh = baking.mesh;
  SitePacket packet;
  for (std::size_t lane = 0; lane < packet_size; ++lane) {
    const Site site = sites[std::min(lane, sites.size() - 1)];
    const std::uint32_t triangle = baking.points[site].triangle;
    const V3f face_normal(area_vector(mesh, triangle).normalized());
    // A site on its triangle's edge may lie in the wall that meets it there, so step in from the edge as well as up.
    const V3f position = baking.position(site);
    const V3f inward = interpolate(mesh.positions, mesh.triangles[triangle], V2f(1.0F / 3)) - position;
    const float inset = std::min(1.0F, 8 * tracer.clearance() / (inward.length() + tracer.clearance()));
    const V3f origin = tracer.lift(position + inward * inset, face_normal);
    const V3f normal = baking.normal(site);
    for (int axis = 0; axis < 3; ++axis) {
      packet.origin[axis][lane] = origin[axis];
      packet.normal[axis][lane] = normal[axis];
      packet.face_normal[axis][lane] = face_normal[axis];
    }
  }
  return packet;
}

/// A neighbour that differs by more than sampling can explain lies past a real edge, and is left out.
std::vector<float> merge_sets(Baking& baking, const std::vector<float>& sums, int rays) {
  const SiteGraph& graph = baking.graph();
  const float noise = 2 * std::pow(static_cast<float>(rays), -0.75F);
  std::vector<float> merged(sums.size());
  parallel_for(sums.size(), [&](std::size_t site) {
    float change = 0;
    for (const Site other : graph.neighbours(site)) {
      const float step = sums[other] - sums[site];
      change += step * smoothstep(2 * noise, noise, std::abs(step)) *
                smoothstep(0.7F, 0.9F, baking.normal(site).dot(baking.normal(other)));
    }
    merged[site] = sums[site] + change / static_cast<float>(1 + graph.neighbours(site).size());
  });
  return merged;
}

}  // namespace

std::vector<float> gather_sky(Baking& baking, std::string_view task, int rays, SkyFrame frame,
                              const std::function<SkySample(float u, float v)>& sample) {
  std::array<std::vector<SkySample>, set_count> samples;
  for (int set = 0; set < set_count; ++set) samples[set] = sample_set(set, rays, frame, sample);

  const Tracer& tracer = baking.tracer();
  const Layout& layout = *baking.map.layout;
  const std::vector<RowBand> bands = row_bands(layout);
  std::vector<float> sums(baking.site_count());
  std::atomic<std::size_t> done = 0;
  const auto trace_band = [&](std::size_t b) {
    const auto sets = sites_by_set(layout, bands[b]);
    for (int set = 0; set < set_count; ++set) {
      const auto trace_packet = [&](std::size_t begin, std::size_t end) {
        const auto sites = std::span(sets[set]).subspan(begin, end - begin);
        const auto open = sum_open_samples(tracer, pack_sites(baking, tracer, sites), samples[set], frame);
        for (std::size_t lane = 0; lane < sites.size(); ++lane) sums[sites[lane]] = open[lane];
      };
      parallel_blocks(sets[set].size(), packet_size, trace_packet);
    }
    baking.journal.progress(task, static_cast<double>(++done) / static_cast<double>(bands.size()));
  };
  parallel_for(bands.size(), trace_band, 1);
  return merge_sets(baking, sums, rays);
}

}  // namespace patina
