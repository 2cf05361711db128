#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace patina {

/// Without white space at either end, no-break spaces included.
std::string_view trim(std::string_view text);

/// ASCII letters in lower case, whatever the locale.
std::string lower_case(std::string_view text);

/// The trimmed pieces between any of the separators. Empty text has no pieces.
std::vector<std::string> split(std::string_view text, std::string_view separators);

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// "roof, wall, door and 5 more", with at most that many names.
std::string first_few(std::vector<std::string> names, std::size_t most = 4);

/// Whether `name` is `glob`, or matches it as a shell pattern. Letter case is ignored.
bool matches_glob(const std::string& glob, const std::string& name);

}  // namespace patina
