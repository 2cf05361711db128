#include "patina/mesh/glb_builder.h"

#include <Imath/ImathBox.h>

#include "glb_format.h"
#include "patina/core/error.h"
#include "patina/core/version.h"

namespace patina {
namespace {

constexpr int gltf_vertex_buffer = 34962;
constexpr int gltf_index_buffer = 34963;
constexpr int gltf_repeat = 10497;
constexpr int gltf_clamp = 33071;

void pad_to_word(std::string& bytes, char filler) {
  bytes.append((4 - bytes.size() % 4) % 4, filler);
}

void append_word(std::string& bytes, std::size_t word) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

}  // namespace

GlbBuilder::GlbBuilder() : document_(std::make_unique<nlohmann::json>()) {
  document()["asset"] = {{"version", "2.0"}, {"generator", fmt::format("Patina {}", version())}};
}

GlbBuilder::~GlbBuilder() = default;

int GlbBuilder::append(const std::string& array, nlohmann::json item) {
  nlohmann::json& items = document()[array];
  items.push_back(std::move(item));
  return static_cast<int>(items.size()) - 1;
}

int GlbBuilder::add_bytes(std::string_view bytes) {
  const std::size_t offset = buffer_.size();
  buffer_ += bytes;
  pad_to_word(buffer_, '\0');
  return append("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", bytes.size()}});
}

int GlbBuilder::add_accessor(std::span<const std::byte> data, std::size_t count, const char* type, bool is_index) {
  const int view = add_bytes({reinterpret_cast<const char*>(data.data()), data.size()});
  document()["bufferViews"][view]["target"] = is_index ? gltf_index_buffer : gltf_vertex_buffer;
  return append("accessors", {{"bufferView", view},
                              {"componentType", is_index ? gltf_unsigned_int : gltf_float},
                              {"count", count},
                              {"type", type}});
}

int GlbBuilder::add_positions(std::span<const V3f> positions) {
  Imath::Box3f bounds;
  for (const V3f& position : positions) bounds.extendBy(position);
  const int index = add_attribute(positions);
  nlohmann::json& accessor = document()["accessors"][index];
  accessor["min"] = {bounds.min.x, bounds.min.y, bounds.min.z};
  accessor["max"] = {bounds.max.x, bounds.max.y, bounds.max.z};
  return index;
}

int GlbBuilder::add_attribute(std::span<const V2f> values) {
  return add_accessor(std::as_bytes(values), values.size(), "VEC2", false);
}

int GlbBuilder::add_attribute(std::span<const V3f> values) {
  return add_accessor(std::as_bytes(values), values.size(), "VEC3", false);
}

int GlbBuilder::add_attribute(std::span<const V4f> values) {
  return add_accessor(std::as_bytes(values), values.size(), "VEC4", false);
}

int GlbBuilder::add_uvs(std::span<const V2f> uvs) {
  std::vector<V2f> flipped(uvs.begin(), uvs.end());
  for (V2f& uv : flipped) uv.y = 1 - uv.y;
  return add_attribute(flipped);
}

int GlbBuilder::add_triangles(std::span<const Triangle> triangles) {
  return add_accessor(std::as_bytes(triangles), 3 * triangles.size(), "SCALAR", true);
}

int GlbBuilder::add_texture(const std::string& name, std::string_view encoded, bool repeats) {
  const std::string_view type = gltf_image_type(encoded);
  if (type.empty()) fail("{}: a GLB can hold only PNG and JPEG images; convert it to one of them", name);
  const int wrap = repeats ? gltf_repeat : gltf_clamp;
  const int image = append("images", {{"name", name}, {"mimeType", type}, {"bufferView", add_bytes(encoded)}});
  const int sampler = append("samplers", {{"wrapS", wrap}, {"wrapT", wrap}});
  return append("textures", {{"source", image}, {"sampler", sampler}});
}

std::string GlbBuilder::finish() {
  if (!buffer_.empty()) document()["buffers"][0]["byteLength"] = buffer_.size();
  std::string json = document().dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  pad_to_word(json, ' ');
  const std::size_t size = 20 + json.size() + (buffer_.empty() ? 0 : 8 + buffer_.size());
  if (size > std::numeric_limits<std::uint32_t>::max()) {
    fail("the GLB would be {:.1f} GB, and the format holds 4; use fewer triangles or smaller textures", size / 1e9);
  }

  std::string glb(glb_magic);
  glb.reserve(size);
  append_word(glb, 2);
  append_word(glb, size);
  const auto append_chunk = [&](std::string_view type, const std::string& bytes) {
    append_word(glb, bytes.size());
    glb.append(type).append(bytes);
  };
  append_chunk("JSON", json);
  if (!buffer_.empty()) append_chunk({"BIN\0", 4}, buffer_);
  return glb;
}

std::string_view gltf_image_type(std::string_view encoded) {
  if (encoded.starts_with("\x89PNG")) return "image/png";
  return encoded.starts_with("\xff\xd8\xff") ? "image/jpeg" : "";
}

}  // namespace patina
