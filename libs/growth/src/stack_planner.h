#pragma once

#include "patina/maps/thickness_map.h"
#include "patina/recipe/inputs.h"
#include "step.h"

namespace patina {

inline constexpr std::size_t max_mark_families = 128;

/// The materials, layers and marks of a whole map. A layer's name means one material on every part.
class Catalogue {
 public:
  /// With those of a map that is grown further, if there is one.
  Catalogue(Inputs& inputs, const ThicknessMap* start);

  /// Loads a material, and returns its key in `materials`.
  std::string add_material(const std::string& name_or_path, const std::filesystem::path& folder);
  /// The material that a leak brings out of a base, which may be empty.
  std::optional<std::string> stain_of(const std::string& base) const;
  /// The key of the material that stands for this one in a plan.
  std::string variant_of(const std::string& material, const Settings& variants);
  /// Gives a material a colour, on every part that gives it no other. If it has another already, the colour goes to a
  /// variant of it, which is added to `variants`.
  void tint(const std::string& material, const std::string& resolved, Settings& variants);
  void add_layer(const std::string& name, const std::string& material);

  /// Returns its name in `marks`. It takes the place of the same family in the map that is grown further.
  std::string add_family(MarkFamily family);

  Inputs& inputs;
  std::vector<MarkFamily> marks;
  std::set<std::string> released;             ///< the matters that some step puts into the water,
  std::map<std::string, SourceText> settled;  ///< and that some step takes out
  Settings materials;                         ///< as resolved, by name
  Settings layouts;                           ///< likewise
  Settings tints;                             ///< what takes the place of some of those in the map
  Settings layer_materials;                   ///< by the layer's name
  std::vector<std::string> layers;            ///< in the order that they came
  std::vector<SourceText> wanted_layers;      ///< that a step needs, and that its own parts lack
  std::vector<SourceText> wanted_materials;

 private:
  std::set<std::string> planned_families_;
};

/// The layers of one region, which are settled before anything grows, so that every frame has the same.
struct LayerPlan {
  std::string base;
  std::vector<std::string> names;     ///< by `LayerId`
  std::vector<LayerId> order;         ///< from the base upward; a layer that the region lacks is not in it
  std::vector<PlannedMarks> marks{};  ///< by `FamilyId`
  std::string look_layer{};           ///< the coat that takes the asset's own material, if one does
  std::string prefix{};               ///< of the names of its layers and its marks
  Settings variants{};                ///< by material, the one of another colour that stands for it here
  Settings aliases{};                 ///< "paint-v2" for "paint", where another part's paint is of another material
  std::map<std::string, float> run_gatherings{};  ///< as the stack's
  std::string layout{};                           ///< a key of `Catalogue::layouts`, or empty
  bool has_chosen_layout = false;                 ///< and not a default one
  std::size_t first_overlay = max_layers;         ///< the first of `names` that an overlay or a typed step added

  std::string own_name(const std::string& name) const { return aliases.contains(name) ? aliases.at(name) : name; }
};

struct PlanningContext {
  Catalogue& catalogue;
  const Climate& climate;
  double pattern_size_m;
  double detail_scale;
  int seed;
};

/// With the layers of a stack that is grown further, or of an empty one.
LayerPlan stored_plan(const Stack& stack, const Catalogue& catalogue);

/// A stored family, with those of its zones whose layers the plan has.
PlannedMarks stored_marks(const MarkFamily& family, const LayerPlan& plan);

/// Lets a step's operator add its layers to the plan. A step that `resumes` has run before, on the map that is grown
/// further, and goes on with the layers that it made then.
void plan_step(Step& step, bool resumes, const PlanningContext& context, LayerPlan& plan, ExpressionGraph& graph);

}  // namespace patina
