#include "build_records.h"

#include <algorithm>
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

}  // namespace

std::string depfile_text(const std::vector<std::filesystem::path>& targets, const Journal& journal) {
  std::string rule;
  for (const std::filesystem::path& target : targets) rule += (rule.empty() ? "" : " ") + make_word(target, true);
  rule += ":";
  std::string empty_rules;
  // Files may be read side by side, in any order.
  std::vector<std::filesystem::path> inputs = journal.inputs();
  std::ranges::sort(inputs);
  for (const std::filesystem::path& input : inputs) {
    rule += " \\\n  " + make_word(input, false);
    empty_rules += "\n" + make_word(input, true) + ":\n";
  }
  const bool has_semicolon = rule.find("$(patina_semicolon)") != std::string::npos;
  return (has_semicolon ? "patina_semicolon := ;\n" : "") + rule + "\n" + empty_rules;
}

std::string manifest_text(const std::filesystem::path& manifest, const Journal& journal) {
  nlohmann::ordered_json outputs = nlohmann::ordered_json::array();
  for (const std::filesystem::path& output : journal.outputs()) {
    // A job may have written files only for its own later stages.
    if (!exists(output)) continue;
    outputs.push_back({{"path", path_from(manifest, output).string()}, {"hash", hash_file(output)}});
  }
  const nlohmann::ordered_json record = {{"patina", version()}, {"outputs", outputs}, {"warnings", journal.warnings()}};
  return record.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace patina
