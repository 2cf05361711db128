#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>

#include "patina/core/files.h"
#include "patina/picture/image.h"

namespace patina {

/// Whether the file's extension is that of a video or a GIF.
bool is_video_file(const std::filesystem::path& file);

/// Feeds frames to ffmpeg. The file appears only when `finish` succeeds.
class VideoWriter {
 public:
  VideoWriter(const std::filesystem::path& file, double frames_a_second, Journal& journal);
  ~VideoWriter();
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;

  /// `frame` is sRGB, and of the same size as the others.
  void add(const Image& frame);
  void finish();

 private:
  /// Ends the input and waits. Throws with ffmpeg's own words if it failed.
  void wait_for_encoder();

  PendingFile pending_;
  std::unique_ptr<std::FILE, void (*)(std::FILE*)> complaints_;
  int input_ = -1;
  pid_t encoder_ = 0;
};

}  // namespace patina
