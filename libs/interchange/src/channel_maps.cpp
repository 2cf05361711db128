#include "channel_maps.h"

#include "patina/core/text.h"

namespace patina {
namespace {

/// Some channels of a map, which go side by side into another.
struct ChannelRun {
  TextureMap map;
  int first = 0;
  int count = 1;
  bool is_inverted = false;
};

ChannelRun channel_run(std::string_view source, std::span<const Layer> layers, const ExportOptions& options) {
  ChannelRun run;
  if (source == "0" || source == "1") {
    run.map.values = each_texel([level = source == "1" ? 1.0F : 0.0F](const Texel&) { return V4f(level); });
    return run;
  }
  run.is_inverted = source.starts_with("1-");
  const std::vector<std::string> words = split(source.substr(run.is_inverted ? 2 : 0), ".");
  const std::string name = words.empty() ? "" : words[0];
  const std::vector<std::string> known = material_map_names();
  const bool is_mask = name.starts_with("mask_");
  if (!is_mask && std::ranges::count(known, lower_case(name)) == 0)
    fail_usage("--channels: {}", unknown_name("texture", name, known) + ", or mask_LAYER");
  run.map = texture_map(is_mask ? name : lower_case(name), layers, options);
  run.count = run.map.channels;
  if (words.size() > 1) {
    const std::size_t letter = std::string_view("rgba").substr(0, run.count).find(lower_case(words[1]));
    if (words.size() > 2 || words[1].size() != 1 || letter == std::string_view::npos)
      fail_usage("--channels: '{}' is no channel of {}, which has {}", source, name, std::string("rgba", run.count));
    run.first = static_cast<int>(letter);
    run.count = 1;
  }
  if (run.map.scale == TextureMap::Scale::height) {
    run.map.values = each_texel(
        [range = options.height_range](const Texel& texel) { return V4f(height_as_share(texel.height_um, range)); });
  }
  return run;
}

}  // namespace

ChannelChoice::ChannelChoice(const std::string& text) {
  const std::vector<std::string> sides = split(text, "=");
  if (sides.size() == 2) {
    name = sides[0];
    sources = split(sides[1], ",");
  }
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (sources.empty() || name.empty() || !std::ranges::all_of(name, is_plain))
    fail_usage("--channels {}: give a name of letters and digits, and its channels, as in mra=metalness,roughness",
               text);
  const std::vector<std::string> taken = material_map_names();
  if (std::ranges::count(taken, lower_case(name)) > 0 || is_mask_name(name) || lower_case(name) == "masks")
    fail_usage("--channels {}: '{}' is one of Patina's own textures; give another name", text, name);
}

TextureMap ChannelChoice::map(std::span<const Layer> layers, const ExportOptions& options) const {
  TextureMap made{name, 0, TextureMap::Scale::data, {}};
  std::vector<ChannelRun> runs;
  for (const std::string& source : sources) {
    const ChannelRun& run = runs.emplace_back(channel_run(source, layers, options));
    if (run.map.scale == TextureMap::Scale::colour && run.count == 3) {
      if (made.channels > 0) fail_usage("--channels {}: {} is a colour, so it must come first", name, source);
      made.scale = TextureMap::Scale::colour;
    }
    made.channels += run.count;
    made.needs = made.needs | run.map.needs;
  }
  if (made.channels > 4)
    fail_usage("--channels {}: a texture has four channels, and these are {}", name, made.channels);
  // A file with two would be grey and alpha.
  if (made.channels == 2) made.channels = 3;
  made.values = [runs](std::span<const Texel> texels, std::span<V4f> packed) {
    std::ranges::fill(packed, V4f(0));
    std::vector<V4f> values(texels.size());
    int next = 0;
    for (const ChannelRun& run : runs) {
      run.map.values(texels, values);
      for (int k = run.first; k < run.first + run.count; ++k, ++next) {
        for (std::size_t i = 0; i < values.size(); ++i)
          packed[i][next] = run.is_inverted ? 1 - values[i][k] : values[i][k];
      }
    }
  };
  return made;
}

}  // namespace patina
