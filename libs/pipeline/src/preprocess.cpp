#include "patina/pipeline/preprocess.h"

#include "patina/core/files.h"
#include "patina/core/text.h"
#include "patina/pipeline/map_saver.h"

namespace patina {
namespace {

/// None unless the climate is a real place's.
std::optional<Climate> place_of(const ClimateChoice& choice, Journal& journal) {
  if (!choice.name) return std::nullopt;
  ClimateChoice weather_alone;
  weather_alone.temperature_c = choice.temperature_c;
  weather_alone.humidity_percent = choice.humidity_percent;
  weather_alone.rainfall_mm = choice.rainfall_mm;
  Climate climate = with_choices(load_climate(*choice.name, journal), weather_alone);
  return climate.place ? std::optional(std::move(climate)) : std::nullopt;
}

}  // namespace

void PreprocessJob::declare(Parameters& p) {
  import.declare(p);
  atlas.declare(p);
  bake.declare(p);
  Parameters all;
  climate.declare(all);
  p.add("climate", climate.name,
        "an .epw weather file, or a climate file that names one, for its wind and its latitude")
      .shown_as("CLIMATE");
  for (const auto& [figure, value] : {std::pair("temperature", &climate.temperature_c),
                                      {"humidity", &climate.humidity_percent},
                                      {"rainfall", &climate.rainfall_mm}}) {
    Parameter& own = p.add(figure, *value, "in place of a weather file's that is missing or wrong");
    own.assign = all.find(figure)->assign;
    own.limits = all.find(figure)->limits;
  }
}

PreparedSurface bake_in_climate(Asset asset, const PreprocessJob& job, Journal& journal) {
  const std::optional<Climate> place = place_of(job.climate, journal);
  if (!place) return bake_surface(std::move(asset), job.atlas, job.bake, journal);
  BakeOptions bake = job.bake;
  if (!bake.latitude) bake.latitude = place->latitude;
  if (!bake.wind_rose) bake.wind_rose = place->wind_rose;
  journal.notice(fmt::format("baked with the wind and sun of {}, with north {:g} degrees from -Z; --north turns it",
                             place->place.value_or(""), bake.north));
  asset.settings["climate"] = lower_case(std::filesystem::path(job.climate.name.value_or("")).stem().string());
  store_climate(*place, asset.settings);
  return bake_surface(std::move(asset), job.atlas, bake, journal);
}

PreparedSurface prepare_surface(const PreprocessJob& job, Journal& journal) {
  check_map_names(job.bake);
  return bake_in_climate(import_asset(job.input, job.import, journal), job, journal);
}

void preprocess(const PreprocessJob& job, Journal& journal) {
  if (extension_of(job.output) != ".exr") {
    fail_usage("{}: a surface map is an EXR file; end its name with .exr", job.output.string());
  }
  check_map_names(job.bake);
  if (!place_of(job.climate, journal) && job.climate.name) {
    journal.warn(fmt::format("the climate '{}' has no wind or latitude to bake with; give it to patina-grow",
                             *job.climate.name));
  }
  check_surface_output(job.output, journal);
  Asset asset = import_asset(job.input, job.import, journal);
  check_surface_output(job.output, journal);  // now against the asset's own files
  save_surface(job.output, bake_in_climate(std::move(asset), job, journal), journal);
}

}  // namespace patina
