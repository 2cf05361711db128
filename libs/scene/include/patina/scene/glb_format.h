#pragma once

#include <bit>

#include "patina/scene/scene.h"

// The container of glTF 2.0 (Khronos, section 4.4).
namespace patina {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::string_view glb_magic = "glTF";

struct GlbChunks {
  std::string_view json;
  std::string_view binary;
};

/// Throws if the file is cut short.
GlbChunks split_glb(std::string_view glb);

/// Throws if the view reaches past `buffer`.
std::string_view view_bytes(const Json& view, std::string_view buffer);

/// A count, an offset or an index. Throws for anything else.
std::size_t whole_number(const Json& value);
/// The same of a member that may be absent.
std::size_t whole_number(const Json& object, const char* key, std::size_t absent = 0);

}  // namespace patina
