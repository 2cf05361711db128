#include "patina/core/file_names.h"

#include <algorithm>

namespace patina {

std::string file_safe_name(std::string name) {
  std::size_t length = std::min<std::size_t>(name.size(), 100);
  while (length > 0 && (name[length] & 0xc0) == 0x80) --length;
  name.resize(length);
  for (const std::string_view banned : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    while (name.find(banned) != std::string::npos) name.replace(name.find(banned), banned.size(), "_");
  }
  for (char& letter : name) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < ' ' || std::string_view(" ./\\:*?\"<>|%#${}").find(letter) != std::string_view::npos) letter = '_';
  }
  return name.empty() ? "material" : name;
}

}  // namespace patina
