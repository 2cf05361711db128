// A survey for scripts and spreadsheets. Both have the same columns.

#include "loss_cases.h"
#include "patina/core/text.h"
#include "patina/report/survey.h"
#include "spreadsheet.h"
#include "summary_record.h"

namespace patina {
namespace {

/// Four digits are more than any of them is good for.
Record rounded_number(double value) {
  return parse<double>(fmt::format("{:.4g}", value));
}

Record value_of(const std::optional<SurveyFigure>& figure, double factor = 1) {
  return figure ? rounded_number(figure->value * factor) : Record();
}

Record value_of(const std::optional<double>& value) {
  return value ? rounded_number(*value) : Record();
}

Record basis_of(const std::optional<SurveyFigure>& figure) {
  return figure ? Record(figure->basis) : Record();
}

/// `years` has an entry for each milestone.
Record row_record(const Survey& survey, double age, const SurveyRow& row, const Record& years) {
  const std::optional<SurveyFigure> ranged = row.has_loss_cases ? row.loss_um : std::nullopt;
  Record record{{survey.by == SurveyBy::part ? "part" : "orientation", row.name}};
  if (survey.by == SurveyBy::part) record["material"] = row.material;
  record.update({{"base", row.base},
                 {"years", rounded_number(age)},
                 {"area_m2", rounded_number(row.area_m2)},
                 {"loss_um", value_of(row.loss_um)},
                 {"loss_low_um", value_of(ranged, low_case)},
                 {"loss_high_um", value_of(ranged, high_case)},
                 {"loss_basis", basis_of(row.loss_um)},
                 {"green_share", row.weathered == "green" ? value_of(row.weathered_share) : Record()},
                 {"rusted_share", row.weathered == "rusted" ? value_of(row.weathered_share) : Record()},
                 {"share_basis", basis_of(row.weathered_share)},
                 {"runoff_g_m2_year", value_of(row.runoff)},
                 {"runoff_basis", basis_of(row.runoff)}});
  record.update(years);
  record.update({{"panel_loss_um", value_of(row.panel_loss_um)},
                 {"panel_basis", basis_of(row.panel_loss_um)},
                 {"zinc_left_um", value_of(row.zinc_left_um)},
                 {"panel_zinc_loss_um", value_of(row.panel_zinc_loss_um)}});
  // Every row has the same columns, even in a sequence whose maps have other layers.
  for (const SurveyAge& each : survey.ages) {
    for (const auto& named : each.rows.empty() ? row.stains : each.rows[0].stains) {
      std::string name = named.first;
      const SurveyStain stain = row.stains.contains(name) ? row.stains.at(name) : SurveyStain{};
      std::ranges::replace(name, '-', '_');
      record[name + "_m2"] = rounded_number(stain.share * row.area_m2);
      record[name + "_delta_e"] = stain.share > 0 ? rounded_number(stain.delta_e) : Record();
    }
  }
  return record;
}

/// With no row, they are all null.
Record milestone_years(const Survey& survey, std::optional<std::size_t> row) {
  // Scripts know this column's place.
  Record years{{milestones[half_turned].key, Record()}};
  for (const Milestone& milestone : milestones)
    years[milestone.key] = row ? value_of(survey.years_to(*row, milestone)) : Record();
  return years;
}

/// Each row's ages are together.
Record row_records(const Survey& survey) {
  Record records = Record::array();
  for (std::size_t row = 0; row < survey.ages.front().rows.size(); ++row) {
    const Record years = milestone_years(survey, row);
    for (const SurveyAge& age : survey.ages) records.push_back(row_record(survey, age.years, age.rows[row], years));
  }
  return records;
}

}  // namespace

std::string survey_json(const Survey& survey) {
  Record laws = Record::array();
  for (const SurveyLaw& law : survey.laws)
    laws.push_back({{"recipe", law.recipe}, {"process", law.process}, {"basis", law.basis}, {"law", law.text}});
  const Record record{{"by", survey.by == SurveyBy::part ? "part" : "orientation"},
                      {"climate", survey.climate},
                      {"hidden_area_m2", rounded_number(survey.hidden_area_m2)},
                      {"rows", row_records(survey)},
                      {"laws", laws},
                      {"warnings", survey.warnings}};
  return record.dump(2, ' ', false, Record::error_handler_t::replace) + "\n";
}

std::string survey_csv(const Survey& survey) {
  std::vector<std::string> cells;
  const Record columns = row_record(survey, 0, {}, milestone_years(survey, std::nullopt));
  for (const auto& column : columns.items()) cells.push_back(spreadsheet_text(column.key()));
  std::string text = join(cells, ",") + "\n";
  for (const Record& row : row_records(survey)) {
    cells.clear();
    for (const Record& cell : row) {
      cells.push_back(cell.is_string()   ? spreadsheet_text(cell.get<std::string>())
                      : cell.is_number() ? format_value(cell.get<double>())
                                         : "");
    }
    text += join(cells, ",") + "\n";
  }
  return spreadsheet_file(text);
}

}  // namespace patina
