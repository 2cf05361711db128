#include "exemplars.h"

#include <deque>

#include "part_names.h"
#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/text.h"
#include "patina/exemplar/learning.h"
#include "patina/optics/recolour.h"

namespace patina {
namespace {

constexpr double smallest_exemplar_m = 0.005;
constexpr double largest_exemplar_m = 1000;

/// For each part, the last of a flag's "[GLOB=]VALUE" that is for it.
std::vector<std::optional<SourceText>> values_by_part(const std::vector<std::string>& rules, const std::string& flag,
                                                      const std::vector<PartInfo>& parts) {
  std::vector<std::optional<SourceText>> values(parts.size());
  for (const std::string& rule : rules) {
    const SourceText typed{rule, flag, true};
    if (trim(rule).empty()) typed.reject("it has no value");
    // A file's name may have the sign in it.
    std::error_code no_path;
    const bool has_glob = rule.find('=') != std::string::npos && !std::filesystem::exists(rule, no_path);
    auto rule_parts = has_glob ? split_assignment(typed, "GLOB=VALUE") : std::pair(std::string("*"), typed);
    const bool is_optional = has_glob && rule_parts.second.text.ends_with('?');
    if (is_optional) rule_parts.second.text.pop_back();
    const std::vector<bool> matches =
        typed.blame([&] { return matching_parts(parts, rule_parts.first, is_optional || !has_glob); });
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (matches[part]) values[part] = rule_parts.second;
    }
  }
  return values;
}

template <class Value>
Value parsed_or(const std::optional<SourceText>& typed, Value value) {
  if (typed) typed->blame([&] { parse_value(typed->text, value); });
  return value;
}

/// How many of a part's layers, from the base, reach to the last that its own recipe makes.
std::size_t own_layer_count(const std::list<PartGroup>& groups, std::size_t part) {
  const auto group = std::ranges::find_if(groups, [&](const PartGroup& other) { return other.has_part[part]; });
  if (group == groups.end()) return 0;
  const std::vector<LayerId>& order = group->layers.order;
  const auto is_own = [&](LayerId layer) { return layer < group->layers.first_overlay; };
  return order.rend() - std::find_if(order.rbegin(), order.rend(), is_own);
}

/// The materials of a stack that an exemplar stands for, from the base upward.
std::vector<Material> replaced_materials(const Stack& stack, const Settings& layer_materials,
                                         const ThicknessHeader& header) {
  std::vector<std::string> names;
  if (!stack.base.empty()) names.push_back(stack.base);
  for (std::size_t i = 0; i < std::min(stack.exemplar.layer_count, stack.layers.size()); ++i)
    names.push_back(layer_materials.at(stack.layers[i]));
  std::vector<Material> materials;
  materials.reserve(names.size());
  for (const std::string& name : names) materials.push_back(parse_material(name, header.materials.at(name)));
  return materials;
}

bool has_colour(const Material& material) {
  return !material.pigment || !material.index;
}

Weathering weathering_of(const std::vector<Material>& materials) {
  if (materials.empty() || !materials[0].is_metal()) return Weathering::unknown;
  // Copper and its alloys are the metals that have a colour.
  const Lab base = lab_from_rgb(own_colour(materials[0]));
  return std::hypot(base.a, base.b) > 12 ? Weathering::turns_green : Weathering::rusts;
}

/// The colour that a parameter has given to the top coat, or else to the base.
std::optional<V3f> given_paint(const Settings& tints, const std::vector<Material>& materials) {
  if (materials.empty()) return std::nullopt;
  const Material& top = *std::find_if(materials.rbegin(), materials.rend() - 1,
                                      [](const Material& layer) { return layer.barrier_um > 0 && has_colour(layer); });
  const bool is_recoloured = top.name.find('#') != std::string::npos && !top.name.ends_with("#own");
  return has_colour(top) && (is_recoloured || tints.contains(top.name)) ? std::optional(own_colour(top)) : std::nullopt;
}

struct Lesson {
  std::string key;  ///< of the files and the choices that decided it
  std::shared_ptr<const std::string> packed;
  std::string summary;
};

std::vector<std::filesystem::path> files_of(const TextureSet& set) {
  std::vector<std::filesystem::path> files{set.colour};
  if (set.normal) files.push_back(*set.normal);
  for (const auto& map : {set.normal ? std::nullopt : set.height, set.roughness, set.metalness}) {
    if (map && std::ranges::count(files, map->file) == 0) files.push_back(map->file);
  }
  return files;
}

std::string summary_of(const LearntExemplar& learnt, const TextureSet& set) {
  std::vector<std::string> maps;
  for (const std::filesystem::path& file : files_of(set)) maps.push_back(file.filename().string());
  const std::string source = maps.size() > 1 ? ", with " + join({maps.begin() + 1, maps.end()}, " and ")
                             : set.is_albedo ? ""
                                             : ", with its light evened";
  const std::string ends =
      learnt.exemplar.has_sound_end
          ? fmt::format("its sound end is the {} one, {}, and {:.0f}% of it has weathered to {}",
                        luminance(learnt.sound_colour) > luminance(learnt.weathered_colour) ? "light" : "dark",
                        hex_from_rgb(learnt.sound_colour), 100 * learnt.weathered_share,
                        hex_from_rgb(learnt.weathered_colour))
          : "it has no sound end, so it spreads over the new surface";
  return fmt::format("exemplar {}{}: {}", maps[0], source, ends);
}

/// The last few are remembered, since a fit or a wedge plans the same growth many times.
Lesson learn_once(const TextureSet& set, const SoundEnd& sound, Weathering weathering, Inputs& inputs) {
  constexpr std::size_t most_remembered = 4;
  static std::mutex mutex;
  static std::deque<Lesson> remembered;
  std::string key =
      fmt::format("{} {} {}", static_cast<int>(sound.kind), format_value(sound.colour), static_cast<int>(weathering));
  for (const std::filesystem::path& file : files_of(set)) {
    inputs.note("exemplar", file);
    key += " " + file.filename().string() + " " + hash_file(file);
  }
  std::unique_lock lock(mutex);
  if (const auto known = std::ranges::find(remembered, key, &Lesson::key); known != remembered.end()) return *known;
  lock.unlock();

  ExemplarImages images = read_exemplar_images(set, inputs.journal());
  const LearntExemplar learnt =
      SourceText{"", set.colour.string()}.blame([&] { return learn_exemplar(std::move(images), sound, weathering); });
  Lesson lesson{key, std::make_shared<const std::string>(pack_exemplar(learnt.exemplar)), summary_of(learnt, set)};
  if (sound.kind == SoundEnd::Kind::automatic) lesson.summary += "; --exemplar-sound corrects that";
  lock.lock();
  if (remembered.size() == most_remembered) remembered.pop_front();
  remembered.push_back(lesson);
  return lesson;
}

/// Stands for all that an exemplar does to a part, in the stamps of frames.
std::string described(const ExemplarUse& use) {
  return fmt::format("{} {} across{}", use.name, format_value(Length{use.size_m}),
                     use.paint.empty() ? "" : " on " + hex_from_rgb({use.paint[0], use.paint[1], use.paint[2]}));
}

}  // namespace

void declare_exemplars(Parameters& p, GrowthOptions& options) {
  p.add_each("exemplar", options.exemplars,
             "a photograph, or any map of a scan, that shows what the weathering looks like; or none")
      .shown_as("[GLOB=]FILE");
  p.add_each("exemplar-size", options.exemplar_sizes, "the real width of the exemplar; 1m unless given")
      .shown_as("[GLOB=]LENGTH");
  p.add_each("exemplar-sound", options.exemplar_sound_ends,
             "which of its colours is the surface as it was new: auto, light, dark, a colour, or none")
      .shown_as("[GLOB=]END");
  p.add_each("exemplar-paint", options.exemplar_paints,
             "a colour for its sound end, in place of the asset's own or the exemplar's")
      .shown_as("[GLOB=]#RRGGBB");
}

void add_exemplars(const GrowthOptions& options, const PlannedParts& planned, ThicknessHeader& header, Inputs& inputs,
                   std::vector<std::string>& notices) {
  const auto files = values_by_part(options.exemplars, "--exemplar", planned.parts);
  const auto sizes = values_by_part(options.exemplar_sizes, "--exemplar-size", planned.parts);
  const auto ends = values_by_part(options.exemplar_sound_ends, "--exemplar-sound", planned.parts);
  const auto paints = values_by_part(options.exemplar_paints, "--exemplar-paint", planned.parts);
  if (options.exemplars.empty() && !options.exemplar_sound_ends.empty())
    fail_usage("--exemplar-sound needs the --exemplar that it is for");

  std::map<std::string, Lesson> lessons;  // by what was asked for
  std::vector<std::string> summaries;
  std::vector<std::string> uses;
  std::map<std::string, std::shared_ptr<const std::string>> used;
  for (std::size_t part = 0; part < planned.parts.size(); ++part) {
    Stack& stack = header.stacks[part];
    ExemplarUse& use = stack.exemplar;
    const std::optional<SourceText>& file = files[part];
    if (file) use = {.name = "", .layer_count = own_layer_count(planned.groups, part)};
    // A part that the recipes spare has nothing to tell where it weathers.
    if (file && lower_case(file->text) != "none" && (use.layer_count > 0 || !stack.base.empty())) {
      const std::vector<Material> materials = replaced_materials(stack, planned.layer_materials, header);
      const Weathering weathering = weathering_of(materials);
      const std::optional<SourceText>& end = ends[part];
      const auto [lesson, is_new] =
          lessons.try_emplace(fmt::format("{} {} {}", static_cast<int>(weathering), end ? end->text : "", file->text));
      if (is_new)
        lesson->second = learn_once(find_texture_set(file->text), parsed_or(end, SoundEnd()), weathering, inputs);
      if (std::ranges::count(summaries, lesson->second.summary) == 0) summaries.push_back(lesson->second.summary);
      use.name = hash_bytes(lesson->second.key).substr(0, 12);
      header.exemplars[use.name] = lesson->second.packed;
      if (const auto paint = given_paint(planned.tints, materials)) use.paint = {paint->x, paint->y, paint->z};
    }
    if (use.name.empty()) {
      use = {};
      continue;
    }
    const double size_m = parsed_or(sizes[part], Length{use.size_m}).metres;
    if (!(size_m >= smallest_exemplar_m && size_m <= largest_exemplar_m))
      fail_usage("--exemplar-size: {} is out of range; the limits are 5mm to 1000m", format_value(Length{size_m}));
    use.size_m = static_cast<float>(size_m);
    if (paints[part]) {
      const V3f paint = parsed_or(paints[part], Colour()).rgb;
      use.paint = {paint.x, paint.y, paint.z};
    }
    used[use.name] = header.exemplars.at(use.name);
    uses.push_back(fmt::format("{} {}", part, described(use)));
  }
  const auto names_a_file = [](const auto& file) { return file && lower_case(file->text) != "none"; };
  if (used.empty() && std::ranges::any_of(files, names_a_file))
    inputs.journal().warn("--exemplar does nothing, since no part that it is for has a recipe");
  if (used.empty() && options.exemplars.empty() && !(options.exemplar_sizes.empty() && options.exemplar_paints.empty()))
    fail_usage("--exemplar-size and --exemplar-paint need an --exemplar");

  header.exemplars = std::move(used);
  header.parameters.erase("exemplar-hash");
  if (!options.exemplars.empty()) header.parameters.erase("exemplar");
  if (!uses.empty()) header.parameters["exemplar-hash"] = hash_bytes(join(uses, "\n"));
  if (!summaries.empty()) header.parameters["exemplar"] = join(summaries, "; ");
  notices.insert(notices.end(), summaries.begin(), summaries.end());
}

}  // namespace patina
