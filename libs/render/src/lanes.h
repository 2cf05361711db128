#pragma once

#include <bit>

#include "patina/trace/tracer.h"

// Sixteen things side by side, for vector instructions: the paths of a packet, or the frames of a batch.
namespace patina {

using Scalars = RayPacket::Column;
/// Points, directions or colours.
using Triples = std::array<Scalars, 3>;

inline V3f triple_at(const Triples& triples, int lane) {
  return {triples[0][lane], triples[1][lane], triples[2][lane]};
}

inline void set_triple(Triples& triples, int lane, const V3f& value) {
  triples[0][lane] = value.x;
  triples[1][lane] = value.y;
  triples[2][lane] = value.z;
}

/// Bit i stands for lane i.
using LaneSet = std::uint32_t;

constexpr LaneSet lane_bit(int lane) {
  return LaneSet{1} << lane;
}

constexpr bool has_lane(LaneSet lanes, int lane) {
  return (lanes & lane_bit(lane)) != 0;
}

template <class Visit>
void for_each_lane(LaneSet lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

}  // namespace patina
