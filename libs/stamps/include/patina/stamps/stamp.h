#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "patina/core/journal.h"
#include "patina/core/parameters.h"

// Whether an output is up to date. A map, a frame or an export carries a stamp as plain text, under the name job_hash.
namespace patina {

/// A hash of all that decides an output, starting with Patina's version and the stage.
class JobHash {
 public:
  explicit JobHash(std::string_view stage);
  JobHash& add(std::string_view value);
  JobHash& add(const Settings& settings);
  std::string text() const;

 private:
  std::string record_;
};

/// Both ends included.
struct FrameRange {
  int first = 0;
  int last = 0;

  bool contains(int frame) const { return frame >= first && frame <= last; }
  /// Whether they overlap, other than by one starting on the frame that the other ends on.
  bool clashes_with(const FrameRange& other) const;
  bool operator==(const FrameRange&) const = default;
};

/// The whole run that a frame belongs to, however that is cut into chunks.
struct Sequence {
  FrameRange frames;
  std::string hash;

  bool operator==(const Sequence&) const = default;
};

struct Stamp {
  std::string hash;
  std::optional<Sequence> sequence{};

  /// "HASH", or "HASH frames 1-240 of HASH".
  std::string text() const;
};

/// The stamp that starts in the first few bytes of `text`, if any.
std::optional<Stamp> parse_stamp(std::string_view text);

/// None if the file is missing or is not one of ours.
std::optional<Stamp> read_stamp(const std::filesystem::path& file);

/// Whether an earlier run made all these files with this stamp, and they are whole. If so, they count as outputs.
/// Throws if the journal forbids one of them.
bool keep_if_up_to_date(std::span<const std::filesystem::path> files, const std::string& stamp, Journal& journal);

/// Says how many frames were kept, if any.
void tell_skipped_frames(std::size_t skipped, std::size_t count, Journal& journal);

}  // namespace patina
