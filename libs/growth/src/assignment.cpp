#include "assignment.h"

#include "painted_place.h"
#include "part_names.h"
#include "patina/core/hash.h"
#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "patina/recipe/releases.h"

namespace patina {
namespace {

bool is_none(std::string_view recipe) {
  return lower_case(trim(recipe)) == "none" || lower_case(trim(recipe)) == "none?";
}

/// "mine.toml+dust" for "looks/mine.toml+dust".
std::string short_name(const std::string& recipe) {
  if (recipe.find('\n') != std::string::npos) return "typed";
  std::vector<std::string> names = split(recipe, "+");
  for (std::string& name : names) name = std::filesystem::path(name).filename();
  return is_none(recipe) ? "" : join(names, "+");
}

Recipe part_recipe(const Reference& reference, Inputs& inputs, const Settings& earlier_inputs) {
  if (is_none(reference.name.text)) return {};
  Recipe recipe = load_recipe(reference, inputs, earlier_inputs);
  if (!recipe.parts.empty()) reference.name.reject("a recipe for a part can't have [parts] of its own");
  return recipe;
}

/// Adds all the recipes of a table to the assignment, so that a --set for one of them suits any asset.
class Chooser {
 public:
  Chooser(Assignment& assignment, std::size_t table, Inputs& inputs, const Settings& earlier_inputs)
      : assignment_(assignment), table_(assignment.recipes[table]), inputs_(inputs), earlier_inputs_(earlier_inputs) {
    for (const Choice& choice : table_.choices) {
      for (const SourceText& recipe : choice.recipes) last_ = recipe_of(recipe, PartShare::whole);
    }
  }

  void assign(std::size_t number, const PartInfo& part) {
    const bool is_mixed = has_both_shares(part);
    const auto main = choose(table_.choices, part, is_mixed ? PartShare::other : PartShare::whole);
    const auto metal = is_mixed ? choose(table_.choices, part, PartShare::metal) : std::nullopt;
    // Before the bake a part's look is not known, and so it must not yet be spared.
    if (!main || (!part.look && is_none(main->recipe.text))) {
      if (!part.look) assignment_.part_recipes[number] = last_;
      return;
    }
    assignment_.was_chosen[number] = true;
    assignment_.part_recipes[number] = recipe_of(main->recipe, PartShare::whole, settings_for(*main));
    note(*main, part, "");
    if (!metal || metal->recipe.text == main->recipe.text) return;
    assignment_.metal_recipes[number] = recipe_of(metal->recipe, PartShare::metal);
    note(*metal, part, "the metal in ");
  }

  void report() {
    for (const auto& [verdict, names] : named_)
      assignment_.verdicts.push_back(fmt::format("{}{}: {}", verdict.first, first_few(names), verdict.second));
  }

 private:
  /// Those that the recipe has a parameter for.
  NamedTexts settings_for(const Verdict& verdict) {
    const Recipe& recipe = assignment_.recipes[recipe_of(verdict.recipe, PartShare::whole)];
    NamedTexts settings;
    for (const auto& [name, value] : verdict.settings) {
      const std::optional<std::string> own = find_parameter(recipe, name, inputs_.journal());
      if (own && !recipe.declarations.at(*own).was_set) settings.emplace(*own, value);
    }
    return settings;
  }

  static std::string with_settings(std::string recipe, const NamedTexts& settings) {
    for (const auto& [name, value] : settings) recipe += fmt::format(" with {} {}", name, value.text);
    return recipe;
  }

  std::size_t recipe_of(const SourceText& chosen, PartShare share, const NamedTexts& settings = {}) {
    const std::string name = std::filesystem::path(chosen.text).filename();
    const std::string label = share == PartShare::metal ? name + " on metal" : with_settings(name, settings);
    const auto [entry, is_new] =
        loaded_.try_emplace({chosen.folder / with_settings(chosen.text, settings), share}, assignment_.recipes.size());
    if (!is_new) return entry->second;
    Recipe recipe = part_recipe({chosen, chosen.folder}, inputs_, earlier_inputs_);
    if (!recipe.choices.empty()) chosen.reject("a recipe that is chosen can't have choices of its own");
    for (const auto& [parameter, value] : settings) recipe.set(parameter, value);
    if (!is_none(name)) {
      Recipe rest = table_;
      rest.choices.clear();
      rest.parts.clear();
      if (rest.base && rest.base->name.is_flag) rest.base.reset();
      for (const auto& [parameter, value] : table_.parameters) {
        const std::optional<std::string> own = find_parameter(recipe, parameter, inputs_.journal());
        if (!own) continue;
        if (!value.text.empty()) recipe.set(*own, value);
        if (*own != parameter) rest.definitions[parameter] = {*own, value.origin};
        rest.parameters.erase(parameter);
      }
      append_recipe(recipe, rest);
      if (table_.years) recipe.years = table_.years;
    }
    assignment_.recipes.push_back(std::move(recipe));
    assignment_.labels.push_back(label);
    assignment_.names.push_back(short_name(chosen.text));
    return entry->second;
  }

  void note(const Verdict& verdict, const PartInfo& part, std::string_view share) {
    const std::string recipe = with_settings(verdict.recipe.text, share.empty() ? settings_for(verdict) : NamedTexts());
    const bool is_plain = part.material.empty() || part.material == part.object;
    named_[{fmt::format("{} for {}", recipe, share), verdict.reason}].push_back(
        is_plain ? part.object : fmt::format("{} ({})", part.object, part.material));
  }

  Assignment& assignment_;
  Recipe table_;
  Inputs& inputs_;
  const Settings& earlier_inputs_;
  std::size_t last_ = 0;  ///< the recipe that the table names last
  std::map<std::pair<std::filesystem::path, PartShare>, std::size_t> loaded_;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> named_;
};

void make_choices(Assignment& assignment, const std::vector<PartInfo>& parts, Inputs& inputs,
                  const Settings& earlier_inputs) {
  const std::size_t given = assignment.recipes.size();
  for (std::size_t table = 0; table < given; ++table) {
    if (assignment.recipes[table].choices.empty()) continue;
    Chooser chooser(assignment, table, inputs, earlier_inputs);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (!parts[part].occluder && assignment.part_recipes[part] == table) chooser.assign(part, parts[part]);
    }
    chooser.report();
  }
}

/// In every recipe that declares it.
void set_parameter(const std::string& setting, std::vector<Recipe>& recipes, Journal& journal) {
  auto [name, value] = split_assignment({setting, "--set", true}, "NAME=VALUE");
  value.origin += " " + name;
  NamedTexts declared;
  bool is_taken = false;
  for (Recipe& recipe : recipes) {
    declared.insert(recipe.parameters.begin(), recipe.parameters.end());
    const std::optional<std::string> own = find_parameter(recipe, name, journal);
    if (own) recipe.set(*own, value);
    is_taken = is_taken || own;
  }
  if (!is_taken) fail_usage("--set: {}", unknown_name("recipe parameter", name, names_of(declared)));
}

/// Whether a recipe that a map names can be had again. The map has a file's name and hash, but not its folder.
bool is_at_hand(const std::string& name, const Settings& stored_hashes) {
  if (!is_path(name)) return name != "typed";
  return std::filesystem::is_regular_file(name) &&
         std::ranges::count(stored_hashes, hash_file(name), &Settings::value_type::second) > 0;
}

/// The rules that a map was grown with, for the parts that a recipe with a base of its own would otherwise take over.
std::vector<PartRule> kept_rules(const ThicknessHeader* start, const Recipe& general,
                                 const std::vector<PartRule>& given) {
  if (start == nullptr || !start->parameters.contains("part") || (!general.base && general.choices.empty())) return {};
  const std::string origin = "the map's own rule, which --part can replace";
  std::vector<PartRule> rules;
  for (const std::string& rule : split(start->parameters.at("part"), ";")) {
    const std::size_t sign = rule.rfind('=');
    if (sign == std::string::npos) continue;
    const std::string glob = rule.substr(0, sign);
    if (std::ranges::any_of(given, [&](const PartRule& other) {
          return other.glob.text == glob || place_label(other.glob.text) == glob;
        }))
      continue;
    for (const std::string& name : split(rule.substr(sign + 1), "+")) {
      if (!is_at_hand(name, start->inputs))
        fail_usage("the map's parts '{}' were grown with a recipe that is not here ({}); give it with --part", glob,
                   name);
    }
    rules.push_back({{glob, origin}, {{rule.substr(sign + 1) + "?", origin}}});
  }
  return rules;
}

/// A recipe that is nothing but [parts] has [parameters] only for their sake.
void refuse_untaken_settings(const Assignment& assignment, Journal& journal) {
  const Recipe& general = assignment.recipes[0];
  if (!general.steps.empty() || !general.choices.empty() || general.base || general.parts.empty()) return;
  for (const auto& setting : general.parts.back().settings) {
    const auto takes = [&](const Recipe& recipe) { return find_parameter(recipe, setting.first, journal).has_value(); };
    if (std::none_of(assignment.recipes.begin() + 1, assignment.recipes.end(), takes))
      setting.second.reject(fmt::format("no part's recipe has a parameter '{}'", setting.first));
  }
}

}  // namespace

Assignment assign_recipes(const GrowthOptions& options, const std::vector<PartInfo>& parts,
                          const ThicknessHeader* start, Inputs& inputs) {
  std::optional<std::string> name = options.recipe;
  const bool only_spares = std::ranges::all_of(options.parts, [](const std::string& rule) {
    return is_none(std::string_view(rule).substr(rule.find('=') + 1));
  });
  if (!name && start == nullptr && !options.base && only_spares && options.steps.empty())
    name = options.exemplars.empty() ? "copper" : "painted-steel";
  const Settings earlier_inputs = start != nullptr ? start->inputs : Settings{};
  Recipe general = name ? load_recipe({{*name, "--recipe", true}}, inputs, earlier_inputs) : Recipe{};
  if (options.base) general.base = Reference{{*options.base, "--base", true}};

  std::vector<PartRule> rules = general.parts;
  for (const std::string& rule : options.parts) {
    const auto [glob, recipe] = split_assignment({rule, "--part", true}, "GLOB=RECIPE");
    rules.push_back({{glob, "--part", true}, {recipe}});
  }

  const std::vector<PartRule> kept = kept_rules(start, general, rules);
  rules.insert(rules.begin(), kept.begin(), kept.end());

  Assignment assignment{
      {general}, {""}, {short_name(name.value_or("none"))}, {}, std::vector<std::size_t>(parts.size())};
  std::map<std::filesystem::path, std::size_t> loaded;
  for (PartRule& rule : rules) {
    std::string& wanted = rule.recipe.name.text = std::string(trim(rule.recipe.name.text));
    const bool is_optional = wanted.ends_with('?');
    if (is_optional) wanted.pop_back();
    const bool is_region = is_painted_place(rule.glob.text, parts);
    const std::string label = is_region ? place_label(rule.glob.text) : rule.glob.text;
    const std::vector<bool> matches =
        rule.glob.blame([&] { return matching_parts(parts, rule.glob.text, is_optional || is_region); });
    assignment.rules.push_back(label + "=" + (is_none(wanted) ? "none" : short_name(wanted)));
    const auto [entry, is_first] =
        loaded.try_emplace(rule.recipe.folder / rule.recipe.name.text, assignment.recipes.size());
    if (is_first) {
      assignment.recipes.push_back(part_recipe(rule.recipe, inputs, earlier_inputs));
      assignment.names.push_back(short_name(wanted));
      assignment.labels.push_back(label);
    } else {
      assignment.labels[entry->second] += "," + label;
    }
    Recipe& recipe = assignment.recipes[entry->second];
    for (const auto& [parameter, value] : rule.settings) {
      if (const auto own = find_parameter(recipe, parameter, inputs.journal())) recipe.set(*own, value);
    }
    if (is_region) {
      if (!recipe.choices.empty()) rule.glob.reject("a region needs a recipe of its own, and not a table of choices");
      assignment.regions.push_back({rule.glob, entry->second});
      assignment.regions.back().place.folder = rule.recipe.folder;
    }
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (matches[part]) assignment.part_recipes[part] = entry->second;
    }
  }
  make_choices(assignment, parts, inputs, earlier_inputs);
  refuse_untaken_settings(assignment, inputs.journal());
  for (const std::string& setting : options.settings) set_parameter(setting, assignment.recipes, inputs.journal());
  return assignment;
}

}  // namespace patina
