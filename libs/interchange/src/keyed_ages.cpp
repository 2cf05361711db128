#include "keyed_ages.h"

#include "age_survey.h"
#include "patina/core/memory.h"
#include "patina/mesh/tiling.h"
#include "tiling_textures.h"

namespace patina {
namespace {

/// The ages that the survey leaves out, and the keys' few bits, add about a tenth to these.
constexpr KeyError tolerated_error{1.7F, 2.55F};
/// The mean ΔE from one surveyed age to the next, which decides how finely an edge's advance is timed.
constexpr float wanted_step = 3;
constexpr double fewest_steps = 12;
/// For the maps of the ages since the last key.
constexpr double held_bytes = 400e6;

std::size_t most_held_ages(const ThicknessMap& map) {
  // Shading about doubles a map.
  const double bytes = 8.0 * static_cast<double>(map.loss_um.size() * (2 + map.layers.size() + map.state.size()));
  return static_cast<std::size_t>(std::clamp(held_bytes / bytes, 5.0, 33.0));
}

class KeyFitter {
 public:
  KeyFitter(ExportModel& model, const AgeSeries& series)
      : model_(model), series_(series), survey_(model.textured(), model.tiles()) {
    keyed_.changed_parts.resize(model.mesh.parts.size());
  }

  KeyedAges fit() && {
    hold(0);
    add_key(0);
    for (std::size_t age = 0; age + 1 < series_.ages.size();) {
      age = next_age(age);
      hold(age);
      const double done = (series_.ages[age].years - series_.ages.front().years) / span_years();
      if (held_.size() > 2 && may_add_key(done) && is_too_far_off()) add_key(held_.size() - 2);
      if (held_.size() > most_held_ages(held_.back()->layers)) drop_least_change();
      model_.journal.progress("keying ages", std::min(done, 0.99));
    }
    add_key(held_.size() - 1);
    model_.journal.progress("keying ages", 1);
    if (worst_error_ > 1.2F * tolerated_error.worst) {
      model_.journal.warn(
          fmt::format("this life changes too often for {} keys, so some ages are off by a mean "
                      "difference of {:.1f} in CIE 1976; give a shorter range of years",
                      max_age_keys, worst_error_));
    }
    keyed_.tiles = model_.tiles();
    if (is_tiling(model_.surface.header.parameters)) keyed_.tiles[0] = wrap_keys(keyed_.keys, keyed_.tiles[0]);
    keyed_.last = std::move(held_.back());
    return std::move(keyed_);
  }

 private:
  double span_years() const { return series_.ages.back().years - series_.ages.front().years; }

  /// A life that would need more keys than there may be gets them evenly, and not all in its youth.
  bool may_add_key(double share_done) const {
    constexpr double spare = 10;
    return static_cast<double>(keyed_.keys.size()) < spare + (max_age_keys - 2 - spare) * share_done;
  }

  /// If the newest age were the next key.
  bool is_too_far_off() const {
    const KeyError error = survey_.error(interval(held_.size() - 1));
    return error.mean > tolerated_error.mean || error.worst > tolerated_error.worst;
  }

  void hold(std::size_t age) {
    ShadedAge& shaded = *held_.emplace_back(std::make_unique<ShadedAge>(model_, series_.layers(age)));
    shaded.surveyed = survey_.add(series_.ages[age].years, shaded.baker);
  }

  /// At the pace of the last step, the look will have changed by `wanted_step` at that age.
  std::size_t next_age(std::size_t age) const {
    const std::size_t last = held_.back()->surveyed;
    double step_years = 0;
    if (last > 0) {
      const double growth = wanted_step / std::max(survey_.difference(last - 1, last), wanted_step / 4);
      step_years = std::min(growth * (survey_.years(last) - survey_.years(last - 1)), span_years() / fewest_steps);
    }
    const std::vector<SeriesAge>& ages = series_.ages;
    std::size_t next = age + 1;
    while (next + 1 < ages.size() && !ages[next].is_required && ages[next + 1].years <= ages[age].years + step_years)
      ++next;
    return next;
  }

  std::vector<std::size_t> interval(std::size_t last_held) const {
    std::vector<std::size_t> ages;
    for (std::size_t i = 0; i <= last_held; ++i) ages.push_back(held_[i]->surveyed);
    return ages;
  }

  /// The last but one stays, since it may be the next key.
  void drop_least_change() {
    std::vector<float> changes;
    for (std::size_t i = 1; i + 2 < held_.size(); ++i)
      changes.push_back(survey_.difference(held_[i - 1]->surveyed, held_[i + 1]->surveyed));
    held_.erase(held_.begin() + 1 + (std::ranges::min_element(changes) - changes.begin()));
  }

  void add_key(std::size_t held) {
    double texels = 0;
    for (const Tile& tile : model_.tiles()) texels += static_cast<double>(tile.texel_count());
    require_memory(
        1.5 * sizeof(KeyTexel) * texels * static_cast<double>(std::max<std::size_t>(keyed_.keys.size() + 1, 4)),
        "an asset of every age", "lower --texture-size");

    const std::vector<std::size_t> ages = interval(held);
    KeyInterval between{{}, {}, {0.5F, 1.0F / 3}};
    for (std::size_t i = 0; i <= held; ++i) between.bakers.push_back(&held_[i]->baker);
    if (held > 0) {
      between.times = survey_.times(ages);
      between.usual = survey_.usual_timing(ages);
      worst_error_ = std::max(worst_error_, survey_.error(ages).worst);
    }
    keyed_.keys.push_back(
        shade_key(model_.textured(), model_.tiles(), between, held > 0 ? &keyed_.keys.back() : nullptr));
    keyed_.years.push_back(survey_.years(ages.back()));
    const std::vector<bool> changed = changed_parts(model_.surface, held_[held]->layers);
    for (std::size_t part = 0; part < changed.size(); ++part) {
      if (changed[part]) keyed_.changed_parts[part] = true;
    }
    held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(held));
  }

  ExportModel& model_;
  const AgeSeries& series_;
  AgeSurvey survey_;
  std::vector<std::unique_ptr<ShadedAge>> held_;  ///< from the last key on
  KeyedAges keyed_;
  float worst_error_ = 0;
};

}  // namespace

KeyedAges fit_keys(ExportModel& model, const AgeSeries& series) {
  return KeyFitter(model, series).fit();
}

}  // namespace patina
