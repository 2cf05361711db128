#include "texture_names.h"

#include <set>

namespace patina {
namespace {

constexpr std::string_view name_separators = "_.- ";

/// A material's name may hold what a file's can't, on one system or another.
std::string file_name_part(std::string name) {
  const auto is_reserved = [](unsigned char letter) {
    return letter < ' ' || std::string_view("/\\:*?\"<>|").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  std::ranges::replace_if(name, is_reserved, '_');
  // Leading dots would hide the file, or lead out of the folder.
  std::fill_n(name.begin(), std::min(name.find_first_not_of('.'), name.size()), '_');
  return name;
}

std::string fill_tokens(std::string_view pattern, const Settings& tokens) {
  std::string text;
  for (std::string_view rest = pattern; !rest.empty();) {
    const auto token = std::ranges::find_if(tokens, [&](const auto& known) { return rest.starts_with(known.first); });
    if (token == tokens.end()) {
      if (rest[0] == '{' || rest[0] == '<') {
        fail_usage(
            "--texture-name {}: unknown token at '{}'; use {{name}}, {{set}}, {{map}}, {{udim}}, <UDIM> or {{frame}}",
            pattern, rest);
      }
      text += rest[0];
      rest.remove_prefix(1);
      continue;
    }
    rest.remove_prefix(token->first.size());
    text += token->second;
    if (!token->second.empty()) continue;
    if (text.empty() || text.ends_with('/')) {
      if (!rest.empty() && (rest[0] == '/' || name_separators.find(rest[0]) != std::string::npos))
        rest.remove_prefix(1);
    } else if (name_separators.find(text.back()) != std::string::npos) {
      text.pop_back();
    }
  }
  if (text.empty() || text.starts_with('/') || text.ends_with('/')) {
    fail_usage("--texture-name '{}' gives no name inside the folder; try {{name}}_{{map}}", pattern);
  }
  return text;
}

}  // namespace

TextureNames::TextureNames(const ExportTarget& target, const Layout& layout, const ExportOptions& options,
                           std::span<const TextureMap> others)
    : target_(target),
      layout_(layout),
      options_(options),
      others_(others),
      encoding_(options, export_kind(target.output)),
      folder_(export_kind(target.output) == ExportKind::textures ? target.output : target.output.parent_path()),
      has_udims_(std::ranges::any_of(layout.tiles, [](const Tile& tile) { return tile.udim != Tile{}.udim; })) {}

std::string TextureNames::expand(const std::string& map, const std::string& texture_set,
                                 const std::string& udim) const {
  const Settings tokens = {
      {"{name}", target_.name}, {"{set}", file_name_part(texture_set)},
      {"{map}", map},           {"{udim}", has_udims_ ? udim : ""},
      {"<UDIM>", udim},         {"{frame}", target_.frame ? fmt::format("{:04}", *target_.frame) : ""}};
  const auto other = std::ranges::find(others_, map, &TextureMap::name);
  return fill_tokens(options_.texture_name, tokens) +
         encoding_.extension_of(other != others_.end() ? *other : texture_map(map, {}, options_));
}

std::vector<std::filesystem::path> TextureNames::files(const std::vector<std::string>& maps) const {
  const std::string& pattern = options_.texture_name;
  if (target_.frame && pattern.find("{frame}") == std::string::npos) {
    fail_usage("--texture-name {} gives every frame the same files; add {{frame}}", pattern);
  }
  std::vector<std::filesystem::path> paths;
  std::set<std::string> taken;
  for (const Tile& tile : layout_.tiles) {
    for (const std::string& map : maps) {
      const std::string name = expand(map, tile.texture_set, std::to_string(tile.udim));
      if (!taken.insert(name).second) {
        fail_usage("--texture-name {} gives two textures the name {}; it needs {{map}}{}{}", pattern, name,
                   tile.texture_set.empty() ? "" : " and {set}", has_udims_ ? " and {udim}" : "");
      }
      paths.push_back(folder_ / name);
    }
  }
  return paths;
}

std::string TextureNames::reference(const std::string& map, const std::string& texture_set) const {
  return expand(map, texture_set, has_udims_ ? "<UDIM>" : std::to_string(Tile{}.udim));
}

}  // namespace patina
