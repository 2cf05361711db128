#pragma once

#include <map>
#include <vector>

#include "patina/core/frames.h"
#include "patina/maps/thickness_map.h"
#include "patina/stamps/stamp.h"

// Keeps the frames of an earlier, longer run out of a new one. They are never deleted, but set aside by
// adding ".stale" to their names, so that no pattern matches them.
namespace patina {

using NumberedFiles = std::map<int, std::filesystem::path>;

/// The files on disk that a frame pattern matches.
NumberedFiles files_of_pattern(const std::filesystem::path& pattern);

/// The files on disk whose paths are `file` with any number in the last place where it has `marker`.
NumberedFiles files_numbered_like(const std::filesystem::path& file, const std::string& marker);

/// Of some frames on disk, those outside `range` that belong to a sequence which the new one replaces. It warns of any
/// that seem so and have no stamp to prove it.
std::vector<std::filesystem::path> leftover_frames(const NumberedFiles& frames, const FrameRange& range,
                                                   Journal& journal);

/// Call it before writing the first frame, so that chunks which run side by side never set aside each other's work.
void set_aside(const std::vector<std::filesystem::path>& leftovers, Journal& journal);

/// Frames of thickness maps, to be rendered or exported.
struct InputFrames {
  std::vector<int> numbers;
  std::map<int, Sequence> sequences;  ///< of the frames that record one
  std::optional<FrameRange> range;    ///< of the whole sequence, if that is known

  /// For what is made of a frame.
  std::string stamp(int frame, const std::string& hash) const;
};

/// Reads the headers of the chosen frames, or of all on disk. Throws if there are none, or if they are of sequences
/// that replace one another.
InputFrames read_input_frames(const std::filesystem::path& pattern, const std::optional<FrameList>& chosen,
                              Journal& journal);

}  // namespace patina
