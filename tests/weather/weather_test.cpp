#include "support/weather.h"

#include <gmock/gmock.h>

#include <cmath>

#include "patina/weather/climate.h"
#include "patina/weather/weather_file.h"
#include "support/scratch.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

Weather weather_of(const std::string& text) {
  Journal journal;
  return parse_weather(text, "a.epw", journal);
}

std::string with_all_replaced(const std::string& text, char letter, std::string_view by) {
  std::string changed;
  for (const char own : text) changed += own == letter ? by : std::string_view(&own, 1);
  return changed;
}

void expect_usual(const Weather& weather) {
  EXPECT_EQ(weather.place, "Testham, GBR");
  EXPECT_EQ(weather.latitude, 51.5);
  EXPECT_EQ(weather.temperature_c, 12);
  EXPECT_EQ(weather.humidity_percent, 75);
  EXPECT_EQ(weather.rainfall_mm, 730);
  const WindRose rose = weather.wind_rose.value_or(WindRose{});
  EXPECT_NEAR(rose.driven[10], 2.0 / 9 * 4.5 * std::pow(2, 8.0 / 9) / 2, 1e-4);
  EXPECT_EQ(rose.total(), rose.driven[10]);
}

TEST(Weather, GivesTheMeansAndTheWindWhileItRains) {
  const Weather weather = weather_of(weather_text());
  expect_usual(weather);
  EXPECT_DOUBLE_EQ(weather.wind_rose.value_or(WindRose{}).bearing_at(0.5), 225);
}

TEST(Weather, IsTheSameHoweverItWasSaved) {
  const std::string text = weather_text();
  for (const char* line_end : {"\r\n", "\r", ",,,\n\n"})
    expect_usual(weather_of(with_all_replaced(text, '\n', line_end)));
  expect_usual(weather_of(with_all_replaced(text, ',', "\t")));
  expect_usual(weather_of(with_all_replaced(with_all_replaced(text, ',', ";"), '.', ",")));
  expect_usual(weather_of(text.substr(0, text.size() - 1)));
  expect_usual(weather_of(
      weather_text([](WeatherRow& row) { row.rain = row.month == 2 && row.day == 29 ? "50" : row.rain; }, true)));
}

TEST(Weather, MakesUpForMissingHoursAndSaysSo) {
  const std::string text = weather_text([](WeatherRow& row) {
    row.is_left_out = row.month == 3 && row.day <= 10;
    if (row.day == 20) row = {row.month, row.day, row.hour, "99.9", "999", "999", "999", "999"};
  });
  Journal journal;
  expect_usual(parse_weather(text, "a.epw", journal));
  EXPECT_THAT(journal.warnings(), testing::ElementsAre(HasSubstr("528 of its hours are missing")));
}

TEST(Weather, WithNoUsableRainIsNoDesert) {
  const Weather dry = weather_of(weather_text([](WeatherRow& row) { row.rain = "0"; }));
  EXPECT_THAT(dry.faults.at("rainfall"), HasSubstr("0 in every hour"));
  EXPECT_NEAR(dry.wind_rose.value_or(WindRose{}).driven[2], 23.0 / 24, 1e-4);
  EXPECT_THAT(weather_of(weather_text([](WeatherRow& row) {
                row.rain = row.hour > 6 ? "999" : row.rain;
              })).faults.at("rainfall"),
              HasSubstr("missing in 6570 of 8760 hours"));
}

TEST(Weather, InOtherUnitsNeedsItsFigureFromTheUser) {
  const Scratch scratch;
  const auto refusal = [&](const std::function<void(WeatherRow&)>& edit, const ClimateChoice& choice = {}) {
    Journal journal;
    return error_of([&] { with_choices(load_climate(scratch.write("a.epw", weather_text(edit)), journal), choice); });
  };
  const auto in_tenths = [](WeatherRow& row) { row.rain = row.hour == 1 ? "20" : "0"; };
  const auto in_fractions = [](WeatherRow& row) { row.humidity = "0.75"; };
  EXPECT_THAT(refusal(in_tenths), testing::AllOf(HasSubstr("tenths"), HasSubstr("--rainfall")));
  EXPECT_THAT(refusal([](WeatherRow& row) { row.rain = row.month + row.day + row.hour == 3 ? "338" : "0.1"; }),
              HasSubstr("338 in one hour"));
  EXPECT_THAT(refusal(in_fractions), HasSubstr("--humidity"));
  EXPECT_THAT(refusal([](WeatherRow& row) { row.temperature = "54"; }), HasSubstr("--temperature"));
  ClimateChoice given;
  given.humidity_percent = 75;
  EXPECT_EQ(refusal(in_fractions, given), "no error");
}

TEST(Weather, AWindFromZeroIsUnknownUnlessTheFileHasNoOtherNorth) {
  const auto rose = [](const char* usual, const char* in_june, const char* in_july) {
    return weather_of(weather_text([&](WeatherRow& row) {
             row.bearing = row.month == 6 ? in_june : row.month == 7 ? in_july : usual;
           }))
        .wind_rose;
  };
  EXPECT_FALSE(rose("0", "0", "0"));
  const auto northerly = [](const std::optional<WindRose>& found) {
    return found.value_or(WindRose()).driven[0] / found.value_or(WindRose()).total();
  };
  EXPECT_NEAR(northerly(rose("225", "0", "360")), 31.0 / 335, 1e-3);
  EXPECT_NEAR(northerly(rose("225", "0", "225")), 30.0 / 365, 1e-3);
}

TEST(Weather, TotalsOfRainAreSpreadOverTheirHours) {
  // The day's total includes that of its first six hours.
  const Weather weather = weather_of(weather_text([](WeatherRow& row) {
    row.rain = row.hour == 6 ? "0.5" : row.hour == 24 ? "2" : "999";
    row.rain_hours = row.hour == 6 ? "6" : row.hour == 24 ? "24" : "99";
  }));
  EXPECT_THAT(weather.faults, testing::IsEmpty());
  EXPECT_EQ(weather.rainfall_mm, 730);
  const WindRose rose = weather.wind_rose.value_or(WindRose());
  EXPECT_NEAR(rose.driven[10] / rose.total(), 1.0 / 24, 1e-3);
}

TEST(Weather, ThatIsCutOrDamagedIsRefusedWithTheLine) {
  const std::string text = weather_text();
  const auto fault = [](const std::string& damaged) { return error_of([&] { weather_of(damaged); }); };
  for (const std::size_t length : {std::size_t{100}, text.size() / 2, text.rfind("2015"), text.size() - 20}) {
    EXPECT_THAT(fault(text.substr(0, length)), HasSubstr("cut short")) << length;
  }
  EXPECT_THAT(fault(weather_text([](WeatherRow& row) { row.humidity = row.day == 2 ? "wet" : "75"; })),
              HasSubstr("a.epw:33: the humidity in field 9 is 'wet'"));
  EXPECT_THAT(fault(weather_text([](WeatherRow& row) { row.is_left_out = row.month == 6; })), HasSubstr("month 6"));
  EXPECT_THAT(fault(weather_text([](WeatherRow& row) { row.hour = 1; })), HasSubstr("repeated"));
  EXPECT_THAT(fault("<html>Not found</html>"), HasSubstr("no EnergyPlus weather file"));
}

}  // namespace
}  // namespace patina::test
