#pragma once

#include <list>

#include "assignment.h"
#include "expression/compiler.h"
#include "history.h"
#include "masks.h"
#include "patina/recipe/process.h"
#include "stack_planner.h"

namespace patina {

/// Parts that have the same recipe and start with the same stack, and so grow together. A part whose metal has a recipe
/// of its own is in two groups. The metal's layers lie over the other's, and each group works only on its own share.
struct PartGroup {
  std::size_t recipe = 0;
  PartShare share = PartShare::whole;
  bool takes_own_base = false;  ///< its base is named with #own
  Stack start;
  std::vector<bool> has_part;
  LayerPlan layers;
  ExpandedRecipe expanded;
  std::vector<Step> steps;
  ExpressionGraph graph;

  // Made when the first map is asked for.
  std::optional<Region> region;
  std::optional<RegionMarks> marks;
  std::optional<StepRunner> runner;
};

/// All that can be settled without a texel.
struct Growth::Plan {
  Plan(const GrowthOptions& options, SurfaceHeader surface_header, std::shared_ptr<const ThicknessMap> start_map,
       Journal& journal);

  /// Every call must give the same map.
  History& history_on(const SurfaceMap& map);

  SurfaceHeader surface;
  std::shared_ptr<const ThicknessMap> start;
  Inputs inputs;
  Catalogue catalogue;
  Assignment assignment;
  Climate climate;
  double pattern_size_m = 0;
  ThicknessHeader header;  ///< at the start's age
  std::map<std::string, Mask> masks;
  std::list<PartGroup> groups;
  std::set<std::string> carried;  ///< the matters that both enter the water and settle from it

  // Made when the first map is asked for.
  std::optional<Water> water;
  std::optional<History> history;

 private:
  void choose_climate(const ClimateChoice& choice);
  void choose_pattern_size(const GrowthOptions& options);
  void add_painted_parameters();
  void tint_materials(const Recipe& recipe, LayerPlan& layers);
  void group_parts();
  void join_group(std::size_t part, std::size_t recipe, PartShare share);
  void plan_steps(PartGroup& group, const std::vector<StepText>& typed_steps, int first_typed);
  void set_stacks(Look look);
  void find_carried();
  void compile(PartGroup& group, std::set<std::string>& used_masks);
  void record_laws(const PartGroup& group, Compiler& compiler);
};

}  // namespace patina
