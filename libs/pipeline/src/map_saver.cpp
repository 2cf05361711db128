#include "patina/pipeline/map_saver.h"

#include "patina/core/files.h"

namespace patina {

void check_surface_output(const std::filesystem::path& file, Journal& journal) {
  journal.check_output(file);
  journal.check_output(prepared_mesh_path(file));
  journal.check_output(flow_path(file));
}

std::vector<std::filesystem::path> files_of_map(const std::filesystem::path& file) {
  std::vector<std::filesystem::path> files = tile_files(file);
  files.push_back(file);
  return files;
}

JobHash hash_of_growth(const ThicknessHeader& header) {
  JobHash hash("grow");
  hash.add(fmt::format("{} {}", header.years, header.seed));
  for (const Stack& stack : header.stacks) hash.add(fmt::format("{} {}", stack.base, stack.keeps_look));
  for (const std::string& line : header.history) hash.add(line);
  return hash.add(header.materials).add(header.parameters).add(header.inputs);
}

FrameRange MapSaver::begin_sequence(const std::vector<FrameAge>& timeline, const Growth& growth) {
  JobHash hash = hash_of_growth(growth.header_at(timeline.back().years)).add(surface.hash).add(start_hash);
  for (const FrameAge& frame : timeline) hash.add(fmt::format("{}", frame.years));
  return sequence.emplace(Sequence{{timeline.front().frame, timeline.back().frame}, hash.text()}).frames;
}

ThicknessHeader MapSaver::stamped(ThicknessHeader header, const std::filesystem::path& file) const {
  header.surface_path = path_from(file, surface.file).generic_string();
  header.surface_hash = surface.hash;
  JobHash hash = hash_of_growth(header).add(header.surface_path).add(surface.hash).add(start_hash);
  header.job_hash = Stamp{hash.add(precision == Precision::half ? "half" : "full").text(), sequence}.text();
  return header;
}

StoredMap MapSaver::save(const std::filesystem::path& file, ThicknessMap& layers, Journal& journal) const {
  layers.header = stamped(std::move(layers.header), file);
  return {file, write_thickness_map(file, layers, precision, journal)};
}

}  // namespace patina
