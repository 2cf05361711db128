#include "patina/growth/timeline.h"

#include <span>

#include "patina/core/text.h"

namespace patina {
namespace {

double parse_years(std::string_view text) {
  const double years = parse<Age>(text).years;
  if (years < 0 || years > max_years) fail("'{}' is out of range; the limits are 0 to {} years", text, max_years);
  return years;
}

std::vector<FrameAge> frames_between(const std::vector<FrameAge>& keys, Easing easing) {
  if (keys.back().frame - keys.front().frame >= max_frames) fail_usage("the limit is {} frames", max_frames);
  if (keys.back().frame > max_frame_number) fail_usage("frame numbers go up to {}", max_frame_number);
  // Eased, the cube root of the age runs evenly: of 40 years, the first then takes 29% of the frames.
  const auto warp = [&](double years) { return easing == Easing::eased ? std::cbrt(years) : years; };
  std::vector<FrameAge> frames{keys.front()};
  for (const FrameAge& key : std::span(keys).subspan(1)) {
    const FrameAge last = frames.back();
    for (int frame = last.frame + 1; frame < key.frame; ++frame) {
      const double warped =
          warp(last.years) + (warp(key.years) - warp(last.years)) * (frame - last.frame) / (key.frame - last.frame);
      const double years = easing == Easing::eased ? warped * warped * warped : warped;
      frames.push_back({frame, std::clamp(years, std::min(last.years, key.years), std::max(last.years, key.years))});
    }
    frames.push_back(key);
  }
  return frames;
}

}  // namespace

void parse_value(std::string_view text, AgeRange& value) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    value.from = value.to = parse_years(text);
    return;
  }
  const std::string_view from = trim(text.substr(0, colon));
  const std::string_view to = trim(text.substr(colon + 1));
  value = {from.empty() ? 0 : parse_years(from), to.empty() ? INFINITY : parse_years(to)};
}

std::string format_value(const AgeRange& value) {
  if (value.from == value.to) return format_value(value.from);
  return format_value(value.from) + ":" + (std::isinf(value.to) ? "" : format_value(value.to));
}

std::string value_hint(const AgeRange& /*value*/) {
  return "YEARS[:YEARS]";
}

void parse_value(std::string_view text, AgeKeys& value) {
  value.keys.clear();
  for (const std::string& key : split(text, text.find(';') == std::string_view::npos ? "," : ";")) {
    const std::vector<std::string> sides = split(key, "=");
    if (sides.size() != 2) fail("'{}' is not a frame and its age, such as 1001=0", key);
    const FrameAge next{parse<int>(sides[0]), parse_years(sides[1])};
    if (next.frame < 0) fail("'{}' has a frame number below 0", key);
    if (!value.keys.empty() && next.frame <= value.keys.back().frame) fail("the frames of '{}' must rise", text);
    value.keys.push_back(next);
  }
  if (value.keys.empty()) fail("give frames and their ages, such as 1001=0,1120=20");
}

std::string format_value(const AgeKeys& value) {
  std::vector<std::string> keys;
  keys.reserve(value.keys.size());
  for (const FrameAge& key : value.keys) keys.push_back(fmt::format("{}={}", key.frame, key.years));
  return join(keys, ",");
}

std::string value_hint(const AgeKeys& /*value*/) {
  return "FRAME=YEARS,...";
}

void Timeline::declare(Parameters& p) {
  p.add("years", years, "the total age, such as 25 or 6months, or a range such as 0:40; by default the recipe's");
  p.add("frame-count", frame_count, "how many frames the ages have, both ends included; one age is a range from 0")
      .range(1, max_frames);
  p.add("first-frame", first_frame, "the number of the first of them").range(0, max_frame_number);
  p.add_choice("easing", easing, {"even", "eased"}, "eased gives the first months their share of the frames");
  p.add("years-at", years_at, "in place of a range: the ages at key frames, such as 1001=0,1120=20,1240=40");
  p.add("frames", frames, "make only these frames, such as 1-100x2,7").incidental();
}

bool Timeline::is_sequence() const {
  return years_at || frame_count || (years && years->from != years->to);
}

std::vector<FrameAge> Timeline::all_frames(double default_years) const {
  if (years_at) {
    if (years || frame_count || (first_frame != 1 && first_frame != years_at->keys.front().frame)) {
      fail_usage("--years-at sets the whole timeline; leave out --years, --frame-count and --first-frame");
    }
    return frames_between(years_at->keys, easing);
  }
  if (!is_sequence()) return {{first_frame, years ? years->from : default_years}};
  if (!frame_count) fail_usage("--frame-count is missing: say how many frames the range of ages has");
  AgeRange range = years.value_or(AgeRange{0, default_years});
  if (range.from == range.to) range.from = 0;
  if (std::isinf(range.to)) fail_usage("--years needs an end, as in 0:40");
  if (*frame_count == 1) return {{first_frame, range.to}};
  return frames_between({{first_frame, range.from}, {first_frame + *frame_count - 1, range.to}}, easing);
}

std::vector<FrameAge> Timeline::chosen_frames(double default_years) const {
  std::vector<FrameAge> all = all_frames(default_years);
  if (!frames) return all;
  std::vector<FrameAge> chosen;
  for (const int frame : frames->numbers) {
    if (frame < all.front().frame || frame > all.back().frame) {
      fail_usage("--frames: there is no frame {}; the timeline runs from {} to {}", frame, all.front().frame,
                 all.back().frame);
    }
    chosen.push_back(all[frame - all.front().frame]);
  }
  return chosen;
}

}  // namespace patina
