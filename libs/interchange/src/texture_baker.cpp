#include "texture_baker.h"

#include <Imath/ImathBox.h>

#include <cstring>

#include "patina/core/memory.h"
#include "patina/core/parallel.h"
#include "patina/mesh/tiling.h"
#include "patina/optics/colour.h"
#include "texel_blocks.h"
#include "tiling_textures.h"

namespace patina {
namespace {

/// A film that shows less than this is lost in an 8-bit texture.
constexpr float faintest_film = 1.0F / 255;

/// `rows` are those of a strip, whose first texel in the tile is `first`.
template <int Channels>
void paint_block(const TexelBlock& block, std::span<const V4f> values, int width, std::size_t first,
                 std::span<float> rows) {
  block.for_each_texel(width, [=](std::size_t index, int patch) {
    std::memcpy(&rows[(index - first) * Channels], &values[patch].x, Channels * sizeof(float));
  });
}

}  // namespace

void SheenSpread::add(const MetallicRoughness& material) {
  // The sheen adds up to 4% of light, and CIE lightness goes as the cube root. A square root is quicker, and its
  // slope is nearly the same.
  const float lightness_per_sheen =
      (1 - material.metalness) * 0.04F * 52 / std::sqrt(luminance(material.base_colour) + 0.03F);
  const auto weight = static_cast<std::uint64_t>(square(lightness_per_sheen) * 16);
  const auto level = static_cast<std::uint64_t>(saturate(material.specular) * 255);
  sums_[0] += 16;
  sums_[1] += weight;
  sums_[2] += weight * level;
  sums_[3] += weight * level * level;
}

void SheenSpread::add(const SheenSpread& other) {
  for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += other.sums_[i];
}

float SheenSpread::mean() const {
  return sums_[1] == 0 ? 1 : static_cast<float>(static_cast<double>(sums_[2]) / static_cast<double>(sums_[1]) / 255);
}

bool SheenSpread::shows() const {
  const double squared_errors = static_cast<double>(sums_[3]) - 255.0 * mean() * static_cast<double>(sums_[2]);
  return squared_errors > 255.0 * 255 * static_cast<double>(sums_[0]);
}

TextureBaker::TextureBaker(const TexelMaker::Model& model, const std::vector<Tile>& tiles,
                           const ThicknessMap& thickness, const Mesh* to_wear, std::size_t most_triangles)
    : model_(model),
      tiles_(tiles),
      layer_count_(thickness.layers.size()),
      shader_(model.evaluator, thickness),
      shape_(model.shape, shader_, thickness),
      worn_(to_wear != nullptr ? std::make_unique<WornAsset>(*to_wear, shape_, most_triangles) : nullptr),
      shows_film_(model.mesh.parts.size()),
      sheens_(tiles.size()) {}

bool TextureBaker::may_show_film() const {
  return std::ranges::any_of(shader_.palettes(), [](const Palette& palette) { return palette.film_index > 0; });
}

void TextureBaker::take_note(std::size_t tile, std::span<const Texel> texels, std::size_t covered) {
  SheenSpread sheen;
  for (const Texel& texel : texels.first(covered)) sheen.add(texel.material);
  float furthest_um = 0;
  for (const Texel& texel : texels) {
    furthest_um = std::max(furthest_um, std::abs(texel.height_um));
    if (texel.film_weight < faintest_film) continue;
    std::atomic<bool>& shows_film = shows_film_[model_.mesh.triangle_parts[texel.patch.triangle]];
    if (!shows_film) shows_film = true;
  }
  const std::scoped_lock lock(notes_);
  sheens_[tile].add(sheen);
  furthest_um_ = std::max(furthest_um_, furthest_um);
}

void TextureBaker::paint(std::size_t index, std::span<const TextureMap> maps, const TextureEncoding& encoding,
                         const std::function<void(std::size_t map, std::span<const float> rows)>& take) {
  const Tile& tile = tiles_[index];
  LayerNeeds needs;
  for (const TextureMap& map : maps) needs = needs | map.needs;

  const Imath::V2i size(tile.width, tile.height);
  const Imath::V2i guard =
      is_tiling(model_.surface.header.parameters) ? size / tiling_plane * tiling_guard : Imath::V2i(0);
  const Imath::Box2i kept(guard, size - guard - Imath::V2i(1));

  const TileBlocks blocks(model_, tiles_, index);
  std::vector<std::vector<float>> rows(maps.size());
  for (int top = 0; top < tile.height; top += TileBlocks::strip_rows) {
    const auto width = static_cast<std::size_t>(tile.width);
    for (std::size_t i = 0; i < maps.size(); ++i)
      rows[i].resize(std::min(TileBlocks::strip_rows, tile.height - top) * width * maps[i].channels);
    blocks.visit_strip(top, [&](std::span<const TexelBlock> run) {
      TexelMaker maker = texel_maker(needs);
      std::vector<V4f> values;
      for (const TexelBlock& block : run) {
        if (!kept.intersects(
                {block.first + Imath::V2i(relief_margin), block.first + block.size - Imath::V2i(relief_margin + 1)}))
          continue;
        const std::span<const Texel> texels = block.shade(maker);
        values.resize(texels.size());
        for (std::size_t i = 0; i < maps.size(); ++i) {
          maps[i].values(texels, values);
          encoding.store(maps[i], values);
          constexpr std::array painters{paint_block<1>, paint_block<2>, paint_block<3>, paint_block<4>};
          painters[maps[i].channels - 1](block, values, tile.width, top * width, rows[i]);
        }
        take_note(index, texels, block.cells.size());
      }
    });
    parallel_for(
        maps.size(), [&](std::size_t i) { take(i, rows[i]); }, 1);
  }
  if (model_.surface.header.kept_uvs) source().release_tiles();
}

std::vector<std::string> TextureBaker::encode_tiling(std::span<const TextureMap> maps,
                                                     const TextureEncoding& encoding) {
  // The cuts follow the colour, whichever maps are asked for, so that maps of separate runs agree.
  std::vector<TextureMap> guided(maps.begin(), maps.end());
  const std::size_t guide = std::ranges::find(maps, "basecolor", &TextureMap::name) - maps.begin();
  if (guide == maps.size()) guided.push_back(texture_map("basecolor", {}, {}));
  std::vector<Image> planes(guided.size());
  double channels = 0;
  for (const TextureMap& map : guided) channels += map.channels;
  require_memory(sizeof(float) * (channels + 8) * static_cast<double>(tiles_[0].texel_count()), "these tiling textures",
                 "lower --texture-size, or ask for fewer --textures");
  for (std::size_t i = 0; i < guided.size(); ++i) {
    std::tie(planes[i].width, planes[i].height, planes[i].channels) =
        std::tie(tiles_[0].width, tiles_[0].height, guided[i].channels);
    planes[i].values.reserve(planes[i].pixel_count() * planes[i].channels);
  }
  paint(0, guided, encoding, [&](std::size_t map, std::span<const float> rows) {
    planes[map].values.insert(planes[map].values.end(), rows.begin(), rows.end());
  });
  return encode_repeats(std::move(planes), guide, maps, encoding);
}

std::vector<std::string> TextureBaker::encode(std::size_t index, std::span<const TextureMap> maps,
                                              const TextureEncoding& encoding) {
  if (is_tiling(model_.surface.header.parameters)) return encode_tiling(maps, encoding);
  std::vector<std::unique_ptr<RowEncoder>> encoders;
  for (const TextureMap& map : maps) encoders.push_back(encoding.encoder(map, tiles_[index]));
  paint(index, maps, encoding, [&](std::size_t map, std::span<const float> rows) { encoders[map]->add_rows(rows); });
  std::vector<std::string> files(maps.size());
  parallel_for(
      maps.size(), [&](std::size_t i) { files[i] = encoders[i]->finish(); }, 1);
  return files;
}

}  // namespace patina
