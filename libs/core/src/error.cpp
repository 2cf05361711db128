#include "patina/core/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "patina/core/text.h"

namespace patina {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string unknown_name(std::string_view kind, std::string_view name, const std::vector<std::string>& known) {
  const std::string typed = lower_case(name);
  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
  for (const std::string& candidate : known) {
    const std::size_t distance = edit_distance(typed, lower_case(candidate));
    if (distance < least && distance < typed.size()) {
      least = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return fmt::format("unknown {} '{}'; did you mean '{}'?", kind, name, *nearest);
  if (known.empty()) return fmt::format("unknown {} '{}'; there are none", kind, name);
  return fmt::format("unknown {} '{}'; choose from {}", kind, name, join(known, ", "));
}

}  // namespace patina
