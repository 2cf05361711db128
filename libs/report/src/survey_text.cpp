#include <algorithm>

#include "survey_tables.h"

namespace patina {
namespace {

std::string aligned_table(const WordTable& table) {
  const auto& rows = table.rows;
  const auto width_of = [](const std::string& cell) {
    return static_cast<std::size_t>(std::ranges::count_if(cell, [](char byte) { return (byte & 0xc0) != 0x80; }));
  };
  std::vector<std::size_t> widths(rows.front().size());
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += (i < table.name_columns ? row[i] + padding : padding + row[i]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace

std::string survey_text(const Survey& survey) {
  std::string text = climate_line(survey) + "\n";
  for (const std::string& warning : survey.warnings) text += fmt::format("Warning: {}\n", warning);
  for (const WordTable& table : survey_tables({&survey, 1})) {
    text += fmt::format("\n{}\n{}", table.title, aligned_table(table));
    for (const std::string& note : table.notes) text += note + "\n";
  }
  if (!survey.laws.empty()) text += "\nSources\n";
  for (const SurveyLaw& law : survey.laws) text += fmt::format("  {}\n", law_line(law));
  return text;
}

}  // namespace patina
