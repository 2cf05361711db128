#include "glb_format.h"

#include <cstring>

#include "patina/core/error.h"

namespace patina {
namespace {

std::string_view checked_slice(std::string_view bytes, std::size_t offset, std::size_t length) {
  if (offset > bytes.size() || length > bytes.size() - offset) fail("its data is cut short");
  return bytes.substr(offset, length);
}

std::string_view chunk_at(std::string_view glb, std::size_t offset) {
  std::uint32_t length = 0;
  std::memcpy(&length, checked_slice(glb, offset, sizeof length).data(), sizeof length);
  return checked_slice(glb, offset + 8, length);
}

}  // namespace

GlbChunks split_glb(std::string_view glb) {
  if (!glb.starts_with(glb_magic)) fail("it is not a GLB file");
  const std::string_view json = chunk_at(glb, 12);
  const std::size_t next = 20 + json.size();
  return {json, next < glb.size() ? chunk_at(glb, next) : std::string_view()};
}

std::string_view view_bytes(const nlohmann::json& view, std::string_view buffer) {
  return checked_slice(buffer, view.value("byteOffset", std::size_t{0}), view.at("byteLength"));
}

std::string_view accessor_bytes(const nlohmann::json& accessor, std::string_view view, std::size_t element_size) {
  return checked_slice(view, accessor.value("byteOffset", std::size_t{0}),
                       accessor.at("count").get<std::uint32_t>() * element_size);
}

}  // namespace patina
