#include "patina/core/deflate.h"

#include <libdeflate.h>

#include <memory>

namespace patina {
namespace {

template <class Coder>
auto owned_coder(Coder* coder, void (*release)(Coder*)) {
  if (coder == nullptr) throw std::bad_alloc();
  return std::unique_ptr<Coder, void (*)(Coder*)>(coder, release);
}

}  // namespace

std::string deflated(std::span<const std::byte> bytes) {
  const auto coder = owned_coder(libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  const std::size_t most = libdeflate_zlib_compress_bound(coder.get(), bytes.size());
  const auto stream = std::make_unique_for_overwrite<char[]>(most);
  return {stream.get(), libdeflate_zlib_compress(coder.get(), bytes.data(), bytes.size(), stream.get(), most)};
}

bool inflate_into(std::string_view stream, std::span<std::byte> bytes) {
  const auto coder = owned_coder(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return libdeflate_zlib_decompress(coder.get(), stream.data(), stream.size(), bytes.data(), bytes.size(), nullptr) ==
         LIBDEFLATE_SUCCESS;
}

}  // namespace patina
