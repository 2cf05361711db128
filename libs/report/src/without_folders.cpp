#include "without_folders.h"

#include <algorithm>
#include <cctype>

namespace patina {
namespace {

/// A folder's name may have a comma or an apostrophe. So a path ends at the quote that opened it, at a colon, or at a
/// comma or a semicolon that follows a file's extension.
std::size_t end_of_path(const std::string& text, std::size_t start, std::size_t slash) {
  const bool is_quoted = start > 0 && (text[start - 1] == '\'' || text[start - 1] == '"');
  const std::size_t limit =
      std::min({text.find(": ", slash), is_quoted ? text.rfind(text[start - 1]) : text.size(), text.size()});
  for (std::size_t stop = slash; (stop = text.find_first_of(",;'\"", stop + 1)) < limit;) {
    if (text[text.find_last_of("./\\ ", stop)] == '.') return stop;
  }
  return limit > slash ? limit : text.size();
}

}  // namespace

std::string without_folders(const std::string& text) {
  std::string plain = text;
  const auto is_slash = [&](std::size_t at) { return plain[at] == '/' || plain[at] == '\\'; };
  const auto is_within_word = [&](std::size_t at) { return at + 1 < plain.size() && plain[at + 1] != ' '; };
  // A folder's name may have spaces, so a path runs from its first word with a slash to its last before a stop.
  for (std::size_t at = 0; at < plain.size(); ++at) {
    if (!is_slash(at) || !is_within_word(at)) continue;
    const std::size_t start = plain.find_last_of(" '\"(=", at) + 1;
    const std::size_t end = end_of_path(plain, start, at);
    const std::size_t last = plain.find_last_of("/\\", end - 1);
    // A unit such as mg/m², or a fraction, neither starts as a path does nor ends as a file's name.
    const bool starts_path = start == at || plain[start] == '.' || plain[start] == '~' || plain[at - 1] == ':';
    const std::size_t point = plain.find('.', last);
    if (!starts_path && !(point < end - 1 && std::isalpha(static_cast<unsigned char>(plain[point + 1])) != 0)) continue;
    plain.erase(start, last + 1 - start);
    at = start;
  }
  return plain;
}

}  // namespace patina
