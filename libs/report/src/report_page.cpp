#include "assumptions.h"
#include "html.h"
#include "page_pictures.h"
#include "patina/core/parallel.h"
#include "patina/core/text.h"
#include "patina/report/pages.h"
#include "survey_chart.h"
#include "without_folders.h"

namespace patina {
namespace {

constexpr PixelSize report_picture_size{560, 420};
constexpr int report_samples = 24;

/// The designs of one report, each with all that the page shows of it.
struct Comparison {
  std::vector<std::string> names;
  std::vector<Design> designs;
  std::vector<Survey> surveys;
  std::vector<std::vector<AgePicture>> pictures;

  /// For a caption or a warning, which needs no name if the design is alone.
  std::string of(std::size_t design, const std::string& text) const {
    return names.size() > 1 ? fmt::format("{}: {}", names[design], text) : text;
  }
};

std::string years_text(double years) {
  return years == 0 ? "new" : fmt::format("{:.4g} {}", years, years == 1 ? "year" : "years");
}

void add_design(Comparison& all, const DesignMaps& maps, SurveyBy by, const RenderOptions& view, Journal& journal) {
  Design& design = all.designs.emplace_back(maps.maps, maps.surface_override, WithCourse::yes, journal);
  Survey& survey = all.surveys.emplace_back(survey_design(design, by, journal));
  const std::vector<AgePicture>& pictures = all.pictures.emplace_back(pictures_by_age(design, view, journal));
  // The tables have the ages of the pictures, and the charts have them all.
  std::erase_if(survey.ages, [&](const SurveyAge& age) {
    return age.years < design.header.years &&
           (age.years == 0 || std::ranges::count(pictures, age.years, &AgePicture::years) == 0);
  });
  std::ranges::copy(choice_lines(design.header).guessed, std::back_inserter(survey.warnings));
}

/// One that every design has stands once.
std::vector<std::string> warnings_of(const Comparison& all, const Journal& journal) {
  std::vector<std::string> warnings;
  for (std::size_t design = 0; design < all.surveys.size(); ++design) {
    for (const std::string& warning : all.surveys[design].warnings) {
      const auto has_it = [&](const Survey& survey) { return std::ranges::count(survey.warnings, warning) > 0; };
      const bool is_shared = std::ranges::all_of(all.surveys, has_it);
      if (!is_shared || design == 0) warnings.push_back(is_shared ? warning : all.of(design, warning));
    }
  }
  std::ranges::transform(journal.warnings(), std::back_inserter(warnings), without_folders);
  return warnings;
}

/// One design has its ages two to a row. Several have a row for each age, from the oldest.
std::string pictures_markup(const Comparison& all) {
  std::vector<std::string> rows(4);
  for (std::size_t design = 0; design < all.pictures.size(); ++design) {
    const std::vector<AgePicture>& own = all.pictures[design];
    for (std::size_t i = 0; i < own.size(); ++i) {
      rows.at(all.pictures.size() == 1 ? i / 2 : rows.size() - own.size() + i) +=
          html_figure(page_jpeg(own[i].picture), all.of(design, years_text(own[i].years)));
    }
  }
  std::string markup = html_text("h2", "As it ages");
  for (const std::string& row : rows) markup += row.empty() ? "" : html_around("div class=across", row);
  return markup;
}

std::string stains_markup(const Comparison& all, const RenderOptions& view, Journal& journal) {
  const auto has_stain = [](const Survey& survey) {
    return std::ranges::any_of(survey.ages.back().rows, [](const SurveyRow& row) { return row.stained_share() > 0; });
  };
  if (all.designs.size() == 1 && !has_stain(all.surveys[0])) return "";
  std::string figures;
  for (std::size_t i = 0; i < all.designs.size(); ++i) {
    double area_m2 = 0;
    for (const SurveyRow& row : all.surveys[i].ages.back().rows) area_m2 += row.stained_share() * row.area_m2;
    figures += html_figure(
        page_jpeg(stain_picture(all.designs[i], view, journal)),
        all.of(i, fmt::format("{:.3g} m² stained at {}", area_m2, years_text(all.designs[i].header.years))));
  }
  std::vector<std::string> colours;
  std::string ticks;
  for (int delta_e = 0; delta_e <= static_cast<int>(strongest_stain); ++delta_e) {
    const V3f colour = 255.0F * stain_colour(static_cast<float>(delta_e));
    colours.push_back(fmt::format("rgb({:.0f} {:.0f} {:.0f})", colour.x, colour.y, colour.z));
    if (delta_e % 5 == 0) ticks += html_text("span", std::to_string(delta_e));
  }
  return html_around(
      "section class=whole",
      html_text("h2", "Stains, in false colour") + html_around("div class=across", figures) +
          html_around(
              fmt::format(R"x(div class=scale style="background: linear-gradient(90deg, {})")x", join(colours, ", ")),
              "") +
          html_around(R"(div class="ticks note")", ticks) +
          html_text("p class=note", "How much the stains change the colour, as ΔE76. Grey can't be told from clean."));
}

std::string charts_markup(const Comparison& all) {
  std::string markup;
  for (std::size_t i = 0; i < all.surveys.size(); ++i) {
    if (!chart_fault(all.surveys[i]).empty()) continue;
    if (all.surveys.size() > 1) markup += html_text("h3", all.names[i]);
    markup += html_around("div class=scrolls", survey_chart_svg(all.surveys[i]));
  }
  return markup.empty() ? "" : html_text("h2", "By age") + markup;
}

std::string sources_markup(const Comparison& all) {
  std::set<std::string> lines;
  for (const Survey& survey : all.surveys) {
    for (const SurveyLaw& law : survey.laws) lines.insert(law_line(law));
  }
  return html_text("h2", "Sources") + html_list("ul", {lines.begin(), lines.end()}) +
         html_text("p class=note",
                   "Metal is lost by the dose-response functions of ISO 9223 and the time laws of ISO 9224, which are "
                   "good to -33% and +50%. How shape and shelter change that is a model, and so an artistic figure is "
                   "no basis for a specification.");
}

}  // namespace

std::string report_page(const std::vector<DesignMaps>& designs, SurveyBy by, const RenderOptions& view,
                        Journal& journal) {
  const CancellationScope scope(&journal);
  RenderOptions options = view;
  options.size = options.size.value_or(report_picture_size);
  options.samples = options.samples.value_or(report_samples);
  options.check();
  Comparison all;
  for (const DesignMaps& maps : designs) all.names.push_back(maps.name);
  for (const DesignMaps& maps : designs) add_design(all, maps, by, options, journal);
  const std::vector<std::string> warnings = warnings_of(all, journal);

  std::string body;
  if (!warnings.empty()) body = html_text("h2", "Warnings") + html_list("ul class=warnings", warnings);
  body += html_table(assumptions_table(all.designs, all.names));
  body += stains_markup(all, options, journal) + pictures_markup(all);
  for (const WordTable& table : survey_tables(all.surveys, all.names)) body += html_table(table);
  return html_page(fmt::format("How {} will weather", join(all.names, " and ")),
                   body + charts_markup(all) + sources_markup(all));
}

}  // namespace patina
