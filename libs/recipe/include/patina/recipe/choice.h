#pragma once

#include <span>

#include "patina/core/toml.h"
#include "patina/maps/surface_map.h"
#include "patina/recipe/source_text.h"

namespace patina {

/// One row of a table that chooses a recipe for each part. It fits a part if all that it states holds.
struct Choice {
  enum class Metal { unstated, yes, no, either };
  using Range = std::optional<std::pair<double, double>>;
  enum Measure { hue, saturation, brightness, roughness, metal_share, scratched_share, measure_count };

  std::vector<SourceText> recipes;  ///< several only with a weight, and none in a row of settings
  std::optional<double> weight;     ///< the row is evidence for its recipes, or against them, and decides nothing alone
  std::vector<std::pair<std::string, SourceText>> settings;
  std::vector<std::string> words;   ///< for what it is made of
  std::vector<std::string> called;  ///< for what it is
  Metal metal = Metal::unstated;
  std::optional<bool> clear;
  std::optional<bool> coloured;
  std::optional<bool> beside_metal;
  std::array<Range, measure_count> ranges;
  std::string because;  ///< what it says of a look, in place of the ranges

  explicit Choice(const TomlNode& table);
};

/// What of a part a recipe is for. Where its texture has both metal and something else, each gets one.
enum class PartShare { whole, other, metal };

bool has_both_shares(const PartInfo& part);

struct Verdict {
  SourceText recipe;
  std::string reason;                            ///< with how sure it is, if evidence was weighed
  std::map<std::string, SourceText> settings{};  ///< for those of the recipe's parameters that have these names
};

/// Nothing, if no row fits.
std::optional<Verdict> choose(std::span<const Choice> table, const PartInfo& part, PartShare share);

}  // namespace patina
