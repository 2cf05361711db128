#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace patina {

inline constexpr int max_frames = 100'000;
inline constexpr int max_frame_number = 9'999'999;

/// "1-100x2,7": frame numbers, sorted and without repeats. A type for `Parameters`.
struct FrameList {
  std::vector<int> numbers;
};

void parse_value(std::string_view text, FrameList& value);
std::string format_value(const FrameList& value);
std::string value_hint(const FrameList& value);

/// Whether the file's name has a place for a frame number: `%04d`, `%d` or `####`.
bool is_frame_pattern(const std::filesystem::path& pattern);

/// The pattern with the number in its place. A path that is no pattern comes back as it is.
std::filesystem::path frame_path(const std::filesystem::path& pattern, int frame);

/// The frames of a pattern that exist on disk.
FrameList frames_on_disk(const std::filesystem::path& pattern);

}  // namespace patina
