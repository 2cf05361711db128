#pragma once

#include "patina/recipe/choice.h"

namespace patina {

/// A place in a part's names at which a row's word stands.
struct Mention {
  int name = 0;  ///< the material's, its texture's, then the object's
  int word = 0;
  std::string reason;
};

/// The last one in the first name that has any of the row's words. A row that has no words has an empty one.
std::optional<Mention> find_mention(const Choice& choice, const PartInfo& part);

/// What the row asks of the look, in words; or nothing, if some of that doesn't hold.
std::optional<std::vector<std::string>> fitting_look(const Choice& choice, const PartInfo& part, PartShare share);

}  // namespace patina
