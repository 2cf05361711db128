#include "map_file.h"

#include <Imath/half.h>
#include <OpenEXR/IexBaseExc.h>
#include <OpenEXR/ImfChannelList.h>
#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <numeric>

#include "exr_chunks.h"
#include "kept_side_files.h"
#include "patina/core/hash.h"
#include "patina/core/memory.h"
#include "patina/core/parallel.h"
#include "patina/maps/rounding.h"

namespace patina {
namespace {

constexpr const char* coverage_name = "coverage.Y";

bool fits_pxr24(const std::vector<StoredChannel>& channels) {
  std::vector<std::uint32_t> all_bits(channels.size());
  const auto gather_bits = [&](std::size_t c) {
    if (channels[c].type != Imf::FLOAT) return;
    std::uint32_t bits = 0;
    for (const float value : channels[c].values) bits |= std::bit_cast<std::uint32_t>(value);
    all_bits[c] = bits;
  };
  parallel_for(channels.size(), gather_bits, 1);
  return std::ranges::all_of(all_bits, [](std::uint32_t bits) { return bits % (1U << (24 - compact_bits)) == 0; });
}

void write_tile(const PendingFile& file, MapHeader header, const Layout& layout, std::size_t tile,
                std::vector<StoredChannel> channels, Imf::Compression compression) {
  channels.push_back({coverage_name, Imf::HALF, {}});
  std::ranges::sort(channels, {}, &StoredChannel::name);
  header.set_tile(layout.tiles[tile]);
  header.set("tile_index", tile);
  if (tile > 0) header.drop_bytes();

  const std::vector<Site> filled = filled_sites(layout, tile);
  const auto fill = [&](int y, std::size_t c, RowBits bits) {
    const std::size_t first = y * bits.size();
    const Site* sites = filled.data() + first;
    const float* values = channels[c].values.data();
    const auto each = [&](const auto& bits_at) {
      for (std::size_t x = 0; x < bits.size(); ++x) bits[x] = bits_at(x);
    };
    if (sites[0] == no_site) {
      std::ranges::fill(bits, 0);
    } else if (channels[c].name == coverage_name) {
      each([&, one = Imath::half(1).bits()](std::size_t x) { return layout.texels[sites[x]] == first + x ? one : 0; });
    } else if (channels[c].type == Imf::HALF) {
      each([&](std::size_t x) { return Imath::half(values[sites[x]]).bits(); });
    } else {
      each([&](std::size_t x) { return std::bit_cast<std::uint32_t>(values[sites[x]]); });
    }
  };
  ExrPart part{header.exr(), fill};
  part.header.compression() = compression;
  for (const StoredChannel& channel : channels) part.header.channels().insert(channel.name, Imf::Channel(channel.type));
  std::ofstream stream(file.temporary(), std::ios::binary | std::ios::in);
  write_exr(stream, std::span(&part, 1));
  stream.close();
  if (!stream) fail("{}: can't write it: {}", file.file().string(), std::strerror(errno));
}

/// A channel of one tile's file.
struct ReadChannel {
  ReadChannel(const MapHeader& header, const std::string& name) : number(channel_number(header.exr(), name)) {
    const Imf::Channel* stored = header.exr().channels().findChannel(name);
    if (stored == nullptr) header.damaged("it has no channel " + name);
    type = stored->type;
  }

  float value_of(std::uint32_t bits) const {
    return type == Imf::HALF ? imath_half_to_float(bits) : std::bit_cast<float>(bits);
  }

  std::size_t number;
  Imf::PixelType type;
};

/// Appends a band's values at its covered texels. Returns false if one is not finite.
bool append_covered(const ExrBand& band, const ReadChannel& channel, std::span<const std::uint32_t> texels,
                    std::uint32_t width, std::vector<float>& values) {
  values.resize(values.size() + texels.size());
  float* out = values.data() + values.size() - texels.size();
  std::vector<std::uint32_t> bits(width);
  bool finite = true;
  for (auto texel = texels.begin(); texel != texels.end();) {
    const std::uint32_t first = *texel / width * width;
    band.get(static_cast<int>(first / width), channel.number, bits);
    for (const auto end = std::lower_bound(texel, texels.end(), first + width); texel != end; ++texel) {
      *out = channel.value_of(bits[*texel - first]);
      finite &= std::isfinite(*out++);
    }
  }
  return finite || channel.type == Imf::UINT;
}

void read_tile(const MapHeader& header, Layout& layout, Channels& channels) {
  const Tile tile = header.tile();
  const ReadChannel coverage(header, coverage_name);
  std::vector<std::pair<Channels::value_type*, ReadChannel>> wanted;
  for (auto& channel : channels) wanted.emplace_back(&channel, ReadChannel(header, channel.first));

#if OPENEXR_VERSION_MAJOR * 100 + OPENEXR_VERSION_MINOR >= 303  // which prints its errors as well as throwing them
  Imf::MultiPartInputFile exr(header.file().c_str(), Imf::ContextInitializer().setErrorHandler([](auto...) {}),
                              thread_count());
#else
  Imf::MultiPartInputFile exr(header.file().c_str(), thread_count());
#endif
  std::vector<std::uint32_t> covered;
  std::vector<std::uint32_t> bits(tile.width);
  read_exr(exr, 0, [&](const ExrBand& band) {
    const std::size_t earlier = covered.size();
    for (int y = band.top; y < band.bottom; ++y) {
      band.get(y, coverage.number, bits);
      for (int x = 0; x < tile.width; ++x) {
        if (coverage.value_of(bits[x]) > 0.5F) covered.push_back(y * tile.width + x);
      }
    }
    const auto append = [&](std::size_t c) {
      auto& [name, values] = *wanted[c].first;
      if (!append_covered(band, wanted[c].second, std::span(covered).subspan(earlier), tile.width, values))
        header.damaged(name + " has a value that is not a number");
    };
    parallel_for(wanted.size(), append, 1);
  });
  layout.add_tile(tile, covered);
}

}  // namespace

std::string write_map_files(const std::filesystem::path& file, const MapHeader& header, const Layout& layout,
                            const std::vector<StoredChannel>& channels, std::list<PendingFile>& pending,
                            Journal& journal) {
  PendingFile first_tile(file, journal);
  MapHeader own_header = header;
  own_header.set("site_count", layout.site_count());
  const Imf::Compression compression = fits_pxr24(channels) ? Imf::PXR24_COMPRESSION : Imf::ZIP_COMPRESSION;
  std::vector<SideFile> other_tiles;
  for (std::size_t tile = 1; tile < layout.tiles.size(); ++tile) {
    // Not "name.1002.exr", which would be taken for a frame.
    const std::string name = fmt::format("{}.tile{}_{}.exr", file.stem().string(), tile + 1, layout.tiles[tile].udim);
    const PendingFile& side = pending.emplace_back(file.parent_path() / name, journal);
    write_tile(side, own_header, layout, tile, channels, compression);
    other_tiles.push_back({name, hash_file(side.temporary())});
  }
  own_header.set_side_files("tiles", other_tiles);
  write_tile(first_tile, own_header, layout, 0, channels, compression);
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
