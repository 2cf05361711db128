#include <Imath/ImathMatrixAlgo.h>

#include "patina/core/parallel.h"
#include "patina/patterns/site_marks.h"

namespace patina {
namespace {

/// A site's part in the mark that reached it first.
struct MarkedSite {
  ListedMark mark;
  const RestFrame* frame;
  V3f offset;  ///< from the mark's centre
  float area_m2;
  bool is_seen;
};

/// The sums over a mark's sites.
struct MarkExtent {
  MarkedSite nearest;
  bool is_seen = false;
  float area_m2 = 0;
  Imath::M33f spread{0.0F};

  void add(const MarkedSite& site) {
    if (site.offset.length2() < nearest.offset.length2()) nearest = site;
    is_seen = is_seen || site.is_seen;
    area_m2 += site.area_m2;
    // A texel has a spread of its own.
    const V3f& normal = site.mark.normal;
    spread += (Imath::outerProduct(site.offset, site.offset) +
               (Imath::M33f() - Imath::outerProduct(normal, normal)) * (site.area_m2 / 12)) *
              site.area_m2;
  }

  ListedMark listed() const {
    ListedMark mark = nearest.mark;
    Imath::M33f matrix = spread * (1 / square(area_m2));
    Imath::maxEigenVector(matrix, mark.heading);
    const V3f across = mark.heading.cross(mark.normal);
    const float ratio = std::sqrt(mark.heading.dot(mark.heading * spread) / (across.dot(across * spread) + 1e-30F));
    mark.length_m = 2 * std::sqrt(area_m2 * ratio / pi);
    mark.width_m = mark.length_m / ratio;
    return mark;
  }
};

std::vector<MarkedSite> marked_sites(const MarkField& field, const PatternSites& sites, std::span<const float> doses,
                                     std::size_t begin, std::size_t end) {
  std::vector<MarkedSite> marked;
  sites.for_each_run(begin, end, [&](std::size_t first, std::size_t count, const Patches& patches, const auto&) {
    Lanes dose;
    std::copy_n(&doses[first], count, dose.values.begin());
    if (!dose.any_positive()) return;
    FirstMarks marks;
    MarkSamples samples = field.sample(patches, &marks);
    samples.unresolved = 0;
    const Lanes cover = field.share(samples, field.local_dose(samples, dose), {}).cover;
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (cover[lane] == 0 || marks.keys[lane] == 0) continue;
      const V3f centre = lane_of(marks.centre, lane);
      marked.push_back({{.key = marks.keys[lane],
                         .site = first + lane,
                         .centre = centre,
                         .normal = lane_of(patches.normal, lane),
                         .birth_dose = field.dose_at(samples, lane, marks.birth[lane])},
                        &sites.frame_of(first),
                        lane_of(patches.position, lane) - centre,
                        cover[lane] * square(patches.footprint_m[lane]),
                        cover[lane] >= 0.5F});
    }
  });
  return marked;
}

}  // namespace

std::vector<ListedMark> list_marks(const MarkField& field, const PatternSites& sites, std::span<const float> doses) {
  constexpr std::size_t block = 4096;
  std::vector<std::vector<MarkedSite>> blocks(sites.size() / block + 1);
  parallel_blocks(sites.size(), block, [&](std::size_t begin, std::size_t end) {
    blocks[begin / block] = marked_sites(field, sites, doses, begin, end);
  });

  // One solid mark may show on both sides of a sheet, and on several parts.
  std::map<std::tuple<std::uint32_t, const RestFrame*, bool>, std::size_t> numbers;
  std::vector<MarkExtent> extents;
  for (const std::vector<MarkedSite>& marked : blocks) {
    for (const MarkedSite& site : marked) {
      const auto first = numbers.find({site.mark.key, site.frame, false});
      const bool is_behind =
          first != numbers.end() && extents[first->second].nearest.mark.normal.dot(site.mark.normal) < -0.5F;
      const auto [entry, is_new] = numbers.try_emplace({site.mark.key, site.frame, is_behind}, extents.size());
      if (is_new) extents.push_back({site});
      extents[entry->second].add(site);
    }
  }
  std::vector<ListedMark> marks;
  for (const MarkExtent& extent : extents) {
    if (extent.is_seen) marks.push_back(extent.listed());
  }
  return marks;
}

}  // namespace patina
