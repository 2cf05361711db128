#include "patina/recipe/declaration.h"

#include "patina/core/text.h"
#include "patina/optics/recolour.h"

namespace patina {
namespace {

template <class T>
std::optional<T> parsed_as(std::string_view text) {
  try {
    return parse<T>(text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

ParameterType type_shown_by(std::string_view text) {
  if (parsed_as<double>(text)) return ParameterType::number;
  if (parsed_as<Length>(text)) return ParameterType::length;
  return parsed_as<Colour>(text) ? ParameterType::colour : ParameterType::text;
}

std::string range_words(ParameterType type, const std::pair<double, double>& range) {
  const auto words = [&](double value) {
    if (type != ParameterType::length) return format_value(value);
    if (value >= 1) return fmt::format("{:g}m", value);
    return value >= 1e-3 ? fmt::format("{:g}mm", value * 1e3) : fmt::format("{:g}um", value * 1e6);
  };
  return fmt::format("{} to {}", words(range.first), words(range.second));
}

std::pair<double, double> typed_range(const std::vector<std::string>& ends, ParameterType type) {
  if (type != ParameterType::number && type != ParameterType::length) fail("only a number or a length has a range");
  if (ends.size() != 2) fail("a range is two values, such as [0, 4]");
  const auto end = [&](const std::string& text) {
    return type == ParameterType::length ? parse<Length>(text).metres : parse<double>(text);
  };
  if (end(ends[0]) >= end(ends[1])) fail("a range goes from its lower end to its higher, such as [0, 4]");
  return {end(ends[0]), end(ends[1])};
}

Material material_named(const SourceText& name, Journal& journal) {
  return name.blame([&] { return load_material(name.text, journal, name.folder); });
}

}  // namespace

const std::vector<std::string>& parameter_type_names() {
  static const std::vector<std::string> names{"number", "length", "colour", "material", "mask", "text"};
  return names;
}

std::string RecipeParameter::kind_text() const {
  if (type == ParameterType::text) return "any text";
  std::string text = "a " + parameter_type_names()[static_cast<std::size_t>(type)];
  if (type == ParameterType::material) text += " or a colour";
  if (range) text += " from " + range_words(type, *range);
  return unit.empty() ? text : text + " " + unit;
}

std::optional<SourceText> Declaration::read(const TomlNode& table) {
  std::optional<std::string> value;
  std::vector<std::string> ends;
  std::vector<std::string> materials;
  ParameterType stated{};
  Parameters keys;
  keys.add("default", value, "the parameter's value unless it is set");
  keys.add("help", help, "what it does");
  const Parameter& type_key = keys.add_choice("type", stated, parameter_type_names(), "what its values are");
  keys.add_each("range", ends, "the least and the greatest value");
  keys.add("unit", unit, "what a number is counted in");
  keys.add_each("of", materials, "the materials that a colour is given to");
  apply_toml(table, keys);

  const SourceText place{value.value_or(""), table.where(), false, std::filesystem::path(table.file).parent_path()};
  if (type_key.was_set) type = stated;
  if (!type && !materials.empty()) type = ParameterType::colour;
  if (!type && !ends.empty()) type = type_shown_by(ends.back());
  if (!ends.empty()) range = place.blame([&] { return typed_range(ends, type.value_or(ParameterType::text)); });
  if (!materials.empty()) {
    if (type != ParameterType::colour) place.reject("only a colour has 'of'");
    tinted.clear();
    for (const std::string& name : split(join(materials, ","), ","))
      tinted.push_back({name, place.origin, false, place.folder});
  }
  return value ? std::optional(place) : std::nullopt;
}

SourceText Declaration::accept(SourceText given, const SourceText& present) const {
  const std::string text(trim(given.text));
  const auto check_range = [&](double value) {
    if (!range || (value >= range->first && value <= range->second)) return;
    fail("'{}' is out of range; the limits are {}", text, range_words(type.value_or(ParameterType::number), *range));
  };
  given.blame([&] {
    const bool is_colour = text.starts_with('#') || (type == ParameterType::material && parsed_as<Colour>(text));
    if (type == ParameterType::colour) {
      const V3f rgb = parse<Colour>(text).rgb;
      if (tinted.empty()) given.text = hex_from_rgb(rgb);
    } else if (type == ParameterType::length) {
      check_range(range ? parse<Length>(text).metres : parse<PatternLength>(text).value);
    } else if (type == ParameterType::number || type == ParameterType::mask) {
      if (is_colour) fail("'{}' is a colour, and this takes a number or an expression", text);
      if (const std::optional<double> number = parsed_as<double>(text)) {
        check_range(*number);
        given.text = format_value(*number);
      } else if (parsed_as<PatternLength>(text)) {
        fail("'{}' has a unit, and this takes a plain number or an expression", text);
      }
    } else if (is_colour && type != ParameterType::text) {
      given.text = MaterialName(present.text).plain + hex_from_rgb(parse<Colour>(text).rgb);
      given.folder = present.folder;
    }
  });
  return given;
}

bool Declaration::is_painted(const SourceText& value) const {
  if (type != ParameterType::mask) return false;
  // No expression ends as a file's name does, with a point and letters.
  const std::string text = lower_case(trim(value.text));
  const std::string extension = text.substr(std::min(text.rfind('.'), text.size()));
  const std::size_t end = std::min(extension.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1), extension.size());
  return end > 3 && (end == extension.size() || extension[end] == ':');
}

RecipeParameter Declaration::describe(const std::string& name, const SourceText& value, Journal& journal) const {
  RecipeParameter parameter{name, value.text, help, type.value_or(type_shown_by(value.text)), range, unit};
  std::ranges::replace(parameter.name, '_', '-');
  if (value.text.empty() && !tinted.empty())
    parameter.value = hex_from_rgb(own_colour(material_named(tinted.front(), journal)));
  return parameter;
}

Settings Declaration::tinted_materials(const SourceText& value, Journal& journal) const {
  Settings materials;
  if (value.text.empty() || tinted.empty()) return materials;
  const V3f wanted = parse<Colour>(value.text).rgb;
  V3f first(0);
  for (const SourceText& name : tinted) {
    const Material material = material_named(name, journal);
    const V3f own = own_colour(material);
    if (materials.empty()) first = own;
    V3f rgb = wanted;
    for (int c = 0; c < 3 && !materials.empty(); ++c) rgb[c] = saturate(own[c] * wanted[c] / std::max(first[c], 1e-3F));
    materials[material.name] = value.blame([&] { return recoloured(material, rgb).resolved; });
  }
  return materials;
}

}  // namespace patina
