#include "patina/maps/surface_map.h"

#include <OpenEXR/ImfChannelList.h>

#include <bit>

#include "map_file.h"
#include "patina/core/asset_folder.h"
#include "patina/core/hash.h"
#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/core/real_size.h"
#include "patina/maps/body.h"
#include "patina/maps/flow_graph.h"

namespace patina {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PartInfo, object, material, occluder, textured, shares_with)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeanMaterial, share, colour, roughness, metalness)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PartMaterial, scratched_share, metal, other, clear_share, is_coloured,
                                                varies, texture)

namespace {

constexpr const char* part_channel = "part.Y";
constexpr const char* joins_channel = "joins.Y";
constexpr const char* link_channel = "link.Y";

/// Half floats have three digits, which is more than a sampled map holds, and they halve the time to write it.
Imf::PixelType stored_type(std::string_view channel, const SurfaceHeader& header) {
  constexpr std::size_t exact_half_integers = 2048;
  const std::string_view map = channel.substr(0, channel.find('.'));
  if (map == "part" || map == "runoff_part") return header.parts.size() <= exact_half_integers ? Imf::HALF : Imf::FLOAT;
  if (channel == body_across_channel) return Imf::UINT;
  const bool is_fine = map == "position" || map == "area" || map == "uv" || map == "curvature";
  return is_fine ? Imf::FLOAT : Imf::HALF;
}

template <class To, class From, class Convert>
std::vector<To> converted(const std::vector<From>& values, Convert convert) {
  std::vector<To> result(values.size());
  parallel_for(
      values.size(), [&](std::size_t i) { result[i] = convert(values[i]); }, 65536);
  return result;
}

MapHeader stored_header(const SurfaceHeader& surface) {
  MapHeader header(MapKind::surface);
  header.set("parts", surface.parts);
  header.set("source_to_model", std::vector<double>(surface.source_to_model[0], surface.source_to_model[0] + 16));
  header.set("bounds", {surface.bounds_min.x, surface.bounds_min.y, surface.bounds_min.z, surface.bounds_max.x,
                        surface.bounds_max.y, surface.bounds_max.z});
  std::vector<std::array<double, 16>> placements;
  for (const PartInfo& part : surface.parts)
    std::copy_n(part.placement.getValue(), 16, placements.emplace_back().begin());
  header.set("placements", placements);
  std::vector<PartMaterial> looks;
  for (const PartInfo& part : surface.parts) {
    if (part.look) looks.push_back(*part.look);
  }
  header.set("looks", looks);
  header.set("detail_scale", surface.detail_scale);
  header.set("curvature_radius", surface.curvature_radius_m);
  header.set("north", surface.north_degrees);
  header.set("kept_uvs", surface.kept_uvs ? 1 : 0);
  header.set("parameters", surface.parameters);
  header.set("inputs", surface.inputs);
  return header;
}

using StoredAssetFiles = std::vector<std::pair<std::string, std::string>>;

StoredAssetFiles stored_asset_files(const std::filesystem::path& map_file, const SurfaceHeader& surface) {
  StoredAssetFiles stored;
  for (const auto& [path, hash] : surface.asset_files) stored.emplace_back(path_from(map_file, path), hash);
  return stored;
}

/// Each is known by its place, in case it is edited, and by its name and hash, in case the map is moved.
void protect_asset(const SurfaceHeader& surface, Journal& journal) {
  for (const auto& [label, hash] : surface.inputs) journal.protect_content(label, hash);
  for (const auto& [path, hash] : surface.asset_files) {
    journal.protect(path, "an input that the map was made from, or a file that its mesh names");
    if (!hash.empty()) journal.protect_content(path.filename(), hash);
  }
}

/// Format version 1 doesn't store it, but has the flags and the names of the files.
double version1_detail_scale(const SurfaceHeader& surface) {
  const bool is_given = surface.parameters.contains("scale") || surface.parameters.contains("model-height");
  const bool has_unit = std::ranges::any_of(surface.inputs, [](const auto& input) {
    const std::string extension = extension_of(input.first);
    return extension == ".gltf" || extension == ".glb" || extension == ".fbx" || extension == ".dae";
  });
  const V3d size = surface.bounds_max - surface.bounds_min;
  return detail_scale_of(std::max({size.x, size.y, size.z}), is_given   ? SizeSource::user
                                                             : has_unit ? SizeSource::file
                                                                        : SizeSource::unitless_file);
}

SurfaceHeader surface_header_of(const MapHeader& header, Journal& journal) {
  header.require_kind(MapKind::surface);
  SurfaceHeader surface;
  surface.parts = header.get<std::vector<PartInfo>>("parts");
  for (const PartInfo& part : surface.parts) {
    if (part.shares_with >= std::ssize(surface.parts)) header.damaged("a part shares the texels of one that it lacks");
  }
  const auto matrix = header.get<std::array<double, 16>>("source_to_model");
  for (int i = 0; i < 16; ++i) surface.source_to_model[i / 4][i % 4] = matrix[i];
  const auto bounds = header.get<std::array<double, 6>>("bounds");
  surface.bounds_min = {bounds[0], bounds[1], bounds[2]};
  surface.bounds_max = {bounds[3], bounds[4], bounds[5]};
  surface.north_degrees = header.get<double>("north");
  surface.kept_uvs = header.get<int>("kept_uvs") != 0;
  surface.parameters = header.get<Settings>("parameters");
  surface.inputs = header.get<Settings>("inputs");
  const auto placements = header.get_or("placements", std::vector<std::array<double, 16>>());
  for (std::size_t part = 0; part < std::min(placements.size(), surface.parts.size()); ++part) {
    std::ranges::copy(placements[part], surface.parts[part].placement.getValue());
  }
  const auto looks = header.get_or("looks", std::vector<PartMaterial>());
  for (std::size_t part = 0; part < std::min(looks.size(), surface.parts.size()); ++part) {
    surface.parts[part].look = looks[part];
  }
  surface.detail_scale = header.get_or("detail_scale", version1_detail_scale(surface));
  surface.curvature_radius_m = header.get_or("curvature_radius", -1.0);
  if (surface.curvature_radius_m < 0) {
    const auto given = surface.parameters.find("curvature-radius");
    surface.curvature_radius_m =
        parse<PatternLength>(given == surface.parameters.end() ? "1%" : given->second).metres(surface.diagonal_m());
  }
  if (!(surface.detail_scale > 0)) header.damaged("its scale is not above 0");
  for (const auto& [path, hash] : header.get_or("asset_files", StoredAssetFiles())) {
    surface.asset_files.push_back({asset_path(header.file(), path), hash});
  }
  protect_asset(surface, journal);
  header.protect_side_files(journal);
  return surface;
}

std::shared_ptr<const FlowGraph> decoded_flow(const MapHeader& header, const std::string& bytes) {
  try {
    return std::make_shared<FlowGraph>(decode_flow(bytes));
  } catch (const Error& error) {
    header.damaged(error.what());
  }
}

bool joins_stay_on_map(const SurfaceMap& map) {
  const Layout& layout = *map.layout;
  const std::vector<Site> below = sites_below(layout);
  for (std::size_t tile = 0; tile < layout.tiles.size(); ++tile) {
    const Site end = layout.first_sites[tile + 1];
    for (Site site = layout.first_sites[tile]; site < end; ++site) {
      const bool has_right = site + 1 < end && layout.texels[site + 1] == layout.texels[site] + 1;
      const int possible = (has_right ? joins_right : 0) | (below[site] != no_site ? joins_below : 0);
      if ((map.joins[site] & ~possible) != 0) return false;
    }
  }
  return true;
}

}  // namespace

const std::vector<float>& SurfaceMap::channel(std::string_view name) const {
  const auto found = channels.find(name);
  if (found == channels.end()) {
    fail("the surface map has no {}; run patina-preprocess again without --maps, or add it to that list", name);
  }
  return found->second;
}

const FlowGraph& SurfaceMap::flow_graph() const {
  if (!flow) fail("the surface map has no run-off; run patina-preprocess again without --maps, or add it to that list");
  return *flow;
}

SiteVectors SurfaceMap::vectors(const std::string& name) const {
  return {channel(name + ".X"), channel(name + ".Y"), channel(name + ".Z")};
}

Imath::M44d baked_rest_frame(const SurfaceHeader& header, std::size_t part) {
  // Each object lies somewhere else in the solid patterns, so that two instances of one mesh don't age alike.
  const std::uint32_t key = name_key(header.parts[part].object);
  const V3d shift(random_unit(key, 0), random_unit(key, 1), random_unit(key, 2));
  return header.parts[part].placement.inverse() * Imath::M44d().setScale(header.detail_scale) *
         Imath::M44d().setTranslation(shift * 2.0);
}

std::filesystem::path prepared_mesh_path(const std::filesystem::path& surface_file) {
  return std::filesystem::path(surface_file).replace_extension(".mesh.glb");
}

std::filesystem::path flow_path(const std::filesystem::path& surface_file) {
  return std::filesystem::path(surface_file).replace_extension(".flow.exr");
}

void round_as_stored(SurfaceMap& map) {
  for (auto& [name, values] : map.channels) {
    if (stored_type(name, map.header) != Imf::HALF) continue;
    values = converted<float>(values, [](float value) { return Imath::half(value); });
  }
}

std::string write_surface_map(const std::filesystem::path& file, const SurfaceMap& map, std::string_view mesh_glb,
                              Journal& journal) {
  journal.check_output(file);
  std::list<PendingFile> pending;
  const PendingFile& mesh = pending.emplace_back(prepared_mesh_path(file), journal);
  mesh.fill(mesh_glb);
  MapHeader header = stored_header(map.header);
  header.set("asset_files", stored_asset_files(file, map.header));
  header.set_side_files("mesh", {{mesh.file().filename().string(), hash_bytes(mesh_glb)}});
  if (map.flow) {
    const std::string bytes = encode_flow(*map.flow);
    const PendingFile& flow = pending.emplace_back(flow_path(file), journal);
    flow.fill(bytes);
    header.set_side_files("flow", {{flow.file().filename().string(), hash_bytes(bytes)}});
  }

  const auto as_is = [](auto value) { return value; };
  const std::vector<float> parts = converted<float>(map.parts, as_is);
  const std::vector<float> joins = converted<float>(map.joins, as_is);
  const std::vector<float> links =
      converted<float>(map.links, [](Site site) { return std::bit_cast<float>(site + 1); });
  std::vector<StoredChannel> channels{{part_channel, stored_type(part_channel, map.header), parts},
                                      {joins_channel, Imf::HALF, joins},
                                      {link_channel, Imf::UINT, links}};
  std::vector<float> across;
  for (const auto& [name, values] : map.channels) {
    channels.push_back({name, stored_type(name, map.header), values});
    if (name != body_across_channel) continue;
    across = converted<float>(values, [](float sites) { return std::bit_cast<float>(static_cast<int>(sites)); });
    channels.back().values = across;
  }
  return write_map_files(file, header, *map.layout, channels, pending, journal);
}

SurfaceMap read_surface_map(const std::filesystem::path& file, Journal& journal,
                            const std::function<bool(std::string_view channel)>& wanted) {
  const MapHeader header(file, journal);
  SurfaceMap map;
  map.header = surface_header_of(header, journal);
  const auto is_read = [&](std::string_view name) {
    return !wanted || name == part_channel || name == joins_channel || name == link_channel || wanted(name);
  };
  std::optional<std::string> flow;
  if (is_read(flow_channel) && header.has_side_file("flow"))
    flow = read_file(header.checked_path(header.side_files("flow")[0], journal), journal);
  // Each of these has serial stretches, which the other fills.
  MapContent content;
  parallel_invoke([&] { content = read_map_files(header, is_read, journal); },
                  [&] { map.flow = flow ? decoded_flow(header, *flow) : nullptr; });
  map.layout = std::move(content.layout);
  map.channels = std::move(content.channels);

  const auto take = [&](const std::string& name) {
    auto entry = map.channels.extract(name);
    if (entry.empty()) header.damaged("it has no channel " + name);
    return std::move(entry.mapped());
  };
  map.parts = converted<std::uint16_t>(take(part_channel), [&](float part) {
    if (!(part >= 0 && part < static_cast<float>(map.header.parts.size()))) header.damaged("a texel's part is unknown");
    return static_cast<std::uint16_t>(part);
  });
  map.joins =
      converted<std::uint8_t>(take(joins_channel), [](float joins) { return joins >= 0 && joins < 4 ? joins : 0; });
  if (!joins_stay_on_map(map)) header.damaged("a texel is joined to one that is not covered");
  map.links = converted<Site>(take(link_channel), [&](float bits) {
    const auto link = std::bit_cast<Site>(bits);
    if (link > map.site_count()) header.damaged("a link leads off the map");
    return link - 1;
  });
  if (const auto across = map.channels.find(body_across_channel); across != map.channels.end())
    across->second = converted<float>(across->second, [](float bits) { return std::bit_cast<int>(bits); });
  return map;
}

SurfaceHeader read_surface_header(const std::filesystem::path& file, Journal& journal) {
  return surface_header_of(MapHeader(file, journal), journal);
}

std::size_t read_site_count(const std::filesystem::path& file, Journal& journal) {
  return MapHeader(file, journal).get<std::size_t>("site_count");
}

std::string read_prepared_mesh(const std::filesystem::path& surface_file, Journal& journal) {
  const MapHeader header(surface_file, journal);
  header.require_kind(MapKind::surface);
  const std::vector<SideFile> mesh = header.side_files("mesh");
  if (mesh.size() != 1) header.damaged("it names no mesh");
  return read_file(header.checked_path(mesh.front(), journal), journal);
}

}  // namespace patina
