#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>

#include "patina/core/error.h"
#include "patina/core/parallel.h"
#include "patina/core/vectorised.h"
#include "patina/picture/row_encoder.h"

namespace patina {
namespace {

// libpng lets its error handler throw instead of jumping.
[[noreturn]] void throw_png_error(png_structp /*png*/, png_const_charp message) {
  throw Error(message);
}

void ignore_png_warning(png_structp /*png*/, png_const_charp /*message*/) {}

/// Not a number counts as 0.
int nearest_step(float value, float most) {
  return static_cast<int>(std::min(value > 0 ? value : 0, 1.0F) * (2 * most) + 1) / 2;
}

void store_samples(std::span<const float> values, bool is_wide, png_byte* bytes) {
  vectorised([=] {
    const std::span<const float> from = values;
    png_byte* to = bytes;
    if (!is_wide) {
      std::ranges::transform(from, to, [](float value) { return nearest_step(value, 255); });
      return;
    }
    for (const float value : from) {
      const int step = nearest_step(value, 65535);
      *to++ = step >> 8;
      *to++ = step & 255;
    }
  });
}

/// Some rows, filtered and deflated on their own. Such pieces join end to end into one stream.
struct Piece {
  std::string deflated;
  uLong checksum = 0;
  z_off_t size = 0;
};

/// The PNG specification's predictor: the neighbour that is nearest to the plane through all three.
int paeth(int left, int above, int corner) {
  const int from_left = std::abs(above - corner);
  const int from_above = std::abs(left - corner);
  const int from_corner = std::abs(left + above - 2 * corner);
  return from_left <= std::min(from_above, from_corner) ? left : from_above <= from_corner ? above : corner;
}

/// `row` follows the row above it. `filtered` gets the filter's number, and then the row.
void filter_row(const png_byte* row, std::size_t size, std::size_t pixel_size, PngContent content, png_byte* filtered) {
  const png_byte* above = row - size;
  if (content == PngContent::few_levels) {
    *filtered++ = PNG_FILTER_VALUE_NONE;
    std::copy_n(row, size, filtered);
    return;
  }
  const bool is_photograph = content == PngContent::photograph;
  *filtered++ = is_photograph ? PNG_FILTER_VALUE_PAETH : PNG_FILTER_VALUE_UP;
  std::transform(row, row + (is_photograph ? pixel_size : size), above, filtered, std::minus());
  for (std::size_t i = pixel_size; is_photograph && i < size; ++i)
    filtered[i] = row[i] - paeth(row[i - pixel_size], above[i], above[i - pixel_size]);
}

/// `rows` starts with the row above the first.
Piece deflate_rows(std::span<const png_byte> rows, std::size_t row_size, std::size_t pixel_size, PngContent content) {
  const std::size_t count = rows.size() / row_size - 1;
  std::vector<png_byte> filtered(count * (row_size + 1));
  for (std::size_t y = 0; y < count; ++y)
    filter_row(&rows[(y + 1) * row_size], row_size, pixel_size, content, &filtered[y * (row_size + 1)]);
  // Grain has no repeats but runs, so a search for others takes several times as long and gains nothing.
  // libdeflate can't make pieces that join, and ISA-L, which is four times as quick, doesn't always give the same
  // bytes.
  const int strategy = content == PngContent::few_levels ? Z_DEFAULT_STRATEGY : Z_RLE;
  z_stream stream{};
  if (deflateInit2(&stream, 4, Z_DEFLATED, -MAX_WBITS, 8, strategy) != Z_OK) throw std::bad_alloc();
  constexpr std::size_t flush_size = 16;
  std::string deflated(deflateBound(&stream, filtered.size()) + flush_size, 0);
  stream.next_in = filtered.data();
  stream.avail_in = filtered.size();
  stream.next_out = reinterpret_cast<Bytef*>(deflated.data());
  stream.avail_out = deflated.size();
  deflate(&stream, Z_SYNC_FLUSH);
  deflated.resize(stream.total_out);
  deflateEnd(&stream);
  return {std::move(deflated), adler32_z(1, filtered.data(), filtered.size()), static_cast<z_off_t>(filtered.size())};
}

/// libpng writes the chunks. It would deflate on one core, so the pixels don't go through it.
class PngEncoder final : public RowEncoder {
 public:
  PngEncoder(const ImageShape& shape, BitDepth depth, PngContent content)
      : shape_(shape),
        content_(content),
        is_wide_(depth == BitDepth::sixteen),
        row_size_(static_cast<std::size_t>(shape.width) * shape.channels * (is_wide_ ? 2 : 1)),
        rows_(row_size_) {}
  ~PngEncoder() override { png_destroy_write_struct(&png_, &info_); }

  void start(const ImageNotes& notes) {
    constexpr int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    const auto append = [](png_structp png, png_bytep data, std::size_t size) {
      static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), size);
    };
    png_set_write_fn(png_, &bytes_, append, [](png_structp) {});
    png_set_IHDR(png_, info_, shape_.width, shape_.height, is_wide_ ? 16 : 8, types[shape_.channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    for (const auto& [key, value] : notes) {
      png_text text{};
      text.compression = PNG_TEXT_COMPRESSION_NONE;
      text.key = const_cast<char*>(key.c_str());
      text.text = const_cast<char*>(value.c_str());
      png_set_text(png_, info_, &text, 1);
    }
    png_write_info(png_, info_);
    write_chunk("IDAT", "\x78\x01");  // the header of a zlib stream
  }

  void add_rows(std::span<const float> values) override {
    rows_.resize(row_size_ + values.size() * (is_wide_ ? 2 : 1));
    parallel_blocks(values.size(), piece_size, [&](std::size_t begin, std::size_t end) {
      store_samples(values.subspan(begin, end - begin), is_wide_, &rows_[row_size_ + begin * (is_wide_ ? 2 : 1)]);
    });

    const std::size_t count = rows_.size() / row_size_ - 1;
    const std::size_t piece_rows = 1 + piece_size / row_size_;
    std::vector<Piece> pieces((count + piece_rows - 1) / piece_rows);
    parallel_blocks(count, piece_rows, [&](std::size_t begin, std::size_t end) {
      pieces[begin / piece_rows] =
          deflate_rows(std::span(rows_).subspan(begin * row_size_, (end - begin + 1) * row_size_), row_size_,
                       row_size_ / shape_.width, content_);
    });
    for (const Piece& piece : pieces) {
      write_chunk("IDAT", piece.deflated);
      checksum_ = adler32_combine(checksum_, piece.checksum, piece.size);
    }
    rows_.erase(rows_.begin(), rows_.end() - static_cast<std::ptrdiff_t>(row_size_));
  }

  std::string finish() override {
    std::array<char, 6> end{3, 0};  // an empty last block, and the checksum
    png_save_uint_32(reinterpret_cast<png_bytep>(&end[2]), checksum_);
    write_chunk("IDAT", {end.data(), end.size()});
    write_chunk("IEND", {});
    return std::move(bytes_);
  }

 private:
  static constexpr std::size_t piece_size = 1 << 16;

  void write_chunk(const char* name, std::string_view data) {
    png_write_chunk(png_, reinterpret_cast<png_const_bytep>(name), reinterpret_cast<png_const_bytep>(data.data()),
                    data.size());
  }

  ImageShape shape_;
  PngContent content_;
  bool is_wide_;
  std::size_t row_size_;
  std::vector<png_byte> rows_;  ///< the last row that was written, then those in hand
  uLong checksum_ = 1;
  std::string bytes_;
  png_structp png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, ignore_png_warning);
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

std::unique_ptr<RowEncoder> png_encoder(const ImageShape& shape, BitDepth depth, const ImageNotes& notes,
                                        PngContent content) {
  auto encoder = std::make_unique<PngEncoder>(shape, depth, content);
  encoder->start(notes);
  return encoder;
}

std::string encode_png(const Image& image, BitDepth depth, const ImageNotes& notes) {
  const std::unique_ptr<RowEncoder> encoder = png_encoder({image.width, image.height, image.channels}, depth, notes);
  encoder->add_rows(image.values);
  return encoder->finish();
}

}  // namespace patina
