#include "patina/core/journal.h"

#include <algorithm>

#include "patina/core/error.h"
#include "patina/core/hash.h"

namespace patina {
namespace {

std::filesystem::path real_path(const std::filesystem::path& file) {
  return weakly_canonical(absolute(file));
}

}  // namespace

void Journal::notice(const std::string& message) {
  const std::lock_guard lock(mutex_);
  if (listener_.notice) listener_.notice(message);
}

void Journal::warn(const std::string& message) {
  const std::lock_guard lock(mutex_);
  if (std::find(warnings_.begin(), warnings_.end(), message) != warnings_.end()) return;
  warnings_.push_back(message);
  if (listener_.warning) listener_.warning(message);
}

void Journal::progress(std::string_view task, double share_done) {
  const std::lock_guard lock(mutex_);
  if (listener_.progress) listener_.progress(task, share_done);
}

void Journal::note_input(const std::filesystem::path& file) {
  const std::filesystem::path real = real_path(file);
  const std::lock_guard lock(mutex_);
  if (!real_outputs_.contains(real) && real_inputs_.insert(real).second) inputs_.push_back(file);
}

void Journal::note_output(const std::filesystem::path& file) {
  const std::filesystem::path real = real_path(file);
  const std::lock_guard lock(mutex_);
  if (real_outputs_.insert(real).second) outputs_.push_back(file);
}

void Journal::note_source(const std::string& label, const std::string& hash) {
  const std::lock_guard lock(mutex_);
  sources_.emplace(label, hash);
}

void Journal::check_output(const std::filesystem::path& file) const {
  const std::filesystem::path real = real_path(file);
  const std::lock_guard lock(mutex_);
  if (real_inputs_.contains(real)) {
    fail("{}: this output would replace one of the inputs; give it another name", file.string());
  }
  if (!is_regular_file(file)) return;
  for (const auto& [label, hash] : sources_) {
    if (label.find(file.filename().string()) == std::string::npos || hash_file(file) != hash) continue;
    fail("{}: this output would replace an input that the map was made from; write it elsewhere", file.string());
  }
}

std::vector<std::filesystem::path> Journal::inputs() const {
  const std::lock_guard lock(mutex_);
  return inputs_;
}

std::vector<std::filesystem::path> Journal::outputs() const {
  const std::lock_guard lock(mutex_);
  return outputs_;
}

std::vector<std::string> Journal::warnings() const {
  const std::lock_guard lock(mutex_);
  return warnings_;
}

}  // namespace patina
