#include "feature_table.h"

#include "patina/core/random.h"
#include "patina/core/text.h"

namespace patina {

void parse_value(std::string_view text, ColourChange& value) {
  value.shares = split(text, ",;").size() < 3 ? V3d(parse<double>(text)) : parse<V3d>(text);
}

double magnitude(const ColourChange& value) {
  return std::max({value.shares.x, value.shares.y, value.shares.z},
                  [](double a, double b) { return std::abs(a) < std::abs(b); });
}

void FeatureTable::declare(Parameters& p) {
  p.add("kind", kind, "the pattern: a preset or a file").required();
  p.add("size", size, "across its largest marks or its strongest grain").range(2e-5, 1).required();
  p.add("height", height, "how far it rises or sinks").range(0, 1e5);
  p.add("cover", cover, "how many marks there are").range(0, 1);
  p.add("clustering", clustering, "0 if it is the same everywhere").range(0, 1);
  p.add("contrast", contrast, "its change of colour, as a share").range(-1, 4);
  p.add("hue", hue, "a second change of colour, which is independent of the first").range(-1, 1);
  p.add("roughness", roughness, "its change of roughness, as a share").range(-1, 1);
  p.add("thickness", thickness, "its change of a layer's thickness, as a share").range(-1, 1);
  p.add("holds", holds, "its change of the deposits that lie on it, as a share").range(-4, 4);
  p.add("near-holes", near_holes, "it shows only where marks are about to break the layer");
}

MicroFeature FeatureTable::feature() const {
  return {std::make_shared<PatternKind>(numbers),
          name_key(kind),
          static_cast<float>(size.metres),
          static_cast<float>(height.micrometres),
          static_cast<float>(cover),
          static_cast<float>(clustering),
          V3f(contrast.shares),
          V3f(hue.shares),
          static_cast<float>(roughness),
          static_cast<float>(thickness),
          static_cast<float>(holds),
          near_holes};
}

std::vector<FeatureTable> feature_tables_from(const TomlNode& list, Journal& journal) {
  constexpr std::size_t most_features = 16;
  if (list.kind != TomlNode::Kind::array || list.items.size() > most_features) {
    fail("{}: microstructure is a list of up to {} tables, as in [{{ kind = \"grit\", size = \"1mm\" }}]", list.where(),
         most_features);
  }
  std::vector<FeatureTable> tables(list.items.size());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const TomlNode& entry = list.items[i];
    FeatureTable& table = tables[i];
    if (const TomlNode* name = entry.find("kind"); name != nullptr && entry.find("form") == nullptr) {
      try {
        table.numbers = load_pattern_kind(name->text, journal, std::filesystem::path(name->file).parent_path());
      } catch (const Error& error) {
        fail("{}: {}", name->where(), error.what());
      }
    }
    Parameters parameters;
    table.declare(parameters);
    table.numbers.declare(parameters);
    apply_toml(entry, parameters);
    table.kind = lower_case(trim(std::filesystem::path(table.kind).stem().string()));
  }
  return tables;
}

std::string feature_tables_toml(const std::vector<FeatureTable>& tables) {
  const Settings standard = resolved_settings(PatternKind());
  std::vector<std::string> items;
  for (const FeatureTable& table : tables) {
    std::vector<std::string> entries;
    for (const auto& [key, value] : resolved_settings(table)) entries.push_back(key + " = " + toml_string(value));
    for (const auto& [key, value] : resolved_settings(table.numbers)) {
      if (key == "form" || value != standard.at(key)) entries.push_back(key + " = " + toml_string(value));
    }
    items.push_back("{ " + join(entries, ", ") + " }");
  }
  return items.empty() ? "" : "microstructure = [" + join(items, ", ") + "]\n";
}

}  // namespace patina
