#pragma once

#include "patina/report/survey.h"

// A survey in words, for text and for pages alike.
namespace patina {

/// The first row is the headings. A column with nothing in it is left out.
struct WordTable {
  std::string title;
  std::size_t name_columns = 0;  ///< the first ones hold names, and the rest figures
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> notes;
};

/// Those that have any rows. Several surveys, each with its name, have their like rows together.
std::vector<WordTable> survey_tables(std::span<const Survey> surveys, std::span<const std::string> names = {});

/// On one line.
std::string row_label(const SurveyRow& row);

/// The place and its figures, and which of those were assumed.
std::string climate_line(const Survey& survey);

/// "limestone, dissolution (from memory): ..."
std::string law_line(const SurveyLaw& law);

}  // namespace patina
