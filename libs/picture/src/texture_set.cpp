#include "patina/picture/texture_set.h"

#include <algorithm>
#include <array>
#include <set>

#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/core/text.h"

namespace patina {
namespace {

/// Where two files could give one map, the earlier role's wins.
enum class MapRole { colour, normal_gl, normal, normal_dx, height, bump, roughness, gloss, metalness, occlusion, orm };

/// By role. Several words are written as one, since `Base_Color`, `BaseColor` and `base-color` are all in use.
constexpr std::array role_words{
    "basecolor basecolour albedo diffuse diff color colour col alb bc d",
    "norgl normalgl normalopengl normalogl",
    "normal normals nor nrm norm nml n",
    "nordx normaldx normaldirectx",
    "height displacement disp displace h",
    "bump",
    "roughness rough rgh r",
    "glossiness gloss smoothness",
    "metalness metallic metal m",
    "ambientocclusion occlusion ao",
    "occlusionroughnessmetallic arm orm",
};

struct MapName {
  std::filesystem::path file;
  std::string set;        ///< the name before the word for the map
  std::string qualifier;  ///< what follows that word, such as "2k"
  std::optional<MapRole> role{};
};

/// A size, a variant or a depth, such as `2k`, `2048`, `var1` or `16`.
bool is_qualifier(const std::string& word) {
  const bool has_digit = word.find_first_of("0123456789") != std::string::npos;
  return has_digit || word == "map" || word == "raw" || word == "srgb" || word == "png" || word == "jpg";
}

MapName map_name(const std::filesystem::path& file) {
  std::vector<std::string> words = split(lower_case(file.stem().string()), "_- .");
  std::erase(words, "");
  std::string qualifier;
  for (; !words.empty() && is_qualifier(words.back()); words.pop_back()) qualifier += words.back();
  for (std::size_t count = std::min<std::size_t>(words.size(), 3); count > 0; --count) {
    const auto first = words.end() - static_cast<std::ptrdiff_t>(count);
    const std::string word = join({first, words.end()}, "");
    for (std::size_t role = 0; role < role_words.size(); ++role) {
      if (std::ranges::count(split(role_words[role], " "), word) > 0)
        return {file, join({words.begin(), first}, "_"), qualifier, static_cast<MapRole>(role)};
    }
  }
  std::string whole = lower_case(file.stem().string());
  std::ranges::replace_if(
      whole, [](char letter) { return letter == '-' || letter == ' ' || letter == '.'; }, '_');
  return {file, whole, ""};
}

/// In the order of their roles, then of their names.
std::vector<MapName> images_in(const std::filesystem::path& folder) {
  const std::set<std::string> formats{".png", ".jpg", ".jpeg", ".tif", ".tiff", ".tga", ".exr", ".webp", ".bmp"};
  std::vector<MapName> images;
  std::error_code unlisted;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unlisted)) {
    const std::filesystem::path file = folder / entry.path().filename();
    if (formats.contains(extension_of(file)) && !file.filename().string().starts_with('.'))
      images.push_back(map_name(file));
  }
  std::ranges::sort(images, {}, [](const MapName& image) { return std::pair(image.role, image.file); });
  return images;
}

MapName only_colour_in(const std::filesystem::path& folder) {
  std::vector<MapName> colours = images_in(folder);
  if (colours.size() > 1) std::erase_if(colours, [](const MapName& image) { return image.role != MapRole::colour; });
  if (colours.empty()) fail("{}: no image in this folder is named as a colour map; give the file", folder.string());
  if (colours.front().set != colours.back().set) {
    fail("{}: this folder has several texture sets, such as {} and {}; give the colour map of one", folder.string(),
         colours.front().file.filename().string(), colours.back().file.filename().string());
  }
  return colours.front();
}

void add_map(const MapName& map, TextureSet& set) {
  const auto offer = [&](std::optional<TextureChannel>& slot, int channel = 0) {
    if (!slot) slot = TextureChannel{map.file, channel, map.role == MapRole::gloss};
  };
  const MapRole role = map.role.value_or(MapRole::colour);
  if (role >= MapRole::normal_gl && role <= MapRole::normal_dx && !set.normal) {
    set.normal = map.file;
    set.is_green_down = role == MapRole::normal_dx;
  }
  if (role == MapRole::height || role == MapRole::bump) offer(set.height);
  if (role == MapRole::roughness || role == MapRole::gloss) offer(set.roughness);
  if (role == MapRole::metalness) offer(set.metalness);
  if (role == MapRole::occlusion || role == MapRole::orm) offer(set.occlusion);
  if (role == MapRole::orm) {
    offer(set.roughness, 1);
    offer(set.metalness, 2);
  }
}

}  // namespace

TextureSet find_texture_set(const std::filesystem::path& file) {
  MapName given = is_directory(file) ? only_colour_in(file) : map_name(file);
  const std::vector<MapName> images = images_in(given.file.parent_path());
  const auto is_colour_of_given = [&](const MapName& image) {
    return image.role == MapRole::colour && image.set == given.set && image.qualifier == given.qualifier;
  };
  if (given.role.value_or(MapRole::colour) != MapRole::colour && exists(given.file)) {
    const auto colour = std::ranges::find_if(images, is_colour_of_given);
    if (colour != images.end()) {
      given = *colour;
    } else if (given.role <= MapRole::normal_dx || given.role == MapRole::orm) {
      fail("{}: its name is not that of a colour map, and there is none beside it; give the colour map", file.string());
    } else {
      // A photograph may well be called rusty_metal.jpg.
      given = {given.file, lower_case(given.file.stem().string()), ""};
    }
  }

  TextureSet set{given.set.empty() ? given.file.stem().string() : given.set, given.file, given.role.has_value()};
  // Maps of the same size go first. Numbers that are no size tell one set from another, as in rust_diff_02.
  const auto is_size = [](const std::string& text) { return text.empty() || text.find('k') != std::string::npos; };
  for (const bool is_exact : {true, false}) {
    for (const MapName& map : images) {
      const bool suits =
          is_exact ? map.qualifier == given.qualifier : is_size(map.qualifier) && is_size(given.qualifier);
      const bool is_same = map.set == given.set || (!given.role && map.set + "_" + map.qualifier == given.set);
      if (map.role && is_same && suits && map.file != given.file) add_map(map, set);
    }
  }
  set.is_albedo = set.is_albedo || set.normal || set.height;
  return set;
}

}  // namespace patina
