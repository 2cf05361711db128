#pragma once

#include <nlohmann/json.hpp>

#include "patina/report/inspection.h"

namespace patina {

using Record = nlohmann::ordered_json;

/// Every figure of a summary, which is then printed as JSON or as text.
Record summary_record(const Inspection& map);

}  // namespace patina
