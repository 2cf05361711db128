#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "patina/core/journal.h"
#include "patina/core/parameters.h"

// Figures to give a client: what each part of a model, or each side of it, has lost and become.
namespace patina {

enum class SurveyBy { part, orientation };

/// A figure, and where it comes from: "standard", "fitted", "measured", "from-memory" or "artistic".
struct SurveyFigure {
  double value = 0;
  std::string basis;
};

/// Where one stain can be seen on a row.
struct SurveyStain {
  double share = 0;    ///< of the row's area
  double delta_e = 0;  ///< the mean there
};

/// The visible surface of one part, or all of one base that faces one way, at one age.
struct SurveyRow {
  std::string name;      ///< of the object, or "roof", "wall N", "wall NE"... or "underside"
  std::string material;  ///< the part's in its file; empty by orientation
  std::string base;      ///< empty if it has only its own material
  double area_m2 = 0;    ///< real
  std::optional<SurveyFigure> loss_um;
  bool has_loss_cases = false;                ///< it is a metal, whose law has a low and a high case
  std::optional<SurveyFigure> panel_loss_um;  ///< of the same base on the standard panel, bare
  std::string weathered;                      ///< "green" or "rusted" if there is a share
  std::optional<SurveyFigure> weathered_share;
  std::optional<SurveyFigure> runoff;  ///< in g/m² a year, as a mean since it was new
  std::optional<double> zinc_left_um;
  std::optional<SurveyFigure> panel_zinc_loss_um;
  std::optional<double> nearness_to_hole;     ///< 1 at its first hole; none if it can't rust through
  std::map<std::string, SurveyStain> stains;  ///< by material

  /// That of its widest stain.
  double stained_share() const;
};

/// A point in a row's life.
struct Milestone {
  const char* key;
  const char* heading;
  std::optional<double> (*progress)(const SurveyRow&);  ///< none for a row that has no such point
  double level;
};

/// 1% and 5% rusted, half green or rusted, and the first hole.
extern const std::array<Milestone, 4> milestones;
inline constexpr std::size_t half_turned = 2;

/// What a process's clock rests on.
struct SurveyLaw {
  std::string recipe;
  std::string process;
  std::string basis;
  std::string text;
};

struct SurveyAge {
  double years = 0;
  std::vector<SurveyRow> rows;  ///< the same ones at every age
};

struct Survey {
  SurveyBy by = SurveyBy::part;
  Settings climate;  ///< "name", and its figures as the oldest map has them
  double hidden_area_m2 = 0;
  std::vector<SurveyAge> ages;  ///< rising
  /// The ages that milestones and charts are read from: a sequence's own, or those of a lone map grown again.
  std::vector<SurveyAge> course;
  std::vector<SurveyLaw> laws;
  std::vector<std::string> warnings;  ///< such as of a material that is unfit for the place

  /// The age at which a row first reaches a milestone. None if it never does in the course, or has from the first.
  std::optional<double> years_to(std::size_t row, const Milestone& milestone) const;
};

/// Whether a lone map is grown again to other ages even if it has no service life to find.
enum class WithCourse { if_it_rusts, yes };

/// Of thickness maps that were all grown on one surface map. `surface_override` is as for `locate_surface`.
Survey survey_maps(const std::vector<std::filesystem::path>& maps, const std::filesystem::path& surface_override,
                   SurveyBy by, WithCourse course, Journal& journal);

std::string survey_text(const Survey& survey);
/// docs/reports.md lists the keys and the columns.
std::string survey_json(const Survey& survey);
std::string survey_csv(const Survey& survey);

/// The weathered share, the loss, the run-off and the stains by age, as a file's bytes. They throw for one age alone.
std::string survey_chart_svg(const Survey& survey);
std::string survey_chart_png(const Survey& survey);

}  // namespace patina
