#include "patina/recipe/step_text.h"

#include <algorithm>

#include "patina/core/text.h"

namespace patina {

std::string expression_name(std::string_view name) {
  std::string spelled = lower_case(trim(name));
  std::replace(spelled.begin(), spelled.end(), '-', '_');
  return spelled;
}

SourceText substitute(SourceText typed, const NamedTexts& parameters) {
  // A parameter's value may be that of another, as a default that follows an interval is.
  const auto value_of = [&](const std::string& name) -> const SourceText& {
    const auto found = parameters.find(expression_name(name));
    if (found == parameters.end())
      typed.reject(unknown_name("recipe parameter", expression_name(name), names_of(parameters)));
    const std::string& text = found->second.text;
    const auto other = text.starts_with('$') ? parameters.find(expression_name(text.substr(1))) : parameters.end();
    return (other != parameters.end() ? other : found)->second;
  };
  for (std::size_t at = 0; (at = typed.text.find('$', at)) != std::string::npos;) {
    const std::size_t end = std::min(typed.text.find_first_of(":,/ ", at), typed.text.size());
    const SourceText& value = value_of(typed.text.substr(at + 1, end - at - 1));
    typed = {typed.text.replace(at, end - at, value.text), value.origin, value.is_flag,
             at == 0 ? value.folder : typed.folder};
    at += value.text.size();
  }
  return typed;
}

const SourceText& StepText::place_of(std::string_view key) const {
  const auto found = values.find(std::string(key));
  return found == values.end() ? op : found->second;
}

std::string StepText::name() const {
  return values.contains("name") ? values.at("name").text : "";
}

StepText step_text(const TypedStep& typed) {
  StepText text{{typed.name, typed.name, true}, {}};
  for (const auto& [name, value] : typed.arguments) text.values[name] = {value, typed.name + " --" + name, true};
  return text;
}

}  // namespace patina
