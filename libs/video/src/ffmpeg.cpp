#include "patina/video/ffmpeg.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "patina/core/error.h"
#include "patina/core/text.h"

namespace patina {

std::string ffmpeg_name(const PendingFile& file) {
  return "file:" + file.temporary().string();
}

Ffmpeg::Ffmpeg(const std::vector<std::string>& arguments, std::vector<const PendingFile*> outputs)
    : outputs_(std::move(outputs)), complaints_(std::tmpfile(), [](std::FILE* stream) { std::fclose(stream); }) {
  // Unlike a pipe, a socket lets a write to a dead encoder fail without a signal.
  std::array<int, 2> ends{};
  if (!complaints_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail("can't start ffmpeg: {}", std::strerror(errno));
  }
  std::vector<std::string> words{"ffmpeg", "-loglevel", "error", "-xerror", "-y"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, fileno(complaints_.get()), STDERR_FILENO);
  const int error = posix_spawnp(&process_, pointers[0], &streams, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  close(ends[0]);
  input_ = ends[1];
  if (error != 0) {
    close(input_);
    fail("{}: can't run ffmpeg ({}); install it, or write frames such as 'f/aged.%04d.png'",
         outputs_.front()->file().string(), std::strerror(error));
  }
  for (const PendingFile* output : outputs_) output->set_writer(process_);
}

Ffmpeg::~Ffmpeg() {
  if (process_ != 0) {
    kill(process_, SIGKILL);
    wait();
  }
  close(input_);
}

int Ffmpeg::wait() {
  // Until it is reaped its number is nobody else's, so the pending files may keep it that long.
  siginfo_t ending{};
  while (waitid(P_PID, process_, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
  for (const PendingFile* output : outputs_) output->set_writer(0);
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  return status;
}

void Ffmpeg::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) {
      finish();
      fail("{}: ffmpeg stopped before the last frame", outputs_.front()->file().string());
    }
    bytes.remove_prefix(sent);
  }
}

void Ffmpeg::finish() {
  shutdown(input_, SHUT_WR);
  const int status = wait();
  // It reports some failures to write, such as that of its last block, and still exits with 0.
  std::array<char, 400> line{};
  std::rewind(complaints_.get());
  if (std::fgets(line.data(), line.size(), complaints_.get()) != nullptr || status != 0) {
    fail("{}: ffmpeg failed: {}", outputs_.front()->file().string(),
         line[0] != 0 ? trim(line.data()) : "it was stopped");
  }
}

}  // namespace patina
