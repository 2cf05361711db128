#include "console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace patina {

Console::~Console() {
  clear_bar();
}

void Console::print(std::string_view label, std::string message) {
  clear_bar();
  std::replace_if(
      message.begin(), message.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  std::fputs(fmt::format("{}: {}{}\n", program_, label, message).c_str(), stderr);
}

void Console::progress(std::string_view task, double share_done) {
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (!on_terminal) return;
  const Clock::time_point now = Clock::now();
  if (task != task_ || share_done_ >= 1) {
    task_ = task;
    task_start_ = now;
  }
  share_done_ = share_done;
  if (share_done >= 1) return clear_bar();
  if (now - last_drawn_ < std::chrono::milliseconds(100)) return;
  last_drawn_ = now;

  constexpr int cells = 30;
  const double elapsed = std::chrono::duration<double>(now - task_start_).count();
  const std::string estimate =
      elapsed > 0.5 && share_done > 0 ? fmt::format(", {:.0f} s left", elapsed * (1 - share_done) / share_done) : "";
  const std::string bar(static_cast<std::size_t>(std::max(share_done, 0.0) * cells), '#');
  std::fputs(fmt::format("\r\x1b[K{} [{:.<{}}] {:.0f}%{}", task, bar, cells, 100 * share_done, estimate).c_str(),
             stderr);
  bar_shown_ = true;
}

void Console::clear_bar() {
  if (bar_shown_) std::fputs("\r\x1b[K", stderr);
  bar_shown_ = false;
}

}  // namespace patina
