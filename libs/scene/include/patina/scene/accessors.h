#pragma once

#include <span>

#include "patina/mesh/mesh.h"
#include "patina/scene/scene.h"

// glTF 2.0, section 3.6.2.
namespace patina {

enum class ComponentType { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

/// What an accessor holds, tightly packed and in its own number format.
struct Elements {
  ComponentType type = ComponentType::float32;
  std::size_t components = 1;  ///< 1 to 4, or 16 for a matrix
  bool is_normalised = false;  ///< its integers stand for 0..1, or -1..1
  std::string bytes{};

  std::size_t element_size() const;
  std::size_t size() const { return bytes.size() / element_size(); }

  /// Each as a `T` of floats, with `fill` for any components that it lacks.
  template <class T>
  std::vector<T> as(float fill = 0) const {
    std::vector<T> values(size());
    to_floats(reinterpret_cast<float*>(values.data()), sizeof(T) / sizeof(float), fill);  // NOLINT(bugprone-sizeof-*)
    return values;
  }
  /// All components. Throws unless they are unsigned integers.
  std::vector<std::uint32_t> integers() const;
  /// Those at these places, in this order.
  Elements gathered(std::span<const std::uint32_t> places) const;

 private:
  void to_floats(float* values, std::size_t width, float fill) const;
};

/// From floats, or vectors or matrices of them.
template <class T>
Elements float_elements(const std::vector<T>& values) {
  return {ComponentType::float32, sizeof(T) / sizeof(float), false,  // NOLINT(bugprone-sizeof-*): T may be float
          std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T))};
}

/// Takes V up, and stores it down, as glTF has it.
Elements uv_elements(std::vector<V2f> uvs);
/// With V up.
std::vector<V2f> as_uvs(const Elements& elements);

/// The number format of an accessor, with no elements.
Elements accessor_format(const Json& accessor);
/// Throws if an accessor reaches past its data.
void check_accessor(const Scene& scene, const Json& accessor);
/// Follows strides and sparse values.
Elements read_accessor(const Scene& scene, const Json& index);

/// What an accessor is for, which decides its alignment and whether it states its bounds.
enum class AccessorUse { attribute, positions, indices, times, data };

/// Returns its number. `elements` may not be empty.
int add_accessor(Scene& scene, Elements elements, AccessorUse use = AccessorUse::attribute);
int add_triangles(Scene& scene, std::span<const Triangle> triangles);

/// The count of a primitive's vertices.
std::size_t vertex_count(const Scene& scene, const Json& primitive);
/// 0 for points and lines.
std::size_t triangle_count(const Scene& scene, const Json& primitive);
/// From a list, a strip or a fan. Throws if one uses a vertex that is not there.
std::vector<Triangle> read_triangles(const Scene& scene, const Json& primitive);

}  // namespace patina
