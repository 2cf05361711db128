#include "key_texels.h"

#include "age_survey.h"
#include "texel_blocks.h"

namespace patina {
namespace {

constexpr float neutral_pallor = 128;

std::uint8_t key_byte(float share) {
  return static_cast<std::uint8_t>(std::lrint(saturate(share) * 255));
}

KeyTexel key_texel(const Texel& texel, const Timing& timing) {
  const auto& [colour, metalness, roughness, specular] = texel.material;
  const V3f normal = (texel.normal + V3f(1)) / 2;
  return {{key_byte(quick_srgb(colour.x)), key_byte(quick_srgb(colour.y)), key_byte(quick_srgb(colour.z)),
           key_byte(texel.opacity)},
          {key_byte(specular), key_byte(roughness), key_byte(metalness)},
          {key_byte(normal.x), key_byte(normal.y), key_byte(normal.z)},
          key_byte(texel.occlusion),
          key_byte(texel.pallor * neutral_pallor / 255),
          key_byte(timing.mean),
          key_byte(std::sqrt(3 * std::max(timing.mean_square - square(timing.mean), 0.0F)))};
}

V4f plain_key_look(const KeyTexel& texel) {
  static const auto linear = [] {
    std::array<float, 256> values{};
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = linear_from_srgb(static_cast<float>(i) / 255);
    return values;
  }();
  const float scale = neutral_pallor / std::max<float>(texel.pallor, 1);
  const auto& [red, green, blue, opacity] = texel.colour;
  return {linear[red] * scale, linear[green] * scale, linear[blue] * scale, static_cast<float>(opacity) / 255};
}

/// By the block's patches. `makers` are by the interval's ages.
std::vector<Timing> block_timings(const TexelBlock& block, std::span<const Texel> texels, int width,
                                  std::span<const KeyTexel> earlier, const KeyInterval& interval,
                                  std::span<TexelMaker> makers) {
  std::vector<V4f> to(texels.size());
  std::ranges::transform(texels, to.begin(), plain_look);
  // A patch that only the margin has seems not to change, and so costs nothing.
  std::vector<V4f> from = to;
  block.for_each_texel(width, [&](std::size_t index, int patch) { from[patch] = plain_key_look(earlier[index]); });
  std::vector<SurfacePatch> patches;
  return find_timings(from, to, interval.times, interval.usual,
                      [&](std::size_t time, std::span<const int> chosen, std::span<V4f> looks) {
                        patches.clear();
                        for (const int patch : chosen) patches.push_back(block.patches[patch]);
                        std::ranges::transform(makers[time].make(patches, {}, 0, 0), looks.begin(), plain_look);
                      });
}

}  // namespace

KeyTexels shade_key(const TexelMaker::Model& model, const std::vector<Tile>& tiles, const KeyInterval& interval,
                    const KeyTexels* earlier) {
  KeyTexels key(tiles.size());
  for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
    const int width = tiles[tile].width;
    key[tile].resize(tiles[tile].texel_count());
    const auto shade_run = [&](std::span<const TexelBlock> run) {
      std::vector<TexelMaker> makers;
      makers.reserve(interval.bakers.size());
      for (const TextureBaker* baker : interval.bakers) makers.push_back(baker->texel_maker());
      for (const TexelBlock& block : run) {
        const std::span<const Texel> texels = block.shade(makers.back());
        interval.bakers.back()->take_note(tile, texels, block.cells.size());
        const std::vector<Timing> timings =
            earlier == nullptr ? std::vector(texels.size(), interval.usual)
                               : block_timings(block, texels, width, (*earlier)[tile], interval, makers);
        block.for_each_texel(
            width, [&](std::size_t index, int patch) { key[tile][index] = key_texel(texels[patch], timings[patch]); });
      }
    };
    const TileBlocks blocks(model, tiles, tile);
    for (int top = 0; top < tiles[tile].height; top += TileBlocks::strip_rows) blocks.visit_strip(top, shade_run);
  }
  return key;
}

}  // namespace patina
