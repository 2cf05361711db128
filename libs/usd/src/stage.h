#pragma once

#include <pxr/usd/usd/stage.h>

#include <optional>

#include "message.h"

namespace patina {

/// With its payloads. Throws if it can't be read, or if a reference, a payload or a sublayer is broken.
UsdStageRefPtr open_stage(const std::string& file);

/// The start of a reply: its files, its unit and its up axis.
Json describe_stage(const UsdStageRefPtr& stage);

/// The time of an attribute's first sample or knot.
std::optional<double> first_key(const UsdAttribute& attribute);

/// The stage's first frame, at which a model ages: the one that it states, or else that of its first key.
UsdTimeCode first_time(const UsdStageRefPtr& stage);

}  // namespace patina
