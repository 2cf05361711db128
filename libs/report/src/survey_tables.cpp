#include "survey_tables.h"

#include "loss_cases.h"
#include "patina/core/text.h"

namespace patina {
namespace {

using TextRow = std::vector<std::string>;

/// With no exponent.
std::string three_figures(double value) {
  if (value < 1e-9) return "0";
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(value * 1.0005)));
  return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

std::string figure_text(const std::optional<double>& value) {
  return value ? three_figures(*value) : "";
}

std::string with_basis(const std::string& text, const std::string& basis) {
  static const Settings letters{{"standard", "S"}, {"fitted", "F"}, {"measured", "F"}, {"from-memory", "M"}};
  return fmt::format("{} {}", text, letters.contains(basis) ? letters.at(basis) : "A");
}

std::string figure_text(const std::optional<SurveyFigure>& figure) {
  return figure ? with_basis(three_figures(figure->value), figure->basis) : "";
}

std::vector<TextRow> condition_rows(const Survey& survey, std::size_t index) {
  std::vector<TextRow> rows;
  for (const SurveyAge& age : survey.ages) {
    const SurveyRow& row = age.rows[index];
    const std::optional<SurveyFigure>& loss = row.loss_um;
    const std::optional<SurveyFigure>& share = row.weathered_share;
    rows.push_back({fmt::format("{:.4g}", age.years), three_figures(row.area_m2), figure_text(loss),
                    loss && row.has_loss_cases
                        ? three_figures(loss->value * low_case) + " to " + three_figures(loss->value * high_case)
                        : "",
                    figure_text(row.panel_loss_um),
                    share ? with_basis(fmt::format("{:.1f}% {}", 100 * share->value, row.weathered), share->basis) : "",
                    figure_text(row.zinc_left_um), figure_text(row.panel_zinc_loss_um), figure_text(row.runoff)});
  }
  return rows;
}

std::vector<TextRow> life_rows(const Survey& survey, std::size_t index) {
  TextRow cells;
  for (const Milestone& milestone : milestones) {
    const std::optional<double> first = milestone.progress(survey.course.front().rows[index]);
    const std::optional<double> years = survey.years_to(index, milestone);
    if (years) {
      cells.push_back(*years < 1 ? "under 1" : fmt::format("{:.{}f}", *years, *years < 20 ? 1 : 0));
    } else if (first >= milestone.level) {
      cells.push_back(fmt::format("by {:.4g}", survey.course.front().years));
    } else {
      cells.push_back(first ? fmt::format("over {:.4g}", survey.course.back().years) : "");
    }
  }
  if (std::ranges::all_of(cells, &std::string::empty)) return {};
  const std::optional<SurveyFigure>& share = survey.ages.back().rows[index].weathered_share;
  cells.push_back(with_basis("", share ? share->basis : "").substr(1));
  return {cells};
}

std::vector<TextRow> stain_rows(const Survey& survey, std::size_t index) {
  std::vector<TextRow> rows;
  for (const SurveyAge& age : survey.ages) {
    const SurveyRow& row = age.rows[index];
    for (const auto& [name, stain] : row.stains) {
      if (stain.share == 0) continue;
      rows.push_back({name, fmt::format("{:.4g}", age.years), three_figures(stain.share * row.area_m2),
                      fmt::format("{:.1f}%", 100 * stain.share), fmt::format("{:.1f}", stain.delta_e)});
    }
  }
  return rows;
}

void drop_empty_columns(WordTable& table) {
  for (std::size_t column = table.rows.front().size(); column-- > 0;) {
    const auto is_empty = [&](const TextRow& row) { return row[column].empty(); };
    if (!std::all_of(table.rows.begin() + 1, table.rows.end(), is_empty)) continue;
    for (TextRow& row : table.rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
    if (column < table.name_columns) --table.name_columns;
  }
}

/// Fills a table that has only its own headings.
WordTable filled(WordTable table, std::vector<TextRow> (*rows_of)(const Survey&, std::size_t),
                 std::span<const Survey> surveys, std::span<const std::string> names) {
  const auto prefix = [](TextRow& row, const TextRow& cells) { row.insert(row.begin(), cells.begin(), cells.end()); };
  prefix(table.rows[0], {surveys[0].by == SurveyBy::part ? "Part" : "Orientation", "Base", "Design"});
  table.name_columns += 3;
  std::map<std::pair<std::string, std::string>, std::size_t> ranks;
  std::multimap<std::size_t, TextRow> ranked;
  for (std::size_t design = 0; design < surveys.size(); ++design) {
    const std::vector<SurveyRow>& own = surveys[design].ages.back().rows;
    for (std::size_t index = 0; index < own.size(); ++index) {
      const std::pair key(row_label(own[index]), own[index].base);
      const std::size_t rank = ranks.try_emplace(key, ranks.size()).first->second;
      for (TextRow& row : rows_of(surveys[design], index)) {
        prefix(row, {key.first, key.second, surveys.size() > 1 ? names[design] : ""});
        ranked.emplace(rank, std::move(row));
      }
    }
  }
  for (auto& entry : ranked) table.rows.push_back(std::move(entry.second));
  drop_empty_columns(table);
  return table;
}

std::vector<std::string> condition_notes(std::span<const Survey> surveys, const TextRow& headings) {
  std::vector<std::string> notes{
      "S is from a standard, F is fitted to measurements, M is a published law quoted from memory, and A is artistic."};
  const auto note = [&](std::string_view heading, const char* text) {
    if (std::ranges::count(headings, heading) > 0) notes.emplace_back(text);
  };
  note("Panel, µm",
       "The panel is the standard one, bare, open and at 45 degrees, in the same climate at the same age.");
  note("Run-off, g/m² a year", "Run-off is the mean since new.");
  std::vector<std::string> hidden;
  for (const Survey& survey : surveys) hidden.push_back(three_figures(survey.hidden_area_m2));
  notes.push_back(fmt::format("{} m² of hidden faces are left out.", join(hidden, " and ")));
  return notes;
}

}  // namespace

std::vector<WordTable> survey_tables(std::span<const Survey> surveys, std::span<const std::string> names) {
  WordTable condition = filled({"Condition",
                                0,
                                {{"Years", "Area, m²", "Lost, µm", "Low to high", "Panel, µm", "Weathered",
                                  "Zinc left, µm", "Panel's zinc lost, µm", "Run-off, g/m² a year"}},
                                {}},
                               condition_rows, surveys, names);
  condition.notes = condition_notes(surveys, condition.rows[0]);

  WordTable life{"Service life, in years", 0, {{}}, {}};
  for (const Milestone& milestone : milestones) life.rows[0].emplace_back(milestone.heading);
  life.rows[0].emplace_back("Basis");
  life = filled(life, life_rows, surveys, names);
  if (std::ranges::count(life.rows[0], milestones[0].heading) > 0)
    life.notes.emplace_back("Paint is due for renewal at 1% rust, and galvanising at 5%.");
  if (std::ranges::any_of(surveys, [](const Survey& survey) { return survey.course.size() == 1; }))
    life.notes.emplace_back(
        "For the years themselves, inspect a sequence, from patina-grow --years 0:60 --frame-count 31.");

  const WordTable stains =
      filled({"Stains",
              1,
              {{"Stain", "Years", "Area, m²", "Share", "ΔE76"}},
              {"A stain counts where it changes the colour by a ΔE76 of 2.3, which can just be seen; its ΔE76 is the "
               "mean there. These figures are artistic."}},
             stain_rows, surveys, names);
  std::vector<WordTable> tables{condition, life, stains};
  std::erase_if(tables, [](const WordTable& table) { return table.rows.size() == 1; });
  return tables;
}

std::string law_line(const SurveyLaw& law) {
  return fmt::format("{}, {} ({}): {}", law.recipe, law.process, law.basis == "from-memory" ? "from memory" : law.basis,
                     law.text);
}

std::string row_label(const SurveyRow& row) {
  std::string label = row.material.empty() || row.material == row.name ? row.name : row.name + " / " + row.material;
  std::ranges::replace_if(
      label, [](unsigned char letter) { return letter < ' '; }, ' ');
  return label;
}

std::string climate_line(const Survey& survey) {
  Settings climate = survey.climate;
  const std::string name = climate["place"].empty() ? climate["name"] : climate["place"];
  if (!climate["category"].empty() && climate["category"] != "none")
    return fmt::format("Climate: ISO 9223 category {}", name);
  const std::vector<std::string> assumed = split(climate["assumed"], ",");
  const auto air = [&](const std::string& figure) {
    return climate[figure] + (std::ranges::count(assumed, figure) > 0 ? " (assumed)" : "");
  };
  return fmt::format("Climate: {}; {} °C, {}% humidity, {} mm of rain; SO₂ {} and chloride {} mg/m² a day", name,
                     climate["temperature"], climate["humidity"], climate["rainfall"], air("so2"), air("chloride"));
}

}  // namespace patina
