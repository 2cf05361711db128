#pragma once

#include <bit>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string_view>

// The container and the accessors of glTF 2.0 (Khronos, sections 3.6 and 4.4).
namespace patina {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::string_view glb_magic = "glTF";
inline constexpr int gltf_float = 5126;
inline constexpr int gltf_unsigned_int = 5125;

struct GlbChunks {
  std::string_view json;
  std::string_view binary;
};

/// Throws if the file is cut short.
GlbChunks split_glb(std::string_view glb);

/// Throws if the view reaches past `buffer`.
std::string_view view_bytes(const nlohmann::json& view, std::string_view buffer);

/// The elements of a tightly packed accessor, each `element_size` bytes.
std::string_view accessor_bytes(const nlohmann::json& accessor, std::string_view view, std::size_t element_size);

}  // namespace patina
