#include "patina/video/video_writer.h"

#include <fmt/format.h>

#include "patina/core/text.h"

namespace patina {
namespace {

/// Appends some flags, and then a file as one word.
void append_arguments(std::vector<std::string>& words, std::string_view flags, const PendingFile& file) {
  std::ranges::move(split(flags, " "), std::back_inserter(words));
  words.push_back(ffmpeg_name(file));
}

/// The last column and row are repeated, as far as makes the size a multiple of `block`.
std::string portable_pixmap(const Image& frame, int block) {
  const int width = (frame.width + block - 1) / block * block;
  const int height = (frame.height + block - 1) / block * block;
  std::string bytes = fmt::format("P6\n{} {}\n255\n", width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const V4f colour = frame.rgba(std::min(x, frame.width - 1), std::min(y, frame.height - 1));
      for (int c = 0; c < 3; ++c) bytes.push_back(static_cast<char>(std::lround(saturate(colour[c]) * 255)));
    }
  }
  return bytes;
}

}  // namespace

bool is_video_file(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".mp4" || extension == ".mov" || extension == ".mkv" || extension == ".webm" ||
         extension == ".gif";
}

VideoWriter::VideoWriter(const std::filesystem::path& file, double frames_a_second, Journal& journal)
    : pending_(file, journal),
      gif_(extension_of(file) == ".gif" ? std::make_unique<GifScratch>(file, journal) : nullptr),
      encoder_(first_pass(frames_a_second), gif_ ? std::vector<const PendingFile*>{&gif_->frames, &gif_->palette}
                                                 : std::vector<const PendingFile*>{&pending_}) {}

std::vector<std::string> VideoWriter::first_pass(double frames_a_second) const {
  std::vector<std::string> words =
      split(fmt::format("-f ppm_pipe -probesize 32 -framerate {} -i pipe:0", frames_a_second), " ");
  if (gif_) {
    // A GIF's delays are hundredths of a second, and browsers take any under 2 for 10. So faster frames are thinned.
    if (frames_a_second > 50) words.insert(words.end(), {"-vf", "fps=50:round=down:eof_action=pass"});
    append_arguments(words, "-c:v ffv1 -f nut", gif_->frames);
    append_arguments(words, "-vf palettegen -c:v png -f image2pipe", gif_->palette);
    return words;
  }
  // Players want 4:2:0. Newer ffmpegs take the colour tags from the frames, and older ones from the flags. A fixed
  // count of threads keeps the bytes the same.
  append_arguments(
      words,
      "-vf scale=out_color_matrix=bt709,format=yuv420p,"
      "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
      "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -crf 16 -b:v 0 -threads 4 -bitexact",
      pending_);
  return words;
}

void VideoWriter::add(const Image& frame) {
  encoder_.feed(portable_pixmap(frame, gif_ ? 1 : 2));
}

void VideoWriter::finish() {
  encoder_.finish();
  if (gif_) {
    // One palette and an ordered dither for all frames, so that what stands still in the pictures does in the GIF.
    std::vector<std::string> words;
    append_arguments(words, "-f nut -i", gif_->frames);
    append_arguments(words, "-f png_pipe -i", gif_->palette);
    append_arguments(words, "-lavfi paletteuse=dither=bayer:bayer_scale=4 -bitexact", pending_);
    Ffmpeg(words, {&pending_}).finish();
  }
  pending_.commit();
}

}  // namespace patina
