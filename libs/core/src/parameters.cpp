#include "patina/core/parameters.h"

#include <algorithm>

#include "patina/core/parameter_key.h"
#include "patina/core/text.h"

namespace patina {

Parameter& Parameter::range(double low, double high) {
  limits = {low, high};
  return *this;
}

Parameter& Parameter::required() {
  is_required = true;
  default_text.clear();
  return *this;
}

Parameter& Parameter::incidental() {
  is_incidental = true;
  return *this;
}

Parameter& Parameter::positional() {
  is_positional = true;
  return *this;
}

Parameter& Parameter::short_flag(char flag) {
  letter = flag;
  return *this;
}

Parameter& Parameter::shown_as(std::string type_hint) {
  hint = std::move(type_hint);
  return *this;
}

Parameter& Parameter::formerly(std::string earlier_name) {
  former_name = std::move(earlier_name);
  return *this;
}

void Parameter::set(std::string_view text) {
  const std::optional<double> size = assign(text);
  if (size && limits && (*size < limits->first || *size > limits->second)) {
    fail("'{}' is out of range; the limits are {}", text, range_text());
  }
  was_set = true;
}

std::string Parameter::range_text() const {
  if (!limits) return "";
  const char* unit = hint == value_hint(Thickness{}) ? "um" : hint == value_hint(Length{}) ? "m" : "";
  return format_value(limits->first) + " to " + format_value(limits->second) + unit;
}

Parameter* Parameters::find(std::string_view name) {
  const std::string key = parameter_key(name);
  const auto found = std::ranges::find_if(
      list_, [&](const Parameter& p) { return p.name == key || (!key.empty() && p.former_name == key); });
  return found == list_.end() ? nullptr : &*found;
}

void Parameters::set(std::string_view name, std::string_view text) {
  Parameter* parameter = find(name);
  if (parameter == nullptr) {
    std::vector<std::string> names;
    for (const Parameter& known : list_) names.push_back(known.name);
    throw Error(unknown_name("parameter", name, names));
  }
  try {
    parameter->set(text);
  } catch (const Error& error) {
    fail("{}: {}", parameter->name, error.what());
  }
}

void Parameters::check_required() const {
  for (const Parameter& parameter : list_) {
    if (parameter.is_required && !parameter.was_set) fail("'{}' is missing: {}", parameter.name, parameter.help);
  }
}

Settings Parameters::resolved() const {
  Settings settings;
  for (const Parameter& parameter : list_) {
    if (parameter.is_path || parameter.is_incidental) continue;
    const std::vector<std::string> texts = parameter.texts();
    if (!texts.empty()) settings[parameter.name] = join(texts, "; ");
  }
  return settings;
}

std::size_t Parameters::choose(std::string_view text, const std::vector<std::string>& words) {
  const auto found = std::find(words.begin(), words.end(), parameter_key(text));
  if (found == words.end()) throw Error(unknown_name("value", text, words));
  return found - words.begin();
}

std::string Parameters::choice_hint(const std::vector<std::string>& words) {
  return join(words, "|");
}

Parameter& Parameters::insert(std::string name, std::string help, std::string hint, bool is_path,
                              decltype(Parameter::assign) assign, decltype(Parameter::texts) texts) {
  Parameter& parameter = list_.emplace_back();
  parameter.name = std::move(name);
  parameter.help = std::move(help);
  parameter.group = group_;
  parameter.hint = std::move(hint);
  parameter.is_path = is_path;
  parameter.assign = std::move(assign);
  parameter.texts = std::move(texts);
  parameter.default_text = join(parameter.texts(), " ");
  return parameter;
}

}  // namespace patina
