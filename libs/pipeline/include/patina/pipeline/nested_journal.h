#pragma once

#include "patina/core/journal.h"

namespace patina {

/// A journal that lists the files of one piece of a run alone, and passes on all that it is told.
class NestedJournal {
 public:
  explicit NestedJournal(Journal& run)
      : run_(&run),
        own_({.notice = [this](const std::string& message) { run_->notice(message); },
              .warning = [this](const std::string& message) { run_->warn(message); },
              .progress = [this](std::string_view task, double share) { run_->progress(task, share); }}) {}

  const Journal& own() const { return own_; }

  /// Returns `work(Journal&)`. The run learns of its files even if it throws, since a watch must know what to wait for.
  template <class Work>
  auto record(const Work& work) {
    try {
      auto result = work(own_);
      join(*run_);
      return result;
    } catch (...) {
      join(*run_);
      throw;
    }
  }

  /// Speaks to this run from now on, and tells it of the files so far.
  void join(Journal& run) {
    run_ = &run;
    for (const std::filesystem::path& file : own_.inputs()) run.note_input(file);
    for (const std::filesystem::path& file : own_.named()) run.note_named(file);
  }

 private:
  Journal* run_;
  Journal own_;
};

}  // namespace patina
