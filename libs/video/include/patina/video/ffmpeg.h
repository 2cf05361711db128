#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>

#include "patina/core/files.h"

namespace patina {

/// How ffmpeg is told of a pending file. Without the prefix, a name could be taken for an option or an address.
std::string ffmpeg_name(const PendingFile& file);

/// One run of ffmpeg, which ends with this object.
class Ffmpeg {
 public:
  /// `outputs` are the files that `arguments` have it fill. Messages name the first.
  Ffmpeg(const std::vector<std::string>& arguments, std::vector<const PendingFile*> outputs);
  ~Ffmpeg();
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;

  /// To its standard input.
  void feed(std::string_view bytes);
  /// Ends the input and waits. Throws with ffmpeg's own words if it failed.
  void finish();

 private:
  /// Returns its status.
  int wait();

  std::vector<const PendingFile*> outputs_;
  std::unique_ptr<std::FILE, void (*)(std::FILE*)> complaints_;
  int input_ = -1;
  pid_t process_ = 0;
};

}  // namespace patina
