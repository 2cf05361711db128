#include "expression/words.h"
#include "patina/core/random.h"

namespace patina {
namespace {

using PatternKernel = std::function<void(const SolidPattern&, const BlockPoints&, float*)>;

/// A pattern whose first argument is its size.
NodeId add_pattern(const Call& call, std::size_t stretch_index, const PatternKernel& draw) {
  const SolidPattern pattern{call.key, static_cast<float>(call.length(0, "size")),
                             static_cast<float>(call.number(stretch_index, "stretch", 1e-3, 1e3, 1))};
  const auto prepare = [=, origin = call.origin, text = call.text, &journal = call.scene.journal](Region& region) {
    SolidPattern sampled = pattern;
    sampled.finest_m = region.texel_m();
    if (pattern.size_m < sampled.finest_m) {
      journal.warn(fmt::format(
          "{}: the pattern ({}) is too fine for the map: it is {:.3g} mm across, and a texel {:.3g} mm; make it larger, "
          "or bake at a higher resolution",
          origin, text, pattern.size_m * 1e3, sampled.finest_m * 1e3));
    }
    return [=](const Block& block) { draw(sampled, {block.in[0], block.in[1], block.in[2]}, block.out); };
  };
  return call.graph.add({.key = fmt::format("pattern {} of {}", call.key, call.text),
                         .inputs = call.graph.vectors("position"),
                         .prepare = prepare});
}

NodeId add_fractal(const Call& call, std::size_t stretch_index, double octaves, double gain) {
  return add_pattern(call, stretch_index, [=](const SolidPattern& pattern, const BlockPoints& points, float* values) {
    fractal_noise(pattern, static_cast<int>(octaves), static_cast<float>(gain), points, values);
  });
}

template <class Measure>
Word cellular(const std::string& name, const std::string& help, Measure measure) {
  const auto build = [measure](const Call& call) {
    const auto ragged = static_cast<float>(call.number(2, "raggedness", 0, 1, 0.5));
    return add_pattern(call, 1, [=](const SolidPattern& pattern, const BlockPoints& points, float* values) {
      CellBlock cells;
      cellular_noise(pattern, ragged, points, cells);
      for (std::size_t i = 0; i < block_size; ++i) values[i] = measure(cells, i);
    });
  };
  return {name, "size, [stretch], [ragged]", help, build, true};
}

}  // namespace

std::vector<Word> pattern_words() {
  return {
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
      cellular("cells",
               "cellular noise: 0 at each cell's centre, and up to about 1 at its corners; ragged (0.5) bends the "
               "cells, from 0 to 1",
               [](const CellBlock& cells, std::size_t i) { return std::min(cells.nearest[i], 1.0F); }),
      cellular("cracks", "0 on the walls between cells, and up to about 1 inside them",
               [](const CellBlock& cells, std::size_t i) { return std::min(cells.second[i] - cells.nearest[i], 1.0F); }),
      cellular("flakes", "one random value from 0 to 1 for each cell",
               [](const CellBlock& cells, std::size_t i) { return unit_float(cells.keys[i]); }),
  };
}

}  // namespace patina
