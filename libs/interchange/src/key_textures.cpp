#include "key_textures.h"

#include <Imath/ImathBox.h>

#include "patina/core/parallel.h"
#include "patina/scene/accessors.h"

namespace patina {
namespace {

using MapScale = TextureMap::Scale;

constexpr std::size_t most_exact_keys = 4;
/// Of 255. A step in the roughness shows less above this.
constexpr int glossiest_matte = 105;

/// A lossless file is far smaller for having fewer levels.
float in_steps(int level, int step) {
  const int nearest = (level + step / 2) / step * step;
  return static_cast<float>(std::min(nearest, 255)) / 255;
}

constexpr int relief_side = 4;

std::size_t relief_square(int width, int x, int y) {
  return static_cast<std::size_t>(y / relief_side) * ((width + relief_side - 1) / relief_side) + x / relief_side;
}

V2f slope_of(const KeyTexel& texel) {
  return {static_cast<float>(texel.normal[0]), static_cast<float>(texel.normal[1])};
}

double normal_difference(const KeyTexels& first, const KeyTexels& second) {
  double sum = 0;
  for (std::size_t tile = 0; tile < first.size(); ++tile) {
    for (std::size_t i = 0; i < first[tile].size(); i += 7)
      sum += (slope_of(first[tile][i]) - slope_of(second[tile][i])).length();
  }
  return sum;
}

}  // namespace

std::string key_map_name(std::string_view kind, std::size_t key) {
  return fmt::format("{}_{:02}", kind, key);
}

KeyTextures::KeyTextures(const KeyedAges& ages, const std::vector<Tile>& tiles, const TextureEncoding& encoding,
                         Packing packing)
    : ages_(ages), tiles_(tiles) {
  const auto is_clear = [](const KeyTexel& texel) { return texel.colour[3] < 255; };
  for (const KeyTexels& key : ages.keys) {
    for (const std::vector<KeyTexel>& texels : key)
      has_opacity_ = has_opacity_ || std::ranges::any_of(texels, is_clear);
  }
  choose_normals();

  const auto rows_of = [this](std::size_t key, auto value) -> RowMaker {
    return [this, key, value](std::size_t tile, int y, std::span<float> row) {
      const int width = tiles_[tile].width;
      const int channels = static_cast<int>(row.size()) / width;
      for (int x = 0; x < width; ++x) {
        const V4f values = value(ages_.keys[key][tile][static_cast<std::size_t>(y) * width + x], tile, x, y);
        for (int k = 0; k < channels; ++k) row[x * channels + k] = values[k];
      }
    };
  };
  const bool is_lossless = encoding.format == TextureFormat::png || encoding.quality == 100;
  TextureEncoding smooth = encoding;
  smooth.content = PngContent::photograph;
  TextureEncoding stepped = encoding;
  stepped.content = PngContent::few_levels;
  // A lossy WebP has colour at half its resolution, which would mix up the moments.
  TextureEncoding moments = stepped;
  if (encoding.format == TextureFormat::webp) moments.quality = 100;
  if (!is_lossless) stepped.quality = stepped.quality * 5 / 6;

  const std::size_t count = ages.keys.size();
  for (std::size_t key = 0; key < count; ++key) {
    // Seven bits are off by a mean ΔE of a half, and take a fifth less room.
    const int step = is_lossless && count > most_exact_keys && key > 0 ? 2 : 1;
    const auto colour = [step](const KeyTexel& t, auto...) {
      return V4f(in_steps(t.colour[0], step), in_steps(t.colour[1], step), in_steps(t.colour[2], step),
                 in_steps(t.colour[3], 1));
    };
    const auto surface = [is_lossless](const KeyTexel& t, auto...) {
      const auto& [sheen, roughness, metalness] = t.surface;
      if (!is_lossless) return V4f(sheen, roughness, metalness, 255) / 255;
      return V4f(in_steps(sheen, 51), in_steps(roughness, roughness < glossiest_matte ? 5 : 15),
                 in_steps(metalness, 17), 1);
    };
    std::vector<std::vector<float>> reliefs(tiles.size());
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) reliefs[tile] = relief_shares(key, tile);
    const auto timing = [&tiles, reliefs](const KeyTexel& t, std::size_t tile, int x, int y) {
      // The second moment is about the middle, so that 8 bits resolve a short ramp.
      const float mean = in_steps(t.mean_time, 10);
      const float spread = 4 * (square(mean - 0.5F) + square(in_steps(t.half_ramp, 32)) / 3);
      return V4f(mean, spread, reliefs[tile][relief_square(tiles[tile].width, x, y)], 1);
    };
    add({key_map_name("basecolor", key), has_opacity_ ? 4 : 3, MapScale::colour, {}}, smooth, rows_of(key, colour));
    add({key_map_name("surface", key), 3, MapScale::data, {}}, stepped, rows_of(key, surface));
    add({key_map_name("timing", key), 3, MapScale::data, {}}, moments, rows_of(key, timing));
  }
  const auto normal = [packing](const KeyTexel& t, auto...) {
    return V4f(t.normal[0], packing == Packing::unreal ? 255 - t.normal[1] : t.normal[1], t.normal[2], 255) / 255;
  };
  add({key_map_name("normal", 0), 3, MapScale::data, {}}, smooth, rows_of(0, normal));
  add({key_map_name("normal", 1), 3, MapScale::data, {}}, smooth, rows_of(worn_key_, normal));
  add({"occlusion", 1, MapScale::data, {}}, smooth,
      rows_of(0, [](const KeyTexel& t, auto...) { return V4f(in_steps(t.occlusion, 3)); }));
}

void KeyTextures::add(TextureMap map, const TextureEncoding& encoding, RowMaker rows) {
  maps_.push_back(std::move(map));
  encodings_.push_back(encoding);
  rows_.push_back(std::move(rows));
}

/// They are the last key's, unless care has left that far smoother than another.
void KeyTextures::choose_normals() {
  std::vector<double> wear;
  wear.reserve(ages_.keys.size());
  for (const KeyTexels& key : ages_.keys) wear.push_back(normal_difference(ages_.keys.front(), key));
  const auto most = std::ranges::max_element(wear);
  const bool is_restored = *most > 2 * wear.back();
  worn_key_ = is_restored ? most - wear.begin() : wear.size() - 1;
  last_normal_ = is_restored ? 0 : 1;
}

/// How far the key's normals have come from the first to the second, by least squares over each square of texels.
std::vector<float> KeyTextures::relief_shares(std::size_t key, std::size_t tile) const {
  constexpr float faintest = 2;  // levels of 255
  const auto [width, height] = std::pair{tiles_[tile].width, tiles_[tile].height};
  std::vector<V2f> sums(relief_square(width, width - 1, height - 1) + 1, V2f(0, square(faintest * relief_side)));
  if (key == worn_key_) return std::vector(sums.size(), 1.0F);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const std::size_t i = static_cast<std::size_t>(y) * width + x;
      const V2f first = slope_of(ages_.keys[0][tile][i]);
      const V2f change = slope_of(ages_.keys[worn_key_][tile][i]) - first;
      sums[relief_square(width, x, y)] += V2f(change.dot(slope_of(ages_.keys[key][tile][i]) - first), change.length2());
    }
  }
  std::vector<float> shares(sums.size());
  std::ranges::transform(sums, shares.begin(),
                         [](const V2f& sum) { return std::round(3 * saturate(sum.x / sum.y)) / 3; });
  return shares;
}

TextureFiles KeyTextures::encode(std::size_t tile) const {
  TextureFiles files(maps_.size());
  const auto encode_one = [&](std::size_t i) {
    const std::unique_ptr<RowEncoder> encoder = encodings_[i].encoder(maps_[i], tiles_[tile]);
    constexpr int rows_at_once = 64;
    const std::size_t row_size = static_cast<std::size_t>(tiles_[tile].width) * maps_[i].channels;
    std::vector<float> rows;
    for (int top = 0; top < tiles_[tile].height; top += rows_at_once) {
      const int count = std::min(rows_at_once, tiles_[tile].height - top);
      rows.resize(count * row_size);
      for (int y = 0; y < count; ++y) rows_[i](tile, top + y, std::span(rows).subspan(y * row_size, row_size));
      encoder->add_rows(rows);
    }
    files[i] = {maps_[i].name, encoder->finish()};
  };
  parallel_for(maps_.size(), encode_one, 1);
  return files;
}

Json KeyTextures::describe(const std::function<Json(const std::string&)>& refer) const {
  Json keys{{"years", ages_.years}};
  for (std::size_t key = 0; key < ages_.keys.size(); ++key) {
    keys["baseColor"].push_back(refer(key_map_name("basecolor", key)));
    for (const char* kind : {"surface", "timing"}) keys[kind].push_back(refer(key_map_name(kind, key)));
  }
  for (const std::size_t number : {0, 1}) keys["normal"].push_back(refer(key_map_name("normal", number)));
  return keys;
}

double largest_mesh_size(const Scene& scene) {
  float size = 0;
  for (const Json& mesh : member(scene.document, "meshes")) {
    Imath::Box3f bounds;
    for (const Json& primitive : mesh.at("primitives")) {
      if (vertex_count(scene, primitive) == 0) continue;
      for (const V3f& point : read_accessor(scene, primitive["attributes"]["POSITION"]).as<V3f>())
        bounds.extendBy(point);
    }
    size = std::max(size, bounds.size().length());
  }
  return size > 0 ? size : 1;
}

}  // namespace patina
