#include "spreadsheet.h"

#include <regex>

#include "patina/core/text.h"

namespace patina {

// A spreadsheet runs what starts with = + - or @, and turns 007, 1-2, TRUE or Mar-1 into numbers and dates, in quotes
// or not. An apostrophe keeps it text.
std::string spreadsheet_text(std::string text) {
  static const std::regex starts_a_cell(R"(([;\t\r\n] *)([-=+@]))");
  static const std::regex quote("\"");
  static const std::regex taken_for_a_value(
      R"(^([-=+@.,'"(#$%0-9\s]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-./ ]*[0-9]))");
  if (std::regex_search(lower_case(text.substr(0, 32)), taken_for_a_value)) text.insert(0, "'");
  // Where lists are separated by semicolons, a spreadsheet starts a new cell at each, even within quotes.
  text = std::regex_replace(text, starts_a_cell, "$1'$2");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  return '"' + std::regex_replace(text, quote, "\"\"") + '"';
}

std::string spreadsheet_file(const std::string& lines) {
  // Without this mark, Excel takes UTF-8 for its own code page.
  const bool is_ascii = std::ranges::all_of(lines, [](unsigned char letter) { return letter < 0x80; });
  return is_ascii ? lines : "\xef\xbb\xbf" + lines;
}

}  // namespace patina
