// A run's points give its course. What is finer than they are, which is its ragged edges, its beads and its strands,
// follows from the distance along it. The figures are artistic.
#include "patina/patterns/runs.h"

#include <Imath/ImathBox.h>

#include <bit>
#include <numeric>

#include "patina/core/parallel.h"
#include "patina/core/random.h"

namespace patina {
namespace {

/// Of a run's edge from its course, in half widths.
constexpr float furthest_edge = 2.6F;

/// Smooth in `place`, from -1 to 1.
float noise_along(std::uint32_t key, float place) {
  const float row = std::floor(place);
  const std::uint32_t first = key + static_cast<std::uint32_t>(static_cast<int>(row));
  return 2 * mix(unit_float(mix_bits(first)), unit_float(mix_bits(first + 1)), smoothstep(0, 1, place - row)) - 1;
}

/// The share of a footprint about 0 that lies between two edges.
float share_between(float left, float right, float footprint) {
  return std::max(std::min(right, footprint / 2) - std::max(left, -footprint / 2), 0.0F) / footprint;
}

}  // namespace

RunField::RunField(std::span<const RunPoint> points, float widest_footprint_m)
    : widest_footprint_m_(widest_footprint_m) {
  std::vector<std::size_t> firsts{0};
  for (std::size_t last = 0; last < points.size(); ++last) {
    if (!(points[last].strength > 0)) firsts.push_back(last + 1);
  }
  // A run has one segment fewer than it has points.
  const std::size_t count = firsts.back() - (firsts.size() - 1);
  segments_ = std::make_unique_for_overwrite<Segment[]>(count);
  const auto lay_run = [&](std::size_t run) {
    lay_out(points.subspan(firsts[run], firsts[run + 1] - firsts[run]), segments_.get() + firsts[run] - run);
  };
  parallel_for(count > 0 ? firsts.size() - 1 : 0, lay_run, 256);

  const auto margin_of = [&](const Segment& segment) {
    return segment.reach_m + widest_footprint_m / 2 + 0.15F * segment.length_m;
  };
  // No segment may span more than a few cells.
  double sum_m = 0;
  float largest_m = 0;
  for (const Segment& segment : std::span(segments_.get(), count)) {
    sum_m += segment.length_m / 2 + margin_of(segment);
    largest_m = std::max(largest_m, segment.length_m + 2 * margin_of(segment));
  }
  if (count > 0) per_cell_m_ = 1 / std::max(static_cast<float>(sum_m / static_cast<double>(count)), largest_m / 12);

  starts_.resize(std::bit_ceil(2 * count + 1) + 1);
  constexpr std::size_t block = 4096;
  std::vector<std::vector<std::pair<std::uint32_t, std::uint32_t>>> entries(count / block + 1);
  parallel_for(
      count,
      [&](std::uint32_t i) {
        Imath::Box3f bounds(segments_[i].ends[0]);
        bounds.extendBy(segments_[i].ends[1]);
        const Imath::V3i low = cell_of(bounds.min - V3f(margin_of(segments_[i])));
        const Imath::V3i high = cell_of(bounds.max + V3f(margin_of(segments_[i])));
        for (int x = low.x; x <= high.x; ++x) {
          for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) entries[i / block].emplace_back(slot_of({x, y, z}), i);
          }
        }
      },
      block);
  for (const auto& some : entries) {
    for (const auto& entry : some) ++starts_[entry.first];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  listed_.resize(starts_.back());
  for (const auto& some : entries) {
    for (const auto& [slot, segment] : some) listed_[--starts_[slot]] = segment;
  }
}

void RunField::lay_out(std::span<const RunPoint> run, Segment* segments) {
  const std::uint32_t key = run.front().key;
  const auto heading = [&](std::size_t i) {
    const std::size_t from = std::min(i, run.size() - 2);
    return (run[from + 1].position - run[from].position).normalized();
  };
  const auto tangent = [&](std::size_t i) { return (heading(i) + heading(i == 0 ? 0 : i - 1)).normalized(); };
  const float stop_m = (run.back().position - run.front().position).length() * mix(0.1F, 1.3F, random_unit(key, 0));
  float along_m = 0;
  for (std::size_t i = 0; i + 1 < run.size(); ++i) {
    const RunPoint& from = run[i];
    const RunPoint& to = run[i + 1];
    const float length_m = (to.position - from.position).length();
    const V3f normal = (from.normal + to.normal).normalized();
    segments[i] = {.ends = {from.position, to.position},
                   .across = heading(i).cross(normal).normalized(),
                   .reach_m = furthest_edge * std::max(from.half_width_m, to.half_width_m),
                   .tangents = {tangent(i), tangent(i + 1)},
                   .normal = normal,
                   .half_widths_m = {from.half_width_m, to.half_width_m},
                   .strengths = {from.strength, to.strength},
                   .start_m = along_m,
                   .length_m = length_m,
                   .stop_m = stop_m,
                   .size_m = run.front().half_width_m,
                   .key = mix_bits(key)};
    along_m += length_m;
  }
}

Imath::V3i RunField::cell_of(const V3f& point) const {
  const auto index = [&](float x) { return static_cast<int>(std::floor(std::clamp(x * per_cell_m_, -1e9F, 1e9F))); };
  return {index(point.x), index(point.y), index(point.z)};
}

std::size_t RunField::slot_of(const Imath::V3i& cell) const {
  return (((cell.x * 0x9e3779b1U + cell.z * 0x85ebca77U) >> 4) + cell.y) & (starts_.size() - 2);
}

float RunField::draw(const Segment& segment, float share, float aside_m, float footprint_m) {
  const float half_width_m = mix(segment.half_widths_m.x, segment.half_widths_m.y, share);
  const float strength = mix(segment.strengths.x, segment.strengths.y, share);
  // From here on, lengths across are in half widths. Some runs have crisp edges, and others have soaked outward.
  const float aside = aside_m / half_width_m;
  const float footprint = footprint_m / half_width_m;
  const float blur = std::max(footprint, mix(0.08F, 0.9F, square(unit_float(segment.key))));
  const float detail = smoothstep(8, 3, footprint);
  if (detail == 0) return strength * share_between(-1 - aside, 1 - aside, blur);

  const float along = (segment.start_m + share * segment.length_m) / segment.size_m;
  const auto noise = [&](std::uint32_t which, float place) { return noise_along(segment.key + (which << 16), place); };
  const float centre = detail * (0.55F * noise(1, along / 19) + 0.2F * noise(2, along / 5.3F));
  const float swell = 1 + detail * (0.35F * noise(3, along / 11) + 0.25F * noise(4, along / 2.9F));
  const float rag = 0.16F * smoothstep(1.5F, 0.4F, footprint);
  const float left = centre - swell + rag * noise(5, along * 1.3F);
  const float right = centre + swell + rag * noise(6, along * 1.3F);
  const float cover = share_between(left - aside, right - aside, blur);
  if (cover == 0) return 0;

  // It is a bundle of strands, which come and go each by itself.
  float strands = 1 + 0.25F * detail * noise(7, along / 7);
  for (std::uint32_t octave = 0; octave < 2; ++octave) {
    const float per_half_width = octave == 0 ? 1.7F : 5.3F;
    const float contrast = 0.6F * smoothstep(1.6F, 0.5F, footprint * per_half_width);
    if (contrast == 0) break;
    const float place = (aside - centre) / swell * per_half_width + 64;
    const auto strand = static_cast<std::uint32_t>(place) + 256 * (octave + 1);
    const auto strength_of = [&](std::uint32_t which) {
      return noise(which, along * per_half_width / 30 + 0.37F * which);
    };
    strands *= 1 + contrast * mix(strength_of(strand), strength_of(strand + 1),
                                  smoothstep(0.2F, 0.8F, place - std::floor(place)));
  }
  return strength * cover * strands;
}

float RunField::at(const V3f& position, const V3f& normal, float footprint_m, float below_joint_m) const {
  const float width_m = std::min(footprint_m, widest_footprint_m_);
  const std::size_t slot = slot_of(cell_of(position));
  float clear = 1;
  for (std::uint32_t i = starts_[slot]; i < starts_[slot + 1]; ++i) {
    // Two of a segment's cells may share a slot.
    if (i > starts_[slot] && listed_[i] == listed_[i - 1]) continue;
    const Segment& segment = segments_[listed_[i]];
    const V3f offset = position - segment.ends[0];
    const float aside_m = offset.dot(segment.across);
    if (std::abs(aside_m) > segment.reach_m + width_m / 2) continue;
    const float past = offset.dot(segment.tangents[0]);
    const float short_of = (segment.ends[1] - position).dot(segment.tangents[1]);
    if (past < 0 || short_of <= 0) continue;
    const float share = past / (past + short_of);
    if (segment.start_m + share * segment.length_m - below_joint_m > segment.stop_m) continue;
    const float depth_m = 0.15F * segment.length_m + std::max(segment.reach_m, std::abs(aside_m));
    const float facing = smoothstep(0, 0.4F, normal.dot(segment.normal));
    if (std::abs(offset.dot(segment.normal)) > depth_m || past + short_of > 2 * segment.length_m + segment.reach_m)
      continue;
    clear *= 1 - saturate(facing * draw(segment, share, aside_m, width_m));
  }
  return 1 - clear;
}

}  // namespace patina
