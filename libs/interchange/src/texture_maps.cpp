#include "texture_maps.h"

#include "channel_maps.h"
#include "patina/core/text.h"

namespace patina {
namespace {

using Scale = TextureMap::Scale;

struct MapRecipe {
  std::string_view name;
  int channels;
  Scale scale;
  decltype(TextureMap::values) values;
};

V4f with_alpha(const V3f& rgb, float alpha) {
  return {rgb[0], rgb[1], rgb[2], alpha};
}

// clang-format off
const MapRecipe map_recipes[] = {
    {"basecolor", 3, Scale::colour, each_texel([](const Texel& t) { return with_alpha(t.material.base_colour, t.opacity); })},
    {"roughness", 1, Scale::data, each_texel([](const Texel& t) { return V4f(t.material.roughness); })},
    {"metalness", 1, Scale::data, each_texel([](const Texel& t) { return V4f(t.material.metalness); })},
    {"occlusion", 1, Scale::data, each_texel([](const Texel& t) { return V4f(t.occlusion); })},
    {"specular", 1, Scale::data, each_texel([](const Texel& t) { return V4f(t.material.specular); })},
    {"opacity", 1, Scale::data, each_texel([](const Texel& t) { return V4f(t.opacity); })},
    {"remaining", 1, Scale::thickness, each_texel([](const Texel& t) { return V4f(t.remaining_um); })},
    {"emission", 3, Scale::colour, each_texel([](const Texel& t) { return with_alpha(t.emission, 1); })},
    {"orm", 3, Scale::data, each_texel([](const Texel& t) {
       return V4f(t.occlusion, t.material.roughness, t.material.metalness, 1); })},
    // HDRP's blue is the detail mask, and its alpha the smoothness.
    {"maskmap", 4, Scale::data, each_texel([](const Texel& t) {
       return V4f(t.material.metalness, t.occlusion, 1, 1 - t.material.roughness); })},
    {"normal", 3, Scale::data, each_texel([](const Texel& t) { return with_alpha((t.normal + V3f(1)) / 2, 1); })},
    {"height", 1, Scale::height, each_texel([](const Texel& t) { return V4f(t.height_um); })},
    {"film", 3, Scale::data, each_texel([](const Texel& t) { return V4f(t.film_weight, t.film_um, 0, 1); })},
};
// clang-format on

std::vector<std::string> packed_maps(Packing packing) {
  if (packing == Packing::hdrp) return {"basecolor", "maskmap", "normal", "height", "masks"};
  if (packing != Packing::separate) return {"basecolor", "orm", "normal", "height", "masks"};
  return {"basecolor", "roughness", "metalness", "occlusion", "specular", "normal", "height", "masks"};
}

void append_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

std::vector<std::string> layers_of(std::span<const Stack> stacks) {
  std::vector<std::string> layers;
  for (const Stack& stack : stacks) {
    for (const std::string& layer : stack.layers) append_once(layers, layer);
  }
  return layers;
}

/// Their names can't have the sign that joins them.
TextureMap mask_map(const std::string& name, std::span<const Layer> all, const ExportOptions& options) {
  std::vector<std::size_t> layers;
  for (const std::string& layer : split(name.substr(name.find('_') + 1), "+"))
    layers.push_back(std::ranges::find(all, layer, &Layer::name) - all.begin());
  const std::size_t absent = all.size();
  const float white_um = options.mask_thickness ? static_cast<float>(options.mask_thickness->micrometres) : 0;
  const auto values = [=](std::span<const Texel> texels, std::span<V4f> masks) {
    std::ranges::fill(masks, V4f(0));
    for (int channel = 0; channel < std::ssize(layers); ++channel) {
      const std::size_t layer = layers[channel];
      if (layer == absent || texels.empty()) continue;
      // The texels' numbers follow one another, and are read much quicker without going by each.
      const std::size_t stride = std::max(texels[0].masks.size(), texels[0].thickness_um.size());
      const float* first = &(white_um > 0 ? texels[0].thickness_um : texels[0].masks)[layer];
      for (std::size_t i = 0; i < texels.size(); ++i)
        masks[i][channel] = white_um > 0 ? saturate(first[i * stride] / white_um) : first[i * stride];
    }
  };
  // With no mask in alpha there is no alpha, which would hide the others in a viewer.
  const int channels = name.starts_with("mask_") ? 1 : std::max(3, static_cast<int>(layers.size()));
  return {name, channels, Scale::data, values, {.masks = white_um == 0, .thickness = white_um > 0}};
}

}  // namespace

std::string mask_name(std::span<const std::string> layers, MaskPacking packing) {
  return (packing == MaskPacking::none ? "mask_" : "masks_") + join({layers.begin(), layers.end()}, "+");
}

std::vector<std::vector<std::string>> mask_groups(std::span<const Stack> stacks, const ExportOptions& options) {
  const std::vector<std::string> layers = options.mask_layers.value_or(layers_of(stacks));
  std::vector<std::vector<std::string>> groups;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (options.mask_packing == MaskPacking::none || i % 4 == 0) groups.emplace_back();
    groups.back().push_back(layers[i]);
  }
  return groups;
}

ThicknessHeader without_empty_masks(const ThicknessMap& thickness, const ExportOptions& options, bool is_frame) {
  constexpr float faintest_um = 0.001F;
  ThicknessHeader header = thickness.header;
  if (is_frame || options.mask_packing == MaskPacking::none) return header;
  for (const Layer& layer : thickness.layers) {
    if (std::ranges::any_of(layer.thickness_um, [](float um) { return um >= faintest_um; })) continue;
    for (Stack& stack : header.stacks) std::erase(stack.layers, layer.name);
  }
  return header;
}

std::vector<std::string> chosen_maps(const ExportOptions& options, const ThicknessHeader& header, bool with_opacity) {
  std::vector<std::string> masks;
  for (const auto& group : mask_groups(header.stacks, options)) masks.push_back(mask_name(group, options.mask_packing));
  std::vector<std::string> known = material_map_names();
  for (const std::string& layer : layers_of(header.stacks)) known.push_back("mask_" + layer);
  known.emplace_back("masks");
  std::vector<std::string> own;
  for (const std::string& text : options.channels) {
    own.push_back(ChannelChoice(text).name);
    if (std::ranges::count(own, own.back()) > 1) fail_usage("--channels gives two textures the name {}", own.back());
    known.push_back(own.back());
  }

  std::vector<std::string> chosen;
  std::vector<std::string> usual = packed_maps(options.packing);
  if (with_opacity) usual.emplace_back("opacity");
  if (options.masks_only) usual = {"masks"};
  for (const std::string& asked : options.textures.value_or(usual)) {
    const auto found = std::ranges::find(known, lower_case(asked), lower_case);
    if (found == known.end()) fail_usage("--textures: {}", unknown_name("texture", asked, known));
    for (const std::string& name : *found == "masks" ? masks : std::vector{*found}) append_once(chosen, name);
  }
  for (const std::string& name : own) append_once(chosen, name);
  return chosen;
}

void tell_of_absent_layers(const ExportOptions& options, const ThicknessMap& thickness, Journal& journal) {
  std::vector<std::string> named = options.mask_layers.value_or(std::vector<std::string>());
  for (const std::string& text : options.channels) {
    for (const std::string& source : ChannelChoice(text).sources) {
      const std::size_t mask = source.find("mask_");
      if (mask != std::string::npos) append_once(named, source.substr(mask + std::string_view("mask_").size()));
    }
  }
  for (const std::string& layer : named) {
    if (thickness.find_layer(layer) != nullptr) continue;
    journal.notice(fmt::format("the mask of '{}' is black, since this map's layers are: {}", layer,
                               join(layers_of(thickness.header.stacks), ", ")));
  }
}

std::vector<std::string> material_map_names() {
  std::vector<std::string> names;
  for (const MapRecipe& recipe : map_recipes) names.emplace_back(recipe.name);
  return names;
}

TextureMap material_map(const std::string& name, Packing packing) {
  const MapRecipe& recipe = *std::ranges::find(map_recipes, name, &MapRecipe::name);
  TextureMap map{name, recipe.channels, recipe.scale, recipe.values, {.remaining = recipe.scale == Scale::thickness}};
  if (name == "normal" && packing == Packing::unreal)
    map.values = each_texel([](const Texel& t) { return with_alpha((t.normal * V3f(1, -1, 1) + V3f(1)) / 2, 1); });
  return map;
}

TextureMap texture_map(const std::string& name, std::span<const Layer> layers, const ExportOptions& options) {
  if (is_mask_name(name)) return mask_map(name, layers, options);
  if (std::ranges::count(map_recipes, name, &MapRecipe::name) > 0) return material_map(name, options.packing);
  const auto name_of = [](const std::string& text) { return ChannelChoice(text).name; };
  return ChannelChoice(*std::ranges::find(options.channels, name, name_of)).map(layers, options);
}

}  // namespace patina
