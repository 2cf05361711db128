#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace patina {

/// XXH3-128, as 32 hex digits. It tells changed content apart; it is not a defence against forgery.
std::string hash_bytes(std::string_view bytes);
std::string hash_file(const std::filesystem::path& file);

/// Adds the file's hash under `name`, or under "name (2)" if a file in another folder has taken that.
void record_hash(std::map<std::string, std::string>& hashes, const std::string& name,
                 const std::filesystem::path& file);

}  // namespace patina
