#include "patina/scene/accessors.h"

#include <cstring>
#include <numeric>

#include "patina/core/error.h"
#include "patina/core/memory.h"
#include "patina/scene/glb_format.h"

namespace patina {
namespace {

constexpr int gltf_vertex_buffer = 34962;
constexpr int gltf_index_buffer = 34963;
constexpr std::size_t gltf_triangles = 4;
constexpr std::size_t gltf_strip = 5;
constexpr std::size_t gltf_fan = 6;

constexpr std::array<std::pair<std::string_view, std::size_t>, 7> element_shapes{
    {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}, {"MAT3", 9}, {"MAT2", 4}}};

/// Calls `visit` with a zero of the type.
template <class Visit>
auto with_component(ComponentType type, const Visit& visit) {
  if (type == ComponentType::int8) return visit(std::int8_t{});
  if (type == ComponentType::uint8) return visit(std::uint8_t{});
  if (type == ComponentType::int16) return visit(std::int16_t{});
  if (type == ComponentType::uint16) return visit(std::uint16_t{});
  return type == ComponentType::uint32 ? visit(std::uint32_t{}) : visit(float{});
}

template <class T>
T component_at(const std::string& bytes, std::size_t index) {
  T value;
  std::memcpy(&value, &bytes[index * sizeof(T)], sizeof(T));
  return value;
}

ComponentType component_type(const Json& owner) {
  const std::size_t code = whole_number(owner.at("componentType"));
  if (code < 5120 || code > 5126 || code == 5124) fail("an accessor has the unknown component type {}", code);
  return static_cast<ComponentType>(code);
}

/// Elements that lie `stride` apart in a view.
struct StridedBytes {
  std::string_view bytes;
  std::size_t stride = 0;
  std::size_t size = 0;
  std::size_t count = 0;

  StridedBytes(const Scene& scene, const Json& place, std::size_t element_size, std::size_t element_count)
      : size(element_size), count(element_count) {
    const Json& view = scene.item("bufferViews", place.at("bufferView"));
    if (!extension(view, "EXT_meshopt_compression").is_null()) fail("its data is compressed; export it without that");
    bytes = scene.views.at(whole_number(place["bufferView"]));
    stride = whole_number(view, "byteStride");
    if (stride == 0) stride = size;
    if (stride < size || stride > 252) fail("a buffer view has a stride of {} for elements of {} bytes", stride, size);
    const std::size_t offset = whole_number(place, "byteOffset");
    if (offset + (count == 0 ? 0 : (count - 1) * stride + size) > bytes.size()) fail("its data is cut short");
    bytes.remove_prefix(offset);
  }

  std::string packed() const {
    if (stride == size) return std::string(bytes.substr(0, count * size));
    std::string all(count * size, '\0');
    for (std::size_t i = 0; i < count; ++i) std::memcpy(&all[i * size], &bytes[i * stride], size);
    return all;
  }
};

std::size_t element_count(const Json& owner) {
  const std::size_t count = whole_number(owner.at("count"));
  if (count > 3 * max_triangles) fail("an accessor has {} elements, and the limit is {}", count, 3 * max_triangles);
  return count;
}

void apply_sparse(const Scene& scene, const Json& sparse, Elements& elements) {
  const std::size_t count = element_count(sparse);
  const std::size_t size = elements.element_size();
  Elements places{component_type(sparse.at("indices"))};
  places.bytes = StridedBytes(scene, sparse["indices"], places.element_size(), count).packed();
  const std::string values = StridedBytes(scene, sparse.at("values"), size, count).packed();
  std::size_t next = 0;
  for (const std::uint32_t place : places.integers()) {
    if (place >= elements.size()) fail("a sparse accessor sets element {} of {}", place, elements.size());
    std::memcpy(&elements.bytes[place * size], &values[size * next++], size);
  }
}

void state_bounds(Elements& elements, Json& accessor) {
  const bool is_normalised = std::exchange(elements.is_normalised, false);
  const std::vector<V3f> values = elements.as<V3f>();
  elements.is_normalised = is_normalised;
  for (int k = 0; k < static_cast<int>(std::min<std::size_t>(elements.components, 3)); ++k) {
    const auto [low, high] = std::ranges::minmax_element(values, {}, [&](const V3f& value) { return value[k]; });
    accessor["min"].push_back((*low)[k]);
    accessor["max"].push_back((*high)[k]);
  }
}

}  // namespace

std::size_t Elements::element_size() const {
  return components * with_component(type, [](auto zero) { return sizeof zero; });
}

void Elements::to_floats(float* values, std::size_t width, float fill) const {
  const std::size_t count = size();
  with_component(type, [&]<class T>(T) {
    const bool is_scaled = is_normalised && std::is_integral_v<T>;
    const auto most = static_cast<float>(std::numeric_limits<T>::max());
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t k = 0; k < width; ++k) {
        const float value = k < components ? static_cast<float>(component_at<T>(bytes, i * components + k)) : fill;
        values[i * width + k] = is_scaled && k < components ? std::max(value / most, -1.0F) : value;
      }
    }
  });
}

std::vector<std::uint32_t> Elements::integers() const {
  std::vector<std::uint32_t> values(size() * components);
  with_component(type, [&]<class T>(T) {
    if constexpr (std::is_unsigned_v<T>) {
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = component_at<T>(bytes, i);
    } else {
      fail("its indices are not unsigned integers");
    }
  });
  return values;
}

Elements Elements::gathered(std::span<const std::uint32_t> places) const {
  const std::size_t width = element_size();
  Elements chosen{type, components, is_normalised, std::string(places.size() * width, '\0')};
  for (std::size_t i = 0; i < places.size(); ++i)
    std::memcpy(&chosen.bytes[i * width], &bytes[places[i] * width], width);
  return chosen;
}

Elements uv_elements(std::vector<V2f> uvs) {
  for (V2f& uv : uvs) uv = std::isfinite(uv.length2()) ? V2f(uv.x, 1 - uv.y) : V2f(0, 1);
  return float_elements(uvs);
}

std::vector<V2f> as_uvs(const Elements& elements) {
  std::vector<V2f> uvs = elements.as<V2f>();
  for (V2f& uv : uvs) uv = std::isfinite(uv.length2()) ? V2f(uv.x, 1 - uv.y) : V2f(0);
  return uvs;
}

Elements accessor_format(const Json& accessor) {
  const auto name = accessor.at("type").get<std::string>();
  const auto* shape = std::ranges::find_if(element_shapes, [&](const auto& entry) { return entry.first == name; });
  if (shape == element_shapes.end()) fail("an accessor has the unknown type '{:.20}'", name);
  return {component_type(accessor), shape->second, accessor.value("normalized", false)};
}

void check_accessor(const Scene& scene, const Json& accessor) {
  const std::size_t size = accessor_format(accessor).element_size();
  const std::size_t count = element_count(accessor);
  if (accessor.contains("bufferView")) static_cast<void>(StridedBytes(scene, accessor, size, count));
}

Elements read_accessor(const Scene& scene, const Json& index) {
  const Json& accessor = scene.item("accessors", index);
  Elements elements = accessor_format(accessor);
  const std::size_t count = element_count(accessor);
  if (accessor.contains("bufferView")) {
    elements.bytes = StridedBytes(scene, accessor, elements.element_size(), count).packed();
  } else {
    if (count > 1 << 20) require_memory(64.0 * static_cast<double>(count), "an accessor", "decimate the mesh");
    elements.bytes.resize(count * elements.element_size());
  }
  if (accessor.contains("sparse")) apply_sparse(scene, accessor["sparse"], elements);
  return elements;
}

int add_accessor(Scene& scene, Elements elements, AccessorUse use) {
  const auto* shape =
      std::ranges::find_if(element_shapes, [&](const auto& entry) { return entry.second == elements.components; });
  const std::size_t count = elements.size();
  Json accessor{{"componentType", elements.type}, {"count", count}, {"type", shape->first}};
  if (elements.is_normalised) accessor["normalized"] = true;
  if (use == AccessorUse::positions || use == AccessorUse::times) state_bounds(elements, accessor);

  Json view = Json::object();
  if (use == AccessorUse::indices) view["target"] = gltf_index_buffer;
  if (use == AccessorUse::attribute || use == AccessorUse::positions) {
    view["target"] = gltf_vertex_buffer;
    // Each vertex must start on a word.
    if (const std::size_t size = elements.element_size(); size % 4 != 0) {
      const std::size_t stride = size + 4 - size % 4;
      std::string spread(count * stride, '\0');
      for (std::size_t i = 0; i < count; ++i) std::memcpy(&spread[i * stride], &elements.bytes[i * size], size);
      elements.bytes = std::move(spread);
      view["byteStride"] = stride;
    }
  }
  accessor["bufferView"] = scene.add_view(std::move(elements.bytes));
  scene.document["bufferViews"].back() = view;
  return scene.append("accessors", accessor);
}

int add_triangles(Scene& scene, std::span<const Triangle> triangles) {
  std::string bytes(reinterpret_cast<const char*>(triangles.data()), triangles.size_bytes());
  return add_accessor(scene, {ComponentType::uint32, 1, false, std::move(bytes)}, AccessorUse::indices);
}

std::size_t vertex_count(const Scene& scene, const Json& primitive) {
  const Json& positions = member(primitive.at("attributes"), "POSITION");
  return positions.is_null() ? 0 : element_count(scene.item("accessors", positions));
}

std::size_t triangle_count(const Scene& scene, const Json& primitive) {
  const std::size_t mode = whole_number(primitive, "mode", gltf_triangles);
  std::size_t corners = vertex_count(scene, primitive);
  if (corners > 0 && primitive.contains("indices"))
    corners = element_count(scene.item("accessors", primitive["indices"]));
  if (mode < gltf_triangles || mode > gltf_fan || corners < 3) return 0;
  return mode == gltf_triangles ? corners / 3 : corners - 2;
}

std::vector<Triangle> read_triangles(const Scene& scene, const Json& primitive) {
  const std::size_t vertices = vertex_count(scene, primitive);
  std::vector<std::uint32_t> corners;
  if (primitive.contains("indices")) {
    corners = read_accessor(scene, primitive["indices"]).integers();
  } else {
    corners.resize(vertices);
    std::iota(corners.begin(), corners.end(), 0U);
  }
  const std::size_t mode = whole_number(primitive, "mode", gltf_triangles);
  std::vector<Triangle> triangles(triangle_count(scene, primitive));
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    triangles[t] = mode == gltf_strip ? Triangle{corners[t], corners[t + 1 + t % 2], corners[t + 2 - t % 2]}
                   : mode == gltf_fan ? Triangle{corners[t + 1], corners[t + 2], corners[0]}
                                      : Triangle{corners[3 * t], corners[3 * t + 1], corners[3 * t + 2]};
    const std::uint32_t highest = std::ranges::max(triangles[t]);
    if (highest >= vertices) fail("a face uses vertex {}, and there are only {}", highest, vertices);
  }
  return triangles;
}

}  // namespace patina
