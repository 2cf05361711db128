#include "expression/builtins.h"
#include "patina/core/random.h"

namespace patina {
namespace {

using PatternKernel = std::function<void(const SolidPattern&, const Block&)>;

BlockPoints points_of(const Block& block) {
  return {block.in[0], block.in[1], block.in[2]};
}

/// A pattern whose first argument is its size. Its kernel's inputs are the position, and then `more`.
NodeId add_pattern(const Call& call, std::size_t stretch_index, const PatternKernel& draw,
                   const std::vector<NodeId>& more = {}) {
  const SolidPattern pattern{call.key, static_cast<float>(call.length(0, "size")),
                             static_cast<float>(call.number(stretch_index, "stretch", 1e-3, 1e3, 1))};
  const auto prepare = [=, origin = call.origin, text = call.text, &journal = call.scope.journal](Region& region) {
    SolidPattern sampled = pattern;
    sampled.finest_m = region.texel_m();
    if (pattern.size_m < sampled.finest_m) {
      journal.warn(
          fmt::format("{}: the pattern ({}) is too fine for the map: it is {:.3g} mm across, and a texel {:.3g} mm; "
                      "make it larger, "
                      "or bake at a higher resolution",
                      origin, text, pattern.size_m * 1e3, sampled.finest_m * 1e3));
    }
    return [=](const Block& block) { draw(sampled, block); };
  };
  std::vector<NodeId> inputs = call.graph.vectors("position");
  inputs.insert(inputs.end(), more.begin(), more.end());
  return call.graph.add(
      {.key = fmt::format("pattern {} of {}", call.key, call.text), .inputs = inputs, .prepare = prepare});
}

NodeId add_fractal(const Call& call, std::size_t stretch_index, double octaves, double gain) {
  return add_pattern(call, stretch_index, [=](const SolidPattern& pattern, const Block& block) {
    fractal_noise(pattern, static_cast<int>(octaves), static_cast<float>(gain), points_of(block), block.out);
  });
}

/// Noise that is stretched along gravity, and also along the bearing that the surface faces. Following every turn of
/// that bearing would smear the pattern, so it is drawn for the two nearest of a few fixed ones, and they are blended.
/// A level surface faces no bearing, so there one of the two is not stretched sideways.
void draw_downhill(const SolidPattern& pattern, int octaves, const Block& block) {
  constexpr int bearings = 16;  // in half a turn
  static const auto directions = [] {
    std::array<V2f, bearings> all;
    for (int i = 0; i < bearings; ++i) all[i] = {std::cos(pi * i / bearings), std::sin(pi * i / bearings)};
    return all;
  }();
  using Values = std::array<float, block_size>;
  std::array<Values, 2> xs;
  std::array<Values, 2> zs;
  Values shares;
  for (std::size_t i = 0; i < block_size; ++i) {
    const float turn = (std::atan2(block.in[5][i], block.in[3][i]) / pi + 2) * bearings;
    const float sloping = smoothstep(0.01F, 0.06F, V2f(block.in[3][i], block.in[5][i]).length());
    const int lower = static_cast<int>(sloping < 1 ? turn - 0.5F : turn);
    shares[i] = sloping < 1 ? sloping : smoothstep(0.25F, 0.75F, turn - static_cast<float>(lower));
    const V2f level(block.in[0][i], block.in[2][i]);
    for (int side = 0; side < 2; ++side) {
      const V2f& along = directions[(lower + side) % bearings];
      const float squeeze = side == 0 && sloping < 1 ? 0 : 1 - 1 / pattern.stretch;
      const V2f squeezed = level - along * (level.dot(along) * squeeze);
      xs[side][i] = squeezed.x;
      zs[side][i] = squeezed.y;
    }
  }
  std::array<Values, 2> noises;
  for (int side = 0; side < 2; ++side) {
    fractal_noise(pattern, octaves, 0.8F, {xs[side].data(), block.in[1], zs[side].data()}, noises[side].data());
  }
  for (std::size_t i = 0; i < block_size; ++i) block.out[i] = mix(noises[0][i], noises[1][i], shares[i]);
}

NodeId add_downhill(const Call& call) {
  const auto octaves = static_cast<int>(call.number(1, "number of octaves", 1, 12));
  const auto draw = [=](const SolidPattern& pattern, const Block& block) { draw_downhill(pattern, octaves, block); };
  return add_pattern(call, 2, draw, call.graph.vectors("normal"));
}

/// Noise at real sizes. It moves with each object, and what is larger than the model or finer than a texel is left out.
NodeId add_uneven(const Call& call) {
  const Scope& scope = call.scope;
  const auto spread = static_cast<float>(call.number(1, "spread", 0, 5));
  SolidPattern pattern{call.key, static_cast<float>(call.length(0, "size")),
                       static_cast<float>(call.number(2, "stretch", 1e-3, 1e3, 1))};
  const double scale = scope.surface.detail_scale;
  // In a texture that tiles, a large blotch would show the repeat.
  const auto tile = scope.surface.parameters.find("tile");
  const double largest_m = tile != scope.surface.parameters.end() ? parse<Length>(tile->second).metres / 6
                                                                  : scope.surface.diagonal_m() * scale / 3;
  while (pattern.size_m > largest_m) pattern.size_m /= 2;
  std::vector<V3f> shifts;
  for (const Imath::M44d& frame : scope.rest_frames) shifts.emplace_back(frame.inverse().translation() * scale);

  const auto prepare = [=](Region& region) {
    SolidPattern sampled = pattern;
    sampled.finest_m = static_cast<float>(region.texel_m() * scale);
    return [=, &region](const Block& block) {
      std::array<std::array<float, block_size>, 3> points{};
      for (std::size_t i = 0; i < block.count; ++i) {
        const V3f& shift = shifts[region.part(block.first + i)];
        for (int axis = 0; axis < 3; ++axis)
          points[axis][i] = block.in[axis][i] * static_cast<float>(scale) - shift[axis];
      }
      const float variance =
          normal_noise(sampled, 6, 0.62F, {points[0].data(), points[1].data(), points[2].data()}, block.out);
      for (std::size_t i = 0; i < block_size; ++i)
        block.out[i] = std::exp(spread * (block.out[i] - spread * variance / 2));
    };
  };
  return call.graph.add({.key = fmt::format("uneven {} of {}", call.key, call.text),
                         .inputs = call.graph.vectors("position"),
                         .prepare = prepare});
}

template <class Measure>
Builtin cellular(const std::string& name, const std::string& help, Measure measure) {
  const auto build = [measure](const Call& call) {
    const auto ragged = static_cast<float>(call.number(2, "raggedness", 0, 1, 0.5));
    return add_pattern(call, 1, [=](const SolidPattern& pattern, const Block& block) {
      CellBlock cells;
      cellular_noise(pattern, ragged, points_of(block), cells);
      for (std::size_t i = 0; i < block_size; ++i) block.out[i] = measure(cells, i);
    });
  };
  return {name, "size, [stretch], [ragged]", help, build, true};
}

}  // namespace

std::vector<Builtin> pattern_builtins() {
  return {
      {"uneven", "size, spread, [stretch]",
       "a factor with a mean of 1 that varies a cause, at real sizes from this one down; with a spread of 0.3 it is "
       "mostly from 0.7 to 1.3, and with 1.5 it gathers in clusters",
       add_uneven, true},
      {"noise", "size, [stretch]",
       "smooth solid noise, spread evenly over 0 to 1, so noise(2%) < 0.3 covers 30%; a stretch of 10 makes its "
       "features ten times as long along gravity",
       [](const Call& call) { return add_fractal(call, 1, 1, 1); }, true},
      {"fractal", "size, [octaves], [stretch], [gain]",
       "noise with finer detail: each of the octaves (4) has half the size and gain (0.6) times the strength of the "
       "last; those finer than a texel fade out",
       [](const Call& call) {
         return add_fractal(call, 2, call.number(1, "number of octaves", 1, 12, 4), call.number(3, "gain", 0, 2, 0.6));
       },
       true},
      {"downhill", "size, octaves, stretch", "as fractal, but stretched down the slope: streaks on a pitched roof",
       add_downhill, true},
      cellular("cells",
               "cellular noise: 0 at each cell's centre, and up to about 1 at its corners; ragged (0.5) bends the "
               "cells, from 0 to 1",
               [](const CellBlock& cells, std::size_t i) { return std::min(cells.nearest[i], 1.0F); }),
      cellular(
          "cracks", "0 on the walls between cells, and up to about 1 inside them",
          [](const CellBlock& cells, std::size_t i) { return std::min(cells.second[i] - cells.nearest[i], 1.0F); }),
      cellular("flakes", "one random value from 0 to 1 for each cell",
               [](const CellBlock& cells, std::size_t i) { return unit_float(cells.keys[i]); }),
  };
}

}  // namespace patina
