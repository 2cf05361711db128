// Sites are first pooled into patches of half the radius. So little is measured, and each site has only some tens of
// things to sum.
#include "blur.h"

#include <Imath/ImathBoxAlgo.h>

#include <bit>

#include "cell_index.h"
#include "lane_vectors.h"
#include "patina/core/parallel.h"

namespace patina {
namespace {

/// The means of some sites that lie close together and face the same way.
struct SitePatch {
  V3f position{0};
  V3f normal{0};
  float value = 0;
  float area = 0;
};

/// Which of a cell's 8 corners a site is in, and which of the 6 axes it faces.
int patch_slot(const V3f& in_cells, const V3f& normal) {
  int slot = 0;
  int facing = 0;
  for (int axis = 0; axis < 3; ++axis) {
    slot = 2 * slot + (in_cells[axis] - std::floor(in_cells[axis]) < 0.5F ? 0 : 1);
    if (std::abs(normal[axis]) > std::abs(normal[facing])) facing = axis;
  }
  return 6 * slot + 2 * facing + (normal[facing] < 0 ? 0 : 1);
}

/// Positions are in cells, and areas in cells squared. With a `measure`, a patch moves to its most central site.
std::vector<SitePatch> pool_sites(const Baking& baking, const SiteMeasure& measure,
                                  std::span<const std::uint8_t> left_out, const CellLattice& lattice,
                                  std::span<const Site> sites) {
  const std::vector<float>& areas = baking.map.channel("area.Y");
  const auto place_of = [&](Site site) { return (baking.position(site) - lattice.centre) / lattice.cell_m; };
  std::array<std::uint8_t, 48> slots{};
  std::vector<SitePatch> patches;
  patches.reserve(std::min<std::size_t>(sites.size(), 8));
  for (const Site site : sites) {
    if (left_out[site]) continue;
    const V3f position = place_of(site);
    std::uint8_t& slot = slots[patch_slot(position, baking.normal(site))];
    if (slot == 0) {
      patches.emplace_back();
      slot = patches.size();
    }
    SitePatch& patch = patches[slot - 1];
    const float area = areas[site] / square(lattice.cell_m) + 1e-12F;
    patch.area += area;
    const float share = area / patch.area;
    patch.position = mix(patch.position, position, share);
    patch.normal = mix(patch.normal, baking.normal(site), share);
  }
  if (!measure) return patches;

  std::array<std::pair<float, Site>, slots.size()> central;
  central.fill({unlimited, no_site});
  for (const Site site : sites) {
    if (left_out[site]) continue;
    const V3f position = place_of(site);
    const std::size_t i = slots[patch_slot(position, baking.normal(site))] - 1;
    central[i] = std::min(central[i], {(position - patches[i].position).length2(), site});
  }
  for (std::size_t i = 0; i < patches.size(); ++i) {
    patches[i].position = place_of(central[i].second);
    patches[i].value = measure(central[i].second,
                               std::popcount(static_cast<unsigned>(patch_slot(patches[i].position, V3f(0)) / 6)) % 2);
  }
  return patches;
}

/// Patches side by side. A spare lane has no area.
struct PatchBlock {
  LaneVectors position;
  LaneVectors normal;
  std::array<Lanes, 1> value;
  Lanes area;

  void set(std::size_t lane, const SitePatch& patch) {
    set_lane(position, lane, patch.position);
    set_lane(normal, lane, patch.normal);
    value[0][lane] = patch.value;
    area[lane] = patch.area;
  }
};

/// The weighted means of one member, over the patches about a point.
template <std::size_t Count>
std::array<float, Count> means_about(std::span<const PatchBlock> blocks, V3f position, V3f normal,
                                     std::array<Lanes, Count> PatchBlock::*values) {
  return vectorised([&] {
    std::array<Lanes, Count> sums;
    Lanes weights;
    for (const PatchBlock& block : blocks) {
      const Lanes x = block.position[0] - position.x;
      const Lanes y = block.position[1] - position.y;
      const Lanes z = block.position[2] - position.z;
      const Lanes inside = max(1 - (x * x + y * y + z * z), 0);
      const Lanes facing = dot_lanes(block.normal, normal);
      const Lanes weight = inside * inside * max(facing + 0.6F, 0) * block.area;
#pragma GCC unroll 3
      for (std::size_t k = 0; k < Count; ++k) sums[k] = sums[k] + weight * (block.*values)[k];
      weights = weights + weight;
    }
    std::array<float, Count> means{};
    const float per_weight = 1 / (sum_of_lanes(weights) + 1e-21F);
    for (std::size_t k = 0; k < Count; ++k) means[k] = sum_of_lanes(sums[k]) * per_weight;
    return means;
  });
}

/// Calls `visit(site, blocks, position)` for each site that is not left out, with the patches about it.
template <class Visit>
void for_each_neighbourhood(const Baking& baking, const SiteMeasure& measure, std::span<const std::uint8_t> left_out,
                            float radius_m, const Visit& visit) {
  const auto least_cell_m = static_cast<float>(1e-6 * baking.map.header.diagonal_m());
  const CellLattice lattice{baking.centre(), std::max(radius_m, least_cell_m)};
  const CellIndex index(lattice, baking.site_count(), [&](std::size_t site) { return baking.position(site); });
  std::vector<std::vector<SitePatch>> patches(index.cells.size());
  parallel_for(
      patches.size(),
      [&](std::size_t c) { patches[c] = pool_sites(baking, measure, left_out, lattice, index.items_of(c)); }, 64);

  parallel_blocks(patches.size(), 64, [&](std::size_t begin, std::size_t end) {
    std::vector<PatchBlock> near;
    for (std::size_t c = begin; c < end; ++c) {
      near.clear();
      std::size_t count = 0;
      Imath::Box3f bounds;
      for (const Site site : index.items_of(c))
        bounds.extendBy((baking.position(site) - lattice.centre) / lattice.cell_m);
      for (const CellIndex::Range& column : index.around(index.cells[c])) {
        for (std::size_t n = column.begin; n < column.end; ++n) {
          for (const SitePatch& patch : patches[n]) {
            if ((Imath::clip(patch.position, bounds) - patch.position).length2() >= 1) continue;
            if (count % lane_count == 0) near.emplace_back();
            near.back().set(count++ % lane_count, patch);
          }
        }
      }
      for (const Site site : index.items_of(c)) {
        if (!left_out[site]) visit(site, near, (baking.position(site) - lattice.centre) / lattice.cell_m);
      }
    }
  });
}

}  // namespace

std::vector<float> blur_over_surface(const Baking& baking, const SiteMeasure& measure,
                                     std::span<const std::uint8_t> left_out, float radius_m) {
  std::vector<float> blurred(baking.site_count());
  for_each_neighbourhood(baking, measure, left_out, radius_m,
                         [&](Site site, std::span<const PatchBlock> near, V3f position) {
                           blurred[site] = means_about(near, position, baking.normal(site), &PatchBlock::value)[0];
                         });
  return blurred;
}

std::vector<float> stray_of_normals(const Baking& baking, std::span<const std::uint8_t> left_out, float radius_m) {
  std::vector<float> strays(baking.site_count());
  for_each_neighbourhood(baking, {}, left_out, radius_m,
                         [&](Site site, std::span<const PatchBlock> near, V3f position) {
                           const auto [x, y, z] = means_about(near, position, baking.normal(site), &PatchBlock::normal);
                           strays[site] = (V3f(x, y, z) - baking.normal(site)).length();
                         });
  return strays;
}

}  // namespace patina
