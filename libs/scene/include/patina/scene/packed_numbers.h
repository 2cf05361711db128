#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

// Arrays as plain bytes in a JSON value, as they go to the USD translator and come back.
namespace patina {

template <class Array>
nlohmann::json packed_numbers(const Array& values) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
  return nlohmann::json::binary({first, first + values.size() * sizeof(typename Array::value_type)});
}

/// Empty for null.
template <class Array>
Array unpacked_numbers(const nlohmann::json& bytes) {
  if (bytes.is_null()) return {};
  constexpr std::size_t size = sizeof(typename Array::value_type);
  Array values(bytes.get_binary().size() / size);
  std::copy_n(bytes.get_binary().data(), values.size() * size, reinterpret_cast<std::uint8_t*>(values.data()));
  return values;
}

}  // namespace patina
