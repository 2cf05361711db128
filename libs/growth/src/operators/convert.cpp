#include "operator.h"

namespace patina {
namespace {

struct Convert : Operator {
  std::string source_name;
  LayerChoice product;
  std::optional<Thickness> thickness;
  double expansion = 1;
  LayerId source = 0;
  LayerId target = 0;

  void declare(Parameters& p) override {
    p.add("layer", source_name, "the layer that is used up").required();
    p.add("into", product.name, "the layer that it becomes; a new one lies just over it").required();
    p.add("material", product.material, "what that layer is made of: a preset or a file");
    p.add("thickness", thickness, "how much is used up; without it, all").range(0, max_thickness_um);
    p.add("expansion", expansion, "the thickness made from each micrometre").range(0, 100);
  }

  void plan(Planner& planner) override {
    source = planner.existing(source_name);
    target = planner.over(source, product, "into");
    if (source == target) fail("'{}' can't be turned into itself", source_name);
  }

  void apply(const Pass& pass) override {
    pass.for_each_site([&](std::size_t site, float where) {
      float& left = pass.strata.thickness_um[source][site];
      const float wanted = thickness ? static_cast<float>(thickness->micrometres) * pass.stride.dose() * where
                                     : left * pass.stride.share(where);
      const float used = std::min(left, wanted);
      left -= used;
      pass.strata.add(target, site, used * static_cast<float>(expansion));
    });
  }
};

}  // namespace

std::unique_ptr<Operator> make_convert() {
  return std::make_unique<Convert>();
}

}  // namespace patina
