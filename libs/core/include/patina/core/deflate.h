#pragma once

#include <span>
#include <string>
#include <string_view>

// Whole zlib streams.
namespace patina {

/// At the quickest level. Higher ones make our files a tenth smaller, and take three times as long.
std::string deflated(std::span<const std::byte> bytes);

/// False if the stream is damaged, or doesn't hold exactly that many bytes.
[[nodiscard]] bool inflate_into(std::string_view stream, std::span<std::byte> bytes);

}  // namespace patina
