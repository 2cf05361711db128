#include "table_text.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/core/text.h"
#include "patina/core/text_reading.h"

namespace patina {
namespace {

using Cells = std::vector<std::string>;

Cells split_outside_quotes(std::string_view line, std::string_view separators) {
  Cells cells(1);
  bool is_quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && separators.find(letter) != std::string_view::npos) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// A comma parts cells only where nothing else does. An empty cell keeps its place, but for those at the end.
Cells cells_of(std::string_view line) {
  const auto has = [&](std::string_view piece) { return trim(line).find(piece) != std::string_view::npos; };
  if (has(";") || has("\t")) return split_outside_quotes(line, ";\t");
  const bool has_words = std::ranges::count_if(line, [](char letter) { return letter >= 'a' && letter != 'e'; }) > 0;
  if (has(",") && (!has(" ") || has(", ") || has(" ,") || has_words)) return split_outside_quotes(line, ",");
  Cells cells;
  for (const std::string& word : split_outside_quotes(line, " \t")) {
    if (word.empty()) continue;
    // A unit in brackets belongs to the name before it.
    if (word[0] != '(' && word[0] != '[') {
      cells.push_back(word);
    } else if (!cells.empty() && std::isdigit(static_cast<unsigned char>(cells.back()[0])) == 0) {
      cells.back() += word;
    }
  }
  return cells;
}

std::optional<double> cell_number(std::string_view cell) {
  const std::optional<double> number = read_number(cell.ends_with('%') ? trim(cell.substr(0, cell.size() - 1)) : cell);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::vector<std::string> table_lines(std::string text, const std::string& file) {
  if (text.find('\0') != std::string::npos) fail("{}: this is not plain text; save it as CSV in UTF-8", file);
  strip_byte_order_mark(text);
  std::vector<std::string> lines;
  for_each_line(text, [&](std::size_t, std::string_view line) { lines.emplace_back(line); });
  return lines;
}

/// Where a heading has the wanted columns.
class ColumnPlaces {
 public:
  ColumnPlaces() = default;
  ColumnPlaces(const Cells& heading, std::span<const ColumnNames> columns) : width_(heading.size()) {
    for (const ColumnNames names : columns) {
      const auto is_named = [&](const std::string& cell) { return has_name(lower_case(cell), names); };
      const auto count = std::ranges::count_if(heading, is_named);
      const std::size_t place = count == 0 ? 0 : std::ranges::find_if(heading, is_named) - heading.begin();
      if (count > 1 || std::ranges::count(places_, place) > 0 || (count == 0 && !places_.empty())) return;
      places_.push_back(place);
    }
    are_found_ = true;
  }

  bool are_found() const { return are_found_; }

  /// The wanted cells of a row that fits the heading; else all that are filled.
  Cells pick(Cells row) const {
    if (!are_found_ || row.size() > width_ || row.size() <= std::ranges::max(places_)) {
      std::erase(row, "");
      return row;
    }
    Cells picked;
    for (const std::size_t place : places_) picked.push_back(row[place]);
    return picked;
  }

 private:
  std::vector<std::size_t> places_;
  std::size_t width_ = 0;
  bool are_found_ = false;
};

/// The words above a table: a title, or the columns' names and perhaps a row of their units.
class Heading {
 public:
  void add(std::string_view line, const Cells& cells, bool starts_anew) {
    if (starts_anew || cells.size() < 2 || cells.size() > labels_.size()) *this = {};
    text_ += fmt::format("{}{}", text_.empty() ? "" : " ", line);
    labels_.resize(std::max(labels_.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) labels_[i] += " " + cells[i];
  }

  /// What it says of other columns than the wanted ones is left out.
  std::string over(const Cells& row, const ColumnPlaces& places) const {
    const Cells wanted = places.pick(labels_);
    return lower_case(row.size() == labels_.size() && wanted.size() < row.size() ? join(wanted, ",") : text_);
  }

 private:
  std::string text_;
  Cells labels_;
};

}  // namespace

bool has_name(std::string_view text, ColumnNames names) {
  const std::vector<std::string> words = split(text, ",;\t \"()[]_:/");
  const std::vector<std::string> wanted = split(names, " ");
  return std::ranges::find_first_of(words, wanted) != words.end();
}

std::vector<TableBlock> table_blocks(std::string_view text, std::span<const ColumnNames> columns,
                                     const std::string& file) {
  const std::vector<std::string> lines = table_lines(std::string(text), file);
  const bool is_yaml = std::ranges::any_of(lines, [](const std::string& line) { return trim(line) == "DATA:"; });
  bool in_data = !is_yaml;
  std::vector<TableBlock> blocks(1);
  ColumnPlaces places;
  Heading heading;
  const auto reject = [&](std::size_t i) {
    fail("{}:{}: `{}` is not a row of numbers; mend it, or start it with #", file, i + 1, trim(lines[i]).substr(0, 80));
  };
  // The last line that was taken for a title, and its count of cells if it starts with a number, as a spoilt row does.
  std::size_t title = 0;
  std::size_t title_cells = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view untrimmed = std::string_view(lines[i]).substr(0, lines[i].find('#'));
    const std::string_view line = trim(untrimmed);
    const Cells all_cells = cells_of(untrimmed);
    const Cells cells = places.pick(all_cells);
    TableRow row{{}, i + 1};
    for (const std::string& cell : cells) {
      if (const std::optional<double> number = cell_number(cell)) row.numbers.push_back(*number);
      row.has_percent_sign = row.has_percent_sign || cell.ends_with('%');
    }
    if (cells.empty()) continue;
    // A row of units may come between a heading and its table.
    const ColumnPlaces named = row.numbers.empty() && !is_yaml ? ColumnPlaces(all_cells, columns) : ColumnPlaces();
    const bool starts_anew = named.are_found() || !blocks.back().rows.empty();
    if (row.numbers.empty() && starts_anew) places = named;
    if (in_data && row.numbers.size() == cells.size() && cells.size() > 1) {
      if (blocks.back().rows.empty() && title_cells > 0 && title_cells <= cells.size()) reject(title);
      if (blocks.back().rows.empty() && !is_yaml) blocks.back().heading = heading.over(all_cells, places);
      blocks.back().rows.push_back(std::move(row));
    } else if (is_yaml && (!in_data || line.find(':') != std::string_view::npos)) {
      in_data = line.starts_with("data:");
      if (line.starts_with("- type:")) blocks.push_back({lower_case(line), {}});
    } else if (blocks.back().rows.empty() && row.numbers.size() < 2) {
      heading.add(line, all_cells, starts_anew);
      title = i;
      title_cells = cell_number(cells[0]) ? cells.size() : 0;
    } else if (row.numbers.empty()) {
      blocks.emplace_back();
      heading.add(line, all_cells, starts_anew);
    } else if (!blocks.back().rows.empty() || cell_number(cells[0])) {
      reject(i);
    }
  }
  std::erase_if(blocks, [](const TableBlock& block) { return block.rows.empty(); });
  if (blocks.empty())
    fail(
        "{}: there is no table here; each row needs a wavelength and its values as bare numbers, not a formula or "
        "units",
        file);
  return blocks;
}

}  // namespace patina
