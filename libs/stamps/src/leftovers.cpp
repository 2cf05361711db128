#include "patina/stamps/leftovers.h"

#include <glob.h>

#include <charconv>

#include "patina/core/text.h"

namespace patina {
namespace {

std::string escaped_for_glob(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

/// Frames with no record of their sequence are taken to be one run for as far as their numbers go on without a gap.
void follow_unrecorded_run(const NumberedFiles& frames, int last, std::vector<std::filesystem::path>& leftovers,
                           Journal& journal) {
  for (int frame = last; frames.contains(frame); ++frame) {
    const std::optional<Stamp> stamp = read_stamp(frames.at(frame));
    if (stamp && stamp->sequence) return;
    if (frame == last) continue;
    if (stamp) {
      leftovers.push_back(frames.at(frame));
      continue;
    }
    journal.warn(fmt::format("{} is no frame of this run, which ends at {}; move it and those after it away",
                             frames.at(frame).string(), last));
    return;
  }
}

}  // namespace

NumberedFiles files_of_pattern(const std::filesystem::path& pattern) {
  NumberedFiles files;
  for (const int frame : frames_on_disk(pattern).numbers) files[frame] = frame_path(pattern, frame);
  return files;
}

NumberedFiles files_numbered_like(const std::filesystem::path& file, const std::string& marker) {
  const std::size_t at = file.native().rfind(marker);
  if (at == std::string::npos) return {};
  const std::string before = file.native().substr(0, at);
  const std::string after = file.native().substr(at + marker.size());
  glob_t matches{};
  glob((escaped_for_glob(before) + "[0-9]*" + escaped_for_glob(after)).c_str(), 0, nullptr, &matches);
  NumberedFiles files;
  for (const std::string_view match : std::span(matches.gl_pathv, matches.gl_pathc)) {
    const std::string_view own = match.substr(before.size(), match.size() - before.size() - after.size());
    int found = 0;
    if (std::from_chars(own.data(), own.data() + own.size(), found).ptr == own.data() + own.size())
      files[found] = match;
  }
  globfree(&matches);
  return files;
}

std::vector<std::filesystem::path> leftover_frames(const NumberedFiles& frames, const FrameRange& range,
                                                   Journal& journal) {
  std::vector<std::filesystem::path> leftovers;
  for (const auto& [frame, file] : frames) {
    if (range.contains(frame)) continue;
    const std::optional<Stamp> stamp = read_stamp(file);
    if (stamp && stamp->sequence && stamp->sequence->frames.clashes_with(range)) leftovers.push_back(file);
  }
  follow_unrecorded_run(frames, range.last, leftovers, journal);
  return leftovers;
}

void set_aside(const std::vector<std::filesystem::path>& leftovers, Journal& journal) {
  if (leftovers.empty()) return;
  for (const std::filesystem::path& file : leftovers) journal.check_output(file);
  for (const std::filesystem::path& file : leftovers) {
    std::vector<std::filesystem::path> files{file};
    for (const std::filesystem::path& tile : tile_files(file)) {
      if (tile.parent_path() / tile.stem().stem() == file.parent_path() / file.stem()) files.push_back(tile);
    }
    for (const std::filesystem::path& moved : files) {
      std::error_code error;
      rename(moved, moved.native() + ".stale", error);
      // Another chunk may have been quicker.
      if (error && exists(moved)) fail("{}: can't set this earlier output aside: {}", moved.string(), error.message());
    }
  }
  journal.notice(fmt::format("an earlier run left {}; the names now end in .stale",
                             first_few({leftovers.begin(), leftovers.end()}, 1)));
}

std::string InputFrames::stamp(int frame, const std::string& hash) const {
  const auto own = sequences.find(frame);
  return Stamp{hash, own == sequences.end() ? std::nullopt : std::optional(own->second)}.text();
}

InputFrames read_input_frames(const std::filesystem::path& pattern, const std::optional<FrameList>& chosen,
                              Journal& journal) {
  const std::vector<int> numbers = (chosen ? *chosen : frames_on_disk(pattern)).numbers;
  if (numbers.empty()) fail("{}: no file matches this pattern", pattern.string());
  InputFrames input{numbers, {}, {}};
  FrameRange whole{numbers.front(), numbers.back()};
  bool is_recorded = true;
  std::optional<std::pair<int, Sequence>> latest;
  for (const int frame : numbers) {
    const std::filesystem::path file = frame_path(pattern, frame);
    const std::optional<Sequence> own =
        parse_stamp(read_thickness_header(file, journal).job_hash).value_or(Stamp{}).sequence;
    if (!own || !own->frames.contains(frame)) {
      is_recorded = false;
      continue;
    }
    if (latest && latest->second != *own && latest->second.frames.clashes_with(own->frames)) {
      const std::string mix = fmt::format("{} and {} are frames of different runs; grow the whole sequence again",
                                          frame_path(pattern, latest->first).string(), file.string());
      // Within one timeline, some frames may have been grown again on purpose.
      if (latest->second.frames != own->frames) fail("{}, or choose frames of one with --frames", mix);
      journal.warn(mix);
    }
    latest = {frame, *own};
    input.sequences[frame] = *own;
    whole = {std::min(whole.first, own->frames.first), std::max(whole.last, own->frames.last)};
  }
  if (is_recorded || !chosen) input.range = whole;
  return input;
}

}  // namespace patina
