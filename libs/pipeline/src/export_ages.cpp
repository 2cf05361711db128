#include "export_ages.h"

#include "export_stamp.h"
#include "levelled_surface.h"
#include "patina/core/hash.h"
#include "patina/pipeline/stored_maps.h"

namespace patina {

void export_ages(const ExportJob& job, const std::vector<std::filesystem::path>& maps, const std::string& name,
                 Journal& journal) {
  check_ages_output(job.output, job.options);
  const ThicknessHeader first = read_thickness_header(maps.front(), journal);
  std::map<double, std::filesystem::path> by_age;
  JobHash hashes("ages");
  for (const std::filesystem::path& map : maps) {
    const ThicknessHeader header = read_thickness_header(map, journal);
    if (header.surface_hash != first.surface_hash) {
      fail("{} and {} were grown on different surface maps, and {} holds one model; choose among them with --frames",
           maps.front().string(), map.string(), job.output.string());
    }
    by_age.try_emplace(header.years, map);
    hashes.add(hash_file(map));
  }
  if (by_age.size() < 2) {
    fail_usage("{} is for a range of ages, and every frame is {} years old; to export each, put %04d in its name",
               job.output.string(), first.years);
  }

  const std::filesystem::path surface_file = locate_surface(maps.front(), first, job.surface.value_or(""), journal);
  journal.check_output(job.output);
  const PreparedSurface surface = load_surface_to_shade(surface_file, journal, Exporter::needs_channel);
  AgeSeries series;
  for (const auto& [years, map] : by_age) series.ages.push_back({years});
  series.layers = [&](std::size_t age) { return read_thickness_map(by_age.at(series.ages[age].years), journal); };
  LevelledSurface(surface, job.options, export_kind(job.output), journal)
      .write_ages({job.output, name, {}, hash_of_export(hashes.text(), job.options).text()}, series);
}

}  // namespace patina
