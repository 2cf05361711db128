// From TOML files to recipes and processes.
#include <fmt/format.h>

#include "mentions.h"
#include "patina/core/hash.h"
#include "patina/core/parameter_key.h"
#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "patina/recipe/process.h"
#include "patina/recipe/releases.h"

namespace patina {
namespace {

SourceText typed_scalar(const TomlNode& node) {
  if (node.kind != TomlNode::Kind::scalar) fail("{}: {}: this takes one value", node.where(), node.key);
  return {node.text, node.where(), false, std::filesystem::path(node.file).parent_path()};
}

/// The entries of a table such as [define], or none if the recipe lacks it.
std::span<const TomlNode> entries_of(const TomlNode& document, std::string_view name) {
  const TomlNode* table = document.find(name);
  if (table == nullptr) return {};
  if (table->kind != TomlNode::Kind::table) fail("{}: write [{}], and its entries below that", table->where(), name);
  return table->items;
}

/// Likewise of a list such as [[step]].
std::span<const TomlNode> rows_of(const TomlNode& document, std::string_view name) {
  const TomlNode* rows = document.find(name);
  if (rows == nullptr) return {};
  if (rows->kind != TomlNode::Kind::array) fail("{}: write [[{}]], with two brackets", rows->where(), name);
  return rows->items;
}

auto find_step(std::vector<StepText>& steps, const std::string& name) {
  return std::find_if(steps.begin(), steps.end(),
                      [&](const StepText& step) { return !name.empty() && step.name() == name; });
}

auto step_named(std::vector<StepText>& steps, const SourceText& name) {
  const auto found = find_step(steps, name.text);
  if (found != steps.end()) return found;
  std::vector<std::string> names;
  for (const StepText& step : steps) {
    if (!step.name().empty()) names.push_back(step.name());
  }
  name.reject(unknown_name("step", name.text, names));
}

using ProcessLoader = std::function<std::shared_ptr<const Process>(const SourceText& name)>;

/// Adds a [[step]], or changes, moves or removes the included one of its name.
void read_step(const TomlNode& table, std::vector<StepText>& steps, const ProcessLoader& load_process) {
  if (table.kind != TomlNode::Kind::table) fail("{}: write each step under a line [[step]]", table.where());
  StepText step;
  for (const TomlNode& entry : table.items) {
    step.values[parameter_key(entry.key)] = typed_scalar(entry);
  }
  auto op = step.values.extract("op");
  if (auto use = step.values.extract("use")) {
    if (op) use.mapped().reject("a step has either 'op' or 'use', and not both");
    step.process = load_process(use.mapped());
    SourceText name = use.mapped();
    name.text = lower_case(trim(std::filesystem::path(name.text).stem().string()));
    step.values.try_emplace("name", name);
    op = std::move(use);
  }
  const auto before = step.values.extract("before");
  const auto after = step.values.extract("after");
  const auto skip = step.values.extract("skip");
  if (before && after) after.mapped().reject("a step goes either before or after another, and not both");
  if (!op && step.name().empty())
    fail("{}: 'op' is missing: the step's operator, such as \"coat\"; or 'use', for a process", table.where());

  auto place = op ? find_step(steps, step.name()) : step_named(steps, step.place_of("name"));
  if (op) step.op = op.mapped();
  if (place != steps.end()) {
    if (place->place_of("name").origin.starts_with(table.file + ":")) {
      step.place_of("name").reject(fmt::format("there is already a step named '{}'", step.name()));
    }
    if (!op || lower_case(step.op.text) == lower_case(place->op.text)) {
      step.op = place->op;
      step.process = place->process;
      step.values.merge(place->values);
    }
    place = steps.erase(place);
  }
  if (skip && skip.mapped().blame([&] { return parse<bool>(skip.mapped().text); })) return;
  if (before) place = step_named(steps, before.mapped());
  if (after) place = step_named(steps, after.mapped()) + 1;
  steps.insert(place, step);
}

/// A declaration with `shared = true` has the keys of the control of its name, but for those that it gives itself.
TomlNode with_shared_keys(TomlNode entry, Inputs& inputs) {
  const TomlNode* key = entry.find("shared");
  if (key == nullptr) return entry;
  const SourceText shared = typed_scalar(*key);
  entry.items.erase(entry.items.begin() + (key - entry.items.data()));
  shared.blame([&] {
    if (!parse<bool>(shared.text)) return;
    for (const TomlNode& item : inputs.read("control", find_preset("control", parameter_key(entry.key))).items) {
      if (entry.find(item.key) == nullptr) entry.items.push_back(item);
    }
  });
  return entry;
}

/// Declares a parameter, or changes the included one of its name.
void read_parameter(const TomlNode& entry, const std::string& name, Recipe& recipe, Inputs& inputs) {
  const auto [present, is_new] = recipe.parameters.try_emplace(name, SourceText{"", entry.where()});
  Declaration& declaration = recipe.declarations[name];
  const std::optional<SourceText> value =
      entry.kind == TomlNode::Kind::table ? declaration.read(with_shared_keys(entry, inputs)) : typed_scalar(entry);
  if (!value && is_new && declaration.tinted.empty())
    fail("{}: 'default' is missing: the parameter's value unless it is set", entry.where());
  if (value || !present->second.text.empty())
    present->second = declaration.accept(value.value_or(present->second), present->second);
  declaration.was_set = declaration.was_set || (value && !is_new);
}

/// The controls of the processes that a recipe uses are parameters of its own.
void adopt_controls(Recipe& recipe) {
  for (const StepText& step : recipe.steps) {
    if (!step.process) continue;
    for (const std::string& name : step.process->controls) {
      recipe.parameters.try_emplace(name, step.process->body.parameters.at(name));
      recipe.declarations.try_emplace(name, step.process->body.declarations.at(name));
    }
  }
}

Unfitness read_unfitness(const TomlNode& table) {
  std::string when;
  std::string says;
  Parameters keys;
  keys.add("when", when, "an expression of the climate").required();
  keys.add("says", says, "why the material is unfit there").required();
  apply_toml(table, keys);
  return {{when, table.where()}, says};
}

class RecipeReader {
 public:
  RecipeReader(Inputs& inputs, const Settings& earlier_inputs) : inputs_(inputs), earlier_inputs_(earlier_inputs) {}

  /// With a release, the presets are that release's.
  Recipe read(const Reference& reference, const Release* release = nullptr) {
    const std::string& text = reference.name.text;
    if (text.find('\n') != std::string::npos && text.find('=') != std::string::npos)
      return read_document(inputs_.read_typed("recipe", text), reference.folder, release);
    std::error_code unreadable;
    const bool is_one_file = is_regular_file(reference.folder / text, unreadable);
    Recipe recipe;
    if (trim(text).empty()) reference.name.reject("the recipe's name is empty");
    for (const std::string& name : is_one_file ? std::vector{text} : split(text, "+")) {
      auto file = reference.name.blame([&] { return find_preset("recipe", name, reference.folder); });
      const std::optional<Release> maker = release == nullptr ? release_that_grew(file) : std::nullopt;
      const Release* own = maker ? &*maker : release;
      if (own != nullptr) file = own->recipe_for(file);
      const OpenFile open(*this, file, reference.name);
      append_recipe(recipe, read_document(inputs_.read("recipe", file), file.parent_path(), own));
    }
    return recipe;
  }

 private:
  /// While one lives, its file can't be entered again.
  class OpenFile {
   public:
    OpenFile(RecipeReader& reader, const std::filesystem::path& file, const SourceText& asker) : open_(reader.open_) {
      constexpr int max_files = 256;
      std::error_code unreadable;
      if (std::ranges::any_of(open_, [&](const auto& open) { return equivalent(open, file, unreadable); })) {
        std::string chain;
        for (const std::filesystem::path& open : open_) chain += open.filename().string() + " includes ";
        asker.reject(fmt::format("recipes include each other: {}{}", chain, file.filename().string()));
      }
      if (open_.size() > max_include_depth || ++reader.file_count_ > max_files) {
        asker.reject(fmt::format("includes pass the limit of {} deep, or {} in all", max_include_depth, max_files));
      }
      open_.push_back(file);
    }
    ~OpenFile() { open_.pop_back(); }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

   private:
    std::vector<std::filesystem::path>& open_;
  };

  /// The earlier release whose version of a preset made the map that is grown further, if one did.
  std::optional<Release> release_that_grew(const std::filesystem::path& preset) {
    const auto hash = earlier_inputs_.find("recipe " + preset.filename().string());
    if (hash == earlier_inputs_.end()) return std::nullopt;
    for (const Release& release : earlier_releases(inputs_.journal())) {
      const std::filesystem::path file = release.recipe_for(preset);
      if (file == preset || hash_file(file) != hash->second) continue;
      inputs_.journal().notice(fmt::format("the map was grown with {} of Patina {}, and goes on with that",
                                           preset.stem().string(), release.number));
      return release;
    }
    return std::nullopt;
  }

  Recipe read_all(const std::vector<Reference>& includes, const Release* release) {
    Recipe recipe;
    for (const Reference& include : includes) append_recipe(recipe, read(include, release));
    return recipe;
  }

  /// What a release had for these includes. Nothing is recorded, since it may not be used.
  static Recipe as_released(const std::vector<Reference>& includes, const Release& release) {
    Journal silent;
    Inputs unrecorded(silent);
    try {
      return RecipeReader(unrecorded, {}).read_all(includes, &release);
    } catch (const Error&) {
      return {};  // they were written after it
    }
  }

  /// Today's presets, unless the file reaches into them by names that only an earlier release had. `migrated` gets the
  /// parameters that it knows by an earlier name.
  Recipe read_includes(const TomlNode& document, const std::vector<Reference>& includes, Settings& migrated) {
    Recipe today = read_all(includes, nullptr);
    const Mentions mentions(document);
    if (includes.empty() || mentions.uses_processes()) return today;
    std::optional<Release> best;
    std::size_t best_count = mentions.count_in(today);
    for (const Release& release : earlier_releases(inputs_.journal())) {
      if (!mentions.may_reach_into(release)) continue;
      const Recipe then = as_released(includes, release);
      if (mentions.count_only_in(then, today) > 0 && mentions.count_in(then) > best_count) {
        best = release;
        best_count = mentions.count_in(then);
      }
      for (const auto& [earlier, later] : release.renamed) {
        if (mentions.has_word(earlier) && then.parameters.contains(earlier) && !today.parameters.contains(earlier) &&
            today.parameters.contains(later))
          migrated[earlier] = later;
      }
    }
    if (!best) return today;
    migrated.clear();
    inputs_.journal().notice(
        fmt::format("{} names steps or definitions of Patina {}'s presets, so it gets those, and not today's",
                    document.file, best->number));
    return read_all(includes, &*best);
  }

  Recipe read_document(const TomlNode& document, const std::filesystem::path& folder, const Release* release) {
    std::vector<std::string> included;
    std::optional<std::string> description;
    std::optional<Age> years;
    Parameters keys;
    keys.add("description", description, "one line about it");
    keys.add("years", years, "the age unless one is given").range(0, max_years);
    keys.add_each("include", included, "recipes whose steps come first");
    apply_toml(document, keys, {"base", "climate", "parameters", "define", "parts", "choice", "step"});

    std::vector<Reference> includes;
    includes.reserve(included.size());
    for (const std::string& name : included) includes.push_back({{name, document.find("include")->where()}, folder});
    Settings migrated;
    Recipe recipe = release != nullptr ? read_all(includes, release) : read_includes(document, includes, migrated);
    if (description) recipe.description = *description;
    if (years) recipe.years = years->years;
    if (const TomlNode* base = document.find("base")) recipe.base = {typed_scalar(*base), folder};
    if (const TomlNode* climate = document.find("climate")) {
      recipe.climate_figures = climate->kind == TomlNode::Kind::table ? std::optional(*climate) : std::nullopt;
      recipe.climate = {recipe.climate_figures ? SourceText{"own", climate->where()} : typed_scalar(*climate), folder};
    }
    for (const auto& [earlier, later] : migrated) {
      inputs_.journal().notice(fmt::format("{}: the parameter '{}' is now called '{}'", document.file, earlier, later));
      recipe.definitions[earlier] = {later, document.where()};
    }
    read_steps(document, recipe);
    const NamedTexts settings = read_names(document, migrated, recipe);
    for (const TomlNode& entry : entries_of(document, "parts")) {
      recipe.parts.push_back({{entry.key, entry.where()}, {typed_scalar(entry), folder}});
    }
    for (PartRule& rule : recipe.parts) {
      for (const auto& [name, value] : settings) rule.settings[name] = value;
    }
    const std::span<const TomlNode> choices = rows_of(document, "choice");
    const std::vector<Choice> own(choices.begin(), choices.end());
    recipe.choices.insert(recipe.choices.begin(), own.begin(), own.end());
    return recipe;
  }

  void read_steps(const TomlNode& document, Recipe& recipe) {
    const std::span<const TomlNode> steps = rows_of(document, "step");
    if (recipe.steps.size() + steps.size() > max_steps)
      fail("{}: the limit is {} steps", document.find("step")->where(), max_steps);
    for (const TomlNode& step : steps)
      read_step(step, recipe.steps, [this](const SourceText& name) { return read_process(name); });
    adopt_controls(recipe);
  }

  /// Reads [parameters] and [define], and returns the values that the first gives.
  NamedTexts read_names(const TomlNode& document, const Settings& migrated, Recipe& recipe) {
    NamedTexts settings;
    for (const TomlNode& entry : entries_of(document, "parameters")) {
      std::string name = expression_name(entry.key);
      if (migrated.contains(name)) name = migrated.at(name);
      read_parameter(entry, name, recipe, inputs_);
      if (!recipe.parameters[name].text.empty()) settings[name] = recipe.parameters[name];
    }
    for (const TomlNode& entry : entries_of(document, "define"))
      recipe.definitions[expression_name(entry.key)] = typed_scalar(entry);
    return settings;
  }

  std::shared_ptr<const Process> read_process(const SourceText& name) {
    const auto file = name.blame([&] { return find_preset("process", name.text, name.folder); });
    if (processes_.contains(file)) return processes_[file];
    const OpenFile open(*this, file, name);
    const TomlNode document = name.blame([&] { return inputs_.read("process", file); });
    auto process = std::make_shared<Process>();
    const std::vector<std::string> bases{"artistic", "fitted", "from-memory", "measured", "standard"};
    std::size_t basis = 0;
    Parameters keys;
    keys.add("description", process->body.description, "one line about it");
    keys.add("law", process->law, "what its clock follows, with the source");
    keys.add_choice("basis", basis, bases, "how well that is known");
    apply_toml(document, keys, {"controls", "parameters", "define", "unfit", "step"});
    if (!process->law.empty()) process->law = fmt::format("{}: {}", bases[basis], process->law);

    read_steps(document, process->body);
    for (const TomlNode& entry : entries_of(document, "controls"))
      read_parameter(entry, expression_name(entry.key), process->body, inputs_);
    for (const auto& control : process->body.parameters) process->controls.insert(control.first);
    read_names(document, {}, process->body);
    for (const TomlNode& row : rows_of(document, "unfit")) process->unfit.push_back(read_unfitness(row));
    return processes_[file] = process;
  }

  Inputs& inputs_;
  const Settings& earlier_inputs_;
  std::vector<std::filesystem::path> open_;
  std::map<std::filesystem::path, std::shared_ptr<const Process>> processes_;
  int file_count_ = 0;
};

}  // namespace

Recipe load_recipe(const Reference& reference, Inputs& inputs, const Settings& earlier_inputs) {
  return RecipeReader(inputs, earlier_inputs).read(reference);
}

}  // namespace patina
