#pragma once

#include "patina/recipe/releases.h"

namespace patina {

/// The names by which a recipe's file may reach into the recipes that it includes.
class Mentions {
 public:
  explicit Mentions(const TomlNode& document);

  /// How many of them mean something in `included`: its steps and its definitions.
  std::size_t count_in(const Recipe& included) const;
  /// The same, leaving out those that mean something in `other` too.
  std::size_t count_only_in(const Recipe& included, const Recipe& other) const;
  /// Whether the file gives that name a value, or uses it in one.
  bool has_word(const std::string& name) const { return words_.contains(name); }
  /// Whether any of them is one of a release's names.
  bool may_reach_into(const Release& release) const;
  bool uses_processes() const { return uses_processes_; }

 private:
  void add_words(const TomlNode& node);

  std::set<std::string> steps_;
  std::set<std::string> words_;
  bool uses_processes_ = false;
};

}  // namespace patina
