#include "patina/maps/thickness_map.h"

#include "map_file.h"
#include "patina/core/hash.h"
#include "patina/maps/state_channels.h"

namespace patina {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExemplarUse, name, size_m, paint, layer_count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Stack, exemplar, base, keeps_look, layers, marks, look_layer, recipe,
                                                gauge_um, is_hollow, layout, run_gatherings, region, regions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(MarkLaw, key, smallest_m, largest_m, spacing, rarity, stretch, downhill,
                                                ragged, halo, tail, run, clumping, clump_key, clump_m, clump_stretch,
                                                clump_gain, lag_spread, grain_stretch, joints, curve, haze)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(MarkZone, layer, is_hole, bleeds, lead, softness, weight, elsewhere)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MarkFamily, name, law, zones)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MatterBudget, released_cm3, settled_cm3, left_cm3)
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
}

using StoredMatrix = std::array<double, 16>;

void check_marks(const MapHeader& stored, const ThicknessHeader& header) {
  const auto within = [](float value, float low, float high) { return value >= low && value <= high; };
  for (const auto& [name, law, zones] : header.marks) {
    const bool is_in_range =
        within(law.smallest_m, 1e-6F, law.largest_m) && law.largest_m <= 1e4F && within(law.spacing, 1, 20) &&
        within(law.rarity, -4, 4) && within(law.stretch, 1, 1000) && within(law.halo, 1, 100) &&
        within(law.tail, 1, 100) && within(law.run, 0, 100) && within(law.clumping, 0, 8) &&
        within(law.clump_m, 1e-6F, 1e4F) && within(law.clump_stretch, 0.02F, 100) && within(law.haze, 0, 100) &&
        within(law.curve, 0, 1) && within(law.clump_gain, 0.1F, 1.5F) && within(law.lag_spread, 0, 2) &&
        within(law.grain_stretch, 1, 100) && within(law.joints, -4, 4);
    if (!is_in_range) stored.damaged("the law of its marks " + name + " is out of range");
  }
  for (const Stack& stack : header.stacks) {
    for (const std::string& name : stack.marks) {
      if (std::ranges::count(header.marks, name, &MarkFamily::name) != 1) stored.damaged("it lacks the marks " + name);
    }
  }
}

void read_exemplars(const MapHeader& stored, ThicknessHeader& header) {
  for (const Stack& stack : header.stacks) {
    const ExemplarUse& use = stack.exemplar;
    if (use.name.empty()) continue;
    if (!(use.size_m >= 1e-3F && use.size_m <= 1e4F)) stored.damaged("the size of an exemplar is out of range");
    std::shared_ptr<const std::string>& packed = header.exemplars[use.name];
    if (!packed) packed = std::make_shared<const std::string>(stored.bytes("exemplar_" + use.name));
  }
}

ThicknessHeader thickness_header_of(const MapHeader& stored, Journal& journal) {
  stored.require_kind(MapKind::thickness);
  ThicknessHeader header;
  for_each_field(header, [&]<class T>(const char* name, T& field) { field = stored.get<T>(name); });
  for (std::string& step : header.history) {  // up to version 2
    if (const std::size_t at = step.find(" --grain "); at != std::string::npos) step.replace(at, 8, " --granularity");
  }
  header.job_hash = stored.get_or("job_hash", header.job_hash);  // other programs drop it if it is empty
  header.marks = stored.get_or("marks", header.marks);
  header.layouts = stored.get_or("layouts", header.layouts);
  check_marks(stored, header);
  read_exemplars(stored, header);
  for (const StoredMatrix& frame : stored.get_or("rest_frames", std::vector<StoredMatrix>())) {
    std::ranges::copy(frame, header.rest_frames.emplace_back().getValue());
  }
  for (const auto& [x, y, z] : stored.get_or("rest_downs", std::vector<std::array<float, 3>>()))
    header.rest_downs.emplace_back(x, y, z);
  for (const auto& [label, hash] : header.inputs) journal.protect_content(label, hash);
  stored.protect_side_files(journal);
  return header;
}

/// A channel that passes the largest half float stays a float.
bool is_stored_as_half(std::span<const float> values, Precision precision) {
  return precision == Precision::half && std::ranges::all_of(values, [](float value) { return value <= HALF_MAX; });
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

Imath::M44d rest_frame(const ThicknessHeader& header, const SurfaceHeader& surface, std::size_t part) {
  return part < header.rest_frames.size() ? header.rest_frames[part] : baked_rest_frame(surface, part);
}

void round_as_stored(ThicknessMap& map, Precision precision) {
  std::vector<std::span<float>> channels{map.loss_um, map.polish};
  for (Layer& layer : map.layers) channels.emplace_back(layer.thickness_um);
  for (auto& channel : map.state) channels.emplace_back(channel.second);
  for (const std::span<float> values : channels) {
    if (!is_stored_as_half(values, precision)) continue;
    for (float& value : values) value = Imath::half(value);
  }
}

std::string write_thickness_map(const std::filesystem::path& file, const ThicknessMap& map, Precision precision,
                                Journal& journal) {
  MapHeader header(MapKind::thickness);
  for_each_field(map.header, [&](const char* name, const auto& field) { header.set(name, field); });
  header.set("job_hash", map.header.job_hash);
  header.set("layers", map.layers);
  for (const auto& [name, packed] : map.header.exemplars) header.set_bytes("exemplar_" + name, *packed);
  header.set("budgets", map.budgets);
  header.set("marks", map.header.marks);
  std::vector<StoredMatrix> frames;
  for (const Imath::M44d& frame : map.header.rest_frames)
    std::copy_n(frame.getValue(), 16, frames.emplace_back().begin());
  header.set("rest_frames", frames);
  if (!map.header.layouts.empty()) header.set("layouts", map.header.layouts);
  std::vector<std::array<float, 3>> downs;
  for (const V3f& down : map.header.rest_downs) downs.push_back({down.x, down.y, down.z});
  if (!downs.empty()) header.set("rest_downs", downs);

  std::vector<StoredChannel> channels{{loss_channel, Imf::FLOAT, map.loss_um},
                                      {polish_channel, Imf::FLOAT, map.polish}};
  for (const Layer& layer : map.layers) channels.push_back({thickness_channel(layer), Imf::FLOAT, layer.thickness_um});
  for (const auto& [name, values] : map.state) channels.push_back({name, Imf::FLOAT, values});
  for (StoredChannel& channel : channels) {
    if (is_stored_as_half(channel.values, precision)) channel.type = Imf::HALF;
  }
  std::list<PendingFile> pending;
  return write_map_files(file, header, *map.layout, channels, pending, journal);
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
  for (const MarkFamily& family : map.header.marks) map.state[family.dose_channel()] = take(family.dose_channel());
  for (const Stack& stack : map.header.stacks) {
    for (const Stack& own : stack.regions) {
      const std::string name = region_channel(own.region);
      if (!own.region.empty() && !map.state.contains(name)) map.state[name] = take(name);
    }
  }
  if (content.channels.contains(washed_channel)) map.state[washed_channel] = take(washed_channel);
  if (std::ranges::all_of(tilt_channels, [&](const char* name) { return content.channels.contains(name); })) {
    for (const char* name : tilt_channels) map.state.insert(content.channels.extract(name));
  }
  map.budgets = stored.get_or("budgets", map.budgets);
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
  std::filesystem::path surface =
      override.empty() ? beside_map(thickness_file, header.surface_path, header.surface_hash) : override;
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
