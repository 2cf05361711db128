#include "patina/cli/help.h"

#include <fmt/format.h>

#include <set>

#include "patina/core/text.h"

namespace patina {
namespace {

constexpr std::size_t help_width = 110;
constexpr std::size_t term_width = 32;

std::string options_help(const Program& program) {
  std::string text;
  std::string group;
  std::set<std::string> shown;
  for (const Parameter& parameter : program.parameters.list()) {
    if (!shown.insert(parameter.name).second) continue;
    if (parameter.group != group) text += fmt::format("\n{}:\n", group = parameter.group);
    text += help_row(usage_of(parameter), description_of(parameter));
  }
  return text + help_row("-h, --help", "print this") + help_row("--version", "print the version");
}

std::string steps_help(const std::vector<StepSyntax>& steps) {
  if (steps.empty()) return "";
  const auto is_shared = [&](const Parameter& parameter) {
    return std::all_of(steps.begin(), steps.end(), [&](const StepSyntax& step) {
      return std::any_of(step.parameters.begin(), step.parameters.end(),
                         [&](const Parameter& other) { return description_of(other) == description_of(parameter); });
    });
  };
  std::string text = "\nOperators, which run in the order typed:\n";
  for (const StepSyntax& step : steps) {
    text += help_row(step.name, step.help);
    for (const Parameter& parameter : step.parameters) {
      if (!is_shared(parameter)) text += help_row("  " + usage_of(parameter), description_of(parameter));
    }
  }
  text += "\nEvery operator takes:\n";
  for (const Parameter& parameter : steps.front().parameters) {
    if (is_shared(parameter)) text += help_row(usage_of(parameter), description_of(parameter));
  }
  return text;
}

}  // namespace

std::string usage_of(const Parameter& parameter) {
  if (parameter.is_positional) return parameter.hint;
  return (parameter.letter != 0 ? fmt::format("-{}, --", parameter.letter) : "--") + parameter.name +
         (parameter.hint.empty() ? "" : " " + parameter.hint);
}

std::string description_of(const Parameter& parameter) {
  std::vector<std::string> notes;
  if (parameter.is_required) notes.emplace_back("required");
  if (!parameter.default_text.empty() && !(parameter.hint.empty() && parameter.default_text == "false")) {
    notes.push_back("default " + parameter.default_text);
  }
  if (parameter.limits) notes.push_back(parameter.range_text());
  if (parameter.is_repeatable) notes.emplace_back("may be repeated");
  return notes.empty() ? parameter.help : fmt::format("{} [{}]", parameter.help, join(notes, "; "));
}

std::string help_row(std::string_view term, std::string_view text) {
  std::string row;
  std::string line = fmt::format("  {} ", term);
  for (const std::string& word : split(text, " ")) {
    if (line.size() + word.size() > help_width || (row.empty() && line.ends_with(' ') && line.size() > term_width)) {
      row += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
      line.clear();
    }
    line = fmt::format("{:{}} {}", line, term_width, word);
  }
  return row + line + "\n";
}

std::string help_text(const Program& program) {
  std::string usage = program.name;
  for (const Parameter& parameter : program.parameters.list()) {
    const std::string flag =
        parameter.letter != 0 ? fmt::format("-{} {}", parameter.letter, parameter.hint) : usage_of(parameter);
    if (parameter.is_required) usage += " " + flag;
    if (parameter.is_positional && !parameter.is_required) usage += fmt::format(" [{}]", flag);
  }
  std::string text = fmt::format("{}\n\nUsage: {} [OPTIONS]{}\n", program.summary, usage,
                                 program.steps.empty() ? "" : " [OPERATOR [ITS OPTIONS]]...");
  text += "\nExamples:\n";
  for (const std::string& line : split(trim(program.examples), "\n")) text += fmt::format("  {}\n", line);
  return text + options_help(program) + steps_help(program.steps) +
         "\nThe exit code is 0, or 1 after a failure, or 2 after wrong usage.\n";
}

}  // namespace patina
