#include "patina/patterns/site_marks.h"

#include <cstring>

#include "patina/core/parallel.h"

namespace patina {
namespace {

template <class Samples>
auto columns_of(Samples& s) {
  return std::array{&s.mark[0],    &s.mark[1], &s.mark[2], &s.bleed[0],   &s.bleed[1], &s.bleed[2],
                    &s.unresolved, &s.gain,    &s.clump,   &s.haze_clump, &s.lag};
}

}  // namespace

SiteMarks::SiteMarks(const MarkField& field, const PatternSites& sites) {
  constexpr float most = 32767;
  const float level = field.highest_level() / most;
  units_ = {level, level, level, level, level, level, 1, 0x1p-11F, 0x1p-9F, 0x1p-9F, 0x1p-13F};
  for (std::vector<std::int16_t>& column : columns_) column.resize(sites.size() + lane_count);
  parallel_blocks(sites.size(), 1024, [&](std::size_t begin, std::size_t end) {
    sites.for_each_run(begin, end, [&](std::size_t first, std::size_t count, const Patches& patches, const auto&) {
      const MarkSamples found = field.sample(patches);
      const auto columns = columns_of(found);
      for (std::size_t column = 0; column < column_count; ++column) {
        // Shifted above 0, a cast rounds down.
        const Lanes shifted = min(max(*columns[column] * (1 / units_[column]), -most), most) + (most + 0.5F);
        for (std::size_t lane = 0; lane < count; ++lane)
          columns_[column][first + lane] = static_cast<std::int16_t>(static_cast<int>(shifted[lane]) - 32767);
      }
    });
  });
}

void SiteMarks::forget_bleeding() {
  MarkSamples any;
  const auto columns = columns_of(any);
  for (const Lanes* unused : {&any.bleed[0], &any.bleed[1], &any.bleed[2], &any.haze_clump})
    columns_[std::ranges::find(columns, unused) - columns.begin()] = std::vector<std::int16_t>(lane_count);
}

MarkSamples SiteMarks::samples(std::size_t first) const {
  return vectorised([&] {
    MarkSamples found;
    const auto columns = columns_of(found);
#pragma GCC unroll 16
    for (std::size_t column = 0; column < column_count; ++column) {
      using Shorts [[gnu::vector_size(vector_bytes / 2)]] = std::int16_t;
      const std::int16_t* stored = &columns_[column][columns_[column].size() > lane_count ? first : 0];
      const auto widen = [&](Lanes::Floats& to) {
        Shorts shorts;
        std::memcpy(&shorts, std::exchange(stored, stored + sizeof(Shorts) / sizeof(*stored)), sizeof(Shorts));
        to = __builtin_convertvector(__builtin_convertvector(shorts, Lanes::Ints), Lanes::Floats);
      };
      *columns[column] = Lanes::by_vectors(widen) * units_[column];
    }
    return found;
  });
}

}  // namespace patina
