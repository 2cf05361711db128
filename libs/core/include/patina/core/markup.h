#pragma once

#include <string>
#include <string_view>

namespace patina {

/// Text that stays text in XML or HTML, between tags or in a quoted attribute. A control character becomes a space.
std::string markup_text(std::string_view text);

/// As RFC 4648 has it, padded and on one line.
std::string base64(std::string_view bytes);

}  // namespace patina
