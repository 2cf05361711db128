#include "whole_files.h"

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfInputFile.h>

#include <fstream>

#include "patina/core/files.h"
#include "patina/volume/volume_file.h"

namespace patina {
namespace {

bool file_ends_with(const std::filesystem::path& file, std::string_view ending) {
  std::ifstream stream(file, std::ios::binary);
  std::string tail(ending.size(), '\0');
  return stream.seekg(-std::ssize(tail), std::ios::end).read(tail.data(), std::ssize(tail)) && tail == ending;
}

bool is_whole_glb(const std::filesystem::path& file) {
  std::array<std::uint32_t, 3> header{};  // the magic number, the version and the length
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(header.data()), sizeof header);
  return header[2] == file_size(file);
}

/// Decodes every row, and keeps none. Throws if it can't.
void read_through_exr(const std::filesystem::path& file) {
#if OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR >= 303  // which prints its errors as well as throwing them
  Imf::InputFile exr(file.c_str(), Imf::ContextInitializer().setErrorHandler([](auto...) {}), 0);
#else
  Imf::InputFile exr(file.c_str(), 0);
#endif
  const Imath::Box2i window = exr.header().dataWindow();
  constexpr int strip_rows = 256;
  const std::int64_t width = window.size().x + 1;
  std::vector<float> strip(width * strip_rows);
  for (int top = window.min.y; top <= window.max.y; top += strip_rows) {
    Imf::FrameBuffer frame;
    frame.insert(exr.header().channels().begin().name(),
                 Imf::Slice::Make(Imf::FLOAT, strip.data(), Imath::V2i(window.min.x, top), width, strip_rows));
    exr.setFrameBuffer(frame);
    exr.readPixels(top, std::min(top + strip_rows - 1, window.max.y));
  }
}

}  // namespace

bool is_whole_file(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".png") return file_ends_with(file, "IEND\xae\x42\x60\x82");
  if (extension == ".jpg") return file_ends_with(file, "\xff\xd9");
  if (extension == ".webp") return file_ends_with(file, "</x:xmpmeta>") || file_ends_with(file, {"</x:xmpmeta>\0", 13});
  if (extension == ".html") return file_ends_with(file, "</html>\n");
  if (extension == ".mtlx") return file_ends_with(file, "</materialx>\n");
  if (extension == ".glb") return is_whole_glb(file);
  try {
    if (extension == ".vdb") {
      Journal unrecorded;
      sample_volume(file, "", {}, {}, unrecorded);
    } else {
      read_through_exr(file);
    }
  } catch (const std::exception&) {
    return false;
  }
  return true;
}

}  // namespace patina
