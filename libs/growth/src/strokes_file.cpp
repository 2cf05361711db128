#include "strokes_file.h"

#include <charconv>
#include <regex>

#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/core/quantities.h"
#include "patina/core/text.h"
#include "patina/core/text_reading.h"
#include "patina/growth/timeline.h"

namespace patina {
namespace {

constexpr std::size_t most_stroke_points = 100'000;
constexpr std::array stroke_names{"scratch", "chip", "dent", "leak"};
constexpr std::array usual_stroke_widths_m{0.002F, 0.015F, 0.08F, 0.04F};

/// A bare number is none of these, since programs number their copies: scratch2, scratch.001.
Stroke stroke_called(const std::string& name) {
  constexpr std::size_t longest_name = 256;
  const std::string lower = lower_case(name.substr(0, longest_name));
  std::smatch found;
  if (!std::regex_search(lower, found, std::regex("(?:^|[^a-z])(scratch|chip|dent|leak)")))
    fail("the object '{}' must be named for its kind: scratch, chip, dent or leak", name);
  const std::size_t kind = std::ranges::find(stroke_names, found[1].str()) - stroke_names.begin();
  Stroke stroke{name, static_cast<StrokeKind>(kind), std::nullopt, usual_stroke_widths_m.at(kind), {}};
  const std::string number = R"((\d+(?:\.(?!\d{3})\d+)?))";
  if (std::regex_search(lower, found, std::regex("@(" + number + " ?(?:months?|weeks?|days?)?)")) ||
      std::regex_search(lower, found, std::regex(number + " ?y(?:ears?|rs?)?(?![a-z])")))
    stroke.years = parse<Age>(found[1].str()).years;
  if (std::regex_search(lower, found, std::regex(R"(\d+(?:\.\d+)?[cm]?m(?![a-z]))")))
    stroke.width_m = static_cast<float>(parse<Length>(found[0].str()).metres);
  if (stroke.years > max_years) fail("the age of '{}' is over the limit of {} years", name, max_years);
  if (!(stroke.width_m >= 1e-4F && stroke.width_m <= 5)) fail("the width of '{}' must be from 0.1mm to 5m", name);
  return stroke;
}

class StrokeReader {
 public:
  explicit StrokeReader(std::string name) : name_(std::move(name)) {}

  void read(std::string_view line) {
    std::vector<std::string> words = split(line.substr(0, line.find('#')), " \t");
    std::erase(words, "");
    if (words.empty()) return;
    const std::string key = words[0];
    words.erase(words.begin());
    if (key == "v") add_vertex(words);
    if (key == "l" || key == "p" || key == "f") add_element(key, words);
    if (key == "curv") fail("it has a NURBS curve; export curves as lines");
    // Some programs put an object's vertices in a group of no name, and others give it groups of their own.
    const bool names_a_kind = std::ranges::any_of(
        stroke_names, [&](const char* kind) { return lower_case(line).find(kind) != std::string::npos; });
    if (key == "o" || (key == "g" && names_a_kind)) name_ = join(words, " ");
  }

  /// A vertex that nothing uses is a point.
  std::vector<Stroke> finish() && {
    for (const Vertex& vertex : vertices_) {
      if (!vertex.is_used) start_stroke(vertex.object).points = {vertex.place};
    }
    if (strokes_.empty()) fail("it has no lines or points; in Blender, export curves or meshes with loose edges");
    return std::move(strokes_);
  }

 private:
  struct Vertex {
    V3d place;
    std::string object;
    bool is_used = false;
  };

  Stroke& start_stroke(const std::string& name) {
    auto known = kinds_.find(name);
    if (known == kinds_.end()) known = kinds_.emplace(name, stroke_called(name)).first;
    return strokes_.emplace_back(known->second);
  }

  void add_vertex(const std::vector<std::string>& words) {
    if (words.size() < 3) fail("a vertex needs three numbers");
    if (vertices_.size() == most_stroke_points) fail("the limit is {} points", most_stroke_points);
    vertices_.push_back({{parse<double>(words[0]), parse<double>(words[1]), parse<double>(words[2])}, name_});
  }

  V3d take_vertex(const std::string& word) {
    std::ptrdiff_t number = 0;
    std::from_chars(word.data(), word.data() + word.size(), number);
    const auto index = static_cast<std::size_t>(number < 0 ? std::ssize(vertices_) + number : number - 1);
    if (index >= vertices_.size()) fail("there is no vertex {}", word);
    vertices_[index].is_used = true;
    return vertices_[index].place;
  }

  /// A face counts as its outline.
  void add_element(const std::string& key, std::vector<std::string> words) {
    if (key == "f" && !words.empty()) words.push_back(words.front());
    if ((uses_ += words.size()) > 2 * most_stroke_points) fail("the limit is {} points", most_stroke_points);
    for (std::size_t i = 0; i < words.size(); ++i) {
      const V3d point = take_vertex(words[i]);
      // Blender writes a line an edge at a time.
      const bool goes_on = !strokes_.empty() && strokes_.back().name == name_ && strokes_.back().points.back() == point;
      if (key == "p" || (i == 0 && !goes_on)) start_stroke(name_);
      if (key == "p" || !goes_on) strokes_.back().points.push_back(point);
    }
  }

  std::string name_;
  std::map<std::string, Stroke> kinds_;
  std::vector<Vertex> vertices_;
  std::vector<Stroke> strokes_;
  std::size_t uses_ = 0;
};

}  // namespace

const char* name_of(StrokeKind kind) {
  return stroke_names.at(static_cast<std::size_t>(kind));
}

std::vector<Stroke> read_strokes(const std::filesystem::path& file, Inputs& inputs) {
  if (extension_of(file) != ".obj") fail_usage("--strokes: {} must be an .obj file of lines and points", file.string());
  const std::string text = read_text(file, inputs.journal());
  inputs.note("strokes", file);
  StrokeReader reader(file.stem());
  std::size_t number = 0;
  try {
    for_each_line(text, [&](std::size_t own, std::string_view line) {
      number = own;
      reader.read(trim(line));
    });
    number = 0;
    return std::move(reader).finish();
  } catch (const Error& error) {
    fail("{}{}: {}", file.string(), number > 0 ? fmt::format(":{}", number) : "", error.what());
  }
}

}  // namespace patina
