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
          key_byte(timing.half_ramp())};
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

/// That of a texel's neighbours, if two or more have their own and these are close.
std::optional<Timing> agreed_timing(std::span<const std::optional<Timing>, 4> neighbours) {
  constexpr float closest_times = 0.15F;
  float count = 0;
  float earliest = 1;
  float latest = 0;
  V2f sums(0);
  for (const std::optional<Timing>& timing : neighbours) {
    if (!timing) continue;
    ++count;
    earliest = std::min(earliest, timing->mean);
    latest = std::max(latest, timing->mean);
    sums += V2f(timing->mean, timing->mean_square - square(timing->mean));
  }
  if (count < 2 || latest - earliest > closest_times) return std::nullopt;
  return Timing{sums.x / count, sums.y / count + square(sums.x / count)};
}

/// By the block's patches. `makers` are by the interval's ages. The black squares of a chessboard are timed first, and
/// most of the white ones then follow their neighbours.
std::vector<std::optional<Timing>> block_timings(const TexelBlock& block, std::span<const Texel> texels, int width,
                                                 std::span<const KeyTexel> earlier, const KeyInterval& interval,
                                                 std::span<TexelMaker> makers) {
  std::vector<V4f> to(texels.size());
  std::ranges::transform(texels, to.begin(), plain_look);
  // A patch that only the margin has seems not to change, and so costs nothing.
  std::vector<V4f> from = to;
  block.for_each_texel(width, [&](std::size_t index, int patch) { from[patch] = plain_key_look(earlier[index]); });
  std::vector<SurfacePatch> patches;
  const LooksAt looks_at = [&](std::size_t time, std::span<const int> chosen, std::span<V4f> looks) {
    patches.clear();
    for (const int patch : chosen) patches.push_back(block.patches[patch]);
    std::ranges::transform(makers[time].make(patches, {}, 0, 0), looks.begin(), plain_look);
  };

  const int row = block.size.x;
  std::vector<int> black;
  std::vector<int> white;
  for (int patch = 0; patch < std::ssize(texels); ++patch) {
    if (from[patch] == to[patch] || !changes_much(from[patch], to[patch])) continue;
    const int cell = patch < std::ssize(block.cells) ? block.cells[patch] : 0;
    const bool is_inner = cell % row > 0 && cell % row < row - 1 && cell >= row && cell / row < block.size.y - 1;
    (is_inner && (cell % row + cell / row) % 2 != 0 ? white : black).push_back(patch);
  }
  std::vector<std::optional<Timing>> timings(texels.size());
  find_timings(black, from, to, interval.times, looks_at, timings);
  std::erase_if(white, [&](int patch) {
    const auto beside = [&](int step) {
      const int other = block.shown[block.cells[patch] + step];
      return other < 0 ? std::nullopt : timings[other];
    };
    timings[patch] = agreed_timing(std::array{beside(-1), beside(1), beside(-row), beside(row)});
    return timings[patch].has_value();
  });
  find_timings(white, from, to, interval.times, looks_at, timings);
  return timings;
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
        const std::vector<std::optional<Timing>> timings =
            earlier == nullptr ? std::vector<std::optional<Timing>>(texels.size())
                               : block_timings(block, texels, width, (*earlier)[tile], interval, makers);
        block.for_each_texel(width, [&](std::size_t index, int patch) {
          key[tile][index] = key_texel(texels[patch], timings[patch].value_or(interval.usual));
        });
      }
    };
    const TileBlocks blocks(model, tiles, tile);
    for (int top = 0; top < tiles[tile].height; top += TileBlocks::strip_rows) blocks.visit_strip(top, shade_run);
  }
  return key;
}

}  // namespace patina
