#include "video_writer.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

#include <array>
#include <csignal>
#include <cstring>

#include "patina/core/error.h"
#include "patina/core/text.h"

namespace patina {
namespace {

std::vector<std::string> ffmpeg_command(const PendingFile& output, double frames_a_second) {
  // One palette and an ordered dither for all frames, so that what stands still in the pictures does in the GIF.
  constexpr std::string_view gif = "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4";
  // Players want even sizes and 4:2:0. A fixed count of threads keeps the bytes the same.
  constexpr std::string_view video =
      "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 "
      "-color_primaries bt709 -color_trc iec61966-2-1 -crf 16 -b:v 0 -threads 4";
  std::vector<std::string> words =
      split(fmt::format("ffmpeg -loglevel error -xerror -y -f ppm_pipe -framerate {} -i pipe:0 {} -bitexact",
                        frames_a_second, extension_of(output.file()) == ".gif" ? gif : video),
            " ");
  // Without the prefix, a name could be taken for an option or an address.
  words.push_back("file:" + output.temporary().string());
  return words;
}

std::string portable_pixmap(const Image& frame) {
  std::string bytes = fmt::format("P6\n{} {}\n255\n", frame.width, frame.height);
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x) {
      const V4f colour = frame.rgba(x, y);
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
    : pending_(file, journal), complaints_(std::tmpfile(), [](std::FILE* stream) { std::fclose(stream); }) {
  // Unlike a pipe, a socket lets a write to a dead encoder fail without a signal.
  std::array<int, 2> ends{};
  if (!complaints_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail("can't start ffmpeg: {}", std::strerror(errno));
  }
  std::vector<std::string> words = ffmpeg_command(pending_, frames_a_second);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, fileno(complaints_.get()), STDERR_FILENO);
  const int error = posix_spawnp(&encoder_, arguments[0], &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  close(ends[0]);
  input_ = ends[1];
  if (error != 0) {
    close(input_);
    fail("{}: can't run ffmpeg ({}); install it, or write frames such as 'f/aged.%04d.png'", file.string(),
         std::strerror(error));
  }
}

VideoWriter::~VideoWriter() {
  if (encoder_ != 0) {
    kill(encoder_, SIGKILL);
    waitpid(encoder_, nullptr, 0);
  }
  close(input_);
}

void VideoWriter::add(const Image& frame) {
  const std::string bytes = portable_pixmap(frame);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent = send(input_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) {
      wait_for_encoder();
      fail("{}: ffmpeg stopped before the last frame", pending_.file().string());
    }
    rest.remove_prefix(sent);
  }
}

void VideoWriter::wait_for_encoder() {
  shutdown(input_, SHUT_WR);
  int status = 0;
  waitpid(std::exchange(encoder_, 0), &status, 0);
  // It reports some failures to write, such as that of its last block, and still exits with 0.
  std::array<char, 400> line{};
  std::rewind(complaints_.get());
  if (std::fgets(line.data(), line.size(), complaints_.get()) != nullptr || status != 0) {
    fail("{}: ffmpeg failed: {}", pending_.file().string(), line[0] != 0 ? trim(line.data()) : "it was stopped");
  }
}

void VideoWriter::finish() {
  wait_for_encoder();
  pending_.commit();
}

}  // namespace patina
