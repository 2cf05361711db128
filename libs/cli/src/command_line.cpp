#include "command_line.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "patina/cli/help.h"
#include "patina/core/text.h"
#include "patina/core/version.h"

namespace patina {
namespace {

std::string flag_of(const Parameter& parameter) {
  return parameter.is_positional ? parameter.name : "--" + parameter.name;
}

// CLI11 only sorts the words. They stay text, which the parameters parse, so that flags and TOML keys agree.
void add_option(CLI::App& app, const Parameter& parameter) {
  std::string names = flag_of(parameter);
  // Stages of one command may share a flag, as growth and the camera do --first-frame. Each gets its value.
  if (app.get_option_no_throw(names) != nullptr) return;
  if (!parameter.former_name.empty()) names += ",--" + parameter.former_name;
  if (parameter.letter != 0) names += fmt::format(",-{}", parameter.letter);
  CLI::Option* option = parameter.hint.empty() ? app.add_flag(names) : app.add_option(names)->allow_extra_args(false);
  if (!parameter.is_positional) option->take_all();
}

/// The values typed for a parameter. Of several for one that takes one, the last wins, so a script can override.
std::vector<std::string> typed_values(const CLI::App& app, const Parameter& parameter) {
  std::vector<std::string> values = app.get_option(flag_of(parameter))->results();
  if (!parameter.is_repeatable && values.size() > 1) values.erase(values.begin(), values.end() - 1);
  return values;
}

void add_step(CLI::App& app, const StepSyntax& syntax, std::vector<TypedStep>& typed_steps) {
  CLI::App* command = app.add_subcommand(syntax.name)->fallthrough();
  for (const Parameter& parameter : syntax.parameters) add_option(*command, parameter);
  // Called at the end of each use, which is what lets CLI11 take a subcommand twice. It would keep the values.
  command->parse_complete_callback([command, &syntax, &typed_steps] {
    TypedStep& step = typed_steps.emplace_back();
    step.name = syntax.name;
    for (const Parameter& parameter : syntax.parameters) {
      for (const std::string& value : typed_values(*command, parameter)) {
        step.arguments.emplace_back(parameter.name, value);
      }
      command->get_option(flag_of(parameter))->clear();
    }
  });
}

[[noreturn]] void reject_word(const Program& program, const std::string& word) {
  std::vector<std::string> flags;
  std::vector<std::string> steps;
  for (const Parameter& parameter : program.parameters.list()) flags.push_back(flag_of(parameter));
  for (const StepSyntax& step : program.steps) {
    steps.push_back(step.name);
    if (program.typed_steps.empty() || program.typed_steps.back().name != step.name) continue;
    for (const Parameter& parameter : step.parameters) flags.push_back(flag_of(parameter));
  }
  if (word.starts_with('-')) {
    const std::string message = unknown_name("flag", word.substr(0, word.find('=')), flags);
    if (message.ends_with('?')) throw UsageError(message);
    fail_usage("unknown flag '{}'; see {} --help", word, program.name);
  }
  if (!steps.empty()) throw UsageError(unknown_name("operator", word, steps));
  fail_usage("'{}' is one argument too many; put a path with spaces in quotes", word);
}

void assign_parameter(const CLI::App& app, const Program& program, Parameter& parameter) {
  try {
    for (const std::string& value : typed_values(app, parameter)) parameter.set(value);
  } catch (const Error& error) {
    fail_usage("{}: {}", flag_of(parameter), error.what());
  }
  if (parameter.is_required && !parameter.was_set) {
    fail_usage("{} is missing ({}); see {} --help", flag_of(parameter), parameter.help, program.name);
  }
}

}  // namespace

bool parse_command_line(Program& program, int argc, const char* const* argv) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  const CLI::Option* help = app.add_flag("--help,-h");
  const CLI::Option* show_version = app.add_flag("--version");
  for (const Parameter& parameter : program.parameters.list()) add_option(app, parameter);
  for (const StepSyntax& step : program.steps) add_step(app, step, program.typed_steps);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    fail_usage("{}; see {} --help", error.what(), program.name);
  }
  if (*help || *show_version) {
    fmt::print("{}", *help ? help_text(program) : fmt::format("{} {}\n", program.name, version()));
    return false;
  }
  for (const std::string& word : app.remaining(true)) {
    if (word != "--") reject_word(program, word);
  }
  for (Parameter& parameter : program.parameters.list()) assign_parameter(app, program, parameter);
  return true;
}

}  // namespace patina
