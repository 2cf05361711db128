#include <cstring>

#include "patina/core/deflate.h"
#include "patina/core/error.h"
#include "patina/exemplar/exemplar.h"

// A head, then a zlib stream for each channel, of each pixel's difference from the mean of those to its left and above.
namespace patina {
namespace {

struct PackedHead {
  std::int32_t width = 0;
  std::int32_t height = 0;
  float pixels_across = 0;
  float height_step = 0;
  std::uint32_t has_sound_end = 0;
  std::array<std::uint32_t, ExemplarPixel::channel_count> stream_sizes{};
};

std::uint8_t predicted(const PixelGrid<std::uint8_t>& plane, int x, int y) {
  return x > 0 && y > 0 ? (plane(x - 1, y) + plane(x, y - 1)) / 2 : 0;
}

[[noreturn]] void fail_damaged_exemplar() {
  fail("the thickness map's exemplar is damaged; grow the map again");
}

}  // namespace

std::string pack_exemplar(const Exemplar& exemplar) {
  const PixelGrid<ExemplarPixel>& pixels = exemplar.pixels;
  PackedHead head{pixels.width, pixels.height, exemplar.pixels_across, exemplar.height_step, exemplar.has_sound_end};
  std::array<std::string, ExemplarPixel::channel_count> streams;
  const auto pack_channel = [&](int channel) {
    const auto plane = grid_of(head.width, head.height, [&](int x, int y) { return pixels(x, y)[channel]; });
    auto differences = grid_of(head.width, head.height,
                               [&](int x, int y) -> std::uint8_t { return plane(x, y) - predicted(plane, x, y); });
    streams[channel] = deflated(std::as_bytes(std::span(differences.values)));
    head.stream_sizes[channel] = streams[channel].size();
  };
  parallel_for(streams.size(), pack_channel, 1);
  std::string bytes(reinterpret_cast<const char*>(&head), sizeof head);
  for (const std::string& stream : streams) bytes += stream;
  return bytes;
}

Exemplar unpack_exemplar(std::string_view bytes) {
  PackedHead head;
  if (bytes.size() < sizeof head) fail_damaged_exemplar();
  std::memcpy(&head, bytes.data(), sizeof head);
  bytes.remove_prefix(sizeof head);
  const auto is_side = [](double side) { return 2 * side >= smallest_exemplar && side <= largest_exemplar; };
  const bool is_step = head.height_step >= 0 && head.height_step < largest_exemplar;
  if (!is_side(head.width) || !is_side(head.height) || !is_side(head.pixels_across) || !is_step)
    fail_damaged_exemplar();

  std::array<std::string_view, ExemplarPixel::channel_count> streams;
  for (std::size_t channel = 0; channel < streams.size(); ++channel) {
    streams[channel] = bytes.substr(0, head.stream_sizes[channel]);
    bytes.remove_prefix(streams[channel].size());
  }
  std::array<PixelGrid<std::uint8_t>, ExemplarPixel::channel_count> planes;
  const auto unpack_channel = [&](std::size_t channel) {
    PixelGrid<std::uint8_t>& plane = planes[channel] = {head.width, head.height};
    if (!inflate_into(streams[channel], std::as_writable_bytes(std::span(plane.values)))) fail_damaged_exemplar();
    for (int y = 0; y < head.height; ++y) {
      for (int x = 0; x < head.width; ++x) plane(x, y) += predicted(plane, x, y);
    }
  };
  parallel_for(streams.size(), unpack_channel, 1);
  const auto gathered = [&](int x, int y) {
    ExemplarPixel pixel;
    for (int channel = 0; channel < ExemplarPixel::channel_count; ++channel) pixel[channel] = planes[channel](x, y);
    return pixel;
  };
  return {grid_of(head.width, head.height, gathered), head.pixels_across, head.height_step, head.has_sound_end != 0};
}

}  // namespace patina
