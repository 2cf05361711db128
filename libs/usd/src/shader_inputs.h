#pragma once

#include <pxr/base/gf/vec4f.h>
#include <pxr/usd/usdShade/shader.h>

#include <optional>

#include "message.h"

namespace patina {

/// A shader at one time. Its inputs are followed through interfaces, node graphs and constant nodes.
struct ShaderInputs {
  UsdPrim prim;
  UsdTimeCode time;
  std::string output{};  ///< the one by which it was reached

  /// Whether its identifier has that in it.
  bool is(const char* kind) const;

  /// The attribute that holds an input's value, or the output that feeds it.
  UsdAttribute producer(const char* input) const;
  /// The shader that feeds an input, if any.
  std::optional<ShaderInputs> feed(const char* input) const;

  /// Empty if the input has no value, or is fed.
  VtValue value(const char* input) const;
  std::string text(const char* input) const;
  /// One number fills all four.
  GfVec4f numbers(const char* input, float absent) const;
};

}  // namespace patina
