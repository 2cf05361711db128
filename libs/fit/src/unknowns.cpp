#include "unknowns.h"

#include "patina/core/parameter_key.h"
#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "patina/optics/recolour.h"

namespace patina {
namespace {

/// The whole range of a colour's channel, as a variable.
constexpr double channel_span = 4;

double channel_variable(float linear) {
  return channel_span * std::round(255 * srgb_from_linear(saturate(linear))) / 255;
}

/// Of a colour, or of a material that is a preset or has been given one.
std::optional<V3f> colour_of(const RecipeParameter& parameter, Journal& journal) {
  if (parameter.type == ParameterType::colour) return parse<Colour>(parameter.value).rgb;
  if (parameter.type != ParameterType::material) return std::nullopt;
  const MaterialName name(parameter.value);
  if (name.colour) return name.colour->rgb;
  return is_path(name.plain) ? std::nullopt : std::optional(own_colour(load_material(name.plain, journal)));
}

}  // namespace

Settings held_parameters(const FitJob& job) {
  Settings held;
  for (const std::string& setting : job.growth.settings) {
    held[parameter_key(setting.substr(0, setting.find('=')))] = setting.substr(setting.find('=') + 1);
  }
  return held;
}

Unknowns::Unknowns(const FitJob& job, const Growth& growth, Journal& journal) : fixed_years_(growth.default_years()) {
  const Settings held = held_parameters(job);
  for (const RecipeParameter& parameter : growth.parameters()) {
    if (held.contains(parameter.name)) continue;
    if (const std::optional<V3f> colour = colour_of(parameter, journal)) colours_.emplace_back(parameter.name, *colour);
    if (parameter.type == ParameterType::material) materials_.insert(parameter.name);
    if (parameter.type == ParameterType::number || parameter.type == ParameterType::length) add_amount(parameter);
  }
  const AgeRange ages = job.years.value_or(AgeRange{0, 8 * fixed_years_});
  const double oldest = std::min(ages.to, max_years);
  if (ages.from > oldest) fail_usage("--years: a range goes from the younger age to the older, as 20:150 does");
  fixed_years_ = std::clamp(fixed_years_, ages.from, oldest);
  has_free_age_ = oldest > ages.from;
  if (has_free_age_) amounts_.push_back({"", "", fixed_years_, ages.from, oldest, std::max(fixed_years_ / 20, 0.01)});
}

void Unknowns::add_amount(const RecipeParameter& parameter) {
  const bool is_length = parameter.type == ParameterType::length;
  // A default that is an expression or a share of the model's size has no one value to start from.
  double usual = 1;
  try {
    usual = is_length ? parse<Length>(parameter.value).metres : parse<double>(parameter.value);
  } catch (const Error&) {
    if (is_length || !parameter.range) return;
  }
  if (!parameter.range && usual <= 0) return;
  const double scale = is_length ? 1e6 : 1;
  const auto [lowest, highest] = parameter.range.value_or(std::pair(0.0, 10 * usual));
  usual = std::clamp(usual, lowest, highest);
  const double knee = usual > lowest ? (usual - lowest) / 8 : (highest - lowest) / 20;
  amounts_.push_back(
      {parameter.name, is_length ? "um" : "", usual * scale, lowest * scale, highest * scale, (knee - lowest) * scale});
}

SquaresProblem Unknowns::problem() const {
  SquaresProblem problem;
  const auto add = [&](double usual, double lowest, double highest) {
    problem.usual.push_back(usual);
    problem.lowest.push_back(lowest);
    problem.highest.push_back(highest);
  };
  for (const auto& colour : colours_) {
    for (int c = 0; c < 3; ++c) add(channel_variable(colour.second[c]), 0, channel_span);
  }
  for (const Amount& amount : amounts_)
    add(amount.variable(amount.usual), amount.variable(amount.lowest), amount.variable(amount.highest));
  return problem;
}

Guess Unknowns::guess_at(SearchPoint& point) const {
  Guess guess{fixed_years_, {}};
  auto variable = point.begin();
  for (const auto& [name, usual] : colours_) {
    V3f rgb;
    for (int c = 0; c < 3; ++c, ++variable) {
      *variable = std::round(*variable / channel_span * 255) / 255 * channel_span;
      rgb[c] = linear_from_srgb(static_cast<float>(*variable / channel_span));
    }
    if (hex_from_rgb(rgb) != hex_from_rgb(usual)) guess.parameters[name] = hex_from_rgb(rgb);
  }
  for (const Amount& amount : amounts_) {
    double value = std::exp(*variable) - amount.offset;
    if (std::abs(value) < 1e-3 * std::abs(amount.offset)) value = 0;
    value = std::clamp(parse<double>(fmt::format("{:.3g}", value)), amount.lowest, amount.highest);
    *variable++ = amount.variable(value);
    if (amount.name.empty()) {
      guess.years = value;
    } else if (value != amount.usual) {
      guess.parameters[amount.name] = fmt::format("{:g}{}", value, amount.unit);
    }
  }
  return guess;
}

void Unknowns::give_paints(SearchPoint& point, const std::set<std::string>& names, const V3f& rgb) const {
  for (std::size_t i = 0; i < colours_.size(); ++i) {
    if (!names.contains(colours_[i].first) && !materials_.contains(colours_[i].first)) continue;
    for (int c = 0; c < 3; ++c) point[3 * i + c] = channel_variable(rgb[c]);
  }
}

std::vector<SearchPoint> Unknowns::at_rising_ages(const SearchPoint& point, int steps) const {
  const SquaresProblem bounds = problem();
  std::vector<SearchPoint> points(has_free_age_ ? steps + 1 : 1, point);
  for (int step = 0; has_free_age_ && step <= steps; ++step)
    points[step].back() = std::lerp(bounds.lowest.back(), bounds.highest.back(), static_cast<double>(step) / steps);
  return points;
}

}  // namespace patina
