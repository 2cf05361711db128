// jpeglib.h needs FILE and size_t before it.
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

#include <memory>

#include "formats.h"
#include "patina/core/error.h"

namespace patina {
namespace {

[[noreturn]] void throw_jpeg_error(j_common_ptr jpeg) {
  char message[JMSG_LENGTH_MAX];
  jpeg->err->format_message(jpeg, message);
  throw Error(message);
}

/// libjpeg only warns of a truncated file, and fills the rest with grey.
void refuse_truncated_jpeg(j_common_ptr jpeg, int /*level*/) {
  if (jpeg->err->msg_code == JWRN_JPEG_EOF) throw Error(ends_early);
}

}  // namespace

Image decode_jpeg(std::string_view bytes) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = throw_jpeg_error;
  errors.emit_message = refuse_truncated_jpeg;
  jpeg_create_decompress(&jpeg);
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(&jpeg, jpeg_destroy_decompress);

  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&jpeg, TRUE);
  if (jpeg.num_components == 4) fail("it is CMYK; save it as RGB");
  Image image(static_cast<int>(jpeg.image_width), static_cast<int>(jpeg.image_height), jpeg.num_components);
  jpeg_start_decompress(&jpeg);
  std::vector<JSAMPLE> row(static_cast<std::size_t>(image.width) * image.channels);
  for (int y = 0; y < image.height; ++y) {
    JSAMPROW rows[] = {row.data()};
    jpeg_read_scanlines(&jpeg, rows, 1);
    std::ranges::transform(row, image.at(0, y), [](JSAMPLE value) { return value / 255.0F; });
  }
  return image;
}

}  // namespace patina
