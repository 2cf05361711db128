#include "patina/core/frames.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "patina/core/error.h"
#include "patina/core/text.h"

namespace patina {
namespace {

/// A file name, cut at the place of its frame number.
struct FrameSlot {
  std::string before;
  int digits = 0;
  std::string after;
};

std::optional<FrameSlot> find_frame_slot(const std::filesystem::path& pattern) {
  const std::string name = pattern.filename().string();
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    const std::size_t end = name.find_first_not_of("0123456789", at + 1);
    // One digit of width at most, so that "my%20door" is a plain name.
    if (end != std::string::npos && name[end] == 'd' && (end - at <= 2 || (end - at == 3 && name[at + 1] == '0'))) {
      return FrameSlot{name.substr(0, at), end == at + 1 ? 1 : name[end - 1] - '0', name.substr(end + 1)};
    }
  }
  // Two hashes at least, so that "prop#2" is a plain name.
  const std::size_t at = name.find("##");
  if (at == std::string::npos) return std::nullopt;
  const std::size_t end = std::min(name.find_first_not_of('#', at), name.size());
  return FrameSlot{name.substr(0, at), static_cast<int>(end - at), name.substr(end)};
}

std::optional<int> read_frame_number(std::string_view text) {
  int number = -1;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  if (result.ptr != text.data() + text.size() || number < 0 || number > max_frame_number) return std::nullopt;
  return number;
}

void append_frame_range(const std::string& range, std::vector<int>& numbers) {
  const std::vector<std::string> stepped = split(range, "xX");
  const std::vector<std::string> ends = split(stepped.empty() ? "" : stepped[0], "-");
  const auto number = [&](const std::vector<std::string>& pieces, bool last) {
    if (!pieces.empty() && pieces.size() <= 2) {
      if (const auto value = read_frame_number(last ? pieces.back() : pieces.front())) return *value;
    }
    fail("'{}' is not a frame or a range; write 7, 1-100 or 1-100x2, with frames up to {}", range, max_frame_number);
  };
  const int first = number(ends, false);
  const int last = number(ends, true);
  const int step = stepped.size() > 1 ? number(stepped, true) : 1;
  if (last < first || step == 0) fail("'{}' has no frames; a range rises, by a step of 1 or more", range);
  if (numbers.size() + (last - first) / step >= max_frames)
    fail("'{}' passes the limit of {} frames", range, max_frames);
  for (int frame = first; frame <= last; frame += step) numbers.push_back(frame);
}

}  // namespace

void parse_value(std::string_view text, FrameList& value) {
  std::vector<int> numbers;
  for (const std::string& range : split(text, ",")) append_frame_range(range, numbers);
  if (numbers.empty()) fail("the list of frames is empty");
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  value.numbers = std::move(numbers);
}

std::string format_value(const FrameList& value) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < value.numbers.size(); first = ++last) {
    while (last + 1 < value.numbers.size() && value.numbers[last + 1] == value.numbers[last] + 1) ++last;
    ranges.push_back(std::to_string(value.numbers[first]));
    if (last > first) ranges.back() += fmt::format("-{}", value.numbers[last]);
  }
  return join(ranges, ",");
}

std::string value_hint(const FrameList& /*value*/) {
  return "FRAMES";
}

bool is_frame_pattern(const std::filesystem::path& pattern) {
  return find_frame_slot(pattern).has_value();
}

std::filesystem::path frame_path(const std::filesystem::path& pattern, int frame) {
  const std::optional<FrameSlot> slot = find_frame_slot(pattern);
  if (!slot) return pattern;
  return pattern.parent_path() / fmt::format("{}{:0{}}{}", slot->before, frame, slot->digits, slot->after);
}

FrameList frames_on_disk(const std::filesystem::path& pattern) {
  FrameList frames;
  const std::optional<FrameSlot> slot = find_frame_slot(pattern);
  if (!slot) return frames;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(absolute(pattern).parent_path(), absent)) {
    const std::string name = entry.path().filename().string();
    const std::size_t fixed = slot->before.size() + slot->after.size();
    if (name.size() <= fixed) continue;
    const std::optional<int> frame = read_frame_number(name.substr(slot->before.size(), name.size() - fixed));
    if (frame && frame_path(pattern, *frame).filename() == name) frames.numbers.push_back(*frame);
  }
  std::sort(frames.numbers.begin(), frames.numbers.end());
  return frames;
}

}  // namespace patina
