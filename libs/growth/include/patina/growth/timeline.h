#pragma once

#include "patina/core/frames.h"
#include "patina/core/parameters.h"
#include "patina/recipe/limits.h"

namespace patina {

/// "25" is one age, "0:40" runs from one to another, and "5:" has no end. A type for `Parameters`.
struct AgeRange {
  double from = 0;
  double to = 0;  ///< infinite if there is no end
};

void parse_value(std::string_view text, AgeRange& value);
std::string format_value(const AgeRange& value);
std::string value_hint(const AgeRange& value);

struct FrameAge {
  int frame = 1;
  double years = 0;
};

/// "1001=0,1120=20": the ages at some frames, in the order of the frames. A type for `Parameters`.
struct AgeKeys {
  std::vector<FrameAge> keys;
};

void parse_value(std::string_view text, AgeKeys& value);
std::string format_value(const AgeKeys& value);
std::string value_hint(const AgeKeys& value);

enum class Easing { even, eased };

/// Which age each frame shows.
struct Timeline {
  std::optional<AgeRange> years;
  std::optional<int> frame_count;
  int first_frame = 1;
  Easing easing = Easing::even;
  std::optional<AgeKeys> years_at;
  std::optional<FrameList> frames;

  void declare(Parameters& p);

  /// Whether it has a range of ages or keys, and not just one age.
  bool is_sequence() const;
  /// Every frame, in order, whatever `frames` says. A timeline with no age has one frame, of `default_years`.
  std::vector<FrameAge> all_frames(double default_years) const;
  /// Those that `frames` asks for. Throws if it asks for one that the timeline doesn't have.
  std::vector<FrameAge> chosen_frames(double default_years) const;
};

}  // namespace patina
