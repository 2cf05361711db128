#pragma once

#include <pxr/base/gf/matrix4d.h>
#include <pxr/base/tf/stringUtils.h>

#include <stdexcept>

#include "patina/scene/packed_numbers.h"

// A request and its reply are JSON values, sent as CBOR.
namespace patina {

using namespace pxr;
using Json = nlohmann::json;

template <class... Args>
[[noreturn]] void refuse(const char* format, Args... args) {
  throw std::runtime_error(TfStringPrintf(format, args...));
}

inline Json matrix_json(const GfMatrix4d& matrix) {
  return std::vector(matrix.data(), matrix.data() + 16);
}

/// The requests. Any reply may have "notices", "warnings" and the "files" that were read.
Json read_scene(const Json& request);
Json read_camera(const Json& request);
/// The "dependencies" of a file: all that a package of it would hold, whether the stage uses it or not.
Json list_dependencies(const Json& request);
Json write_stage(const Json& request);

}  // namespace patina
