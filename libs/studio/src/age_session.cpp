#include "patina/studio/age_session.h"

#include <fmt/ranges.h>

#include "patina/core/files.h"
#include "patina/core/parallel.h"
#include "patina/pipeline/age_steps.h"
#include "patina/pipeline/map_saver.h"
#include "patina/pipeline/whole_run.h"
#include "patina/stamps/companion.h"
#include "previewer.h"

namespace patina {
namespace {

RenderOptions preview_options(RenderOptions options) {
  constexpr int side = 512;
  constexpr int samples = 4;
  const PixelSize size = options.size.value_or(PixelSize{side, side});
  const double scale = std::min(1.0, side / std::sqrt(1.0 * size.width * size.height));
  options.size = {static_cast<int>(std::ceil(size.width * scale)), static_cast<int>(std::ceil(size.height * scale))};
  options.samples = std::min(options.samples.value_or(samples), samples);
  options.film.primaries = Primaries::rec709;
  return options;
}

}  // namespace

struct AgeSession::Work {
  AgeJob job;
  Kept<Asset> asset{};
  Kept<PreparedSurface> surface{};
  Kept<Previewer> previewer{};
  Kept<GrownMaps> grown{};
  /// The surface map on disk, while it is this version of `surface` and nothing else has touched it.
  StoredMap stored{};
  std::string stored_version{};
  FileDates stored_dates{};

  const PreparedSurface& baked(const AgedFiles& files, Journal& journal) {
    Asset spared = asset.get(journal, "", [&](Journal& own) {
      return std::make_unique<Asset>(import_asset(job.input, job.preprocess.import, own));
    });
    fit_asset_to_job(spared, job, files, journal);
    return surface.get(journal, fmt::format("{} {}", asset.version(), spared.spared_parts), [&](Journal& own) {
      return std::make_unique<PreparedSurface>(bake_for_growth(std::move(spared), job.preprocess, job.grow, own));
    });
  }
};

AgeSession::AgeSession(AgeJob job) : work_(new Work{std::move(job)}) {}

AgeSession::~AgeSession() = default;

AgedFiles AgeSession::run(Journal& journal, const std::function<void(const std::filesystem::path&)>& previewed) {
  const CancellationScope scope(&journal);
  Work& work = *work_;
  const AgeJob& job = work.job;
  AgedFiles files = check_age_job(job, journal);
  const Companion preview{
      std::filesystem::path(files.surface_map).replace_extension().replace_extension(".preview.png"), files.picture};
  if (!job.no_picture && !job.overwrite) preview.check(journal);
  const PreparedSurface& surface = work.baked(files, journal);
  const auto new_growth = [&] { return Growth(job.grow.growth, surface.map.header, nullptr, journal); };
  const std::optional<AgeRange>& given = job.grow.timeline.years;

  if (!job.no_picture) {
    Previewer& previewer = work.previewer.get(journal, work.surface.version(), [&](Journal& /*own*/) {
      return std::make_unique<Previewer>(surface, preview_options(job.render.options));
    });
    Growth growth = new_growth();
    const ThicknessMap layers = previewer.grow(growth, given ? given->from : growth.default_years(), journal);
    write_picture(preview.file, previewer.renderer(journal).still(layers), job.render.options.film, journal,
                  preview.notes());
    previewed(preview.file);
  }

  GrownMaps& grown = work.grown.get(journal, work.surface.version(),
                                    [&](Journal& /*own*/) { return std::make_unique<GrownMaps>(surface.map, 0); });
  Growth growth = new_growth();
  ThicknessMap layers = grown.at(growth, given ? given->from : growth.default_years(), journal);
  Transaction together(journal);
  const bool is_stored = work.stored_version == work.surface.version() && !work.stored_dates.has_changed();
  const StoredMap stored_surface = is_stored ? work.stored : save_surface(files.surface_map, surface, journal);
  const StoredMap stored =
      save_layers(files.thickness_map, layers, stored_surface, precision_of(job.grow.half), journal);
  show_aged(job, files, surface, layers, stored, journal);
  check_aged_files(job, files, journal);  // in case another run has ended meanwhile
  together.commit();

  work.stored = stored_surface;
  work.stored_version = work.surface.version();
  work.stored_dates = {};
  for (const std::filesystem::path& file : files_of_map(files.surface_map)) work.stored_dates.add(file);
  work.stored_dates.add(flow_path(files.surface_map));
  work.stored_dates.add(prepared_mesh_path(files.surface_map));
  return files;
}

}  // namespace patina
