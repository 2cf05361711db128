#pragma once

#include <list>

#include "assignment.h"
#include "expression/compiler.h"
#include "history.h"
#include "older.h"
#include "patina/recipe/process.h"
#include "stack_planner.h"
#include "strokes.h"

namespace patina {

/// Parts that have the same recipe and start with the same stack, and so grow together. A part whose metal has a recipe
/// of its own is in two groups. The metal's layers lie over the other's, and each group works only on its own share.
struct PartGroup {
  std::size_t recipe = 0;
  PartShare share = PartShare::whole;
  std::string painted;          ///< the name of its painted region, if it is one
  bool takes_own_base = false;  ///< its base is named with #own
  Stack start;
  std::vector<bool> has_part;
  LayerPlan layers;
  std::vector<std::pair<LayerId, float>> barriers_um;  ///< as `Strata` has them
  ExpandedRecipe expanded;
  std::vector<Step> steps;
  ExpressionGraph graph;

  // Made when the first map is asked for.
  std::optional<Region> region;
  std::optional<RegionMarks> marks;
  std::optional<StepRunner> runner;
};

/// Some sites that have a recipe of their own.
struct PaintedRegion {
  std::string name;
  std::string label;
  std::shared_ptr<PaintedPlace> place{};  ///< null if the map that is grown further has its sites
  std::optional<std::size_t> recipe{};    ///< else that of the part
};

/// All that can be settled without a texel.
struct Growth::Plan {
  Plan(const GrowthOptions& options, SurfaceHeader surface_header, std::shared_ptr<const ThicknessMap> start_map,
       Journal& journal);

  /// Whether a channel of the surface is needed once there is a history.
  bool goes_on_reading(std::string_view channel) const;
  /// Every call must give the same map.
  History& history_on(const SurfaceMap& map);

  /// The map at an age that is the same everywhere.
  ThicknessMap evenly_at(const SurfaceMap& on, double years, bool keeps_state);

  MoreAges more_ages = MoreAges::follow;
  SurfaceHeader surface;
  std::shared_ptr<const ThicknessMap> start;
  Inputs inputs;
  Catalogue catalogue;
  Assignment assignment;
  Climate climate;
  double pattern_size_m = 0;
  ThicknessHeader header;  ///< at the start's age
  std::map<std::string, Mask> masks;
  std::vector<PaintedRegion> regions;
  std::optional<Older> older;
  std::optional<Strokes> strokes;
  std::list<PartGroup> groups;
  std::set<std::string> carried;  ///< the matters that both enter the water and settle from it

  // Made when the first map is asked for.
  std::vector<std::uint8_t> site_regions;  ///< from 1, or 0 for none; empty if there are no regions
  std::optional<Water> water;
  std::optional<History> history;

 private:
  void choose_climate(const ClimateChoice& choice);
  void choose_pattern_size(const GrowthOptions& options);
  void add_painted_parameters();
  void tint_materials(const Recipe& recipe, LayerPlan& layers);
  void group_parts();
  void join_group(std::size_t part, std::size_t recipe, PartShare share, const std::string& region = "");
  void find_regions();
  void group_regions();
  /// Of a part's region, or of the rest of it if that is empty. It holds until the regions are combined.
  Stack& own_stack(std::size_t part, const std::string& region);
  void locate_regions(const SurfaceMap& map);
  std::function<bool(Site)> sites_of(const PartGroup& group) const;
  void store_regions(ThicknessMap& map, const SurfaceMap& on) const;
  void plan_strokes(PartGroup& group, const Strokes& placed);
  void plan_steps(PartGroup& group, const std::vector<StepText>& typed_steps, int first_typed);
  void set_stacks(Look look);
  void find_carried();
  void compile(PartGroup& group, std::set<std::string>& used_masks);
  void record_laws(const PartGroup& group, Compiler& compiler);
};

}  // namespace patina
