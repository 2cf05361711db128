#include "map_header.h"

#include <OpenEXR/ImfDoubleAttribute.h>
#include <OpenEXR/ImfIntAttribute.h>
#include <OpenEXR/ImfOpaqueAttribute.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/ImfStringAttribute.h>
#include <OpenEXR/ImfVersion.h>

#include "kept_side_files.h"
#include "patina/core/files.h"
#include "patina/core/hash.h"

namespace patina {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SideFile, name, hash)

namespace {

constexpr const char* bytes_type = "patinaBytes";

const char* kind_name(MapKind kind) {
  return kind == MapKind::surface ? "surface" : "thickness";
}

// The header is read by itself because opening the file as an image would first allocate by the size that it claims.
Imf::Header read_exr_header(const std::filesystem::path& file) {
  if (file_size(file) == 0) fail("{}: the file is empty", file.string());
  Imf::Header header;
  try {
    Imf::StdIFStream stream(file.c_str());
    std::array<char, 4> magic{};
    int version = 0;
    stream.read(magic.data(), magic.size());
    if (!Imf::isImfMagic(magic.data())) {
      fail("{}: this is not a map, as it is no EXR file; patina-preprocess makes a map from a mesh", file.string());
    }
    stream.read(reinterpret_cast<char*>(&version), sizeof version);
    header.readFrom(stream, version);
  } catch (const Iex::BaseExc&) {
    fail("{}: the file is truncated or damaged, in its header; make it again", file.string());
  }
  return header;
}

std::filesystem::path side_path(const std::filesystem::path& map_file, const SideFile& side) {
  const std::filesystem::path named = beside_map(map_file, side.name, side.hash);
  const std::filesystem::path kept = kept_path(named, side.hash);
  return exists(kept) && !(is_regular_file(named) && hash_file(named) == side.hash) ? kept : named;
}

}  // namespace

std::filesystem::path beside_map(const std::filesystem::path& map_file, const std::filesystem::path& stored,
                                 const std::string& hash) {
  std::filesystem::path by_name = map_file.parent_path() / stored;
  if (!is_symlink(map_file)) return by_name;
  std::filesystem::path by_target = canonical(map_file).parent_path() / stored;
  if (!exists(by_name) || (is_regular_file(by_target) && hash_file(by_target) == hash)) return by_target;
  return by_name;
}

MapHeader::MapHeader(MapKind kind) {
  set("version", map_format_version);
  set("kind", kind_name(kind));
}

MapHeader::MapHeader(std::filesystem::path file, Journal& journal) : file_(std::move(file)) {
  require_file(file_, journal);
  exr_ = read_exr_header(file_);
  if (exr_.find("patina:version") == exr_.end() || exr_.find("patina:kind") == exr_.end()) {
    fail("{}: this EXR file is not one of Patina's maps; patina-preprocess and patina-grow make those", file_.string());
  }
  if (const int version = get<int>("version"); version > map_format_version) {
    fail("{}: this map has format version {}, and this Patina reads up to version {}; upgrade Patina", file_.string(),
         version, map_format_version);
  }
  const Imath::Box2i window = exr_.dataWindow();
  if (window.min != Imath::V2i(0) || std::min(window.max.x, window.max.y) < 0)
    damaged("its window is cropped or moved");
  if (std::max(window.max.x, window.max.y) >= max_resolution) {
    fail("{}: its header claims {} x {} texels, and the limit is {} a side", file_.string(), window.max.x + 1LL,
         window.max.y + 1LL, max_resolution);
  }
}

MapKind MapHeader::kind() const {
  const auto name = get<std::string>("kind");
  for (const MapKind known : {MapKind::surface, MapKind::thickness}) {
    if (name == kind_name(known)) return known;
  }
  fail("{}: this is a {}, and not a surface map or a thickness map", file_.string(), name);
}

void MapHeader::require_kind(MapKind wanted) const {
  if (kind() == wanted) return;
  fail("{}: this is a {} map, and a {} map is needed; {} makes one", file_.string(), kind_name(kind()),
       kind_name(wanted), wanted == MapKind::surface ? "patina-preprocess" : "patina-grow");
}

void MapHeader::set(const std::string& name, const nlohmann::json& value) {
  const std::string key = "patina:" + name;
  if (value.is_number_integer()) {
    exr_.insert(key, Imf::IntAttribute(value.get<int>()));
  } else if (value.is_number()) {
    exr_.insert(key, Imf::DoubleAttribute(value.get<double>()));
  } else {
    exr_.insert(key, Imf::StringAttribute(value.is_string()
                                              ? value.get<std::string>()
                                              : value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)));
  }
}

nlohmann::json MapHeader::attribute(const std::string& name, bool is_text) const {
  const std::string key = "patina:" + name;
  if (const auto* whole = exr_.findTypedAttribute<Imf::IntAttribute>(key)) return whole->value();
  if (const auto* real = exr_.findTypedAttribute<Imf::DoubleAttribute>(key)) return real->value();
  const auto* text = exr_.findTypedAttribute<Imf::StringAttribute>(key);
  if (text == nullptr) damaged("it has no attribute " + key);
  return is_text ? nlohmann::json(text->value()) : nlohmann::json::parse(text->value());
}

void MapHeader::set_bytes(const std::string& name, std::string_view bytes) {
  Imf::StdISStream stream;
  stream.str(std::string(bytes));
  Imf::OpaqueAttribute attribute(bytes_type);
  attribute.readValueFrom(stream, static_cast<int>(bytes.size()), Imf::EXR_VERSION);
  exr_.insert("patina:" + name, attribute);
}

void MapHeader::drop_bytes() {
  std::vector<std::string> names;
  for (auto attribute = exr_.begin(); attribute != exr_.end(); ++attribute) {
    if (std::string_view(attribute.attribute().typeName()) == bytes_type) names.emplace_back(attribute.name());
  }
  for (const std::string& name : names) exr_.erase(name);
}

std::string MapHeader::bytes(const std::string& name) const {
  const auto* opaque = exr_.findTypedAttribute<Imf::OpaqueAttribute>("patina:" + name);
  if (opaque == nullptr) damaged("it has no attribute patina:" + name);
  return {static_cast<const char*>(opaque->data()), static_cast<std::size_t>(opaque->dataSize())};
}

void MapHeader::set_side_files(const std::string& name, const std::vector<SideFile>& files) {
  set(name, files);
}

std::vector<SideFile> MapHeader::side_files(const std::string& name) const {
  return get<std::vector<SideFile>>(name);
}

std::vector<SideFile> MapHeader::all_side_files() const {
  std::vector<SideFile> sides;
  for (const char* name : {"tiles", "mesh", "flow"})
    std::ranges::move(get_or(name, std::vector<SideFile>()), std::back_inserter(sides));
  return sides;
}

void MapHeader::protect_side_files(Journal& journal) const {
  for (const SideFile& side : all_side_files())
    journal.protect(side_path(file_, side), "a side file of the input " + file_.string());
}

bool MapHeader::has_side_file(const std::string& name) const {
  const std::vector<SideFile> sides = get_or(name, std::vector<SideFile>());
  return sides.size() == 1 && exists(side_path(file_, sides[0]));
}

std::filesystem::path MapHeader::checked_path(const SideFile& side, Journal& journal) const {
  std::filesystem::path path = side_path(file_, side);
  if (!exists(path)) {
    fail("{}: its side file {} is missing; keep the two together, or make the map again", file_.string(), side.name);
  }
  require_file(path, journal);
  if (hash_file(path) != side.hash) {
    fail("{}: its side file {} has changed since the map was made; make the map again", file_.string(), side.name);
  }
  return path;
}

void MapHeader::set_tile(const Tile& tile) {
  exr_.dataWindow() = exr_.displayWindow() = Imath::Box2i({0, 0}, {tile.width - 1, tile.height - 1});
  set("texture_set", tile.texture_set);
  set("udim", tile.udim);
}

Tile MapHeader::tile() const {
  return {get_or("texture_set", std::string()), get<int>("udim"), exr_.dataWindow().max.x + 1,
          exr_.dataWindow().max.y + 1};
}

void MapHeader::damaged(const std::string& how) const {
  fail("{}: the map is truncated or damaged: {}; make it again", file_.string(), how);
}

std::vector<std::filesystem::path> tile_files(const std::filesystem::path& map_file) {
  std::vector<std::filesystem::path> files;
  try {
    Journal unrecorded;
    for (const SideFile& side : MapHeader(map_file, unrecorded).side_files("tiles")) {
      files.push_back(beside_map(map_file, side.name, side.hash));
    }
  } catch (const Error&) {
    return {};
  }
  return files;
}

MapKind map_kind(const std::filesystem::path& file, Journal& journal) {
  return MapHeader(file, journal).kind();
}

}  // namespace patina
