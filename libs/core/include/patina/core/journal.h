#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace patina {

/// What a job has to say, and the files that it touched. Libraries print nothing: they tell the journal, and the
/// program decides what to show. A default journal is silent. All functions may be called from any thread.
class Journal {
 public:
  struct Listener {
    std::function<void(const std::string&)> notice;
    /// May throw, to make a warning a failure. So warn before writing anything.
    std::function<void(const std::string&)> warning;
    std::function<void(std::string_view task, double share_done)> progress;
  };

  Journal() = default;
  explicit Journal(Listener listener) : listener_(std::move(listener)) {}

  /// A decision that the user should know of.
  void notice(const std::string& message);
  /// Something that may spoil the result. A repeated message is dropped.
  void warn(const std::string& message);
  void progress(std::string_view task, double share_done);

  /// Records an input, for the depfile and so that no output replaces it. A file that this job wrote is not one.
  void note_input(const std::filesystem::path& file);
  void note_output(const std::filesystem::path& file);
  /// Records a file that an earlier stage read, such as the mesh, which a map's header knows by a label that holds its
  /// name, and by its hash.
  void note_source(const std::string& label, const std::string& hash);
  /// Throws if `file` is one of the inputs, under any name, or one of the sources.
  void check_output(const std::filesystem::path& file) const;

  std::vector<std::filesystem::path> inputs() const;
  std::vector<std::filesystem::path> outputs() const;
  std::vector<std::string> warnings() const;

 private:
  Listener listener_;
  mutable std::mutex mutex_;
  std::vector<std::filesystem::path> inputs_;
  std::vector<std::filesystem::path> outputs_;
  std::set<std::filesystem::path> real_inputs_;
  std::set<std::filesystem::path> real_outputs_;
  std::set<std::pair<std::string, std::string>> sources_;
  std::vector<std::string> warnings_;
};

}  // namespace patina
