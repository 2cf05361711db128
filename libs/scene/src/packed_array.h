#pragma once

#include <span>

#include "patina/scene/scene.h"

// Arrays of numbers that change little from one element to the next, stored in a quarter of their size with no loss.
namespace patina {

/// Adds the buffer views that hold the bytes, and returns what describes them.
Json pack_array(std::span<const std::byte> bytes, std::size_t element_size, Scene& glb);

/// The size in bytes of what was packed. Throws if a buffer of `buffer_size` can't hold that much.
std::size_t unpacked_size(const Json& packed, std::size_t buffer_size);

/// `view` gives the bytes of a buffer view. Throws if they are damaged.
void unpack_array(const Json& packed, const std::function<std::string_view(std::size_t)>& view,
                  std::size_t element_size, std::span<std::byte> bytes);

}  // namespace patina
