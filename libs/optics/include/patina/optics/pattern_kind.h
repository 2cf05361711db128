#pragma once

#include "patina/core/journal.h"
#include "patina/core/parameters.h"

namespace patina {

enum class PatternForm { noise, rings, facets, patches, plates, lumps, net, stamps, marks, bond };

enum class PatternAxis { none, gravity, grain, level };

/// A kind of mark or of microstructure: a form, and the numbers that shape it. The presets are in `presets/kinds`.
struct PatternKind {
  PatternForm form = PatternForm::noise;
  PatternAxis along = PatternAxis::none;
  double stretch = 1;
  double coarser = 0.5;
  double finer = 0.85;
  int sizes = 1;
  double size_ratio = 2.1;
  double bend = 0;
  double bend_size = 0;
  double width = 0.03;
  double turn = 0;
  double curve = 0;
  double square = 0;
  double blur = 0;
  double strands = 0;
  double fade = 0;
  double broken = 0;
  double rim = 0;
  double dome = 0;
  bool sinks = false;

  Length smallest{0.001};
  Length largest{0.016};
  double spacing = 4;
  double rarity = 0;
  double downhill = 0;
  double ragged = 0.5;
  double halo = 1;
  double tail = 1;
  double run = 0;
  double haze = 0;
  double lag = 0.4;
  double lag_spread = 0;
  double lead = 0;
  double softness = 1;
  double clumping = 0;
  Length clump_size{0.256};
  double clump_stretch = 1;
  double clump_gain = 0.8;
  double grain_stretch = 1;
  double joints = 0;

  void declare(Parameters& p);
  bool operator==(const PatternKind&) const = default;
};

struct TomlNode;

/// From a preset's file.
PatternKind pattern_kind_from(const TomlNode& document);

/// A preset by name, or a file by a path relative to the folder `beside`.
PatternKind load_pattern_kind(std::string_view name_or_path, Journal& journal,
                              const std::filesystem::path& beside = {});

}  // namespace patina
