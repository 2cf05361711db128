#include "patina/scene/usd_translator.h"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <set>

#include "patina/core/files.h"
#include "patina/core/parallel.h"
#include "patina/core/text.h"
#include "patina/scene/gltf_file.h"

namespace patina {
namespace {

/// Empty if there is none. A program that is not installed beside Patina's own has the folder on its search path.
std::filesystem::path find_usd_translator() {
  std::vector<std::filesystem::path> folders{program_folder() / "../lib/patina"};
  Dl_info symbol;
  void* self = nullptr;
  Dl_serinfo size;
  if (dladdr1(reinterpret_cast<void*>(&is_usd_file), &symbol, &self, RTLD_DL_LINKMAP) != 0 &&
      dlinfo(self, RTLD_DI_SERINFOSIZE, &size) == 0) {
    std::vector<Dl_serinfo> list(size.dls_size / sizeof size + 1, size);
    dlinfo(self, RTLD_DI_SERINFO, list.data());
    const Dl_serpath* paths = list[0].dls_serpath;
    for (unsigned i = 0; i < size.dls_cnt; ++i) folders.emplace_back(paths[i].dls_name);
  }
  for (const std::filesystem::path& folder : folders) {
    if (access((folder / "patina-usd").c_str(), X_OK) == 0) return folder / "patina-usd";
  }
  return {};
}

/// One of the translator's streams. Unlike a pipe it never fills, so neither side waits for the other.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes = {}) {
    for (ssize_t written = 0; !bytes.empty() && written >= 0; bytes.remove_prefix(std::max<ssize_t>(written, 0))) {
      written = write(descriptor_, bytes.data(), bytes.size());
    }
    lseek(descriptor_, 0, SEEK_SET);
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return descriptor_; }

  std::string bytes() const {
    std::string all(std::max<off_t>(lseek(descriptor_, 0, SEEK_END), 0), '\0');
    for (ssize_t done = 0, got = 1; done < std::ssize(all) && got > 0; done += got) {
      got = pread(descriptor_, &all[done], all.size() - done, done);
    }
    return all;
  }

 private:
  int descriptor_ = memfd_create("patina-usd", MFD_CLOEXEC);
};

int wait_or_cancel(pid_t process, const Journal& journal) {
  constexpr useconds_t pause_us = 5000;
  int status = 0;
  try {
    for (; waitpid(process, &status, WNOHANG) == 0; usleep(pause_us)) journal.throw_if_cancelled();
  } catch (const Cancelled&) {
    kill(process, SIGKILL);
    waitpid(process, &status, 0);
    throw;
  }
  return status;
}

std::string without_line_ends(const std::string& text) {
  return join(split(text, "\r\n"), " ");
}

Json run_usd_translator(const Json& request, const std::filesystem::path& file, const Journal& journal) {
  std::string bytes;
  Json::to_cbor(request, bytes);
  const std::array<MemoryFile, 3> streams{MemoryFile(std::exchange(bytes, {})), MemoryFile(), MemoryFile()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor(), i);
  // Patina's own threads block the signals that should end it too.
  posix_spawnattr_t attributes;
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  std::string program = find_usd_translator();
  const std::array<char*, 2> words{program.data(), nullptr};
  pid_t process = 0;
  const int error = posix_spawn(&process, words[0], &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0)
    fail("{}: can't run {} ({}); run scripts/add-usd again", file.string(), program, std::strerror(error));

  const int status = wait_or_cancel(process, journal);
  Json reply = Json::from_cbor(streams[1].bytes(), true, false);
  if (status != 0 || !reply.is_object()) {
    fail("{}: OpenUSD stopped: {}", file.string(),
         WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : one_line(streams[2].bytes()));
  }
  return reply;
}

}  // namespace

bool is_usd_file(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".usd" || extension == ".usda" || extension == ".usdc" || extension == ".usdz";
}

void require_usd(const std::filesystem::path& file) {
  if (!find_usd_translator().empty()) return;
  fail(
      "{}: USD needs OpenUSD, which this build lacks: run scripts/add-usd in Patina's source, which fetches it from "
      "conda-forge",
      file.string());
}

Json ask_usd_translator(Json request, const std::filesystem::path& file, Journal& journal) {
  require_usd(file);
  request["threads"] = thread_count();
  Json reply = run_usd_translator(request, file, journal);
  if (reply.contains("error")) fail("{}: {}", file.string(), without_line_ends(reply["error"]));
  for (const Json& read : member(reply, "files")) journal.note_input(read.get<std::string>());
  std::set<Json> said;
  for (const Json& notice : member(reply, "notices")) {
    if (said.insert(notice).second) journal.notice(without_line_ends(notice));
  }
  for (const Json& warning : member(reply, "warnings"))
    journal.warn(fmt::format("{}: {}", file.string(), without_line_ends(warning)));
  return reply;
}

}  // namespace patina
