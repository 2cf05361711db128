#include "patina/core/udim.h"

#include <fmt/core.h>

#include "patina/core/text.h"

namespace patina {
namespace {

constexpr int first_udim = 1001;
constexpr int last_udim = 9999;

}  // namespace

bool has_udim(const std::string& name) {
  return with_udim(name, first_udim) != name;
}

std::string with_udim(std::string name, int udim) {
  const int u = (udim - first_udim) % 10;
  const int v = (udim - first_udim) / 10;
  const auto fill = [&](std::string_view token, const std::string& value, bool in_any_case) {
    const auto find = [&] { return (in_any_case ? lower_case(name) : name).find(token); };
    for (std::size_t at = find(); at != std::string::npos; at = find()) name.replace(at, token.size(), value);
  };
  fill("<udim>", std::to_string(udim), true);
  fill("%(udim)d", std::to_string(udim), true);
  fill("<uvtile>", fmt::format("u{}_v{}", u + 1, v + 1), true);
  fill("<U>", std::to_string(u + 1), false);
  fill("<V>", std::to_string(v + 1), false);
  fill("<u>", std::to_string(u), false);
  fill("<v>", std::to_string(v), false);
  return name;
}

std::map<int, std::filesystem::path> udim_files(const std::filesystem::path& pattern) {
  const std::string name = pattern.filename();
  if (!has_udim(name)) return {};
  const std::filesystem::path folder = pattern.parent_path();
  const std::string start = lower_case(name.substr(0, name.find_first_of("<%")));
  std::multimap<std::string, std::string> listed;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, error)) {
    const std::string own = entry.path().filename();
    if (lower_case(own).starts_with(start) && entry.is_regular_file(error)) listed.emplace(lower_case(own), own);
  }
  std::map<int, std::filesystem::path> tiles;
  for (int udim = first_udim; udim <= last_udim && !listed.empty(); ++udim) {
    const std::string exact = with_udim(name, udim);
    std::string best;
    for (auto [match, end] = listed.equal_range(lower_case(exact)); match != end; match = listed.erase(match)) {
      if (best != exact && (best.empty() || match->second == exact || match->second < best)) best = match->second;
    }
    if (!best.empty()) tiles[udim] = folder / best;
  }
  return tiles;
}

std::optional<std::string> udim_pattern_of(const std::string& tile_name) {
  const std::filesystem::path name = tile_name;
  const std::string stem = name.stem();
  const std::size_t at = stem.find_last_not_of("0123456789") + 1;
  if (stem.size() - at != 4 || stem.substr(at) < std::to_string(first_udim) || stem[at] != '1') return std::nullopt;
  return stem.substr(0, at) + udim_token + name.extension().string();
}

}  // namespace patina
