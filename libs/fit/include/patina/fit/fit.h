#pragma once

#include "patina/growth/timeline.h"
#include "patina/pipeline/preprocess.h"

namespace patina {

/// A search for the age and the parameters at which a recipe looks most like a reference.
struct FitJob {
  /// A scan's surface map or its mesh, whose own colours are the reference; or a thickness map, whose look is.
  std::filesystem::path input;
  /// A recipe; or a thickness map, whose layers give the reference's colours in their places. The picture of both goes
  /// beside it, as a PNG.
  std::filesystem::path output;
  std::optional<std::filesystem::path> photograph;  ///< the reference, in place of the input's colours
  std::optional<std::filesystem::path> photograph_mask;
  std::optional<std::filesystem::path> surface;
  std::optional<AgeRange> years;  ///< the ages to search
  bool no_picture = false;
  PreprocessJob bake;    ///< for a mesh; its input, output and climate are ignored
  GrowthOptions growth;  ///< only its recipe, settings, look, seed and climate; what is set is held fixed
  RenderOptions render;

  /// All flags but the input and -o.
  void declare(Parameters& p);
};

/// How like its reference a look is.
struct Closeness {
  double colours = 0;  ///< the mean ΔE76 between their distributions of colour; 0 is the same
  /// 1 is the same. On a surface it is the correlation of their lightness, place by place. For a photograph it is the
  /// ratio of their contrasts, the lesser over the greater, as a mean over sizes.
  double pattern = 0;
  std::optional<double> places;  ///< on a surface, the mean ΔE76 between them, place by place

  std::string text() const;
};

struct Fitted {
  double years = 0;
  Settings parameters;  ///< those that the search moved
  Closeness before;     ///< of the recipe as it was, at its best age
  Closeness after;      ///< of what was written
  /// What would give the asset the photograph's paint in place of its own. It is no part of the recipe.
  Settings other_paint{};
  Closeness in_other_paint{};
  std::filesystem::path picture{};  ///< empty with `no_picture`

  /// The values and the closeness, a line each.
  std::string text() const;
};

/// The same for any number of threads. Throws if the reference has nothing to match.
Fitted fit(const FitJob& job, Journal& journal);

}  // namespace patina
