#include "expression/builtins.h"
#include "material_list.h"
#include "patina/recipe/step_text.h"

namespace patina {
namespace {

template <class Read>
NodeId of_strata(const Call& call, const std::string& key, Read read) {
  auto kernel = [read](const Block& block) {
    for (std::size_t i = 0; i < block.count; ++i) block.out[i] = read(*block.moment.strata, block.first + i);
  };
  return call.graph.add({.key = key,
                         .prepare = [kernel](Region& /*region*/) { return kernel; },
                         .dimension = Dimension::micrometres,
                         .varies = true});
}

NodeId add_bare(const Call& call) {
  if (!call.scope.has_barrier) return call.graph.constant(1);
  const auto kernel = [](const Block& block) {
    vectorised([&] {
      for (std::size_t i = 0; i < block.count; i += lane_count) {
        const std::size_t count = std::min(lane_count, block.count - i);
        SiteRun{i, count}.write(block.moment.strata->openness({block.first + i, count}), {block.out, block.count});
      }
    });
  };
  return call.graph.add({.key = "bare",
                         .prepare = [kernel](Region& /*region*/) { return kernel; },
                         .varies = true,
                         .follows_marks = true});
}

/// The process's own step of that name, else the recipe's, else one within a process.
FamilyId family_named(const Call& call) {
  std::vector<std::string> names;
  for (const PlannedMarks& marks : call.scope.marks) names.push_back(expression_name(marks.step_name));
  const std::string name = expression_name(call.text);
  auto found = std::ranges::find(names, call.process + name);
  if (found == names.end()) found = std::ranges::find(names, name);
  if (found == names.end())
    found = std::ranges::find_if(names, [&](const std::string& other) { return other.ends_with("." + name); });
  if (found == names.end()) throw Error(unknown_name("step of marks", call.text, names));
  return found - names.begin();
}

NodeId add_marked(const Call& call) {
  const FamilyId family = family_named(call);
  const auto kernel = [family](const Block& block) {
    const RegionMarks::Field& field = block.moment.marks->field(family);
    const std::vector<float>& doses = block.moment.strata->doses[family];
    field.cover(block.first, std::span(doses).subspan(block.first, block.count), {}, block.out);
  };
  return call.graph.add({.key = fmt::format("marked {}", family),
                         .prepare = [kernel](Region& /*region*/) { return kernel; },
                         .varies = true,
                         .follows_marks = true});
}

MaterialList materials_of(const Call& call) {
  return MaterialList(call.text).checked(call.scope.stacks, call.scope.layer_materials);
}

NodeId add_layers_of(const Call& call) {
  const std::vector<LayerId> layers = materials_of(call).among(call.scope.layers, call.scope.layer_materials);
  if (layers.empty()) return call.graph.constant(0, Dimension::micrometres);
  return of_strata(call, "layers of " + call.text, [layers](const Strata& strata, std::size_t site) {
    float sum_um = 0;
    for (const LayerId layer : layers) sum_um += strata.thickness_um[layer][site];
    return sum_um;
  });
}

NodeId add_base_is(const Call& call) {
  return call.graph.constant(materials_of(call).has(call.scope.base) ? 1 : 0);
}

}  // namespace

std::vector<Builtin> state_builtins() {
  return {
      {"thickness", "", "of all layers together, in micrometres; a layer's name gives its own, with _ for -",
       [](const Call& call) {
         return of_strata(call, "thickness", [](const Strata& strata, std::size_t i) { return strata.height(i); });
       }},
      {"loss", "", "the base lost, in micrometres",
       [](const Call& call) {
         return of_strata(call, "loss", [](const Strata& strata, std::size_t i) { return strata.loss_um[i]; });
       }},
      {"bare", "", "the share of the base that no coat shields", add_bare},
      {"marked", "'name'", "the share of the surface that the marks of a step cover", add_marked},
      {"layers_of", "'materials'", "the thickness of all the layers of those materials, which is 0 if there are none",
       add_layers_of},
      {"base_is", "'materials'", "1 if the base is one of those materials, else 0", add_base_is},
  };
}

}  // namespace patina
