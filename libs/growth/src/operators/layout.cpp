#include "operator.h"
#include "patina/core/text.h"
#include "patina/patterns/piece_layout.h"

namespace patina {
namespace {

struct LayOut : Operator {
  std::string pattern;
  bool is_default = false;
  std::optional<Length> length;
  std::optional<Length> width;

  void declare(Parameters& p) override {
    p.add("pattern", pattern, "a preset layout or a file, or none").required();
    p.add("default", is_default, "it keeps to large flat faces with no texture, and gives way to any other layout");
    p.add("length", length, "of a piece with its joint, in place of the pattern's").range(0.005, 1000);
    p.add("width", width, "and of a course").range(0.005, 1000);
  }

  void plan(Planner& planner) override {
    if (lower_case(trim(pattern)) == "none") return planner.lay_out("", "", is_default);
    PieceLayout layout = piece_layout_from(planner.preset("layout", pattern));
    layout.is_default = is_default;
    layout.length = length.value_or(layout.length);
    layout.width = width.value_or(layout.width);
    const std::string resolved = piece_layout_toml(layout);
    piece_layout_from(parse_toml(resolved, pattern));  // the pieces may now be too small for their joints
    planner.lay_out(lower_case(std::filesystem::path(trim(pattern)).stem().string()), resolved, is_default);
  }

  void apply(const Pass& /*pass*/) override {}
};

}  // namespace

std::unique_ptr<Operator> make_layout() {
  return std::make_unique<LayOut>();
}

}  // namespace patina
