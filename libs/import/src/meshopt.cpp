// KHR_meshopt_compression adds a second version of the attribute codec and a filter for colours. Debian's meshoptimizer
// is older than both, so they are decoded here, as the extension's specification describes them.
#include "meshopt.h"

#include <meshoptimizer.h>

#include <bit>
#include <cstring>

#include "patina/core/error.h"
#include "patina/core/memory.h"
#include "patina/scene/glb_format.h"

namespace patina {
namespace {

constexpr char second_version = '\xa1';
constexpr std::size_t meshopt_group = 16;

[[noreturn]] void refuse_meshopt() {
  fail("its meshopt data is damaged");
}

std::string_view take_packed(std::string_view& packed, std::size_t count) {
  if (count > packed.size()) refuse_meshopt();
  const std::string_view taken = packed.substr(0, count);
  packed.remove_prefix(count);
  return taken;
}

unsigned two_bits(std::string_view bytes, std::size_t number) {
  return static_cast<unsigned char>(bytes[number / 4]) >> (2 * (number % 4)) & 3U;
}

/// One byte of each of `count` elements, padded to whole groups.
std::string unpack_deltas(std::string_view& packed, std::size_t count, unsigned control) {
  if (control == 3) return std::string(take_packed(packed, count));
  const std::size_t groups = (count + meshopt_group - 1) / meshopt_group;
  std::string deltas(groups * meshopt_group, '\0');
  if (control == 2) return deltas;
  const std::string_view widths = take_packed(packed, (groups + 3) / 4);
  for (std::size_t group = 0; group < groups; ++group) {
    const unsigned bits = std::array{0U, 1U, 2U, 4U, 8U}.at(control + two_bits(widths, group));
    const std::string_view codes = take_packed(packed, 2 * bits);
    const unsigned escape = (1U << bits) - 1;
    for (std::size_t i = 0; i < meshopt_group && bits > 0; ++i) {
      const std::size_t shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
      const unsigned code = static_cast<unsigned char>(codes[i * bits / 8]) >> shift & escape;
      deltas[group * meshopt_group + i] =
          code == escape && bits < 8 ? take_packed(packed, 1)[0] : static_cast<char>(code);
    }
  }
  return deltas;
}

/// Four bytes of an element, from those of the one before it.
std::uint32_t apply_delta(std::uint32_t last, std::uint32_t delta, unsigned char channel) {
  if ((channel & 15) == 2) return last ^ std::rotr(delta, channel >> 4);
  if ((channel & 15) > 2) refuse_meshopt();
  const unsigned bits = channel % 2 == 0 ? 8 : 16;
  const std::uint32_t mask = (1U << bits) - 1;
  std::uint32_t word = 0;
  for (unsigned shift = 0; shift < 32; shift += bits) {
    const std::uint32_t zigzag = delta >> shift & mask;
    word |= (((last >> shift) + (zigzag >> 1 ^ -(zigzag & 1))) & mask) << shift;
  }
  return word;
}

void decode_second_version(std::string_view packed, std::size_t stride, std::string& bytes) {
  const std::size_t words = stride / 4;
  if (packed.size() <= stride + words) refuse_meshopt();
  const std::string_view channels = packed.substr(packed.size() - words);
  std::vector<std::uint32_t> last(words);
  std::memcpy(last.data(), channels.data() - stride, stride);
  packed.remove_prefix(1);
  const std::size_t block = std::min<std::size_t>(8192 / stride / meshopt_group * meshopt_group, 256);
  for (std::size_t first = 0; first < bytes.size() / stride; first += block) {
    const std::size_t count = std::min(block, bytes.size() / stride - first);
    const std::string_view controls = take_packed(packed, words);
    for (std::size_t word = 0; word < words; ++word) {
      std::vector<std::uint32_t> deltas(count);
      for (std::size_t k = 0; k < 4; ++k) {
        const std::string own = unpack_deltas(packed, count, two_bits(controls, 4 * word + k));
        for (std::size_t i = 0; i < count; ++i) deltas[i] |= std::uint32_t{static_cast<unsigned char>(own[i])} << 8 * k;
      }
      for (std::size_t i = 0; i < count; ++i) {
        last[word] = apply_delta(last[word], deltas[i], channels[word]);
        std::memcpy(&bytes[(first + i) * stride + 4 * word], &last[word], 4);
      }
    }
  }
  if (packed.size() != std::max<std::size_t>(stride + words, 24)) refuse_meshopt();
}

/// From YCoCg to RGB. The highest bit that is set in alpha gives the precision.
template <class Unsigned>
void unfilter_colours(std::string& bytes) {
  std::array<Unsigned, 4> stored{};
  for (std::size_t at = 0; at < bytes.size(); at += sizeof stored) {
    std::memcpy(stored.data(), &bytes[at], sizeof stored);
    const int most = std::max((1 << std::bit_width(stored[3])) - 1, 1);
    const auto as_signed = [](Unsigned value) {
      return value > std::numeric_limits<Unsigned>::max() / 2 ? value - (1 << 8 * sizeof value) : value;
    };
    const int y = stored[0];
    const int co = as_signed(stored[1]);
    const int cg = as_signed(stored[2]);
    const std::array values{y + co - cg, y + cg, y - co - cg, (stored[3] << 1 & most) | (stored[3] & 1)};
    for (std::size_t c = 0; c < 4; ++c) {
      stored[c] = static_cast<Unsigned>(std::lround(1.0 * values[c] * std::numeric_limits<Unsigned>::max() / most));
    }
    std::memcpy(&bytes[at], stored.data(), sizeof stored);
  }
}

}  // namespace

std::string meshopt_decoded(const Json& format, const std::string& packed) {
  const std::size_t count = whole_number(format.at("count"));
  const std::size_t stride = whole_number(format.at("byteStride"));
  const std::string mode = format.at("mode");
  const std::string filter = format.value("filter", "NONE");
  // The library asserts what this checks.
  const bool fits_filter = filter == "NONE" || filter == "EXPONENTIAL" || (filter == "QUATERNION" && stride == 8) ||
                           ((filter == "OCTAHEDRAL" || filter == "COLOR") && stride <= 8);
  const bool is_valid = mode == "ATTRIBUTES" ? stride % 4 == 0 && stride > 0 && stride <= 256 && fits_filter
                                             : (stride == 2 || stride == 4) && filter == "NONE" &&
                                                   (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
  // The codecs keep at least 2 bits for each 256 bytes.
  if (!is_valid || count * stride > 1024 * packed.size()) refuse_meshopt();
  require_memory(static_cast<double>(count * stride), "its meshopt data", "decimate the mesh");
  std::string bytes(count * stride, '\0');
  const auto decode = mode == "ATTRIBUTES" ? meshopt_decodeVertexBuffer
                      : mode == "TRIANGLES"
                          ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
                          : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
  if (mode == "ATTRIBUTES" && packed.starts_with(second_version)) {
    decode_second_version(packed, stride, bytes);
  } else if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()),
                    packed.size()) != 0) {
    refuse_meshopt();
  }
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  if (filter == "COLOR") (stride == 4 ? unfilter_colours<std::uint8_t> : unfilter_colours<std::uint16_t>)(bytes);
  return bytes;
}

}  // namespace patina
