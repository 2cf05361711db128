#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

// Lines and numbers, as other programs and people write them.
namespace patina {

/// The whole word as a number, which may have a decimal comma or a plus sign. It may be infinite, or NaN.
std::optional<double> read_number(std::string_view word);

/// Calls `visit(number, line)`, without the line feed. An old Mac ends its lines with a return alone.
template <class Visit>
void for_each_line(std::string_view text, const Visit& visit) {
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find(line_end), text.size());
    visit(number, text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

}  // namespace patina
