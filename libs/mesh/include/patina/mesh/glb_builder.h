#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "patina/mesh/mesh.h"

namespace patina {

/// Assembles a binary glTF 2.0 file. It keeps the buffer, its views and the accessors; the caller writes the meshes,
/// materials, nodes and scenes into `document`. Each function returns the glTF index of what it added.
class GlbBuilder {
 public:
  GlbBuilder();
  ~GlbBuilder();
  GlbBuilder(const GlbBuilder&) = delete;
  GlbBuilder& operator=(const GlbBuilder&) = delete;

  nlohmann::json& document() { return *document_; }
  /// Appends to a top-level array, such as "materials".
  int append(const std::string& array, nlohmann::json item);

  /// A buffer view.
  int add_bytes(std::string_view bytes);

  // Accessors. None may be empty.
  int add_positions(std::span<const V3f> positions);
  int add_attribute(std::span<const V2f> values);
  int add_attribute(std::span<const V3f> values);
  int add_attribute(std::span<const V4f> values);
  /// Takes V up, and stores it down, as glTF has it.
  int add_uvs(std::span<const V2f> uvs);
  int add_triangles(std::span<const Triangle> triangles);

  /// An image, which must be PNG or JPEG, and a texture on it. Returns the texture.
  int add_texture(const std::string& name, std::string_view encoded, bool repeats);

  /// The file's bytes. Throws past the format's limit of 4 GB.
  std::string finish();

 private:
  int add_accessor(std::span<const std::byte> data, std::size_t count, const char* type, bool is_index);

  std::unique_ptr<nlohmann::json> document_;
  std::string buffer_;
};

/// "image/png" or "image/jpeg", judged by the content; empty for a format that glTF can't hold.
std::string_view gltf_image_type(std::string_view encoded);

}  // namespace patina
