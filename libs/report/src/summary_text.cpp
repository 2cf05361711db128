#include <fmt/format.h>

#include "patina/report/summary.h"
#include "summary_record.h"

namespace patina {
namespace {

double figure(const Record& record, const char* key) {
  return record.at(key).get<double>();
}

std::string word(const Record& record, const char* key) {
  return record.at(key).get<std::string>();
}

std::string geometry_text(const Record& record) {
  const auto size = record["size_m"].get<std::array<double, 3>>();
  std::string text = fmt::format("{:.4g} x {:.4g} x {:.4g} m, {:.4g} m² of surface in {} texels\n", size[0], size[1],
                                 size[2], figure(record, "area_m2"), figure(record, "sites"));
  for (const Record& tile : record["tiles"]) {
    const std::string set = word(tile, "texture_set");
    text += fmt::format("Tile {}{}: {} x {}\n", set.empty() ? "" : set + " ", figure(tile, "udim"),
                        figure(tile, "width"), figure(tile, "height"));
  }
  return text;
}

std::string channels_text(const Record& channels) {
  std::string text = fmt::format("\n{:<20}{:>12}{:>12}{:>12}\n", "Channel", "least", "mean", "most");
  for (const auto& [name, channel] : channels.items()) {
    text += fmt::format("{:<20}{:>12.4g}{:>12.4g}{:>12.4g}\n", name, figure(channel, "min"), figure(channel, "mean"),
                        figure(channel, "max"));
  }
  return text;
}

/// Of the whole model or of one part. Only a metal's law has a low and a high case.
std::string stack_text(const Record& record, bool is_metal) {
  std::string text;
  if (!record["layers"].empty()) {
    text = fmt::format("  {:<34}{:>10}{:>10}{:>10}\n", "Layer", "mean µm", "most µm", "covers");
  }
  for (const Record& layer : record["layers"]) {
    std::string name = word(layer, "name");
    if (name != word(layer, "material")) name += fmt::format(" ({})", word(layer, "material"));
    text += fmt::format("  {:<34}{:>10.3f}{:>10.3f}{:>9.1f}%\n", name, figure(layer, "mean_um"),
                        figure(layer, "max_um"), 100 * figure(layer, "covered_share"));
  }
  const Record& loss = record["loss"];
  const auto lab = record["colour"]["lab"].get<std::array<double, 3>>();
  const std::string cases =
      fmt::format(" (low case {:.3g}, high case {:.3g})", figure(loss, "low_um"), figure(loss, "high_um"));
  return text +
         fmt::format(
             "  {} lost: {:.3g} µm on average{}, at most {:.3g}\n  Mean colour: {}, L*a*b* {:.1f} {:.1f} {:.1f}\n",
             is_metal ? "Metal" : "Depth", figure(loss, "mean_um"), is_metal ? cases : "", figure(loss, "max_um"),
             word(record["colour"], "srgb"), lab[0], lab[1], lab[2]);
}

/// True too of a part that doesn't age.
bool loses_only_metal(const Record& part, const Inspection& map) {
  if (!map.thickness || !part.contains("base")) return true;
  const auto material = map.thickness->header.materials.find(word(part, "base"));
  return material != map.thickness->header.materials.end() &&
         parse_material(material->first, material->second).is_metal();
}

std::string part_text(const Record& part, bool is_metal) {
  const std::string title = fmt::format("Part '{}', material '{}'", word(part, "object"), word(part, "material"));
  if (part["occluder"]) return title + ": only shelters\n";
  if (!part.contains("base")) return fmt::format("{}: {:.4g} m²\n", title, figure(part, "area_m2"));
  std::string base = word(part, "base");
  if (part["keeps_look"]) base = base.empty() ? "its own material" : base + " with its own material";
  return fmt::format("\n{}: {:.4g} m² of {}\n{}", title, figure(part, "area_m2"), base, stack_text(part, is_metal));
}

std::string settings_text(std::string_view title, const Record& settings) {
  std::string text = settings.empty() ? "" : fmt::format("\n{}\n", title);
  for (const auto& [name, value] : settings.items())
    text += fmt::format("  {:<28} {}\n", name, value.get<std::string>());
  return text;
}

}  // namespace

std::string summary_text(const Inspection& map) {
  const Record record = summary_record(map);
  const auto is_metal = [&](const Record& part) { return loses_only_metal(part, map); };
  std::string text;
  if (map.thickness) {
    text = fmt::format("A thickness map at {:.6g} years, with seed {}, on {}\n{}\nThe whole model\n{}",
                       figure(record, "years"), figure(record, "seed"), word(record["surface"], "path"),
                       geometry_text(record), stack_text(record, std::ranges::all_of(record["parts"], is_metal)));
  } else {
    text = fmt::format("A surface map, on {}\n{}{}\n", record["kept_uvs"] ? "the mesh's own UVs" : "fresh UVs",
                       geometry_text(record), channels_text(record["channels"]));
  }
  for (const Record& part : record["parts"]) text += part_text(part, is_metal(part));
  if (map.thickness) {
    if (!map.thickness->budgets.empty()) text += "\nCarried by water\n";
    for (const auto& [matter, budget] : map.thickness->budgets) {
      text += fmt::format("  {}: {:.4g} cm³ released, {:.4g} settled, {:.4g} left the model\n", matter,
                          budget.released_cm3, budget.settled_cm3, budget.left_cm3);
    }
    text += "\nSteps\n";
    for (const std::string& step : map.thickness->header.history) text += fmt::format("  {}\n", step);
  }
  return text + settings_text("Parameters", record["parameters"]) + settings_text("Inputs", record["inputs"]);
}

}  // namespace patina
