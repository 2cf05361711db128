#include "mentions.h"

#include <algorithm>

#include "patina/core/parameter_key.h"

namespace patina {

Mentions::Mentions(const TomlNode& document) {
  for (const char* table : {"parameters", "define"}) {
    const TomlNode* entries = document.find(table);
    if (entries == nullptr) continue;
    for (const TomlNode& entry : entries->items) {
      words_.insert(expression_name(entry.key));
      const TomlNode* usual = entry.find("default");
      add_words(usual != nullptr ? *usual : entry);
    }
  }
  const TomlNode* steps = document.find("step");
  if (steps == nullptr) return;
  for (const TomlNode& step : steps->items) {
    for (const TomlNode& entry : step.items) {
      const std::string key = parameter_key(entry.key);
      if (key == "use") uses_processes_ = true;
      if (key == "name" || key == "before" || key == "after") {
        steps_.insert(entry.text);
      } else if (key != "op" && key != "kind" && key != "material") {
        add_words(entry);
      }
    }
  }
}

void Mentions::add_words(const TomlNode& node) {
  const std::vector<std::string> pieces = split(node.text, "'");
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    if (pieces[i - 1].ends_with("marked(")) steps_.insert(pieces[i]);
  }
  for (const std::string& word : split(lower_case(node.text), " \t\r\n+-*/^()<>=!&|?:,$'")) words_.insert(word);
}

bool Mentions::may_reach_into(const Release& release) const {
  return std::ranges::any_of(release.names,
                             [&](const auto& name) { return steps_.contains(name) || has_word(name); }) ||
         std::ranges::any_of(release.renamed, [&](const auto& names) { return has_word(names.first); });
}

std::size_t Mentions::count_in(const Recipe& included) const {
  return count_only_in(included, {});
}

std::size_t Mentions::count_only_in(const Recipe& included, const Recipe& other) const {
  const auto has_step = [](const Recipe& recipe, const std::string& name) {
    return std::ranges::count(recipe.steps, name, &StepText::name) > 0;
  };
  const auto is_only_step = [&](const std::string& name) { return has_step(included, name) && !has_step(other, name); };
  const auto is_only_word = [&](const std::string& word) {
    return included.definitions.contains(word) && !other.definitions.contains(word);
  };
  return std::ranges::count_if(steps_, is_only_step) + std::ranges::count_if(words_, is_only_word);
}

}  // namespace patina
