#include "strokes.h"

#include "patina/core/random.h"
#include "patina/core/text.h"
#include "patina/maps/state_channels.h"

namespace patina {
namespace {

constexpr std::size_t most_stroke_sets = 32;

/// The step of marks that goes through most coats, and of those the one that does most besides. Null if none does.
const StepText* deepest_wound(std::span<const Step> steps) {
  const auto depth = [](const Step& step) {
    const auto coats = step.text.values.find("removes");
    return coats == step.text.values.end() ? std::pair<std::size_t, std::size_t>(0, 0)
                                           : std::pair(split(coats->second.text, ",").size(), step.text.values.size());
  };
  const auto deepest = std::ranges::max_element(steps, {}, depth);
  return deepest != steps.end() && depth(*deepest).first > 0 ? &deepest->text : nullptr;
}

/// The steps of one set, as if they were typed.
class StrokeSteps {
 public:
  using Keys = std::vector<std::pair<std::string, std::string>>;

  StrokeSteps(const StrokeSet& set, const StepText* wound, std::vector<Step>& steps)
      : kind_(set.kind), age_(fmt::format("{}", set.years)), wound_(wound), steps_(steps) {}

  void add(const std::string& field, const std::string& stain) {
    const std::string damp = " * (0.2 + 0.8 * min(raininess, 1))";
    if (kind_ == StrokeKind::leak) {
      add_step("accrue", {{"name", "leak"},
                          {"layer", "leak"},
                          {"material", stain},
                          {"lifetime", "2"},
                          {"rate", stain == "soot" ? "1.2um" : "0.7um"},
                          {"during", age_ + ":"},
                          {"where", field}});
      if (wound_ != nullptr) add_marks({{"during", age_ + ":"}, {"where", "0.1 * " + field + "^2" + damp}});
    } else if (wound_ != nullptr) {
      add_marks({{"at", age_}, {"where", "7 * " + field + " + 0.1 * " + field + "_fringe"}});
      add_marks({{"during", age_ + ":"}, {"where", field + "_fringe" + damp}});
    } else if (kind_ != StrokeKind::dent) {
      add_step("polish", {{"name", "scrape"}, {"at", age_}, {"finish", "0.3"}, {"where", "2 * " + field}});
      add_marks({{"at", age_}, {"depth", "100um"}, {"where", "7 * " + field}});
    }
  }

 private:
  void add_step(const std::string& op, const Keys& keys, std::map<std::string, SourceText> values = {}) {
    for (const auto& [key, value] : keys) values[key] = {value, "--strokes"};
    steps_.push_back(parse_step({{op, "--strokes"}, std::move(values)}, {}));
  }

  /// They all have one name and one law, and so make one family.
  void add_marks(Keys keys) {
    std::map<std::string, SourceText> copied;
    for (const char* key : {"removes", "holds", "clears", "layer", "material", "thickness", "halo", "halo-thickness"}) {
      if (wound_ != nullptr && wound_->values.contains(key)) copied[key] = wound_->values.at(key);
    }
    keys.insert(keys.end(), {{"name", "strokes"},
                             {"kind", "chip"},
                             {"smallest", "0.5mm"},
                             {"largest", "5mm"},
                             {"cover", "1"},
                             {"within", "7"},
                             {"power", "1.4"}});
    add_step("marks", keys, std::move(copied));
  }

  StrokeKind kind_;
  std::string age_;
  const StepText* wound_;
  std::vector<Step>& steps_;
};

std::string stroke_field_name(std::size_t set) {
  return fmt::format("stroke_{}", set + 1);
}

}  // namespace

Strokes::Strokes(const std::filesystem::path& file, const ThicknessHeader& start, Inputs& inputs)
    : journal_(inputs.journal()), seed_(start.seed), start_years_(start.step_count > 0 ? start.years : -1) {
  // What happens at the very age of a map has happened already.
  const double unstated_years = start.years > 0 ? start.years + 0.001 : 0;
  for (Stroke& stroke : read_strokes(file, inputs)) {
    const double years = stroke.years.value_or(unstated_years);
    auto set = std::ranges::find_if(
        sets_, [&](const StrokeSet& each) { return each.kind == stroke.kind && each.years == years; });
    if (set == sets_.end()) set = sets_.insert(set, {stroke.kind, years});
    set->strokes.push_back(std::move(stroke));
    if (sets_.size() > most_stroke_sets)
      fail("{}: the limit is {} pairs of a kind and an age; give more strokes one age", file.string(),
           most_stroke_sets);
  }
}

std::vector<Step> Strokes::steps_after(std::span<const Step> own, const std::string& stain) const {
  std::vector<Step> steps;
  for (std::size_t i = 0; i < sets_.size(); ++i)
    StrokeSteps(sets_[i], deepest_wound(own), steps).add(stroke_field_name(i), stain);
  for (Step& step : steps) step.key = random_bits(seed_, name_key(step.text.name()));
  return steps;
}

void Strokes::bind(Compiler& compiler) const {
  ExpressionGraph& graph = compiler.graph();
  graph.vectors("position");
  graph.vectors("normal");
  const auto bind_field = [&](const std::string& name, const std::vector<float>& values) {
    compiler.bind(name, [&graph, name, &values] {
      return add_surface_field(graph, name, [&values](const SurfaceMap& /*surface*/) { return std::span(values); });
    });
  };
  for (std::size_t i = 0; i < sets_.size(); ++i) {
    bind_field(stroke_field_name(i), sets_[i].core);
    bind_field(stroke_field_name(i) + "_fringe", sets_[i].fringe);
  }
}

void Strokes::draw(const SurfaceMap& surface) {
  std::vector<std::string> counts;
  for (const StrokeSet& set : sets_)
    counts.push_back(fmt::format("{} of {} at {:.4g} years", set.strokes.size(), name_of(set.kind), set.years));
  journal_.notice("strokes: " + join(counts, ", "));
  draw_strokes(sets_, surface, seed_, journal_);
}

void Strokes::add_dents(ThicknessMap& map) const {
  for (const StrokeSet& set : sets_) {
    for (int axis = 0; axis < 3 && set.kind == StrokeKind::dent; ++axis) {
      std::vector<float>& tilts = map.state[tilt_channels[axis]];
      tilts.resize(map.layout->site_count());
      if (set.years <= start_years_ || set.years > map.header.years) continue;
      for (const auto& [site, tilt] : set.tilts) tilts[site] += tilt[axis];
    }
  }
}

}  // namespace patina
