#include "choice_fit.h"

#include <Imath/ImathColorAlgo.h>

#include "patina/core/srgb.h"
#include "patina/core/text.h"

namespace patina {
namespace {

/// "m", "old", "brick" and "wall" for "M_OldBrick-wall.002".
std::vector<std::string> words_of(std::string_view name) {
  const auto is_lower = [](char letter) { return (letter >= 'a' && letter <= 'z') || (letter & 0x80) != 0; };
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  std::string spaced;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool starts_word =
        is_upper(name[i]) && i > 0 && (is_lower(name[i - 1]) || (i + 1 < name.size() && is_lower(name[i + 1])));
    if (starts_word) spaced += ' ';
    spaced += is_lower(name[i]) || is_upper(name[i]) ? name[i] : ' ';
  }
  std::vector<std::string> words = split(lower_case(spaced), " ");
  std::erase(words, "");
  return words;
}

/// By `Choice::Measure`.
constexpr std::array<const char*, Choice::measure_count> measure_names{"hue",       "saturation",  "brightness",
                                                                       "roughness", "metal-share", "scratched-share"};

}  // namespace

Choice::Choice(const TomlNode& table) {
  if (table.kind != TomlNode::Kind::table) fail("{}: write each choice under a line [[choice]]", table.where());
  const SourceText row{"", table.where(), false, std::filesystem::path(table.file).parent_path()};
  const auto text_of = [&](const std::string& text) { return SourceText{text, row.origin, false, row.folder}; };
  std::vector<std::string> names;
  std::vector<std::string> assignments;
  Parameters keys;
  keys.add_each("recipe", names, "what a part that fits gets");
  keys.add("weight", weight, "how much the row counts for its recipes, or against them").range(-100, 100);
  keys.add_each("set", assignments, "NAME=VALUE, for the recipe that a part gets");
  keys.add_each("words", words, "one of them is in a name, and says what it is made of");
  keys.add_each("called", called, "one of them is in a name, and says what it is");
  keys.add_choice("metal", metal, {"unstated", "true", "false", "either"}, "whether it is metallic");
  keys.add("clear", clear, "whether light passes through it");
  keys.add("coloured", coloured, "whether it has a texture or a colour of its own");
  keys.add("beside-metal", beside_metal, "whether some other of its texture is metallic");
  keys.add("because", because, "what the look is taken for");
  std::array<std::vector<std::string>, measure_count> ends;
  for (std::size_t i = 0; i < ends.size(); ++i) keys.add_each(measure_names[i], ends[i], "the least and the greatest");
  apply_toml(table, keys);

  if (names.empty() == assignments.empty()) row.reject("a choice has either 'recipe' or 'set'");
  if (names.size() > 1 && !weight) row.reject("a choice with several recipes needs a 'weight'");
  if (!words.empty() && !called.empty()) row.reject("a choice has either 'words' or 'called', and not both");
  std::ranges::transform(names, std::back_inserter(recipes), text_of);
  for (const std::string& assignment : assignments)
    settings.push_back(split_assignment(text_of(assignment), "NAME=VALUE"));
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (ends[i].empty()) continue;
    if (ends[i].size() != 2) row.reject(fmt::format("'{}' is two numbers, such as [0, 0.5]", measure_names[i]));
    ranges[i] = row.blame([&] { return std::pair(parse<double>(ends[i][0]), parse<double>(ends[i][1])); });
  }
}

// A term may be several words, a glob, or there in the plural.
std::optional<Mention> find_mention(const Choice& choice, const PartInfo& part) {
  const std::vector<std::string>& terms = choice.words.empty() ? choice.called : choice.words;
  if (terms.empty()) return Mention{};
  const std::string texture = part.look ? std::filesystem::path(part.look->texture).stem().string() : "";
  const std::array<std::pair<const char*, std::string>, 3> names{
      {{"material", part.material}, {"texture", texture}, {"object", part.object}}};
  for (int name = 0; name < std::ssize(names); ++name) {
    const std::vector<std::string> words = words_of(names[name].second);
    for (auto last = static_cast<int>(words.size()); last > 0; --last) {
      for (const std::string& term : terms) {
        const auto count = static_cast<int>(std::ranges::count(term, ' ')) + 1;
        if (count > last) continue;
        const std::string said = join({words.begin() + last - count, words.begin() + last}, " ");
        if (matches_glob(term, said) || matches_glob(term + "s", said))
          return Mention{name, last, fmt::format("the {}'s name has '{}'", names[name].first, said)};
      }
    }
  }
  return std::nullopt;
}

std::optional<std::vector<std::string>> fitting_look(const Choice& choice, const PartInfo& part, PartShare share) {
  using Metal = Choice::Metal;
  if (choice.metal == Metal::unstated && share == PartShare::metal) return std::nullopt;
  PartMaterial look = part.look.value_or(PartMaterial{});
  look.is_coloured = look.is_coloured || part.textured;
  const bool is_metal = share == PartShare::whole ? look.metal.share > look.other.share : share == PartShare::metal;
  const MeanMaterial& mean = is_metal ? look.metal : look.other;

  std::vector<std::string> reasons;
  const auto holds = [&](std::optional<bool> wanted, bool fact, const char* yes, const char* no) {
    if (wanted) reasons.emplace_back(fact ? yes : no);
    return wanted.value_or(fact) == fact;
  };
  const bool asks_metal = choice.metal == Metal::yes || choice.metal == Metal::no;
  if (!holds(asks_metal ? std::optional(choice.metal == Metal::yes) : std::nullopt, is_metal, "it is metallic",
             "it is not metallic") ||
      !holds(choice.clear, look.clear_share > 0.5F, "light passes through it", "it is opaque") ||
      !holds(choice.coloured, look.is_coloured, "it has a colour of its own", "it has no colour of its own") ||
      !holds(choice.beside_metal, share == PartShare::other, "its texture has metal too", "its texture has no metal"))
    return std::nullopt;

  const V3f hsv = Imath::rgb2hsv(
      V3f(srgb_from_linear(mean.colour[0]), srgb_from_linear(mean.colour[1]), srgb_from_linear(mean.colour[2])));
  const std::array<float, Choice::measure_count> measures{
      360 * hsv.x, hsv.y, hsv.z, mean.roughness, look.metal.share, look.scratched_share};
  for (std::size_t i = 0; i < measures.size(); ++i) {
    const Choice::Range& range = choice.ranges[i];
    if (!range) continue;
    const bool is_above = measures[i] >= range->first;
    const bool is_below = measures[i] <= range->second + 1e-5;
    // A range of hue may pass through red.
    if (mean.share == 0 || !(range->first <= range->second ? is_above && is_below : is_above || is_below))
      return std::nullopt;
    reasons.push_back(fmt::format("its {} is from {:g} to {:g}", measure_names[i], range->first, range->second));
  }
  return choice.because.empty() ? reasons : std::vector{choice.because};
}

}  // namespace patina
