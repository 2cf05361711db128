#pragma once

#include "patina/picture/image.h"
#include "patina/video/ffmpeg.h"

namespace patina {

/// Whether the file's extension is that of a video or a GIF.
bool is_video_file(const std::filesystem::path& file);

/// Feeds frames to ffmpeg. The file appears only when `finish` succeeds.
class VideoWriter {
 public:
  VideoWriter(const std::filesystem::path& file, double frames_a_second, Journal& journal);

  /// `frame` is sRGB, and of the same size as the others.
  void add(const Image& frame);
  void finish();

 private:
  /// A GIF's palette is known only after its last frame, so the frames wait on disk for a second pass.
  struct GifScratch {
    PendingFile frames;
    PendingFile palette;

    GifScratch(const std::filesystem::path& file, Journal& journal) : frames(file, journal), palette(file, journal) {}
  };

  std::vector<std::string> first_pass(double frames_a_second) const;

  PendingFile pending_;
  std::unique_ptr<GifScratch> gif_;
  Ffmpeg encoder_;
};

}  // namespace patina
