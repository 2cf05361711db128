#pragma once

#include <filesystem>
#include <string>

namespace patina {

/// XXH3-128, as 32 hex digits. It tells changed content apart; it is not a defence against forgery.
std::string hash_bytes(std::string_view bytes);
std::string hash_file(const std::filesystem::path& file);

}  // namespace patina
