#include "patina/core/hash.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>
#include <memory>

#include "patina/core/error.h"

namespace patina {
namespace {

std::string hex_digits(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string hash_bytes(std::string_view bytes) {
  return hex_digits(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string hash_file(const std::filesystem::path& file) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::ifstream stream(file, std::ios::binary);
  std::string block(std::size_t{1} << 18, '\0');
  while (stream.read(block.data(), static_cast<std::streamsize>(block.size())) || stream.gcount() > 0) {
    XXH3_128bits_update(state.get(), block.data(), stream.gcount());
  }
  if (!stream.eof()) fail("{}: can't read it", file.string());
  return hex_digits(XXH3_128bits_digest(state.get()));
}

void record_hash(std::map<std::string, std::string>& hashes, const std::string& name,
                 const std::filesystem::path& file) {
  const std::string hash = hash_file(file);
  std::string key = name;
  for (int copy = 2; hashes.try_emplace(key, hash).first->second != hash; ++copy) {
    key = fmt::format("{} ({})", name, copy);
  }
}

}  // namespace patina
