#pragma once

#include "patina/core/toml.h"
#include "patina/maps/surface_map.h"
#include "patina/recipe/source_text.h"

namespace patina {

/// One row of a table that chooses a recipe for each part. All that it states must hold.
struct Choice {
  enum class Metal { unstated, yes, no, either };
  using Range = std::optional<std::pair<double, double>>;

  SourceText recipe;
  std::vector<std::string> words;   ///< for what it is made of
  std::vector<std::string> called;  ///< for what it is
  Metal metal = Metal::unstated;
  std::optional<bool> clear;
  std::optional<bool> coloured;
  std::optional<bool> beside_metal;
  Range hue;
  Range saturation;
  Range brightness;
  Range roughness;

  explicit Choice(const TomlNode& table);
};

/// What of a part a recipe is for. Where its texture has both metal and something else, each gets one.
enum class PartShare { whole, other, metal };

bool has_both_shares(const PartInfo& part);

struct Verdict {
  std::size_t choice = 0;
  std::string reason;
};

/// Nothing, if no row fits.
std::optional<Verdict> choose(std::span<const Choice> table, const PartInfo& part, PartShare share);

}  // namespace patina
