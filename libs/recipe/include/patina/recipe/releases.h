#pragma once

#include "patina/recipe/recipe.h"

// What earlier releases' presets were, so that a stored recipe or map that relies on them still opens.
namespace patina {

struct Release {
  std::string number;            ///< "1.1"
  std::filesystem::path folder;  ///< of its recipes
  std::set<std::string> names;   ///< of their steps and definitions
  Settings renamed;              ///< the later names of its parameters that have had others since

  /// Its own version of one of today's presets, or else that file.
  std::filesystem::path recipe_for(const std::filesystem::path& preset) const;
};

/// The newest first.
std::vector<Release> earlier_releases(Journal& journal);

/// What a recipe calls the parameter that the user named, which may have been renamed since the user's script was
/// written, or since the recipe was. None if it has no such parameter. An outdated name gets a notice.
std::optional<std::string> find_parameter(const Recipe& recipe, std::string_view typed, Journal& journal);

}  // namespace patina
