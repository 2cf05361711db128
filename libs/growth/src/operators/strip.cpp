#include "material_list.h"
#include "operator.h"

namespace patina {
namespace {

struct Strip : Operator {
  std::optional<std::string> materials;
  bool is_renewal = false;

  void declare(Parameters& p) override {
    p.add("materials", materials, "the layers of these materials go, buried or not; without it, all layers do")
        .shown_as("A,B,...");
    p.add("renews", is_renewal, "the steps that are marked 'afresh' then start again");
  }

  bool renews() const override { return is_renewal; }

  void plan(Planner& planner) override { planner.lists_materials("materials", materials.value_or("")); }

  void apply(const Pass& pass) override {
    Strata& strata = pass.strata;
    const MaterialList wanted(materials.value_or(""));
    const auto goes = [&](LayerId layer) { return !materials || wanted.has(strata.materials[layer]); };
    std::vector<std::vector<float>*> channels;
    for (const LayerId layer : strata.order) {
      if (goes(layer)) channels.push_back(&strata.thickness_um[layer]);
    }
    // Marks go with their layers, but pits stay.
    for (FamilyId family = 0; family < strata.doses.size(); ++family) {
      const std::vector<std::optional<LayerId>>& layers = pass.marks.field(family).planned.layers;
      const auto stays = [&](const std::optional<LayerId>& layer) {
        return layer ? !goes(*layer) : materials.has_value();
      };
      const auto is_layer = [](const std::optional<LayerId>& layer) { return layer.has_value(); };
      if (std::ranges::none_of(layers, stays) && std::ranges::any_of(layers, is_layer))
        channels.push_back(&strata.doses[family]);
    }
    pass.for_each_site([&](std::size_t site, float where) {
      const float kept = 1 - pass.stride.share(where);
      for (std::vector<float>* channel : channels) (*channel)[site] *= kept;
    });
    if (!materials || is_renewal) pass.marks.restore(strata);
  }
};

}  // namespace

std::unique_ptr<Operator> make_strip() {
  return std::make_unique<Strip>();
}

}  // namespace patina
