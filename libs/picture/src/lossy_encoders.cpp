#include "patina/picture/lossy_encoders.h"

#include <cstdio>  // which jpeglib.h needs first

#include <jpeglib.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <array>
#include <cstdlib>

#include "patina/core/error.h"
#include "patina/core/markup.h"

namespace patina {
namespace {

std::uint8_t byte_of(float value) {
  return static_cast<std::uint8_t>(std::lrint((value > 0 ? std::min(value, 1.0F) : 0) * 255));
}

class JpegEncoder final : public RowEncoder {
 public:
  JpegEncoder() {
    codec_.err = jpeg_std_error(&errors_);
    errors_.error_exit = [](j_common_ptr codec) {
      std::array<char, JMSG_LENGTH_MAX> message{};
      codec->err->format_message(codec, message.data());
      fail("can't write a JPEG: {}", message.data());
    };
    jpeg_create_compress(&codec_);
  }
  ~JpegEncoder() override {
    // This makes `bytes_` the buffer in use, which may have moved as it grew.
    if (codec_.dest != nullptr) codec_.dest->term_destination(&codec_);
    jpeg_destroy_compress(&codec_);
    std::free(bytes_);
  }

  void start(const ImageShape& shape, int quality, const ImageNotes& notes) {
    jpeg_mem_dest(&codec_, &bytes_, &size_);
    codec_.image_width = shape.width;
    codec_.image_height = shape.height;
    codec_.input_components = shape.channels;
    codec_.in_color_space = shape.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&codec_);
    jpeg_set_quality(&codec_, quality, TRUE);
    codec_.comp_info[0].h_samp_factor = codec_.comp_info[0].v_samp_factor = 1;
    codec_.optimize_coding = TRUE;
    jpeg_start_compress(&codec_, TRUE);
    for (const auto& [key, value] : notes) {
      const std::string comment = fmt::format("{}={}\n", key, value);
      jpeg_write_marker(&codec_, JPEG_COM, reinterpret_cast<const JOCTET*>(comment.data()), comment.size());
    }
  }

  void add_rows(std::span<const float> values) override {
    std::vector<JSAMPLE> row(static_cast<std::size_t>(codec_.image_width) * codec_.input_components);
    for (; !values.empty(); values = values.subspan(row.size())) {
      std::ranges::transform(values.first(row.size()), row.begin(), byte_of);
      JSAMPROW rows = row.data();
      jpeg_write_scanlines(&codec_, &rows, 1);
    }
  }

  std::string finish() override {
    jpeg_finish_compress(&codec_);
    return {reinterpret_cast<const char*>(bytes_), size_};
  }

 private:
  jpeg_error_mgr errors_{};
  jpeg_compress_struct codec_{};
  unsigned char* bytes_ = nullptr;
  unsigned long size_ = 0;
};

std::string with_webp_notes(const std::string& image, const ImageNotes& notes) {
  if (notes.empty()) return image;
  std::string packet =
      R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
      R"(<rdf:Description xmlns:patina="urn:patina:")";
  for (const auto& [key, value] : notes) packet += fmt::format(R"( {}="{}")", key, markup_text(value));
  packet += "/></rdf:RDF></x:xmpmeta>";
  const WebPData pixels{reinterpret_cast<const std::uint8_t*>(image.data()), image.size()};
  const WebPData text{reinterpret_cast<const std::uint8_t*>(packet.data()), packet.size()};
  const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxCreate(&pixels, 0), WebPMuxDelete);
  WebPData whole{};
  if (WebPMuxSetChunk(mux.get(), "XMP ", &text, 0) != WEBP_MUX_OK || WebPMuxAssemble(mux.get(), &whole) != WEBP_MUX_OK)
    throw std::bad_alloc();
  std::string bytes(reinterpret_cast<const char*>(whole.bytes), whole.size);
  WebPDataClear(&whole);
  return bytes;
}

class WebpEncoder final : public RowEncoder {
 public:
  WebpEncoder(const ImageShape& shape, int quality, ImageNotes notes)
      : shape_(shape), quality_(quality), notes_(std::move(notes)) {}

  void add_rows(std::span<const float> values) override {
    const int channels = shape_.channels;
    for (std::size_t i = 0; i < values.size(); i += channels) {
      std::uint32_t pixel = channels % 2 == 0 ? byte_of(values[i + channels - 1]) : 255;
      for (int k = 0; k < 3; ++k) pixel = pixel << 8 | byte_of(values[i + (channels < 3 ? 0 : k)]);
      argb_.push_back(pixel);
    }
  }

  std::string finish() override {
    WebPConfig config;
    WebPPicture picture;
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) fail("libwebp is not the one built with");
    config.quality = static_cast<float>(quality_);
    if (quality_ == 100) WebPConfigLosslessPreset(&config, 2);
    config.use_sharp_yuv = 1;
    config.exact = 1;  // or the colours under an alpha of 0 would be lost
    std::string image;
    picture.width = picture.argb_stride = shape_.width;
    picture.height = shape_.height;
    picture.use_argb = 1;
    picture.argb = argb_.data();
    picture.custom_ptr = &image;
    picture.writer = [](const std::uint8_t* data, std::size_t size, const WebPPicture* written) {
      static_cast<std::string*>(written->custom_ptr)->append(reinterpret_cast<const char*>(data), size);
      return 1;
    };
    const bool is_encoded = WebPEncode(&config, &picture) != 0;
    WebPPictureFree(&picture);
    if (!is_encoded) fail("can't write a WebP image of {} x {}; try a smaller one", shape_.width, shape_.height);
    return with_webp_notes(image, notes_);
  }

 private:
  ImageShape shape_;
  int quality_;
  ImageNotes notes_;
  std::vector<std::uint32_t> argb_;
};

}  // namespace

std::unique_ptr<RowEncoder> jpeg_encoder(const ImageShape& shape, int quality, const ImageNotes& notes) {
  auto encoder = std::make_unique<JpegEncoder>();
  encoder->start(shape, quality, notes);
  return encoder;
}

std::unique_ptr<RowEncoder> webp_encoder(const ImageShape& shape, int quality, const ImageNotes& notes) {
  if (std::max(shape.width, shape.height) > WEBP_MAX_DIMENSION)
    fail("a WebP image has at most {} pixels a side; give a smaller size or another format", WEBP_MAX_DIMENSION);
  return std::make_unique<WebpEncoder>(shape, quality, notes);
}

}  // namespace patina
