#pragma once

#include <filesystem>

#include "patina/core/error.h"

namespace patina {

/// Marks an error that already says where its cause was typed.
struct Located {};

template <class Kind>
struct LocatedError : Kind, Located {
  using Kind::Kind;
};

/// Text as the user gave it, and where.
struct SourceText {
  std::string text;
  std::string origin;              ///< "file:line", or the flag
  bool is_flag = false;            ///< a mistake in it is wrong usage
  std::filesystem::path folder{};  ///< what a path in it is relative to
  std::string scope{};             ///< whose names an expression in it means: "paint." within that use of a process

  [[noreturn]] void reject(std::string_view cause) const {
    const std::string message = fmt::format("{}: {}", origin, cause);
    if (is_flag) throw LocatedError<UsageError>(message);
    throw LocatedError<Error>(message);
  }

  /// Runs `action`, and puts this text's origin before an error that has none yet.
  template <class Action>
  auto blame(Action action) const {
    try {
      return action();
    } catch (const Located&) {
      throw;
    } catch (const Error& error) {
      reject(error.what());
    }
  }
};

/// Splits "NAME=VALUE" at its first `=`. `form` says what was expected, for the message.
inline std::pair<std::string, SourceText> split_assignment(const SourceText& typed, std::string_view form) {
  const std::size_t sign = typed.text.find('=');
  if (sign == 0 || sign >= typed.text.size() - 1 || typed.text.empty()) {
    typed.reject(fmt::format("'{}' is not of the form {}", typed.text, form));
  }
  return {typed.text.substr(0, sign), {typed.text.substr(sign + 1), typed.origin, typed.is_flag}};
}

template <class Map>
std::vector<std::string> names_of(const Map& map) {
  std::vector<std::string> names;
  names.reserve(map.size());
  for (const auto& entry : map) names.push_back(entry.first);
  return names;
}

}  // namespace patina
