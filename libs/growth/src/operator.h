#pragma once

#include <memory>

#include "patina/core/parallel.h"
#include "patina/core/toml.h"
#include "patina/weather/climate.h"
#include "region_marks.h"
#include "step_cells.h"
#include "water.h"

namespace patina {

inline constexpr double max_thickness_um = 1e5;

/// An expression. A type for `Parameters`.
struct Formula {
  std::string text;
};

// clang-format off
inline void parse_value(std::string_view text, Formula& value) { value.text = text; }
inline std::string format_value(const Formula& value) { return value.text; }
inline std::string value_hint(const Formula& /*value*/) { return "EXPR"; }
// clang-format on

/// The layer that a step adds to.
struct LayerChoice {
  std::string name;
  std::optional<std::string> material{};

  void declare(Parameters& p) {
    p.add("layer", name, "the layer's name, which is also its material unless that is given").required();
    p.add("material", material, "what the layer is made of: a preset or a file");
  }
};

/// What an operator may ask before anything has grown. `key` is the parameter to blame for a mistake.
class Planner {
 public:
  virtual ~Planner() = default;

  /// The top layer if it has this name, else a new one over it.
  virtual LayerId on_top(const LayerChoice& layer, std::string_view key = "layer") = 0;
  /// The layer of this name, buried or not, else a new one on top.
  virtual LayerId anywhere(const LayerChoice& layer, std::string_view key = "layer") = 0;
  /// The layer of this name, else a new one just over `under`, or against the base if that is empty.
  virtual LayerId over(std::optional<LayerId> under, const LayerChoice& layer, std::string_view key) = 0;
  /// The layer of this name, else a new one just under `above`.
  virtual LayerId under(LayerId above, const LayerChoice& layer) = 0;
  /// Gives the family its name and its key, and the zones the names of their layers.
  virtual FamilyId add_marks(PlannedMarks marks) = 0;
  /// Gives the parts a layout, as TOML, or none if that is empty. A default one gives way to any other.
  virtual void lay_out(const std::string& name, const std::string& resolved, bool is_default) = 0;
  /// Say that the step puts a matter into the water, or takes it out. They return its name as `Water` takes it.
  virtual std::string releases(const std::string& matter) = 0;
  virtual std::string settles(const std::string& matter) = 0;
  /// Says that within a texel the layer lies by the runs of water: see `run_factor`.
  virtual void follows_runs(LayerId layer, float gathering) = 0;
  /// The real metres that one of the model's stands for.
  virtual double detail_scale() const = 0;
  /// A layer that an earlier step made. It is 0 thick on parts that don't have it.
  virtual LayerId existing(const std::string& name, std::string_view key = "layer") = 0;

  /// Says that a key lists materials, which must each be a preset or be in the map.
  virtual void lists_materials(std::string_view key, const std::string& names) = 0;
  /// Says that the operator reads these channels of the surface map as it is applied.
  virtual void reads(std::initializer_list<const char*> channels) = 0;
  virtual float metres(PatternLength length) const = 0;
  /// The base's material, or empty.
  virtual const std::string& base() const = 0;
  virtual const Climate& climate() const = 0;
  /// A preset of some kind, or a file beside the step's recipe. It becomes one of the map's inputs.
  virtual TomlNode preset(std::string_view kind, const std::string& name) = 0;
};

/// How far one application takes a step. Its progress runs from 0 to 1 at an instant or over a span with an end, and
/// counts years over a span with none.
struct Stride {
  float from = 0;
  float to = 1;
  float years = 0;
  bool has_end = true;
  double age = 0;  ///< in its middle

  bool is_instant() const { return years == 0; }
  /// The share of the step's amount that falls in this stride.
  float dose() const { return to - from; }
  /// For a step that works towards a goal: the share of the way still left that this stride covers.
  float share(float where) const {
    if (!has_end) return -std::expm1(-where * dose());
    const float reach = std::min(where, 1.0F);
    return reach * from < 1 ? saturate(reach * dose() / (1 - reach * from)) : 1;
  }
};

/// What a steady loss takes from a thickness that other steps have brought from `earlier` to `now`, over a stride in
/// which it leaves a share exp(-folds). What came during the stride has been there for only a part of it; without
/// that, a balance of growth and loss would pulse with the length of the strides.
inline float steady_loss(float earlier, float now, float folds) {
  const float old = std::min(earlier, now);
  if (folds < 1e-3F) return (old + now) / 2 * folds;
  const float share = 1 - std::exp(-folds);
  return std::min(now, old * share + (now - old) * (1 - share / folds));
}

/// One application of a step to a region.
struct Pass {
  Strata& strata;
  Region& region;
  const RegionMarks& marks;
  Water& water;
  Stride stride;
  const Field& where;
  /// The values of the step's expressions, by parameter.
  const std::map<std::string, Field>& fields;
  bool fields_vary = false;  ///< from one pass to another, not counting `where`
  std::function<const StepCells&()> cells;

  const Field& field(const std::string& name) const { return fields.at(name); }

  /// Calls `body(site, where)` in parallel for each site at which `where` is above 0.
  template <class Body>
  void for_each_site(const Body& body) const {
    const auto visit = [&](std::size_t site) {
      if (where[site] > 0) body(site, where[site]);
    };
    parallel_for(region.size(), visit, 16384);
  }
};

/// One step's operator on one region. It is declared, planned and then applied any number of times.
class Operator {
 public:
  virtual ~Operator() = default;

  virtual void declare(Parameters& p) = 0;
  /// Whether it works through the years even if the step gives no span.
  virtual bool takes_time() const { return false; }
  /// Whether a longer stride costs it more, so that frames should not each go back to the start of its span.
  virtual bool is_iterative() const { return false; }
  /// Whether it advances before the other spans, which then see how its marks have grown within the stride.
  virtual bool goes_first() const { return false; }
  /// Whether the steps that are `afresh` start again after it.
  virtual bool renews() const { return false; }
  virtual void plan(Planner& /*planner*/) {}
  /// Tells it of one of its expressions that is the same everywhere and at every age.
  virtual void learn_constant(const std::string& /*key*/, double /*value*/) {}
  /// Sees the layers when the step's expressions do. A choice that would flip as other steps change them within a
  /// stride must be made from these, or the result would jump with age.
  virtual void observe(const Strata& /*strata*/) {}
  virtual void apply(const Pass& pass) = 0;
  /// Whether it keeps `Strata::washed_um`.
  virtual bool washes_base() const { return false; }
  /// Adds what reports should know of it, at an age, to the map's parameters.
  virtual void record(Settings& /*parameters*/, double /*years*/) const {}
};

struct OperatorKind {
  std::string name;
  std::string help;
  std::unique_ptr<Operator> (*make)();
};

const std::vector<OperatorKind>& operator_kinds();

}  // namespace patina
