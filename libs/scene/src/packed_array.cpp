// Each 32-bit word becomes its difference from that of the element before, with the sign in the lowest bit. The words'
// first bytes are then put together, and their second, and so on, and deflated.
#include "packed_array.h"

#include <cstring>

#include "patina/core/deflate.h"
#include "patina/core/error.h"
#include "patina/core/parallel.h"

namespace patina {
namespace {

/// Pieces are packed apart, and so in parallel. It is a multiple of every element's size.
constexpr std::size_t packed_piece_size = 3 << 18;

/// A piece as words, with an element of zeros before it.
struct PieceWords {
  std::size_t stride;
  std::size_t count;  ///< of elements
  std::vector<std::uint32_t> words = std::vector<std::uint32_t>((count + 1) * stride);

  PieceWords(std::size_t size, std::size_t element_size)
      : stride((element_size + 3) / 4), count((size + 4 * stride - 1) / (4 * stride)) {}

  std::size_t plane_bytes() const { return 4 * stride * count; }

  /// Calls `visit(word, earlier, place)`, where the word's byte k belongs at `place + k * count` of the planes.
  template <class Visit>
  void for_each_word(const Visit& visit) {
    for (std::size_t column = 0; column < stride; ++column) {
      for (std::size_t i = 0; i < count; ++i)
        visit(words[(i + 1) * stride + column], words[i * stride + column], 4 * column * count + i);
    }
  }
};

std::string pack_piece(std::span<const std::byte> bytes, std::size_t element_size) {
  PieceWords piece(bytes.size(), element_size);
  std::memcpy(&piece.words[piece.stride], bytes.data(), bytes.size());
  std::vector<std::uint8_t> planes(piece.plane_bytes());
  piece.for_each_word([&](std::uint32_t word, std::uint32_t earlier, std::size_t place) {
    const std::uint32_t step = word - earlier;
    const std::uint32_t folded = step << 1 ^ (0 - (step >> 31));
    for (std::size_t k = 0; k < 4; ++k) planes[place + k * piece.count] = folded >> 8 * k;
  });
  return deflated(std::as_bytes(std::span(planes)));
}

void unpack_piece(std::string_view packed, std::size_t element_size, std::span<std::byte> bytes) {
  PieceWords piece(bytes.size(), element_size);
  std::vector<std::uint8_t> planes(piece.plane_bytes());
  if (!inflate_into(packed, std::as_writable_bytes(std::span(planes)))) fail("an array can't be unpacked");
  piece.for_each_word([&](std::uint32_t& word, std::uint32_t earlier, std::size_t place) {
    std::uint32_t folded = 0;
    for (std::size_t k = 0; k < 4; ++k) folded |= std::uint32_t{planes[place + k * piece.count]} << 8 * k;
    word = earlier + (folded >> 1 ^ (0 - (folded & 1)));
  });
  std::memcpy(bytes.data(), &piece.words[piece.stride], bytes.size());
}

}  // namespace

Json pack_array(std::span<const std::byte> bytes, std::size_t element_size, Scene& glb) {
  std::vector<std::string> pieces((bytes.size() + packed_piece_size - 1) / packed_piece_size);
  parallel_blocks(bytes.size(), packed_piece_size, [&](std::size_t begin, std::size_t end) {
    pieces[begin / packed_piece_size] = pack_piece(bytes.subspan(begin, end - begin), element_size);
  });
  Json packed{{"bytes", bytes.size()}};
  for (std::string& piece : pieces) packed["views"].push_back(glb.add_view(std::move(piece)));
  return packed;
}

std::size_t unpacked_size(const Json& packed, std::size_t buffer_size) {
  constexpr std::size_t deflates_best_ratio = 1032;
  const auto size = packed.at("bytes").get<std::size_t>();
  if (size / deflates_best_ratio > buffer_size) fail("an array is larger than the file can hold");
  return size;
}

void unpack_array(const Json& packed, const std::function<std::string_view(std::size_t)>& view,
                  std::size_t element_size, std::span<std::byte> bytes) {
  parallel_blocks(bytes.size(), packed_piece_size, [&](std::size_t begin, std::size_t end) {
    unpack_piece(view(packed.at("views").at(begin / packed_piece_size)), element_size,
                 bytes.subspan(begin, end - begin));
  });
}

}  // namespace patina
