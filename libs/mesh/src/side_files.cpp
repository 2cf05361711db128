#include "side_files.h"

#include <algorithm>
#include <charconv>

#include "patina/core/text.h"

namespace patina {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> file_in_any_case(const fs::path& file) {
  std::error_code error;
  fs::path found;
  for (const fs::path& piece : file) {
    fs::path next = found / piece;
    if (!fs::exists(next, error)) {
      std::vector<fs::path> matches;
      for (const fs::directory_entry& entry : fs::directory_iterator(found.empty() ? "." : found, error)) {
        const fs::path name = entry.path().filename();
        if (lower_case(name.string()) == lower_case(piece.string())) matches.push_back(found / name);
      }
      if (matches.empty()) return std::nullopt;
      next = *std::min_element(matches.begin(), matches.end());
    }
    found = next;
  }
  return fs::is_regular_file(found, error) ? std::optional(found) : std::nullopt;
}

}  // namespace

std::optional<fs::path> find_side_file(std::string path, const fs::path& mesh_file) {
  std::replace(path.begin(), path.end(), '\\', '/');
  const fs::path folder = mesh_file.parent_path();
  for (const fs::path& file : {fs::path(path), fs::path(unescaped_uri(path))}) {
    for (const fs::path& place : {file, folder / file.filename(), folder / "textures" / file.filename()}) {
      if (auto found = file_in_any_case(place)) return found;
    }
  }
  return std::nullopt;
}

std::string unescaped_uri(std::string_view uri) {
  std::string bytes;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = uri[i];
    const char* digits = uri.data() + i + 1;
    unsigned char escaped = 0;
    if (byte == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
      byte = escaped;
      i += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace patina
