#pragma once

#include <string>

namespace patina {

struct BareImage {
  std::string name;  ///< with the extension of its format
  std::string bytes;
};

/// An image file with the same pixels and nothing else: no comments, no metadata and nothing after its end. A PNG or a
/// JPEG keeps its coded pixels, and any other becomes a PNG or an EXR. Throws if it can't be decoded.
BareImage bare_image(std::string_view bytes, const std::string& name);

}  // namespace patina
