#pragma once

#include <string>

namespace patina {

/// A cell of a CSV file that stays text.
std::string spreadsheet_text(std::string text);

/// The bytes of a CSV file with these lines.
std::string spreadsheet_file(const std::string& lines);

}  // namespace patina
