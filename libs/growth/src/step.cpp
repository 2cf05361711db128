#include "step.h"

#include "patina/core/files.h"
#include "patina/core/text.h"

namespace patina {
namespace {

std::unique_ptr<Operator> make_operator(const SourceText& name) {
  std::vector<std::string> names;
  for (const OperatorKind& kind : operator_kinds()) {
    if (kind.name == lower_case(trim(name.text))) return kind.make();
    names.push_back(kind.name);
  }
  name.reject(unknown_name("operator", name.text, names));
}

void check_timing(const Step& step) {
  const StepOptions& options = step.options;
  if (options.at && options.during) step.text.place_of("at").reject("a step has either 'at' or 'during', and not both");
  if (options.during && options.during->to <= options.during->from) {
    step.text.place_of("during").reject("a span must end after it starts, as 5:30 does, or have no end, as 5:");
  }
}

/// The step as it would be typed, with every value resolved.
std::string history_line(const std::string& op, const Parameters& parameters) {
  std::string line = lower_case(trim(op));
  for (const auto& [name, value] : parameters.resolved()) {
    const bool is_plain = value.find_first_of(" \t\n*()<>|&!?$") == std::string::npos && !value.starts_with('#');
    const bool is_file = name != "where" && extension_of(value).starts_with(".toml");
    const std::string shown =
        is_file ? std::filesystem::path(value).filename().string() : join(split(value, "\n"), " ");
    line += fmt::format(" --{0} {1}{2}{1}", name, is_plain ? "" : "'", shown);
  }
  return line;
}

}  // namespace

void StepOptions::declare(Parameters& p) {
  p.add("where", where, "scales the step at each point; it is never taken below 0");
  p.add("during", during,
        "spreads the step over these years, such as 5:30; with no end, as in 5:, its amount is a year's");
  p.add("at", at, "makes the step happen at once, at this age").range(0, max_years);
  p.add("every", every, "repeats it at once at this interval, from 'at' on or through 'during'").range(0.01, max_years);
  p.add("afresh", afresh, "it starts again whenever a strip step renews the surface").incidental();
  p.add("granularity", granularity, "works on cells of this size, the same at any resolution, and not on texels")
      .range(0, 1e6)
      .formerly("grain");
  p.add("name", name, "keys the step's random numbers, and lets another recipe change it");
}

std::optional<AgeRange> Step::span() const {
  if (options.at || options.every) return std::nullopt;
  if (!options.during && op->takes_time()) return AgeRange{0, INFINITY};
  return options.during;
}

std::optional<double> Step::next_event(double after) const {
  if (!options.every) return options.at && options.at->years > after ? std::optional(options.at->years) : std::nullopt;
  const double interval = options.every->years;
  const AgeRange range = options.during.value_or(AgeRange{options.at.value_or(Age{interval}).years, INFINITY});
  double count = std::max(0.0, std::floor((after - range.from) / interval));
  while (range.from + count * interval <= after) ++count;
  const double age = range.from + count * interval;
  return age <= range.to ? std::optional(age) : std::nullopt;
}

std::optional<double> Step::last_event(double years) const {
  const std::optional<double> first = next_event(-1);
  if (!first || *first > years) return std::nullopt;
  if (!options.every) return first;
  const double end = std::min(years, options.during.value_or(AgeRange{0, INFINITY}).to);
  double last = next_event(std::max(end - 1.5 * options.every->years, -1.0)).value_or(*first);
  while (next_event(last).value_or(INFINITY) <= years) last = next_event(last).value_or(last);
  return last;
}

bool Step::is_over_by(double years) const {
  return is_timed() && !options.afresh && span().value_or(AgeRange{}).to <= years && !next_event(years);
}

void Step::check_repeats(double years) const {
  constexpr double max_repeats = 1000;
  const std::optional<double> first = next_event(-1);
  if (!options.every || !first) return;
  if (next_event(*first + (max_repeats - 0.5) * options.every->years).value_or(INFINITY) <= years) {
    text.place_of("every").reject(fmt::format("the step would pass the limit of {} repeats", max_repeats));
  }
}

Step parse_step(const StepText& text, const NamedTexts& parameters) {
  Step step{text, {}, make_operator(text.op), "", {}};
  Parameters declared;
  step.op->declare(declared);
  step.options.declare(declared);
  for (auto& [name, typed] : step.text.values) {
    Parameter* parameter = declared.find(name);
    if (parameter != nullptr && parameter->hint != value_hint(Formula{})) typed = substitute(typed, parameters);
    // A flag's origin has its name already.
    typed.blame([&, &key = name, &value = typed] {
      value.is_flag&& parameter != nullptr ? parameter->set(value.text) : declared.set(key, value.text);
    });
  }
  text.op.blame([&] { declared.check_required(); });
  check_timing(step);

  for (const Parameter& parameter : declared.list()) {
    if (parameter.hint != value_hint(Formula{})) continue;
    SourceText& formula = step.formulas[parameter.name] = text.place_of(parameter.name);
    formula.text = parameter.texts().front();
  }
  step.line = history_line(text.op.text, declared);
  return step;
}

}  // namespace patina
