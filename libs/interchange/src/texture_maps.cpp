#include "texture_maps.h"

#include "patina/core/parallel.h"
#include "patina/core/text.h"

namespace patina {
namespace {

using Scale = TextureMap::Scale;

struct MapRecipe {
  std::string_view name;
  int channels;
  Scale scale;
  V4f (*value)(const Texel& t);
};

V4f opaque(const V3f& rgb) {
  return {rgb.x, rgb.y, rgb.z, 1};
}

// clang-format off
constexpr MapRecipe map_recipes[] = {
    {"basecolor", 3, Scale::colour, [](const Texel& t) { return opaque(t.material.base_colour); }},
    {"roughness", 1, Scale::data, [](const Texel& t) { return V4f(t.material.roughness); }},
    {"metalness", 1, Scale::data, [](const Texel& t) { return V4f(t.material.metalness); }},
    {"occlusion", 1, Scale::data, [](const Texel& t) { return V4f(t.occlusion); }},
    {"specular", 1, Scale::data, [](const Texel& t) { return V4f(t.material.specular); }},
    {"orm", 3, Scale::data, [](const Texel& t) { return V4f(t.occlusion, t.material.roughness, t.material.metalness, 1); }},
    // HDRP's blue is the detail mask, and its alpha the smoothness.
    {"maskmap", 4, Scale::data, [](const Texel& t) { return V4f(t.material.metalness, t.occlusion, 1, 1 - t.material.roughness); }},
    {"normal", 3, Scale::data, [](const Texel& t) { return opaque(t.normal * 0.5F + V3f(0.5F)); }},
    {"height", 1, Scale::height, [](const Texel& t) { return V4f(t.height_um); }},
    {"film", 3, Scale::data, [](const Texel& t) { return V4f(t.film_weight, t.film_nm / film_range_nm, 0, 1); }},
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

Image paint_tile(const Tile& tile, std::span<const Site> sites, int channels, const std::function<V4f(Site)>& value) {
  Image image(tile.width, tile.height, channels);
  parallel_blocks(sites.size(), 16384, [&](std::size_t begin, std::size_t end) {
    // Gutters come in runs of one site.
    Site last = no_site;
    V4f texel(0);
    for (std::size_t i = begin; i < end; ++i) {
      if (sites[i] != last) texel = value(last = sites[i]);
      for (int channel = 0; channel < channels; ++channel) image.values[i * channels + channel] = texel[channel];
    }
  });
  return image;
}

}  // namespace

std::string mask_name(const std::string& layer) {
  return "mask_" + layer;
}

std::vector<std::string> mask_names(const ThicknessHeader& header) {
  std::vector<std::string> names;
  for (const Stack& stack : header.stacks) {
    for (const std::string& layer : stack.layers) append_once(names, mask_name(layer));
  }
  return names;
}

std::vector<std::string> chosen_maps(const ExportOptions& options, const ThicknessHeader& header) {
  const std::vector<std::string> masks = mask_names(header);
  std::vector<std::string> known = masks;
  for (const MapRecipe& recipe : map_recipes) known.emplace_back(recipe.name);
  known.emplace_back("masks");

  std::vector<std::string> chosen;
  const auto usual = options.masks_only ? std::vector<std::string>{"masks"} : packed_maps(options.packing);
  for (const std::string& asked : options.textures.value_or(usual)) {
    const auto found = std::ranges::find(known, lower_case(asked), lower_case);
    if (found == known.end()) fail_usage("--textures: {}", unknown_name("texture", asked, known));
    for (const std::string& name : *found == "masks" ? masks : std::vector{*found}) append_once(chosen, name);
  }
  return chosen;
}

TextureMap material_map(const std::string& name, const TexelMap& texels, Packing packing) {
  const MapRecipe& recipe = *std::ranges::find(map_recipes, name, &MapRecipe::name);
  const bool green_down = name == "normal" && packing == Packing::unreal;
  return {name, recipe.channels, recipe.scale, [&texels, &recipe, green_down](Site site) {
            V4f value = recipe.value(texels.sites[site]);
            if (green_down) value.y = 1 - value.y;
            return value;
          }};
}

TextureMap mask_map(const Layer& layer, const ThicknessMap& thickness, const ExportOptions& options) {
  TextureMap map{mask_name(layer.name), 1, Scale::data, {}};
  const std::span<const float> depths = layer.thickness_um;
  if (options.mask_thickness) {
    const auto white_um = static_cast<float>(options.mask_thickness->micrometres);
    map.value = [=](Site site) { return V4f(saturate(depths[site] / white_um)); };
  } else {
    const Material material = parse_material(layer.material, thickness.header.materials.at(layer.material));
    const float rate = 3 / std::max(material.finish_thickness_um, 1e-6F);
    map.value = [=](Site site) { return V4f(-std::expm1(-rate * depths[site])); };
  }
  return map;
}

std::string encode_texture(const TextureMap& map, const Tile& tile, std::span<const Site> sites, TextureFormat format,
                           Thickness height_range, ImageNotes notes) {
  if (format == TextureFormat::exr) {
    const Image image = paint_tile(tile, sites, map.channels, map.value);
    std::vector<std::string> names = {map.channels == 1 ? "Y" : "R", "G", "B", "A"};
    names.resize(map.channels);
    return encode_exr({{&image, names, map.scale != Scale::height}}, Primaries::rec709, notes);
  }
  if (map.scale == Scale::height) notes["patina:height_range"] = format_value(height_range);
  const Image image = paint_tile(tile, sites, map.channels, [&](Site site) {
    const V4f v = map.value(site);
    if (map.scale == Scale::colour)
      return V4f(srgb_from_linear(v.x), srgb_from_linear(v.y), srgb_from_linear(v.z), v.w);
    return map.scale == Scale::height ? v / static_cast<float>(height_range.micrometres) : v;
  });
  return encode_png(image, format == TextureFormat::png16 ? BitDepth::sixteen : BitDepth::eight, notes);
}

}  // namespace patina
