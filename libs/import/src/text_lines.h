#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

#include "patina/core/text_reading.h"
#include "patina/core/vectors.h"

// The lines and words of OBJ and STL files.
namespace patina {

/// Assimp ends a name at its first blank, so this stands for each on the way through.
inline constexpr char hidden_blank = '\x1f';

inline bool is_blank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r';
}

inline std::string_view take_word(std::string_view& line) {
  const auto* begin = line.begin();
  while (begin != line.end() && is_blank(*begin)) ++begin;
  const auto* end = begin;
  while (end != line.end() && !is_blank(*end)) ++end;
  line = {end, line.end()};
  return {begin, end};
}

/// Takes three numbers off the line. They may have decimal commas.
inline std::optional<V3d> take_point(std::string_view& line) {
  V3d point;
  for (int axis = 0; axis < 3; ++axis) {
    std::string_view word = take_word(line);
    std::string with_point;
    if (word.find(',') != std::string_view::npos) {
      std::ranges::replace_copy(word, std::back_inserter(with_point), ',', '.');
      word = with_point;
    }
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, point[axis]);
    if (error == std::errc::invalid_argument || (stop != end && *stop != '#')) return std::nullopt;
    // 1.#QNAN and 1.#INF are how Microsoft's C library printed them.
    if (error != std::errc() || (stop != end && stop[-1] == '.')) point[axis] = NAN;
  }
  return point;
}

inline std::string as_one_word(std::string_view name) {
  std::string word(name);
  std::ranges::replace_if(word, is_blank, hidden_blank);
  return word;
}

}  // namespace patina
