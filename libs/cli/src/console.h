#pragma once

#include <chrono>
#include <string>

namespace patina {

/// A program's standard error: lines, and on a terminal a progress bar beneath them.
class Console {
 public:
  explicit Console(std::string program) : program_(std::move(program)) {}
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// "program: label message", on one line whatever the message holds.
  void print(std::string_view label, std::string message);
  void progress(std::string_view task, double share_done);

 private:
  using Clock = std::chrono::steady_clock;

  void clear_bar();

  std::string program_;
  std::string task_;
  double share_done_ = 0;
  Clock::time_point task_start_;
  Clock::time_point last_drawn_;
  bool bar_shown_ = false;
};

}  // namespace patina
