#include "patina/recipe/choice.h"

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

/// A place in a part's names at which a row's word stands.
struct Mention {
  int name = 0;  ///< the material's, its texture's, then the object's
  int word = 0;
  std::string reason;
};

/// The last one in the first name that has any. A term may be several words, a glob, or there in the plural.
std::optional<Mention> find_mention(const std::vector<std::string>& terms, const PartInfo& part) {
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

/// Adds to `reasons` what the row asks of the look. False if some of it doesn't hold.
bool fits_look(const Choice& choice, const PartInfo& part, PartShare share, std::vector<std::string>& reasons) {
  PartLook look = part.look.value_or(PartLook{});
  look.is_coloured = look.is_coloured || part.textured;
  const bool is_metal = share == PartShare::whole ? look.metal.share > look.other.share : share == PartShare::metal;
  const MeanLook& mean = is_metal ? look.metal : look.other;

  const auto holds = [&](std::optional<bool> wanted, bool fact, const char* yes, const char* no) {
    if (wanted) reasons.emplace_back(fact ? yes : no);
    return wanted.value_or(fact) == fact;
  };
  const auto is_within = [&](const Choice::Range& range, float value, const char* name) {
    if (!range) return true;
    reasons.push_back(fmt::format("its {} is from {:g} to {:g}", name, range->first, range->second));
    const bool is_above = value >= range->first;
    const bool is_below = value <= range->second;
    // A range of hue may pass through red.
    return mean.share > 0 && (range->first <= range->second ? is_above && is_below : is_above || is_below);
  };
  const V3f hsv = Imath::rgb2hsv(
      V3f(srgb_from_linear(mean.colour[0]), srgb_from_linear(mean.colour[1]), srgb_from_linear(mean.colour[2])));
  using Metal = Choice::Metal;
  if (choice.metal == Metal::unstated && share == PartShare::metal) return false;
  const bool asks_metal = choice.metal == Metal::yes || choice.metal == Metal::no;
  return holds(asks_metal ? std::optional(choice.metal == Metal::yes) : std::nullopt, is_metal, "it is metallic",
               "it is not metallic") &&
         holds(choice.clear, look.clear_share > 0.5F, "light passes through it", "it is opaque") &&
         holds(choice.coloured, look.is_coloured, "it has a colour of its own", "it has no colour of its own") &&
         holds(choice.beside_metal, share == PartShare::other, "its texture has metal too",
               "its texture has no metal") &&
         is_within(choice.hue, 360 * hsv.x, "hue") && is_within(choice.saturation, hsv.y, "saturation") &&
         is_within(choice.brightness, hsv.z, "brightness") && is_within(choice.roughness, mean.roughness, "roughness");
}

}  // namespace

Choice::Choice(const TomlNode& table)
    : recipe{"", table.where(), false, std::filesystem::path(table.file).parent_path()} {
  if (table.kind != TomlNode::Kind::table) fail("{}: write each choice under a line [[choice]]", table.where());
  Parameters keys;
  keys.add("recipe", recipe.text, "what a part that fits gets").required();
  keys.add_each("words", words, "one of them is in a name, and says what it is made of");
  keys.add_each("called", called, "one of them is in a name, and says what it is");
  keys.add_choice("metal", metal, {"unstated", "true", "false", "either"}, "whether it is metallic");
  keys.add("clear", clear, "whether light passes through it");
  keys.add("coloured", coloured, "whether it has a texture or a colour of its own");
  keys.add("beside-metal", beside_metal, "whether some other of its texture is metallic");
  const std::array<std::pair<const char*, Range*>, 4> ranges{
      {{"hue", &hue}, {"saturation", &saturation}, {"brightness", &brightness}, {"roughness", &roughness}}};
  std::array<std::vector<std::string>, 4> ends;
  for (std::size_t i = 0; i < ranges.size(); ++i) keys.add_each(ranges[i].first, ends[i], "the least and the greatest");
  apply_toml(table, keys);
  if (!words.empty() && !called.empty()) recipe.reject("a choice has either 'words' or 'called', and not both");
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (ends[i].empty()) continue;
    if (ends[i].size() != 2) recipe.reject(fmt::format("'{}' is two numbers, such as [0, 0.5]", ranges[i].first));
    *ranges[i].second = recipe.blame([&] { return std::pair(parse<double>(ends[i][0]), parse<double>(ends[i][1])); });
  }
}

bool has_both_shares(const PartInfo& part) {
  // Nails are a very small share of a crate.
  return part.look && part.look->metal.share > 0.001F && part.look->other.share > 0.02F;
}

std::optional<Verdict> choose(std::span<const Choice> table, const PartInfo& part, PartShare share) {
  std::optional<Verdict> best;
  std::pair<int, int> best_rank;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const Choice& choice = table[row];
    const bool is_named = !choice.words.empty() || !choice.called.empty();
    const bool is_rival = row > 0 && is_named && choice.words.empty() == table[row - 1].words.empty() &&
                          choice.called.empty() == table[row - 1].called.empty();
    if (best && !is_rival) break;
    const std::optional<Mention> mention =
        is_named ? find_mention(choice.words.empty() ? choice.called : choice.words, part) : Mention{};
    if (!mention) continue;
    std::vector<std::string> reasons;
    if (is_named) reasons.push_back(mention->reason);
    // A window frame is a frame.
    const std::pair rank(mention->name, choice.called.empty() ? 0 : -mention->word);
    if (!fits_look(choice, part, share, reasons) || (best && rank >= best_rank)) continue;
    best = {row, reasons.empty() ? "nothing says what it is made of" : join(reasons, ", ")};
    best_rank = rank;
  }
  return best;
}

}  // namespace patina
