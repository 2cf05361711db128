#include "obj_text.h"

#include <charconv>
#include <optional>

#include "far_offset.h"
#include "patina/core/error.h"
#include "patina/core/text.h"
#include "text_lines.h"

namespace patina {
namespace {

/// Assimp takes ".5" for no number at all, and passes over a line that is indented or has more than six.
bool is_misread(std::string_view line) {
  if (is_blank(line.front())) return true;
  int count = 0;
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line), ++count) {
    if (word[0] == '.' || word[0] == ',' || word[0] == '#') return true;
  }
  return count > 7;
}

/// Assimp would pass over such a vertex or face without a word.
bool is_mistyped(std::string_view keyword, std::string_view line) {
  if (keyword == "V" || keyword == "F" || keyword == "VT" || keyword == "VN") return true;
  return (keyword.starts_with('v') || keyword.starts_with('f')) && line.find("\u00a0") < line.find('#');
}

/// With the vertices moved, and the lines in the plain form that Assimp expects.
std::string rewritten(std::string_view text, const V3d& offset) {
  std::string plain;
  for_each_line(text, [&](std::size_t, std::string_view line) {
    const std::string_view keyword = take_word(line);
    plain += keyword;
    if (keyword.starts_with('v')) {
      int count = 0;
      std::string_view rest = line;
      if (const std::optional<V3d> point = keyword == "v" ? take_point(rest) : std::nullopt) {
        const V3f near(*point - offset);
        plain += fmt::format(" {} {} {}", near.x, near.y, near.z);
        line = rest;
        count = 3;
      }
      for (auto word = take_word(line); !word.empty() && word[0] != '#' && count++ < 6; word = take_word(line)) {
        plain.append(word[0] == '.' || word[0] == ',' ? " 0" : " ").append(word);
      }
    } else {
      plain += keyword == "f" ? line.substr(0, line.find('#')) : line;
    }
    plain += '\n';
  });
  return plain;
}

}  // namespace

ObjNotes mend_obj(std::string& text, const std::filesystem::path& file) {
  if (text.find('\n') == std::string::npos) std::replace(text.begin(), text.end(), '\r', '\n');

  ObjNotes notes;
  std::optional<V3d> first;
  bool needs_rewriting = false;
  long vertex_count = 0;
  std::pair<long, std::size_t> highest_index{0, 0};  // and its line
  for_each_line(text, [&](std::size_t number, std::string_view line) {
    const std::string_view whole = line;
    const std::string_view keyword = take_word(line);
    if (is_mistyped(keyword, whole)) {
      fail("{}:{}: this line has a capital keyword or a non-breaking space; retype it", file.string(), number);
    }
    needs_rewriting = needs_rewriting || (keyword.starts_with('v') && is_misread(whole));
    if (keyword == "mtllib") {
      notes.material_files.emplace_back(trim(line));
      std::fill_n(text.begin() + (whole.data() - text.data()), whole.size(), '#');
    }
    if (keyword == "o") {
      const std::string_view name = trim(line.substr(0, line.find(" # ")));
      if (!name.empty()) std::ranges::copy(as_one_word(name), text.begin() + (name.data() - text.data()));
    }
    if (keyword != "v" && keyword != "f") return;
    const bool is_continued = line.find('\\') != std::string_view::npos;
    if (keyword == "v") {
      ++vertex_count;
      const std::optional<V3d> point = take_point(line);
      if (!point && !is_continued) {
        fail("{}:{}: a vertex needs three numbers; the file is damaged or cut short", file.string(), number);
      }
      const bool is_finite = point && std::isfinite(static_cast<float>(point->length()));
      if (is_finite && !first) first = point;
      needs_rewriting = needs_rewriting || (point && !is_finite);
      return;
    }
    needs_rewriting = needs_rewriting || line.find('#') != std::string_view::npos;
    int corners = 0;
    for (std::string_view word = take_word(line); !word.empty() && word[0] != '#'; word = take_word(line), ++corners) {
      long index = 0;
      std::from_chars(word.begin(), word.end(), index);
      if (index > highest_index.first) highest_index = {index, number};
    }
    if ((corners < 3 || whole.ends_with('/')) && !is_continued && line.end() == text.data() + text.size()) {
      fail("{}:{}: the last face is incomplete; the file is cut short", file.string(), number);
    }
  });
  if (vertex_count == 0) fail("{}: not an OBJ mesh, as it has no vertices", file.string());
  if (highest_index.first > vertex_count) {
    fail("{}:{}: a face uses vertex {}, and there are only {}; export the mesh again", file.string(),
         highest_index.second, highest_index.first, vertex_count);
  }
  if (highest_index.second == 0 && text.find("\nf") == std::string::npos) {
    fail("{}: a point cloud or a file cut short, with {} points and no faces; build a surface from it first",
         file.string(), vertex_count);
  }

  notes.offset = first ? far_offset(*first) : V3d(0);
  if (needs_rewriting || notes.offset != V3d(0)) text = rewritten(text, notes.offset);
  text += '\n';
  return notes;
}

}  // namespace patina
