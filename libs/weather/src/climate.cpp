#include "patina/weather/climate.h"

#include <set>

#include "patina/core/files.h"
#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "patina/core/toml.h"
#include "patina/weather/weather_file.h"

namespace patina {
namespace {

constexpr std::string_view stored_prefix = "climate.";

/// A trend that starts here or later counts in calendar years, and any other in ages.
constexpr double earliest_calendar_year = 1000;

struct ClimateFigure {
  const char* name;
  Trend Climate::*value;
  std::optional<Trend> ClimateChoice::*choice;
  const char* help;
  std::pair<double, double> limits;
  std::pair<double, double> fitted;  ///< the range of the data behind ISO 9223
};

// clang-format off
constexpr ClimateFigure climate_figures[] = {
    {"temperature", &Climate::temperature_c, &ClimateChoice::temperature_c,
     "the yearly mean, in degrees Celsius", {-60, 60}, {-17, 29}},
    {"humidity", &Climate::humidity_percent, &ClimateChoice::humidity_percent,
     "mean relative humidity, in per cent", {0, 100}, {34, 93}},
    {"rainfall", &Climate::rainfall_mm, &ClimateChoice::rainfall_mm,
     "in mm a year", {0, 20'000}, {0, 20'000}},
    {"so2", &Climate::so2, &ClimateChoice::so2,
     "sulphur dioxide deposited, in mg/m² a day", {0, 5000}, {0.7, 150}},
    {"chloride", &Climate::chloride, &ClimateChoice::chloride,
     "chloride ions deposited, in mg/m² a day; they are 55% of sea salt", {0, 5000}, {0.4, 760}},
    {"rain-ph", &Climate::rain_ph, &ClimateChoice::rain_ph,
     "the rain's acidity, for copper's run-off", {2, 9}, {2, 9}},
};
// clang-format on

const std::vector<std::string>& category_words() {
  static const std::vector<std::string> words{"none", "c1", "c2", "c3", "c4", "c5", "cx"};
  return words;
}

/// Each of a trend's figures must be in range.
void limit_trend(Parameter& parameter, const ClimateFigure& figure) {
  parameter.range(figure.limits.first, figure.limits.second);
  parameter.assign = [assign = parameter.assign, low = figure.limits.first](std::string_view text) {
    assign(text);
    const auto trend = parse<Trend>(text);
    return std::optional(trend.least() < low ? trend.least() : trend.most());
  };
}

void declare_built(Parameters& p, std::optional<double>& built) {
  p.add("built", built, "the calendar year of age 0, for figures given by year; by default the earliest of those")
      .shown_as("YEAR")
      .range(earliest_calendar_year, 9999);
}

void note_as_given(Climate& climate, const std::string& name) {
  climate.faults.erase(name);
  if (!climate.assumed) return;
  std::erase(*climate.assumed, name);
  if (climate.assumed->empty()) climate.assumed.reset();
}

/// With air that would put steel in that category, for the laws that take figures. They are model-labelled examples.
Climate climate_of_category(std::size_t rank) {
  constexpr std::array<std::array<double, 3>, 6> airs{
      {{40, 1, 0.5}, {72, 2, 3}, {75, 15, 10}, {77, 35, 25}, {82, 70, 130}, {88, 140, 700}}};
  Climate climate;
  climate.description = "an ISO 9223 category";
  climate.category = static_cast<Corrosivity>(rank);
  climate.humidity_percent = airs.at(rank - 1)[0];
  climate.so2 = airs.at(rank - 1)[1];
  climate.chloride = airs.at(rank - 1)[2];
  return climate;
}

/// Such a file says nothing of the air, which is taken for that of an inland city today.
Climate climate_of_weather(const std::filesystem::path& file, Journal& journal) {
  const Weather weather = parse_weather(read_text(file, journal), file.string(), journal);
  Climate climate;
  climate.description = climate.place.emplace(weather.place);
  climate.temperature_c = weather.temperature_c;
  climate.humidity_percent = weather.humidity_percent;
  climate.rainfall_mm = weather.rainfall_mm;
  climate.so2 = 4;
  climate.latitude = weather.latitude;
  climate.wind_rose = weather.wind_rose;
  climate.assumed = {{"so2", "chloride", "rain-ph"}};
  for (const auto& [figure, fault] : weather.faults) climate.faults[figure] = file.string() + ": " + fault;
  return climate;
}

/// `so2 = { 1900 = 80, 1960 = 150 }` is the trend "1900=80,1960=150".
void flatten_trend(TomlNode& entry) {
  if (entry.kind != TomlNode::Kind::table) return;
  std::vector<std::string> keys;
  // The entries of one line come in the order of their letters.
  std::ranges::stable_sort(entry.items, {},
                           [](const TomlNode& item) { return std::strtod(item.key.c_str(), nullptr); });
  for (const TomlNode& item : entry.items) keys.push_back(item.key + "=" + item.text);
  entry = {TomlNode::Kind::scalar, entry.key, join(keys, ";"), {}, entry.file, entry.line};
}

void count_in_ages(Climate& climate, Journal& journal) {
  std::vector<Trend*> dated;
  for (const ClimateFigure& figure : climate_figures) {
    Trend& trend = climate.*figure.value;
    if (trend.keys.front().year >= earliest_calendar_year) dated.push_back(&trend);
  }
  if (dated.empty()) return;
  if (!climate.built) {
    climate.built = std::ranges::min(dated, {}, [](const Trend* trend) { return trend->keys[0].year; })->keys[0].year;
    journal.notice(fmt::format("age 0 is the year {}, the climate's first; --built changes that", *climate.built));
  }
  for (Trend* trend : dated) {
    for (Trend::Key& key : trend->keys) key.year -= *climate.built;
  }
}

void tell_of_place(const Climate& climate, Journal& journal) {
  if (!climate.place) return;
  journal.notice(fmt::format("the climate of {}: {} °C, {}% humidity and {} mm of rain a year", *climate.place,
                             climate.temperature_c, climate.humidity_percent, climate.rainfall_mm));
  std::vector<std::string> flags;
  for (const ClimateFigure& figure : climate_figures) {
    if (climate.assumed && std::ranges::count(*climate.assumed, figure.name) > 0)
      flags.push_back(fmt::format("--{} {}", figure.name, climate.*figure.value));
  }
  if (flags.empty()) return;
  journal.notice(fmt::format("a weather file has no pollution or salt, so this assumed an inland city's today: {}",
                             join(flags, " ")));
}

}  // namespace

void Climate::declare(Parameters& p) {
  p.add("description", description, "one line about it").incidental();
  for (const ClimateFigure& figure : climate_figures)
    limit_trend(p.add(figure.name, this->*figure.value, figure.help), figure);
  p.add("sunlight", sunlight, "the share of the sun that reaches the object: 1 outdoors").range(0, 1);
  p.add("green-share", green_share, "the share of corroded copper that goes into the green layer").range(0, 1);
  p.add_choice("category", category, category_words(), "an ISO 9223 category, which then decides the metal's loss");
  declare_built(p, built);
  p.add("place", place, "its name, by which a bake and a growth are known to be in one place");
  p.add("latitude", latitude, "for the bake's sun, in degrees; south is negative").range(-90, 90);
  p.add("wind-rose", wind_rose, "for the bake's rain");
  p.add("assumed", assumed, "the figures that are only assumed");
}

double Climate::raininess(double age) const {
  return 1.4 * rainfall_mm.at(age) / (rainfall_mm.at(age) + 0.4 * usual_rainfall_mm);
}

std::vector<double> Climate::changing_ages() const {
  constexpr double shortest_step = 4;
  constexpr double most_steps = 40;
  std::set<double> keys;
  for (const ClimateFigure& figure : climate_figures) {
    const Trend& trend = this->*figure.value;
    for (std::size_t i = 0; trend.changes() && i < trend.keys.size(); ++i)
      keys.insert(std::max(trend.keys[i].year, 0.0));
  }
  if (keys.empty()) return {};
  // The keys themselves, unless they crowd, and even steps between those that lie far apart.
  const double step = std::max(shortest_step, (*keys.rbegin() - *keys.begin()) / most_steps);
  const double least_gap = static_cast<double>(keys.size()) > most_steps ? step : 0;
  std::vector<double> ages{*keys.begin()};
  for (const double key : keys) {
    const double from = ages.back();
    if (key - from < least_gap && key != *keys.rbegin()) continue;
    const double count = std::ceil((key - from) / step);
    for (int i = 1; i <= count; ++i) ages.push_back(std::lerp(from, key, i / count));
  }
  return ages;
}

void ClimateChoice::declare(Parameters& p) {
  p.add("climate", name,
        "a preset, a climate file, an .epw weather file, or an ISO 9223 category from C1 to CX; by default the bake's, "
        "the recipe's, or urban")
      .shown_as("CLIMATE");
  for (const ClimateFigure& figure : climate_figures) {
    limit_trend(p.add(figure.name, this->*figure.choice, fmt::format("{}, in place of the climate's", figure.help)),
                figure);
  }
  declare_built(p, built);
}

Climate read_climate(TomlNode table, Journal& journal) {
  const std::filesystem::path file = table.file;
  Climate climate;
  if (const TomlNode* weather = table.find("weather")) {
    if (weather->text.empty()) fail("{}: weather takes the name of an .epw file, in quotes", weather->where());
    climate = climate_of_weather(file.parent_path() / weather->text, journal);
  }
  std::ranges::for_each(table.items, flatten_trend);
  Parameters parameters;
  climate.declare(parameters);
  apply_toml(table, parameters, {"weather"});
  for (const Parameter& parameter : parameters.list()) {
    if (parameter.was_set) note_as_given(climate, parameter.name);
  }
  if (!climate.place && (climate.latitude || climate.wind_rose)) climate.place = file.stem().string();
  return climate;
}

Climate load_climate(const std::string& name, Journal& journal) {
  if (const auto word = std::find(category_words().begin() + 1, category_words().end(), lower_case(name));
      word != category_words().end()) {
    return climate_of_category(word - category_words().begin());
  }
  const std::filesystem::path file = find_preset("climate", name);
  const std::string extension = extension_of(file);
  if (extension == ".zip") fail("{}: unpack it, and give the .epw file that is inside", file.string());
  // A spreadsheet saves a weather file as .csv.
  return extension == ".epw" || extension == ".csv" ? climate_of_weather(file, journal)
                                                    : read_climate(read_toml(file, journal), journal);
}

Climate with_choices(Climate climate, const ClimateChoice& choice) {
  for (const ClimateFigure& figure : climate_figures) {
    const std::optional<Trend>& chosen = choice.*figure.choice;
    if (!chosen) continue;
    climate.*figure.value = *chosen;
    note_as_given(climate, figure.name);
  }
  if (choice.built) climate.built = choice.built;
  for (const auto& [figure, fault] : climate.faults) {
    fail("{}; give the place's {} with --{}", fault, figure == "rainfall" ? "mm a year" : "yearly mean", figure);
  }
  return climate;
}

Climate resolve_climate(const ClimateChoice& choice, Climate climate, Journal& journal) {
  climate = with_choices(std::move(climate), choice);
  count_in_ages(climate, journal);
  tell_of_place(climate, journal);
  for (const ClimateFigure& figure : climate_figures) {
    const Trend& trend = climate.*figure.value;
    const double extreme = trend.least() < figure.fitted.first ? trend.least() : trend.most();
    if (climate.category != Corrosivity::none) {
      if (choice.*figure.choice && figure.fitted != figure.limits) {
        journal.warn(fmt::format("--{} doesn't change the metal's loss, which the category decides", figure.name));
      }
    } else if (extreme < figure.fitted.first || extreme > figure.fitted.second) {
      journal.warn(
          fmt::format("the climate's {} of {} is outside the range of ISO 9223, {} to {}, so corrosion is a guess",
                      figure.name, extreme, figure.fitted.first, figure.fitted.second));
    }
  }
  return climate;
}

void store_climate(const Climate& climate, Settings& parameters) {
  std::erase_if(parameters, [](const auto& entry) { return entry.first.starts_with(stored_prefix); });
  for (const auto& [name, value] : resolved_settings(climate)) parameters[std::string(stored_prefix) + name] = value;
}

std::optional<Climate> stored_climate(const Settings& parameters) {
  Climate climate;
  Parameters figures;
  climate.declare(figures);
  for (Parameter& figure : figures.list()) {
    const auto stored = parameters.find(std::string(stored_prefix) + figure.name);
    if (stored != parameters.end()) figure.set(stored->second);
  }
  return std::ranges::any_of(figures.list(), &Parameter::was_set) ? std::optional(climate) : std::nullopt;
}

}  // namespace patina
