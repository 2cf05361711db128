#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfOutputFile.h>
#include <OpenEXR/ImfStandardAttributes.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/ImfThreading.h>

#include "named_primaries.h"
#include "patina/core/parallel.h"
#include "patina/picture/row_encoder.h"

namespace patina {
namespace {

int start_exr_threads() {
  const int count = thread_count() > 1 ? thread_count() : 0;
  if (Imf::globalThreadCount() != count) Imf::setGlobalThreadCount(count);
  return count;
}

template <class Value>
Imf::Slice channel_slice(const Value* first, const Image& image, const Imath::Box2i& window) {
  const std::size_t stride = sizeof(Value) * image.channels;
  return Imf::Slice::Make(std::is_same_v<Value, float> ? Imf::FLOAT : Imf::HALF, first, window, stride,
                          stride * image.width);
}

Imf::Header exr_header(int width, int height, Primaries primaries, const ImageNotes& notes) {
  const std::string name = primaries == Primaries::acescg ? "ap1" : "rec709";
  Imf::Header header(width, height);
  header.compression() = Imf::PIZ_COMPRESSION;
  Imf::addChromaticities(header, named_primaries.at(name));
  header.insert("colorInteropID", Imf::StringAttribute("lin_" + name + "_scene"));
  for (const auto& [key, value] : notes) header.insert(key, Imf::StringAttribute(value));
  return header;
}

/// What is too large for a half is the largest that it holds, and not infinite.
std::vector<Imath::half> as_halves(std::span<const float> values) {
  std::vector<Imath::half> halves(values.size());
  std::ranges::transform(values, halves.begin(),
                         [](float value) { return std::clamp<float>(value, -HALF_MAX, HALF_MAX); });
  return halves;
}

class ExrEncoder final : public RowEncoder {
 public:
  ExrEncoder(const ImageShape& shape, bool is_half, const ImageNotes& notes, Primaries primaries)
      : shape_(shape), type_(is_half ? Imf::HALF : Imf::FLOAT) {
    Imf::Header header = exr_header(shape.width, shape.height, primaries, notes);
    for (int c = 0; c < shape.channels; ++c) header.channels().insert(name_of(c), Imf::Channel(type_));
    file_ = std::make_unique<Imf::OutputFile>(stream_, header, 0);
  }

  void add_rows(std::span<const float> values) override {
    const std::vector<Imath::half> halves = as_halves(values.first(type_ == Imf::HALF ? values.size() : 0));
    const int rows = static_cast<int>(values.size() / shape_.channels / shape_.width);
    const std::size_t stride = (type_ == Imf::HALF ? sizeof(Imath::half) : sizeof(float)) * shape_.channels;
    Imf::FrameBuffer frame;
    for (int c = 0; c < shape_.channels; ++c) {
      const void* first = type_ == Imf::HALF ? static_cast<const void*>(&halves[c]) : &values[c];
      frame.insert(name_of(c),
                   Imf::Slice::Make(type_, first, {0, next_row_}, shape_.width, rows, stride, stride * shape_.width));
    }
    file_->setFrameBuffer(frame);
    file_->writePixels(rows);
    next_row_ += rows;
  }

  std::string finish() override {
    file_.reset();
    return stream_.str();
  }

 private:
  std::string name_of(int channel) const { return {shape_.channels == 1 ? 'Y' : "RGBA"[channel]}; }

  ImageShape shape_;
  Imf::PixelType type_;
  int next_row_ = 0;
  Imf::StdOSStream stream_;
  std::unique_ptr<Imf::OutputFile> file_;
};

}  // namespace

std::string encode_exr(const std::vector<ExrLayer>& layers, Primaries primaries, const ImageNotes& notes) {
  Imf::Header header = exr_header(layers.front().image->width, layers.front().image->height, primaries, notes);

  Imf::FrameBuffer frame;
  std::vector<std::vector<Imath::half>> halves(layers.size());
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Image& image = *layers[i].image;
    if (layers[i].is_half) halves[i] = as_halves(image.values);
    for (std::size_t c = 0; c < layers[i].names.size(); ++c) {
      const Imf::Slice slice = layers[i].is_half ? channel_slice(&halves[i][c], image, header.dataWindow())
                                                 : channel_slice(&image.values[c], image, header.dataWindow());
      header.channels().insert(layers[i].names[c], Imf::Channel(slice.type));
      frame.insert(layers[i].names[c], slice);
    }
  }

  Imf::StdOSStream stream;
  {
    Imf::OutputFile exr(stream, header, start_exr_threads());
    exr.setFrameBuffer(frame);
    exr.writePixels(layers.front().image->height);
  }
  return stream.str();
}

std::unique_ptr<RowEncoder> exr_encoder(const ImageShape& shape, bool is_half, const ImageNotes& notes,
                                        Primaries primaries) {
  return std::make_unique<ExrEncoder>(shape, is_half, notes, primaries);
}

}  // namespace patina
