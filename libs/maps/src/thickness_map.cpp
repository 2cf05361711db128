#include "patina/maps/thickness_map.h"

#include "map_file.h"
#include "patina/core/hash.h"

namespace patina {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stack, base, keeps_look, layers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layer, name, material)

namespace {

constexpr const char* loss_channel = "loss.Y";
constexpr const char* polish_channel = "polish.Y";

std::string thickness_channel(const Layer& layer) {
  return "thickness_" + layer.name + ".Y";
}

/// Calls `visit(attribute, field)` for each field, so that writing and reading can't disagree.
template <class Header, class Visit>
void for_each_field(Header& header, Visit visit) {
  visit("stacks", header.stacks);
  visit("materials", header.materials);
  visit("years", header.years);
  visit("seed", header.seed);
  visit("step_count", header.step_count);
  visit("history", header.history);
  visit("parameters", header.parameters);
  visit("inputs", header.inputs);
  visit("surface_path", header.surface_path);
  visit("surface_hash", header.surface_hash);
  visit("job_hash", header.job_hash);
}

ThicknessHeader thickness_header_of(const MapHeader& stored, Journal& journal) {
  stored.require_kind(MapKind::thickness);
  ThicknessHeader header;
  for_each_field(header, [&]<class T>(const char* name, T& field) { field = stored.get<T>(name); });
  for (const auto& [label, hash] : header.inputs) journal.note_source(label, hash);
  return header;
}

void check_names(const MapHeader& stored, const ThicknessMap& map) {
  const auto check_material = [&](const std::string& material) {
    if (!map.header.materials.contains(material)) stored.damaged("it lacks the material " + material);
  };
  for (const Layer& layer : map.layers) check_material(layer.material);
  for (const Stack& stack : map.header.stacks) {
    if (!stack.base.empty()) check_material(stack.base);
    for (const std::string& layer : stack.layers) {
      if (map.find_layer(layer) == nullptr) stored.damaged("it lacks the layer " + layer);
    }
  }
}

}  // namespace

const Layer* ThicknessMap::find_layer(std::string_view name) const {
  const auto found = std::find_if(layers.begin(), layers.end(), [&](const Layer& layer) { return layer.name == name; });
  return found == layers.end() ? nullptr : &*found;
}

void write_thickness_map(const std::filesystem::path& file, const ThicknessMap& map, Precision precision,
                         Journal& journal) {
  MapHeader header(MapKind::thickness);
  for_each_field(map.header, [&](const char* name, const auto& field) { header.set(name, field); });
  header.set("layers", map.layers);

  std::vector<StoredChannel> channels{{loss_channel, Imf::FLOAT, map.loss_um},
                                      {polish_channel, Imf::FLOAT, map.polish}};
  for (const Layer& layer : map.layers) channels.push_back({thickness_channel(layer), Imf::FLOAT, layer.thickness_um});
  for (StoredChannel& channel : channels) {
    // A channel that passes the largest half float stays a float.
    const auto fits = [](float value) { return value <= HALF_MAX; };
    if (precision == Precision::half && std::all_of(channel.values.begin(), channel.values.end(), fits)) {
      channel.type = Imf::HALF;
    }
  }
  std::list<PendingFile> pending;
  write_map_files(file, header, *map.layout, channels, pending, journal);
}

ThicknessMap read_thickness_map(const std::filesystem::path& file, Journal& journal) {
  const MapHeader stored(file, journal);
  ThicknessMap map;
  map.header = thickness_header_of(stored, journal);
  map.layers = stored.get<std::vector<Layer>>("layers");
  if (map.layers.size() > max_layers) stored.damaged("it passes the limit on layers");
  check_names(stored, map);

  MapContent content = read_map_files(
      stored, [](std::string_view /*name*/) { return true; }, journal);
  const auto take = [&](const std::string& name) {
    auto entry = content.channels.extract(name);
    if (entry.empty()) stored.damaged("it has no channel " + name);
    std::vector<float>& values = entry.mapped();
    if (std::any_of(values.begin(), values.end(), [](float value) { return value < 0; })) {
      stored.damaged(name + " has a negative value");
    }
    return std::move(values);
  };
  map.layout = content.layout;
  map.loss_um = take(loss_channel);
  map.polish = take(polish_channel);
  for (Layer& layer : map.layers) layer.thickness_um = take(thickness_channel(layer));
  return map;
}

ThicknessHeader read_thickness_header(const std::filesystem::path& file, Journal& journal) {
  return thickness_header_of(MapHeader(file, journal), journal);
}

void declare_surface(Parameters& p, std::optional<std::filesystem::path>& surface) {
  p.add("surface", surface, "the surface map, if it is not where the thickness map says");
}

std::filesystem::path locate_surface(const std::filesystem::path& thickness_file, const ThicknessHeader& header,
                                     const std::filesystem::path& override, Journal& journal) {
  std::filesystem::path surface = override.empty() ? thickness_file.parent_path() / header.surface_path : override;
  if (!exists(surface)) {
    fail("{}: its surface map {} is missing; say where it is with --surface", thickness_file.string(),
         surface.string());
  }
  require_file(surface, journal);
  if (hash_file(surface) != header.surface_hash) {
    fail(
        "{}: the surface map {} has changed since this map was grown on it; grow it again, or give the original with "
        "--surface",
        thickness_file.string(), surface.string());
  }
  return surface;
}

}  // namespace patina
