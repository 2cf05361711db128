#include "map_file.h"

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfInputFile.h>
#include <OpenEXR/ImfOutputFile.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/ImfThreading.h>
#include <fmt/format.h>

#include <cstring>
#include <fstream>

#include "kept_side_files.h"
#include "patina/core/hash.h"
#include "patina/core/memory.h"
#include "patina/core/parallel.h"

namespace patina {
namespace {

constexpr const char* coverage_name = "coverage.Y";

/// Some rows of every channel. Whole images would take more memory than the sites themselves, and miss the cache.
class Strip {
 public:
  Strip(const Tile& tile, std::size_t channel_count)
      : width_(tile.width),
        rows_(std::min(tile.height, 64 * thread_count())),
        words_(std::make_unique_for_overwrite<float[]>(channel_count * rows_ * width_)) {
    give_threads_to_exr();
  }

  int rows() const { return rows_; }
  float* plane(std::size_t channel) const { return words_.get() + channel * rows_ * width_; }
  Imf::Slice slice(std::size_t channel, Imf::PixelType type, int top) const {
    const std::size_t size = type == Imf::HALF ? sizeof(Imath::half) : sizeof(float);
    return Imf::Slice::Make(type, plane(channel), Imath::V2i(0, top), static_cast<std::int64_t>(width_), rows_, size,
                            size * width_);
  }

 private:
  std::size_t width_;
  int rows_;
  std::unique_ptr<float[]> words_;
};

template <class Stored>
void gather_values(std::span<const float> values, std::span<const Site> sites, float* plane) {
  auto* stored = reinterpret_cast<Stored*>(plane);
  for (const Site site : sites) *stored++ = Stored(site == no_site ? 0 : values[site]);
}

void write_pixels(Imf::OutputFile& exr, const Layout& layout, std::size_t tile_index,
                  const std::vector<StoredChannel>& channels) {
  const Tile& tile = layout.tiles[tile_index];
  const std::vector<Site> filled = filled_sites(layout, tile_index);
  const Strip strip(tile, channels.size());
  for (int top = 0; top < tile.height; top += strip.rows()) {
    const int rows = std::min(strip.rows(), tile.height - top);
    const std::size_t first = static_cast<std::size_t>(top) * tile.width;
    const std::span<const Site> sites(filled.data() + first, static_cast<std::size_t>(rows) * tile.width);
    const auto gather = [&](std::size_t c) {
      if (channels[c].name == coverage_name) {
        auto* coverage = reinterpret_cast<Imath::half*>(strip.plane(c));
        for (std::size_t i = 0; i < sites.size(); ++i) {
          coverage[i] = sites[i] != no_site && layout.texels[sites[i]] == first + i ? 1.0F : 0.0F;
        }
      } else if (channels[c].type == Imf::HALF) {
        gather_values<Imath::half>(channels[c].values, sites, strip.plane(c));
      } else {
        gather_values<float>(channels[c].values, sites, strip.plane(c));
      }
    };
    parallel_for(channels.size(), gather, 1);
    Imf::FrameBuffer frame;
    for (std::size_t c = 0; c < channels.size(); ++c)
      frame.insert(channels[c].name, strip.slice(c, channels[c].type, top));
    exr.setFrameBuffer(frame);
    exr.writePixels(rows);
  }
}

void write_tile(const PendingFile& file, MapHeader header, const Layout& layout, std::size_t tile,
                std::vector<StoredChannel> channels) {
  channels.push_back({coverage_name, Imf::HALF, {}});
  header.set_tile(layout.tiles[tile]);
  header.set("tile_index", tile);
  if (tile > 0) header.drop_bytes();
  Imf::Header exr_header = header.exr();
  // Each packs its kind as small as the other does, or smaller, in less time. Higher levels of ZIP make a file a tenth
  // smaller, and take three times as long.
  exr_header.compression() = header.kind() == MapKind::thickness ? Imf::PIZ_COMPRESSION : Imf::ZIP_COMPRESSION;
  exr_header.zipCompressionLevel() = 1;
  for (const StoredChannel& channel : channels) exr_header.channels().insert(channel.name, Imf::Channel(channel.type));

  // Our own stream, since OutputFile hides a failure of its last writes.
  std::ofstream stream(file.temporary(), std::ios::binary | std::ios::in);
  try {
    Imf::StdOFStream exr_stream(stream, file.file().c_str());
    Imf::OutputFile exr(exr_stream, exr_header, thread_count());
    write_pixels(exr, layout, tile, channels);
  } catch (const Iex::BaseExc& error) {
    if (stream) fail("{}: can't write it: {}", file.file().string(), error.what());
  }
  stream.close();
  if (!stream) fail("{}: can't write it: {}", file.file().string(), std::strerror(errno));
}

/// Appends a strip's covered values. Returns false if one is not finite.
bool append_covered(const float* plane, std::span<const std::uint32_t> texels, std::size_t first, bool is_float,
                    std::vector<float>& values) {
  values.resize(values.size() + texels.size());
  float* out = values.data() + values.size() - texels.size();
  bool finite = true;
  for (const std::uint32_t texel : texels) {
    *out = plane[texel - first];
    finite &= std::isfinite(*out++);
  }
  return finite || !is_float;
}

void read_tile(const MapHeader& header, Layout& layout, Channels& channels) {
  const Tile tile = header.tile();
  std::vector<std::pair<std::string, Imf::PixelType>> planes;
  for (const auto& channel : channels) planes.emplace_back(channel.first, Imf::FLOAT);
  planes.emplace_back(coverage_name, Imf::FLOAT);
  for (auto& [name, type] : planes) {
    const Imf::Channel* stored = header.exr().channels().findChannel(name);
    if (stored == nullptr) header.damaged("it has no channel " + name);
    if (stored->type == Imf::UINT) type = Imf::UINT;
  }

  const Strip strip(tile, planes.size());
#if OPENEXR_VERSION_MINOR >= 3  // which prints its errors as well as throwing them
  Imf::InputFile exr(header.file().c_str(), Imf::ContextInitializer().setErrorHandler([](auto...) {}), thread_count());
#else
  Imf::InputFile exr(header.file().c_str(), thread_count());
#endif
  std::vector<std::uint32_t> covered;
  for (int top = 0; top < tile.height; top += strip.rows()) {
    const int rows = std::min(strip.rows(), tile.height - top);
    Imf::FrameBuffer frame;
    for (std::size_t c = 0; c < planes.size(); ++c)
      frame.insert(planes[c].first, strip.slice(c, planes[c].second, top));
    exr.setFrameBuffer(frame);
    exr.readPixels(top, top + rows - 1);

    const std::uint32_t first = top * tile.width;
    const std::size_t earlier = covered.size();
    const float* coverage = strip.plane(channels.size());
    for (std::uint32_t i = 0; i < static_cast<std::uint32_t>(rows * tile.width); ++i) {
      if (coverage[i] > 0.5F) covered.push_back(first + i);
    }
    const auto append = [&](std::size_t c) {
      if (!append_covered(strip.plane(c), std::span(covered).subspan(earlier), first, planes[c].second == Imf::FLOAT,
                          channels.at(planes[c].first))) {
        header.damaged(planes[c].first + " has a value that is not a number");
      }
    };
    parallel_for(channels.size(), append, 1);
  }
  layout.add_tile(tile, covered);
}

}  // namespace

void give_threads_to_exr() {
  Imf::setGlobalThreadCount(thread_count() > 1 ? thread_count() : 0);
}

std::string write_map_files(const std::filesystem::path& file, const MapHeader& header, const Layout& layout,
                            const std::vector<StoredChannel>& channels, std::list<PendingFile>& pending,
                            Journal& journal) {
  PendingFile first_tile(file, journal);
  MapHeader own_header = header;
  own_header.set("site_count", layout.site_count());
  std::vector<SideFile> other_tiles;
  for (std::size_t tile = 1; tile < layout.tiles.size(); ++tile) {
    // Not "name.1002.exr", which would be taken for a frame.
    const std::string name = fmt::format("{}.tile{}_{}.exr", file.stem().string(), tile + 1, layout.tiles[tile].udim);
    const PendingFile& side = pending.emplace_back(file.parent_path() / name, journal);
    write_tile(side, own_header, layout, tile, channels);
    other_tiles.push_back({name, hash_file(side.temporary())});
  }
  own_header.set_side_files("tiles", other_tiles);
  write_tile(first_tile, own_header, layout, 0, channels);
  std::string hash = hash_file(first_tile.temporary());

  Transaction together(journal);
  std::map<std::filesystem::path, std::filesystem::path> doomed;
  for (const PendingFile& side : pending) doomed[side.file()] = side.temporary();
  for (const std::filesystem::path& old : tile_files(file)) {
    // A copy of a map, or a link to one, lists the original's tiles.
    const bool is_own = !is_symlink(file) && old.stem().stem() == file.stem();
    if (is_own && doomed.try_emplace(old).second) together.remove(old);
  }
  keep_side_files_in_use(file, doomed, journal);
  for (PendingFile& side : pending) side.commit();
  first_tile.commit();
  together.commit();
  return hash;
}

MapContent read_map_files(const MapHeader& header, const std::function<bool(std::string_view)>& wanted,
                          Journal& journal) {
  if (header.get<int>("tile_index") != 0) {
    fail("{}: this is only one tile of a map; give the map's first file, whose name has no '.tile'",
         header.file().string());
  }
  std::vector<MapHeader> tiles{header};
  std::uint64_t texel_count = header.tile().texel_count();
  for (const SideFile& side : header.side_files("tiles")) {
    texel_count += tiles.emplace_back(header.checked_path(side, journal), journal).tile().texel_count();
    if (tiles.size() > max_tiles || texel_count > max_texels) header.damaged("it passes the limit on tiles or texels");
  }
  const auto site_count = header.get<std::size_t>("site_count");
  if (site_count > texel_count) header.damaged("it claims more sites than texels");

  MapContent content;
  for (auto channel = header.exr().channels().begin(); channel != header.exr().channels().end(); ++channel) {
    if (std::string_view(channel.name()) != coverage_name && wanted(channel.name())) content.channels[channel.name()];
  }
  require_memory(4.0 * static_cast<double>(site_count * (content.channels.size() + 2)),
                 "reading " + header.file().string(), "bake at a lower resolution");
  for (auto& channel : content.channels) channel.second.reserve(site_count);

  auto layout = std::make_shared<Layout>();
  for (const MapHeader& tile : tiles) {
    try {
      read_tile(tile, *layout, content.channels);
    } catch (const Iex::BaseExc&) {
      tile.damaged("its pixels can't be read");
    }
  }
  if (layout->site_count() != site_count) header.damaged("its coverage was changed");
  content.layout = std::move(layout);
  return content;
}

}  // namespace patina
