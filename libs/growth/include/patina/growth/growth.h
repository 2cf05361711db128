#pragma once

#include "patina/maps/thickness_map.h"
#include "patina/recipe/recipe_parameter.h"
#include "patina/weather/climate.h"

namespace patina {

/// Whether layers lie on the asset's own material or on the base. Left automatic, a textured part keeps its look.
enum class Look { automatic, keep, replace };

/// What happens to a surface, but for how long.
struct GrowthOptions {
  std::optional<std::string> recipe;
  std::vector<std::string> parts;  ///< "GLOB=RECIPE"
  std::optional<std::string> base;
  Look look = Look::automatic;
  std::vector<std::string> settings;   ///< "NAME=VALUE"
  std::vector<std::string> masks;      ///< "NAME=FILE"
  std::vector<std::string> exemplars;  ///< "[GLOB=]FILE"; the next three are likewise "[GLOB=]VALUE"
  std::vector<std::string> exemplar_sizes;
  std::vector<std::string> exemplar_sound_ends;
  std::vector<std::string> exemplar_paints;
  std::vector<std::string> older;  ///< "MASK" or "GLOB&MASK"
  std::optional<std::filesystem::path> strokes;
  std::optional<int> seed;  ///< else that of the map that is grown further, else 1
  std::optional<Length> pattern_size;
  ClimateChoice climate;
  std::vector<TypedStep> steps;  ///< they follow the recipe's, on every part

  void declare(Parameters& p);
};

/// Whether other ages will be asked for. Keeping the state for them takes an eighth more memory.
enum class MoreAges { follow, none };

/// A history of steps, which gives the layers on a surface at any age. Construction reads the recipes, materials and
/// climate and finds every mistake in them; it needs no texels, and is quick.
class Growth {
 public:
  /// `start` is a map to grow further, or null for a new surface.
  Growth(const GrowthOptions& options, const SurfaceHeader& surface, std::shared_ptr<const ThicknessMap> start,
         Journal& journal);
  ~Growth();
  Growth(const Growth&) = delete;
  Growth& operator=(const Growth&) = delete;

  /// The age to show if the user gives none.
  double default_years() const;
  /// The ages past 0, up to this one, at which something happens at once, such as a repainting. They rise.
  std::vector<double> sudden_ages(double until) const;
  /// Those of the recipes that some part has, each name once, with the values in force.
  std::vector<RecipeParameter> parameters() const;
  /// Of all that decides the thicknesses on a new surface, but the age. Colours and finishes are no part of it.
  std::string thickness_hash() const;
  /// Whether the steps need a channel of the surface map.
  bool reads(std::string_view channel) const;
  /// The header of the map at an age. Its layers and materials are the same at every age. The surface's path and hash,
  /// and the job's hash, are left empty. Throws for an age that the steps can't reach.
  ThicknessHeader header_at(double years) const;

  /// Readies the steps on a surface that is for nothing else, and frees the channels that they then have no more use
  /// for.
  void take_over(SurfaceMap& surface);
  /// The map at an age. It depends on no earlier call, but rising ages cost least: the state advances only once.
  /// Every call must give the same `surface`. A call after one with `MoreAges::none` throws.
  ThicknessMap at(const SurfaceMap& surface, double years, MoreAges more = MoreAges::follow);

 private:
  struct Plan;
  std::unique_ptr<Plan> plan_;
};

}  // namespace patina
