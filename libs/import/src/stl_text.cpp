#include "stl_text.h"

#include <fmt/core.h>

#include <optional>

#include "far_offset.h"
#include "patina/core/text.h"
#include "text_lines.h"

namespace patina {

V3d mend_stl(std::string& bytes) {
  // A binary one may start with any word.
  if (lower_case(trim(bytes).substr(0, 5)) != "solid" || bytes.find('\0') != std::string::npos) return V3d(0);
  std::optional<V3d> offset;
  std::string plain;
  for_each_line(bytes, [&](std::size_t, std::string_view line) {
    std::string_view rest = line;
    // Some CAD programs write capitals, which Assimp doesn't know.
    const std::string keyword = lower_case(take_word(rest));
    const std::string_view name = trim(rest);
    const std::optional<V3d> point = keyword == "vertex" ? take_point(rest) : std::nullopt;
    if (point && !offset) offset = far_offset(*point);
    if (point && offset != V3d(0)) {
      const V3f near(*point - *offset);
      plain += fmt::format("vertex {} {} {}{}", near.x, near.y, near.z, lower_case(rest));
    } else if (keyword == "solid" && lower_case(name).find("facet normal") == std::string::npos) {
      plain += "solid " + as_one_word(name);
    } else {
      plain += lower_case(line);
    }
    plain += '\n';
  });
  bytes = std::move(plain);
  return offset.value_or(V3d(0));
}

}  // namespace patina
