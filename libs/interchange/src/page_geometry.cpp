#include "page_geometry.h"

#include <meshoptimizer.h>

#include <cstring>
#include <set>

#include "patina/scene/accessors.h"

namespace patina {
namespace {

constexpr int triangles_mode = 4;

void replace_view(Scene& scene, const Json& index, std::span<const unsigned char> encoded, const Json& compression) {
  const int view = scene.add_view({encoded.begin(), encoded.end()});
  scene.item("bufferViews", view)["extensions"]["EXT_meshopt_compression"] = compression;
  Json& accessor = scene.item("accessors", index);
  for (const char* key : {"byteOffset", "sparse"}) accessor.erase(key);
  accessor["bufferView"] = view;
}

/// Each number becomes a whole one of 24 bits, under an exponent that all share.
void compress_floats(Scene& scene, const Json& index, int bits) {
  const Elements elements = read_accessor(scene, index);
  if (elements.type != ComponentType::float32 || elements.bytes.empty()) return;
  std::vector<float> values(elements.bytes.size() / sizeof(float));
  std::memcpy(values.data(), elements.bytes.data(), elements.bytes.size());
  float step = 1e-20F;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const float from_first = std::abs(values[i] - values[i % elements.components]);
    step = std::max({step, std::ldexp(from_first, 1 - bits), std::ldexp(std::abs(values[i]), -21)});
  }
  const int exponent = std::ilogb(step);
  std::vector<std::uint32_t> words(values.size());
  std::ranges::transform(values, words.begin(), [&](float value) {
    return static_cast<std::uint32_t>(exponent) << 24 | (std::lrint(std::ldexp(value, -exponent)) & 0xffffff);
  });
  const std::size_t stride = elements.element_size();
  std::vector<unsigned char> encoded(meshopt_encodeVertexBufferBound(elements.size(), stride));
  encoded.resize(meshopt_encodeVertexBuffer(encoded.data(), encoded.size(), words.data(), elements.size(), stride));
  replace_view(scene, index, encoded,
               {{"mode", "ATTRIBUTES"}, {"filter", "EXPONENTIAL"}, {"count", elements.size()}, {"byteStride", stride}});
}

void compress_triangles(Scene& scene, const Json& index) {
  const std::vector<std::uint32_t> corners = read_accessor(scene, index).integers();
  if (corners.empty() || corners.size() % 3 != 0) return;
  std::vector<unsigned char> encoded(meshopt_encodeIndexBufferBound(corners.size(), std::ranges::max(corners) + 1));
  encoded.resize(meshopt_encodeIndexBuffer(encoded.data(), encoded.size(), corners.data(), corners.size()));
  replace_view(scene, index, encoded, {{"mode", "TRIANGLES"}, {"count", corners.size()}, {"byteStride", 4}});
  scene.item("accessors", index)["componentType"] = ComponentType::uint32;
}

}  // namespace

void compress_geometry(Scene& scene) {
  std::set<Json> done;
  for (Json& mesh : scene.document["meshes"]) {
    for (Json& primitive : mesh.at("primitives")) {
      primitive["attributes"].erase("TANGENT");
      for (const auto& [name, accessor] : primitive["attributes"].items()) {
        if (done.insert(accessor).second) compress_floats(scene, accessor, name == "NORMAL" ? 8 : 14);
      }
      const Json& indices = member(primitive, "indices");
      if (!indices.is_null() && primitive.value("mode", triangles_mode) == triangles_mode &&
          done.insert(indices).second)
        compress_triangles(scene, indices);
    }
  }
}

}  // namespace patina
