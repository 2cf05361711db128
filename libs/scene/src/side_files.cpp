#include "patina/scene/side_files.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "patina/core/text.h"
#include "patina/core/udim.h"

namespace patina {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> path_in_any_case(const fs::path& path) {
  std::error_code error;
  fs::path found;
  for (const fs::path& piece : path) {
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
  return found;
}

std::vector<fs::path> side_places(std::string name, const fs::path& owner, const fs::path& mesh_file) {
  std::replace(name.begin(), name.end(), '\\', '/');
  if (name.starts_with("file://")) name.erase(0, 7);
  std::vector<fs::path> places;
  for (const fs::path& from : {owner, mesh_file.empty() ? owner : mesh_file}) {
    const fs::path folder = from.parent_path();
    for (const fs::path& file : {fs::path(name), fs::path(unescaped_uri(name))}) {
      if (!file.has_filename() || file.native().find('\0') != std::string::npos) continue;
      places.insert(places.end(), {folder / file, folder / file.filename(), folder / "textures" / file.filename()});
    }
  }
  return places;
}

}  // namespace

std::optional<fs::path> find_side_file(std::string name, const fs::path& owner, Journal& journal,
                                       const fs::path& mesh_file) {
  const std::vector<fs::path> places = side_places(std::move(name), owner, mesh_file);
  for (const fs::path& place : places) {
    std::error_code error;
    if (auto found = path_in_any_case(place); found && fs::is_regular_file(*found, error)) {
      journal.note_named(*found);
      return found;
    }
  }
  for (const fs::path& place : places) journal.note_named(with_udim(place, 1001));
  return std::nullopt;
}

std::map<int, fs::path> find_udim_tiles(const std::string& name, const fs::path& owner, const fs::path& mesh_file) {
  if (!has_udim(name) && !has_udim(unescaped_uri(name))) return {};
  for (const fs::path& place : side_places(name, owner, mesh_file)) {
    const std::optional<fs::path> folder = path_in_any_case(place.parent_path());
    if (!folder) continue;
    if (std::map<int, fs::path> tiles = udim_files(*folder / place.filename()); !tiles.empty()) return tiles;
  }
  return {};
}

std::string utf8_text(std::string_view text) {
  const nlohmann::json bytes = trim(text);
  return nlohmann::json::parse(bytes.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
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
