#include "kept_side_files.h"

#include <set>

#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/text.h"

namespace patina {
namespace {

std::string without_digits(std::string name) {
  std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
  return name;
}

/// The EXR files beside a map that may be copies of it. A frame of the same sequence that has a side file like
/// `side_file` is none, and nor is that side file, so that writing a sequence doesn't read it once for each frame.
std::vector<std::filesystem::path> possible_copies(const std::filesystem::path& map_file,
                                                   const std::string& side_file) {
  const std::filesystem::path folder = map_file.parent_path();
  std::set<std::string> names;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, absent)) {
    names.insert(entry.path().filename());
  }
  const std::string ending = side_file.substr(std::min(map_file.stem().native().size(), side_file.size()));
  std::vector<std::filesystem::path> copies;
  for (const std::string& name : names) {
    const std::filesystem::path file = folder / name;
    const bool is_frame =
        without_digits(name) == without_digits(map_file.filename()) && names.contains(file.stem().string() + ending);
    if (name == map_file.filename() || is_frame || without_digits(name) == without_digits(side_file)) continue;
    if (name[0] != '.' && !is_symlink(file) && lower_case(name).find(".exr") != std::string::npos)
      copies.push_back(file);
  }
  return copies;
}

}  // namespace

std::filesystem::path kept_path(const std::filesystem::path& side_file, const std::string& hash) {
  const std::filesystem::path stem = side_file.stem();
  return side_file.parent_path() / fmt::format("{}.kept-{:.8}{}{}", stem.stem().string(), hash,
                                               stem.extension().string(), side_file.extension().string());
}

void keep_side_files_in_use(const std::filesystem::path& map_file,
                            const std::map<std::filesystem::path, std::filesystem::path>& doomed, Journal& journal) {
  std::map<std::string, std::string> lost;  // hashes by name
  for (const auto& [file, successor] : doomed) {
    if (!is_regular_file(file)) continue;
    const std::string hash = hash_file(file);
    if (successor.empty() || hash_file(successor) != hash) lost[file.filename()] = hash;
  }
  if (lost.empty()) return;
  for (const std::filesystem::path& copy : possible_copies(map_file, lost.begin()->first)) {
    // The kept files are no outputs of this job.
    Journal unrecorded;
    std::vector<SideFile> sides;
    try {
      // A later tile names the side files too, but is one itself.
      const MapHeader header(copy, unrecorded);
      if (header.get<int>("tile_index") == 0) sides = header.all_side_files();
    } catch (const Error&) {
      continue;
    }
    for (const auto& [name, hash] : sides) {
      const std::filesystem::path file = map_file.parent_path() / name;
      const std::filesystem::path kept = kept_path(file, hash);
      if (!lost.contains(name) || lost[name] != hash || exists(kept)) continue;
      write_file(kept, read_file(file, unrecorded), unrecorded);
      journal.notice(
          fmt::format("{} needs the earlier {}, which is kept as {}", copy.string(), name, kept.filename().string()));
    }
  }
}

}  // namespace patina
