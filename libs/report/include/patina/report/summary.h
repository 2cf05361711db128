#pragma once

#include <string>

#include "patina/report/inspection.h"

namespace patina {

/// What a map holds and how it was made, for scripts. docs/maps.md lists the keys.
std::string summary_json(const Inspection& map);

/// The same, for people.
std::string summary_text(const Inspection& map);

}  // namespace patina
