// For each base, a row of plots by age, with a line for each of its largest parts or sides.
#include "survey_chart.h"

#include <set>

#include "drawing.h"
#include "patina/core/text.h"
#include "patina/picture/lettering.h"
#include "survey_tables.h"

namespace patina {
namespace {

/// Okabe and Ito's, which colour-blind readers tell apart.
const std::array<V3f, 8> chart_inks{{{0, 0.62F, 0.45F},
                                     {0.84F, 0.37F, 0},
                                     {0, 0.45F, 0.7F},
                                     {0.8F, 0.47F, 0.65F},
                                     {0.9F, 0.62F, 0},
                                     {0.34F, 0.71F, 0.91F},
                                     {0, 0, 0},
                                     {0.55F, 0.55F, 0.55F}}};

const V2f plot_size(250, 180);
constexpr float plot_pitch = 315;
constexpr float chart_margin = 55;
constexpr std::size_t chart_columns = 3;

using FigureOf = std::optional<SurveyFigure> (*)(const SurveyRow&);

std::optional<SurveyFigure> turned_figure(const SurveyRow& row) {
  return row.weathered_share;
}

std::optional<SurveyFigure> loss_figure(const SurveyRow& row) {
  return row.loss_um;
}

std::optional<SurveyFigure> runoff_figure(const SurveyRow& row) {
  return row.runoff;
}

std::optional<SurveyFigure> stain_figure(const SurveyRow& row) {
  return SurveyFigure{row.stained_share(), "artistic"};
}

bool is_charted(const SurveyRow& row) {
  return row.weathered_share || row.loss_um.value_or(SurveyFigure{}).value > 0 || row.stained_share() > 0;
}

/// 1, 2 or 5 times a power of ten, of which at most six reach `most`.
double tick_for(double most) {
  const double power = std::pow(10, std::floor(std::log10(most / 6)));
  for (const double step : {1.0, 2.0, 5.0}) {
    if (most <= 6 * step * power) return step * power;
  }
  return 10 * power;
}

class ChartDrawer {
 public:
  explicit ChartDrawer(const Survey& survey) : survey_(survey), oldest_(survey.ages.back()), ages_(survey.course) {
    while (ages_.back().years > oldest_.years) ages_ = ages_.first(ages_.size() - 1);
  }

  Drawing draw() && {
    if (const std::string fault = chart_fault(survey_); !fault.empty()) throw UsageError(fault);
    std::map<std::string, std::vector<std::size_t>> bases;
    for (std::size_t row = 0; row < oldest_.rows.size(); ++row) {
      if (is_charted(oldest_.rows[row])) bases[oldest_.rows[row].base].push_back(row);
    }
    drawing_.texts.push_back({climate_line(survey_), {chart_margin, 26}});
    float top = 80;
    for (auto& [base, rows] : bases) {
      std::ranges::stable_sort(rows, std::greater(), [&](std::size_t row) { return oldest_.rows[row].area_m2; });
      top = draw_base(base.empty() ? "own material" : base, rows, top) + 65;
    }
    drawing_.width = static_cast<int>(chart_margin + chart_columns * plot_pitch - 30);
    drawing_.height = static_cast<int>(top - 50);
    return std::move(drawing_);
  }

 private:
  /// Returns where it ends.
  float draw_base(const std::string& base, std::span<const std::size_t> all, float top) {
    const std::span<const std::size_t> rows = all.first(std::min(all.size(), chart_inks.size()));
    const std::string& weathered = oldest_.rows[rows[0]].weathered;
    std::size_t plots = 0;
    const auto plot = [&](const std::string& title, FigureOf figure, double factor) {
      const auto shows = [&](std::size_t row) {
        const std::optional<SurveyFigure> last = figure(oldest_.rows[row]);
        return last && (last->value > 0 || figure == turned_figure);
      };
      if (plots == chart_columns || std::ranges::none_of(rows, shows)) return;
      draw_plot(fmt::format("{}: {}", base, title), figure, factor, rows,
                V2f(chart_margin + plot_pitch * plots++, top));
    };
    plot(fmt::format("{}, %", weathered), turned_figure, 100);
    plot("depth lost, µm", loss_figure, 1);
    plot("run-off, g/m² a year", runoff_figure, 1);
    plot("stained, %", stain_figure, 100);

    const auto place_of = [&](std::size_t entry) {
      const std::size_t line = entry / chart_columns;
      return V2f(chart_margin + plot_pitch * (entry % chart_columns), top + plot_size.y + 56 + 20 * line);
    };
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::string label = shortened(row_label(oldest_.rows[rows[i]]));
      if (const auto years = survey_.years_to(rows[i], milestones[half_turned]))
        label += fmt::format(": half {} at {:.1f}", weathered, *years);
      drawing_.lines.push_back({{place_of(i) - V2f(0, 4), place_of(i) + V2f(18, -4)}, chart_inks[i], 3});
      drawing_.texts.push_back({label, place_of(i) + V2f(26, 0)});
    }
    if (all.size() > rows.size())
      drawing_.texts.push_back(
          {fmt::format("and {} smaller, not drawn", all.size() - rows.size()), place_of(rows.size())});
    return place_of(rows.size() - 1).y;
  }

  static std::string shortened(std::string label) {
    if (text_width(label, 13) < 130) return label;
    label.resize(std::min<std::size_t>(label.size(), 100));
    while (text_width(label, 13) > 120) {
      while (label.size() > 1 && (label.back() & 0xc0) == 0x80) label.pop_back();
      label.pop_back();
    }
    return label + "…";
  }

  void draw_plot(const std::string& title, FigureOf figure, double factor, std::span<const std::size_t> rows,
                 const V2f& corner) {
    const auto value = [&](const SurveyAge& age, std::size_t row) {
      return factor * figure(age.rows[row]).value_or(SurveyFigure{}).value;
    };
    double most = figure == turned_figure ? 100 : 1e-3;
    std::set<std::string> bases;
    for (const std::size_t row : rows) {
      for (const SurveyAge& age : ages_) most = std::max(most, value(age, row));
      bases.insert(figure(oldest_.rows[row]).value_or(SurveyFigure{}).basis);
    }
    const double tick = tick_for(most);
    const int ticks = static_cast<int>(std::ceil(most / tick - 1e-6));
    const auto at = [&](double years, double height) {
      return corner + plot_size * V2f(years / oldest_.years, 1 - height / (ticks * tick));
    };

    drawing_.texts.push_back({title, corner - V2f(0, 26), 0, 14, V3f(0)});
    drawing_.texts.push_back({join({bases.rbegin(), bases.rend()}, " or "), corner - V2f(0, 10), 0, 11, V3f(0.4F)});
    for (int i = 0; i <= ticks; ++i) {
      drawing_.lines.push_back({{at(0, i * tick), at(oldest_.years, i * tick)}, V3f(i == 0 ? 0.3F : 0.87F)});
      drawing_.texts.push_back({fmt::format("{:g}", i * tick), at(0, i * tick) + V2f(-6, 4), 1, 12});
    }
    const double year_tick = tick_for(oldest_.years);
    for (int i = 0; i * year_tick <= oldest_.years * 1.001; ++i)
      drawing_.texts.push_back({fmt::format("{:g}", i * year_tick), at(i * year_tick, 0) + V2f(0, 16), 0.5F, 12});
    drawing_.texts.push_back({"years", at(oldest_.years / 2, 0) + V2f(0, 32), 0.5F, 12});

    for (std::size_t i = rows.size(); i-- > 0;) {
      Drawing::Line line{{}, chart_inks[i], 2};
      for (const SurveyAge& age : ages_) {
        // A mean since new has no value when it is new.
        if (age.years > 0 || figure != runoff_figure) line.points.push_back(at(age.years, value(age, rows[i])));
      }
      drawing_.lines.push_back(std::move(line));
    }
  }

  const Survey& survey_;
  const SurveyAge& oldest_;
  std::span<const SurveyAge> ages_;
  Drawing drawing_;
};

}  // namespace

std::string chart_fault(const Survey& survey) {
  if (survey.ages.back().years == survey.course.front().years)
    return "a chart needs several ages; give a frame pattern such as 'f/aged.%04d.exr', from patina-grow --years 0:60";
  return std::ranges::any_of(survey.ages.back().rows, is_charted)
             ? ""
             : "nothing corrodes, wears or is stained in these maps, so there is nothing to chart";
}

std::string survey_chart_svg(const Survey& survey) {
  return drawing_svg(ChartDrawer(survey).draw());
}

std::string survey_chart_png(const Survey& survey) {
  return drawing_png(ChartDrawer(survey).draw());
}

}  // namespace patina
