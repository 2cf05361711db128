#include "build_records.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/version.h"

namespace patina {
namespace {

/// GNU Make's quoting, which differs on the two sides of a rule's colon.
std::string make_word(const std::filesystem::path& file, bool is_target) {
  const std::string_view special = is_target ? " #:*?[%" : " #:*?[|";
  std::string word;
  for (const char letter : file.string()) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == '\\') {
      fail("{}: Make can't name a file with a backslash or a control character; rename it", file.string());
    }
    // A backslash doesn't hide = or ; from the first pass over a line, but a function call does.
    if (letter == '=') {
      word += "$(strip =)";
    } else if (letter == ';') {
      word += "$(strip \\$(patina_semicolon))";
    } else {
      if (letter == '$') word += '$';
      if (special.find(letter) != std::string_view::npos) word += '\\';
      word += letter;
    }
  }
  return word;
}

bool can_make_name(const std::filesystem::path& file) {
  return std::ranges::none_of(file.native(), [](unsigned char letter) { return letter < ' ' || letter == '\\'; });
}

/// A rule that makes the targets stale while a file is there, however old its date; or else while it is not.
std::string rule_for_presence(const std::string& targets, const std::filesystem::path& file, bool is_stale_if_there) {
  // The name goes by a variable, so that its commas and brackets are not taken for the function's.
  std::string pattern;
  for (const char letter : file.native()) {
    if (letter == '$') pattern += '$';
    if (std::string_view(" #*?[").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return fmt::format("patina_file := {}\n{}: $(if $(wildcard $(patina_file)),{}patina_stale)\n", pattern, targets,
                     is_stale_if_there ? "" : ",");
}

/// A job finds some files, such as the tiles of a texture, by absolute paths. If it was given its own by relative ones,
/// these become relative too, so that the project can move. The installed presets don't move with it.
void make_relative(std::vector<std::filesystem::path>& files, std::span<const char* const> arguments) {
  const std::filesystem::path here = std::filesystem::current_path();
  const std::string installed = program_folder().parent_path() / "share/patina/";
  for (std::filesystem::path& file : files) {
    const bool is_typed = std::ranges::any_of(
        arguments, [&](std::string_view argument) { return argument.find(file.native()) != std::string_view::npos; });
    if (file.is_relative() || is_typed || file.native().starts_with(installed)) continue;
    const std::filesystem::path top = *std::next(file.begin());
    if (!here.has_relative_path() || top == *std::next(here.begin())) file = path_from(here / "depfile", file);
  }
}

/// A message names files as the user or the asset did. In a manifest they lead from its folder.
std::string without_absolute_paths(std::string message, const std::map<std::string, std::string>& relative_names) {
  const auto starts_word = [&](std::size_t at) {
    return at == 0 || std::string_view(" '\"(=").find(message[at - 1]) != std::string_view::npos;
  };
  for (std::size_t at = 0; at < message.size(); ++at) {
    const bool has_drive = message.compare(at + 1, 2, ":\\") == 0 || message.compare(at + 1, 2, ":/") == 0;
    if (!starts_word(at) || !(message[at] == '/' || has_drive)) continue;
    // Of the names that start here, the longest sorts last.
    const auto known = std::find_if(relative_names.rbegin(), relative_names.rend(), [&](const auto& entry) {
      return std::string_view(message).substr(at).starts_with(entry.first);
    });
    if (known != relative_names.rend()) {
      message.replace(at, known->first.size(), known->second);
    } else if (const std::size_t end = message.find(' ', at); end != at + 1) {
      message.erase(at, message.find_last_of("/\\", end) + 1 - at);
    }
  }
  return message;
}

std::vector<std::string> portable_warnings(const std::filesystem::path& manifest, const Journal& journal) {
  std::vector<std::string> warnings = journal.warnings();
  if (warnings.empty()) return warnings;
  std::map<std::string, std::string> relative_names;
  for (const auto& files : {journal.inputs(), journal.named(), journal.outputs()}) {
    for (const std::filesystem::path& file : files) {
      if (!file.is_absolute()) continue;
      const std::filesystem::path relative = path_from(manifest, file);
      relative_names[file] = relative;
      if (file.parent_path().has_relative_path()) relative_names[file.parent_path() / ""] = relative.parent_path() / "";
    }
  }
  for (std::string& warning : warnings) warning = without_absolute_paths(std::move(warning), relative_names);
  return warnings;
}

}  // namespace

std::string depfile_text(const std::vector<std::filesystem::path>& targets, const Journal& journal,
                         std::span<const char* const> arguments) {
  std::string target_words;
  for (const std::filesystem::path& target : targets) {
    target_words += (target_words.empty() ? "" : " ") + make_word(target, true);
  }
  std::vector<std::filesystem::path> inputs = journal.inputs();
  std::vector<std::filesystem::path> missing;
  for (const std::filesystem::path& file : journal.named()) {
    std::error_code unknown;
    if (can_make_name(file)) (exists(file, unknown) ? inputs : missing).push_back(file);
  }
  if (!inputs.empty() && inputs[0].is_relative()) {
    make_relative(inputs, arguments);
    make_relative(missing, arguments);
  }
  std::string rule = target_words + ":";
  std::string empty_rules;
  // Files may be read side by side, in any order.
  std::ranges::sort(missing);
  std::ranges::sort(inputs);
  for (const std::filesystem::path& input : inputs) {
    rule += " \\\n  " + make_word(input, false);
    empty_rules += "\n" + make_word(input, true) + ":\n";
  }
  std::string checks;
  for (const std::filesystem::path& file : missing) checks += rule_for_presence(target_words, file, true);
  for (const std::filesystem::path& output : journal.outputs()) {
    const bool is_sole_target = targets.size() == 1 && output == targets[0];
    if (!is_sole_target && can_make_name(output)) checks += rule_for_presence(target_words, output, false);
  }
  if (!checks.empty()) empty_rules += "\n.PHONY: patina_stale\n" + checks;
  const bool has_semicolon = rule.find("$(patina_semicolon)") != std::string::npos;
  return (has_semicolon ? "patina_semicolon := ;\n" : "") + rule + "\n" + empty_rules;
}

std::string manifest_text(const std::filesystem::path& manifest, const Journal& journal) {
  nlohmann::ordered_json outputs = nlohmann::ordered_json::array();
  for (const std::filesystem::path& output : journal.outputs()) {
    outputs.push_back({{"path", path_from(manifest, output).string()}, {"hash", hash_file(output)}});
  }
  const nlohmann::ordered_json record = {
      {"patina", version()}, {"outputs", outputs}, {"warnings", portable_warnings(manifest, journal)}};
  return record.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace patina
