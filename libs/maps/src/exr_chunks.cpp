// After "OpenEXR File Layout" and the "Technical Introduction to OpenEXR". A chunk is 16 rows, each with its channels
// one after another. ZIP parts a chunk's even bytes from its odd ones, and takes each byte's difference from the one
// before. PXR24 takes each sample's difference, and parts the bytes of each channel's row, the highest first.
#include "exr_chunks.h"

#include <OpenEXR/IexBaseExc.h>
#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfInputPart.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/ImfThreading.h>
#include <OpenEXR/ImfVersion.h>

#include <bit>
#include <cstring>
#include <memory>
#include <mutex>
#include <utility>

#include "patina/core/deflate.h"
#include "patina/core/parallel.h"
#include "patina/core/vectorised.h"

namespace patina {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int chunk_rows = 16;

/// Where a chunk's samples lie, as plain numbers or as PXR24's planes.
class ChunkLayout {
 public:
  ChunkLayout(const Imf::Header& header, bool in_planes)
      : width_(header.dataWindow().max.x + std::size_t{1}), in_planes_(in_planes) {
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      const Imf::PixelType type = channel.channel().type;
      const int size = type == Imf::HALF ? 2 : type == Imf::FLOAT && in_planes ? 3 : 4;
      places_.push_back({row_bytes_, size});
      row_bytes_ += size * width_;
    }
  }

  std::size_t width() const { return width_; }
  std::size_t channel_count() const { return places_.size(); }
  std::size_t bytes(int rows) const { return rows * row_bytes_; }
  std::size_t start(int row, std::size_t channel) const { return bytes(row) + places_[channel].start; }
  int sample_bytes(std::size_t channel) const { return places_[channel].size; }

  void put(std::uint8_t* chunk, int row, std::size_t channel, RowBits bits) const {
    std::uint8_t* to = chunk + start(row, channel);
    const int size = sample_bytes(channel);
    if (!in_planes_) {
      if (size == 4) std::memcpy(to, bits.data(), bits.size_bytes());
      for (std::size_t x = 0; size == 2 && x < bits.size(); ++x) std::memcpy(to + 2 * x, &bits[x], 2);
      return;
    }
    vectorised([to, size, samples = bits.data(), width = width_] {
      for (int plane = 0; plane < size; ++plane) {
        const int shift = size == 2 ? 8 - 8 * plane : 24 - 8 * plane;
        std::uint8_t* __restrict bytes = to + plane * width;
        bytes[0] = samples[0] >> shift;
        for (std::size_t x = 1; x < width; ++x) bytes[x] = (samples[x] - samples[x - 1]) >> shift;
      }
    });
  }

  void get(const std::uint8_t* chunk, int row, std::size_t channel, RowBits bits) const {
    const std::uint8_t* __restrict from = chunk + start(row, channel);
    const int size = sample_bytes(channel);
    if (!in_planes_ && size == 4) return static_cast<void>(std::memcpy(bits.data(), from, bits.size_bytes()));
    vectorised([from, size, in_planes = in_planes_, samples = bits.data(), n = width_] {
      const auto each = [&](const auto& sample_at) {
        for (std::size_t x = 0; x < n; ++x) samples[x] = sample_at(x);
      };
      if (!in_planes) return each([&](std::size_t x) { return from[2 * x] | from[2 * x + 1] << 8; });
      const auto high = [&](std::size_t x) -> std::uint32_t { return from[x] << 8 | from[n + x]; };
      if (size == 2) each(high);
      if (size == 3) each([&](std::size_t x) { return high(x) << 16 | from[2 * n + x] << 8; });
      if (size == 4) each([&](std::size_t x) { return high(x) << 16 | from[2 * n + x] << 8 | from[3 * n + x]; });
      const std::uint32_t mask = size == 2 ? 0xffff : ~0U;
      std::uint32_t sum = 0;
      for (std::size_t x = 0; x < n; ++x) samples[x] = (sum += samples[x]) & mask;
    });
  }

 private:
  struct Place {
    std::size_t start;
    int size;
  };

  std::size_t width_;
  bool in_planes_;
  std::size_t row_bytes_ = 0;
  std::vector<Place> places_;
};

/// Bytes that are not cleared first.
struct ChunkBytes {
  explicit ChunkBytes(std::size_t count) : size(count), data(std::make_unique_for_overwrite<std::uint8_t[]>(count)) {}
  std::span<std::byte> first(std::size_t count) const { return std::as_writable_bytes(std::span(data.get(), count)); }

  std::size_t size;
  std::unique_ptr<std::uint8_t[]> data;
};

int height_of(const Imf::Header& header) {
  return header.dataWindow().max.y + 1;
}

/// Enough to keep every thread at work. It is a whole number of the chunks of all but the rarest packing.
int band_rows() {
  return 4 * chunk_rows * thread_count();
}

std::string pack_chunk(const ExrPart& part, int top) {
  const int rows = std::min(chunk_rows, height_of(part.header) - top);
  const auto filled = [&](const ChunkLayout& layout) {
    ChunkBytes chunk(layout.bytes(rows));
    std::vector<std::uint32_t> bits(layout.width());
    for (int row = 0; row < rows; ++row) {
      for (std::size_t channel = 0; channel < layout.channel_count(); ++channel) {
        part.fill(top + row, channel, bits);
        layout.put(chunk.data.get(), row, channel, bits);
      }
    }
    return chunk;
  };
  const ChunkLayout plain(part.header, false);
  const bool is_zip = part.header.compression() == Imf::ZIP_COMPRESSION;
  ChunkBytes chunk = filled(ChunkLayout(part.header, !is_zip));
  if (is_zip) {
    ChunkBytes steps(chunk.size);
    std::uint8_t last = 128;
    for (std::size_t odd = 0, to = 0; odd < 2; ++odd) {
      for (std::size_t i = odd; i < chunk.size; i += 2)
        steps.data[to++] = chunk.data[i] - std::exchange(last, chunk.data[i]) + 128;
    }
    chunk = std::move(steps);
  }
  std::string packed = deflated(chunk.first(chunk.size));
  // A chunk that packing doesn't shrink is stored plain.
  if (packed.size() >= plain.bytes(rows))
    packed.assign(reinterpret_cast<char*>(filled(plain).data.get()), plain.bytes(rows));
  return packed;
}

/// Returns whether it is in planes.
bool unpack_chunk(std::string_view packed, const Imf::Header& header, int rows, std::uint8_t* chunk) {
  const std::size_t plain_bytes = ChunkLayout(header, false).bytes(rows);
  if (packed.size() >= plain_bytes) {
    std::memcpy(chunk, packed.data(), plain_bytes);
    return false;
  }
  const auto inflate = [&](std::span<std::byte> bytes) {
    if (!inflate_into(packed, bytes)) throw Iex::InputExc("a chunk can't be unpacked");
  };
  if (header.compression() == Imf::PXR24_COMPRESSION) {
    inflate(std::as_writable_bytes(std::span(chunk, ChunkLayout(header, true).bytes(rows))));
    return true;
  }
  const ChunkBytes steps(plain_bytes);
  inflate(steps.first(plain_bytes));
  std::uint8_t last = 128;
  for (std::size_t odd = 0, from = 0; odd < 2; ++odd) {
    for (std::size_t i = odd; i < plain_bytes; i += 2) chunk[i] = last += steps.data[from++] - 128;
  }
  return false;
}

bool is_coded_here(const Imf::Header& header) {
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
    if (channel.channel().xSampling != 1 || channel.channel().ySampling != 1) return false;
  }
  return !header.hasTileDescription() &&
         (header.compression() == Imf::ZIP_COMPRESSION || header.compression() == Imf::PXR24_COMPRESSION);
}

Imf::FrameBuffer plain_frame(const Imf::Header& header, int top, int rows, std::uint8_t* bytes) {
  const ChunkLayout plain(header, false);
  Imf::FrameBuffer frame;
  std::size_t number = 0;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel, ++number) {
    frame.insert(channel.name(),
                 Imf::Slice::Make(channel.channel().type, bytes + plain.start(0, number), Imath::V2i(0, top),
                                  static_cast<std::int64_t>(plain.width()), std::int64_t{rows},
                                  static_cast<std::size_t>(plain.sample_bytes(number)), plain.bytes(1)));
  }
  return frame;
}

template <class Number>
void write_number(std::ostream& stream, Number number) {
  stream.write(reinterpret_cast<const char*>(&number), sizeof number);
}

}  // namespace

void write_exr(std::ostream& stream, std::span<const ExrPart> parts) {
  const bool is_multi_part = parts.size() > 1;
  Imf::StdOSStream headers;
  std::size_t chunk_count = 0;
  for (const ExrPart& part : parts) {
    Imf::Header header = part.header;
    const int chunks = (height_of(header) + chunk_rows - 1) / chunk_rows;
    if (is_multi_part) header.setChunkCount(chunks);
    header.sanityCheck(false, is_multi_part);
    header.writeTo(headers);
    chunk_count += chunks;
  }
  write_number(stream, Imf::MAGIC);
  write_number(stream, Imf::EXR_VERSION | Imf::LONG_NAMES_FLAG | (is_multi_part ? Imf::MULTI_PART_FILE_FLAG : 0));
  stream << headers.str() << std::string(is_multi_part ? 1 : 0, 0);
  const std::streampos table = stream.tellp();
  stream << std::string(chunk_count * sizeof(std::uint64_t), 0);

  const int rows = band_rows();
  std::vector<std::uint64_t> offsets;
  for (int number = 0; const ExrPart& part : parts) {
    const int height = height_of(part.header);
    std::vector<std::string> done;
    // Each band is written while the next is packed.
    for (int top = 0, written = 0; written < height; top += rows) {
      std::vector<std::string> next((std::clamp(height - top, 0, rows) + chunk_rows - 1) / chunk_rows);
      const auto write_done = [&] {
        for (const std::string& chunk : done) {
          offsets.push_back(stream.tellp());
          if (is_multi_part) write_number(stream, number);
          write_number(stream, std::exchange(written, written + chunk_rows));
          write_number(stream, static_cast<int>(chunk.size()));
          stream << chunk;
        }
      };
      const auto pack = [&](int i) { next[i] = pack_chunk(part, top + i * chunk_rows); };
      parallel_invoke(write_done, [&] { parallel_for(next.size(), pack, 1); });
      done = std::move(next);
    }
    ++number;
  }
  stream.seekp(table);
  for (const std::uint64_t offset : offsets) write_number(stream, offset);
}

void read_exr(Imf::MultiPartInputFile& file, int part, const std::function<void(const ExrBand&)>& visit) {
  const Imf::Header& header = file.header(part);
  // OpenEXR has a pool of its own, which is empty until now.
  if (!is_coded_here(header)) Imf::setGlobalThreadCount(thread_count() > 1 ? thread_count() : 0);
  Imf::InputPart input(file, part);
  const std::array layouts{ChunkLayout(header, false), ChunkLayout(header, true)};
  const int height = height_of(header);
  const int most_rows = std::min(band_rows(), height);
  const ChunkBytes band(layouts[0].bytes(most_rows));
  const auto chunk_at = [&](std::size_t i) { return band.data.get() + i * layouts[0].bytes(chunk_rows); };
  for (int top = 0; top < height; top += most_rows) {
    const int rows = std::min(most_rows, height - top);
    std::vector<char> is_in_planes((rows + chunk_rows - 1) / chunk_rows);
    if (is_coded_here(header)) {
      std::mutex reading;
      const auto unpack = [&](int i) {
        std::string packed;
        {
          const std::scoped_lock lock(reading);
          const char* bytes = nullptr;
          int size = 0;
          input.rawPixelData(top + i * chunk_rows, bytes, size);
          packed.assign(bytes, size);
        }
        is_in_planes[i] = unpack_chunk(packed, header, std::min(chunk_rows, rows - i * chunk_rows), chunk_at(i));
      };
      parallel_for(is_in_planes.size(), unpack, 1);
    } else {
      input.setFrameBuffer(plain_frame(header, top, rows, band.data.get()));
      input.readPixels(top, top + rows - 1);
    }
    visit({top, top + rows, [&](int y, std::size_t channel, RowBits bits) {
             const int i = (y - top) / chunk_rows;
             layouts[is_in_planes[i]].get(chunk_at(i), (y - top) % chunk_rows, channel, bits);
           }});
  }
}

std::size_t channel_number(const Imf::Header& header, const std::string& name) {
  std::size_t number = 0;
  for (auto channel = header.channels().begin(); channel != header.channels().end() && channel.name() != name;
       ++channel)
    ++number;
  return number;
}

}  // namespace patina
