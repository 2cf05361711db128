#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "patina/core/error.h"

namespace patina::test {

/// How a command ended. `status` is its exit code, or 128 plus the signal that killed it.
struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// An empty folder that is removed with the object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::filesystem::path operator/(const std::filesystem::path& name) const { return folder_ / name; }
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;
  std::string read(const std::filesystem::path& name) const;
  bool has(const std::filesystem::path& name) const;

  /// Runs a bash command here, with the built programs on PATH and the project's models/ as $MODELS.
  Outcome run(const std::string& command) const;
  /// As `run`, but throws unless the command succeeds. Returns its stdout.
  std::string must(const std::string& command) const;

 private:
  std::filesystem::path folder_;
};

/// A file of the project's source tree.
std::filesystem::path source_path(const std::filesystem::path& relative);

/// The folder of real meshes that PATINA_TEST_MESHES names. Without it, a test that needs one skips itself.
std::optional<std::filesystem::path> real_meshes();

/// The message of the Error that `action` throws, or "no error".
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace patina::test
