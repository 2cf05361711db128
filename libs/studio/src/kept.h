#pragma once

#include <memory>

#include "patina/core/file_dates.h"
#include "patina/pipeline/nested_journal.h"

namespace patina {

/// A value that lasts from one run of a job to the next, until its key or a file that it was made from changes.
template <class Value>
class Kept {
 public:
  /// `make(Journal&)` returns a `std::unique_ptr<Value>`. The value may hold on to that journal, which speaks to the
  /// one that was last given here. Each run's journal learns of the files, whether they are read again or not.
  template <class Make>
  Value& get(Journal& run, const std::string& key, const Make& make) {
    if (!value_ || key != key_ || files_.has_changed()) {
      value_.reset();
      journal_ = std::make_unique<NestedJournal>(run);
      const FileDates::Time start = std::chrono::system_clock::now();
      value_ = journal_->record(make);
      files_ = {};
      files_.add(journal_->own(), start);
      key_ = key;
      ++version_;
    }
    journal_->join(run);
    return *value_;
  }

  /// It changes each time that the value is made: a key for what is made from this.
  std::string version() const { return std::to_string(version_); }

 private:
  std::unique_ptr<NestedJournal> journal_;
  std::unique_ptr<Value> value_;
  FileDates files_;
  std::string key_;
  int version_ = 0;
};

}  // namespace patina
