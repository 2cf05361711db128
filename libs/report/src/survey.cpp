#include "patina/report/survey.h"

#include "design.h"
#include "patina/core/parallel.h"
#include "patina/pipeline/grow.h"
#include "patina/pipeline/stored_maps.h"
#include "patina/studio/trials.h"
#include "surveyor.h"

namespace patina {
namespace {

/// A lone map is grown again on about so many sites, which give a share of 1% to a tenth of itself.
constexpr std::size_t course_sites = 24'000;
/// Milestones are looked for up to this age, or the map's.
constexpr double longest_life = 300;

std::optional<double> share_turned(const SurveyRow& row) {
  return row.weathered_share ? std::optional(row.weathered_share->value) : std::nullopt;
}

std::optional<double> share_rusted(const SurveyRow& row) {
  return row.weathered == "rusted" ? share_turned(row) : std::nullopt;
}

/// Those whose keys start with the prefix, without it.
Settings entries_under(const Settings& parameters, std::string_view prefix) {
  Settings entries;
  for (const auto& [key, value] : parameters) {
    if (key.starts_with(prefix)) entries[key.substr(prefix.size())] = value;
  }
  return entries;
}

std::vector<SurveyLaw> laws_of(const ThicknessHeader& header) {
  std::set<std::string> recipes;
  for (const Stack& stack : header.stacks) recipes.insert(stack.recipe);
  std::vector<SurveyLaw> laws;
  for (const std::string& recipe : recipes) {
    for (const auto& [process, law] : entries_under(header.parameters, "law." + recipe + ".")) {
      const std::size_t colon = law.find(": ");
      if (colon != std::string::npos) laws.push_back({recipe, process, law.substr(0, colon), law.substr(colon + 2)});
    }
  }
  return laws;
}

/// Even steps up to the map's age, for charts, and steps of a third in all its life, for milestones.
std::set<double> course_ages(double years) {
  constexpr int even_steps = 6;
  std::set<double> ages{0, years};
  for (int step = 1; step < even_steps; ++step) ages.insert(years * step / even_steps);
  double age = std::max(years, longest_life);
  while (age > 1) {
    if (age > years || age < years / 2) ages.insert(age);
    age /= 4.0 / 3;
  }
  return ages;
}

/// With the rows of `like`, since a small part may have no site on a coarser map.
SurveyAge with_rows_of(const SurveyAge& like, const SurveyAge& age) {
  const auto key_of = [](const SurveyRow& row) { return std::tie(row.name, row.material, row.base); };
  SurveyAge aligned{age.years, {}};
  auto next = age.rows.begin();
  for (const SurveyRow& row : like.rows) {
    const auto found = std::ranges::find(next, age.rows.end(), key_of(row), key_of);
    aligned.rows.push_back(found != age.rows.end() ? *found : SurveyRow{});
    if (found != age.rows.end()) next = found + 1;
  }
  return aligned;
}

bool have_like_losses(const SurveyAge& first, const SurveyAge& second) {
  double difference = 0;
  double whole = 0;
  for (std::size_t i = 0; i < first.rows.size(); ++i) {
    const double loss_um = first.rows[i].loss_um.value_or(SurveyFigure{}).value;
    difference += first.rows[i].area_m2 * std::abs(second.rows[i].loss_um.value_or(SurveyFigure{}).value - loss_um);
    whole += first.rows[i].area_m2 * (loss_um + 1);
  }
  return difference <= 0.2 * whole;
}

/// Empty if the options don't give the map's own figures.
std::vector<SurveyAge> regrown_course(const Design& design, const GrowthOptions& options, const Survey& survey,
                                      Journal& journal) {
  const SurveyAge& own = survey.ages.front();
  const SurfaceMap coarse = coarsened(design.surface, course_sites);
  Journal unheard;
  const Surveyor surveyor(design.surface.mesh, coarse, design.header.stacks, survey.by, unheard);
  Growth growth(options, coarse.header, nullptr, unheard);
  const auto has_milestone_ahead = [](const SurveyRow& row) {
    return std::ranges::any_of(milestones, [&](const Milestone& milestone) {
      return milestone.progress(row).value_or(INFINITY) < milestone.level;
    });
  };
  std::vector<SurveyAge> course;
  for (const double years : course_ages(own.years)) {
    if (years > own.years && std::ranges::none_of(course.back().rows, has_milestone_ahead)) break;
    journal.progress("growing other ages", years / std::max(own.years, longest_life));
    course.push_back(with_rows_of(own, surveyor.measure(growth.at(coarse, years))));
    if (years != own.years) continue;
    if (!have_like_losses(own, course.back())) return {};
    course.back() = own;
  }
  journal.progress("growing other ages", 1);
  return course;
}

}  // namespace

const std::array<Milestone, 4> milestones{{
    {"years_to_1_percent_rust", "1% rust", share_rusted, 0.01},
    {"years_to_5_percent_rust", "5% rust", share_rusted, 0.05},
    {"years_to_half", "Half turned", share_turned, 0.5},
    {"years_to_hole", "First hole", [](const SurveyRow& row) { return row.nearness_to_hole; }, 1},
}};

double SurveyRow::stained_share() const {
  double most = 0;
  for (const auto& stain : stains) most = std::max(most, stain.second.share);
  return most;
}

std::optional<double> Survey::years_to(std::size_t row, const Milestone& milestone) const {
  const auto progress = [&](const SurveyAge& age) { return milestone.progress(age.rows[row]); };
  const auto past =
      std::ranges::find_if(course, [&](const SurveyAge& age) { return progress(age) >= milestone.level; });
  if (past == course.begin() || past == course.end() || !progress(*(past - 1))) return std::nullopt;
  const SurveyAge& before = *(past - 1);
  const double from = progress(before).value_or(0);
  const double to = progress(*past).value_or(0);
  if (from <= 0 || before.years <= 0)
    return std::lerp(before.years, past->years, (milestone.level - from) / (to - from));
  // Failure goes with a power of the age.
  return before.years * std::pow(past->years / before.years, std::log(milestone.level / from) / std::log(to / from));
}

std::vector<std::string> unfit_lines(const Settings& parameters) {
  std::vector<std::string> lines;
  for (const auto& [recipe, fault] : entries_under(parameters, "unfit."))
    lines.push_back(fmt::format("{} is unfit for this place: {}", recipe, fault));
  return lines;
}

Design::Design(const std::vector<std::filesystem::path>& maps, const std::filesystem::path& surface_override,
               WithCourse course, Journal& journal) {
  for (const std::filesystem::path& file : maps) files.emplace(read_thickness_header(file, journal).years, file);
  if (files.empty()) fail("there is no map to inspect");
  const std::filesystem::path& last = files.rbegin()->second;
  header = read_thickness_header(last, journal);
  for (const std::filesystem::path& file : maps) {
    const ThicknessHeader own = read_thickness_header(file, journal);
    if (own.surface_hash != header.surface_hash ||
        !std::ranges::equal(own.stacks, header.stacks, {}, &Stack::base, &Stack::base)) {
      fail("{} and {} are of different surface maps or recipes; inspect them apart", file.string(), last.string());
    }
  }

  const std::filesystem::path surface_file = locate_surface(last, header, surface_override, journal);
  SurfaceHeader in_climate = read_surface_header(surface_file, journal);
  if (header.stacks.size() != in_climate.parts.size()) fail("{}: its parts are not the surface's", last.string());
  take_climate(in_climate, header);
  const bool rusts = std::ranges::any_of(entries_under(header.parameters, "metal."),
                                         [](const auto& entry) { return entry.second == "rusted"; });
  if (maps.size() == 1 && (rusts || course == WithCourse::yes))
    regrowth = regrowth_of(header, in_climate, last.parent_path());
  surface = load_surface(surface_file, journal,
                         [&](std::string_view channel) { return regrowth || Surveyor::needs_channel(channel); });
  surface.map.header = in_climate;
}

Survey survey_design(Design& design, SurveyBy by, Journal& journal) {
  const Settings& parameters = design.header.parameters;
  const Surveyor surveyor(design.surface.mesh, design.surface.map, design.header.stacks, by, journal);
  Survey survey{by,
                entries_under(parameters, "climate."),
                surveyor.hidden_area_m2(),
                {},
                {},
                laws_of(design.header),
                unfit_lines(parameters)};
  if (parameters.contains("climate")) survey.climate["name"] = parameters.at("climate");
  Journal doubts;
  if (const std::optional<Climate> climate = stored_climate(parameters)) resolve_climate({}, *climate, doubts);
  std::ranges::copy(doubts.warnings(), std::back_inserter(survey.warnings));

  for (const auto& file : design.files) {
    survey.ages.push_back(surveyor.measure(read_thickness_map(file.second, journal)));
    journal.progress("measuring", static_cast<double>(survey.ages.size()) / static_cast<double>(design.files.size()));
  }
  if (design.regrowth) survey.course = regrown_course(design, *design.regrowth, survey, journal);
  if (survey.course.empty()) {
    design.regrowth.reset();
    survey.course = survey.ages;
  }
  return survey;
}

Survey survey_maps(const std::vector<std::filesystem::path>& maps, const std::filesystem::path& surface_override,
                   SurveyBy by, WithCourse course, Journal& journal) {
  const CancellationScope scope(&journal);
  Design design(maps, surface_override, course, journal);
  return survey_design(design, by, journal);
}

}  // namespace patina
