#include "texture_maps.h"

#include "patina/core/parallel.h"
#include "patina/core/text.h"

namespace patina {
namespace {

using Scale = TextureMap::Scale;

/// Two images of 8192², which take 2 GB while they are encoded.
constexpr std::size_t most_texels_at_once = std::size_t{1} << 27;

struct MapRecipe {
  std::string_view name;
  int channels;
  Scale scale;
  V4f (*value)(const Texel& t);
};

V4f with_alpha(const std::array<Fraction, 3>& rgb, float alpha) {
  return {rgb[0], rgb[1], rgb[2], alpha};
}

// clang-format off
constexpr MapRecipe map_recipes[] = {
    {"basecolor", 3, Scale::colour, [](const Texel& t) { return with_alpha(t.base_colour, t.opacity); }},
    {"roughness", 1, Scale::data, [](const Texel& t) { return V4f(t.roughness); }},
    {"metalness", 1, Scale::data, [](const Texel& t) { return V4f(t.metalness); }},
    {"occlusion", 1, Scale::data, [](const Texel& t) { return V4f(t.occlusion); }},
    {"specular", 1, Scale::data, [](const Texel& t) { return V4f(t.specular); }},
    {"opacity", 1, Scale::data, [](const Texel& t) { return V4f(t.opacity); }},
    {"orm", 3, Scale::data, [](const Texel& t) { return V4f(t.occlusion, t.roughness, t.metalness, 1); }},
    // HDRP's blue is the detail mask, and its alpha the smoothness.
    {"maskmap", 4, Scale::data, [](const Texel& t) { return V4f(t.metalness, t.occlusion, 1, 1 - t.roughness); }},
    {"normal", 3, Scale::data, [](const Texel& t) { return with_alpha(t.normal, 1); }},
    {"height", 1, Scale::height, [](const Texel& t) { return V4f(t.height_um); }},
    {"film", 3, Scale::data, [](const Texel& t) { return V4f(t.film_weight, t.film_um, 0, 1); }},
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

/// The masks of all layers, in the order of their first stack.
std::vector<std::string> mask_names(const ThicknessHeader& header) {
  std::vector<std::string> names;
  for (const Stack& stack : header.stacks) {
    for (const std::string& layer : stack.layers) append_once(names, mask_name(layer));
  }
  return names;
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

std::vector<std::string> chosen_maps(const ExportOptions& options, const ThicknessHeader& header, bool with_opacity) {
  const std::vector<std::string> masks = mask_names(header);
  std::vector<std::string> known = masks;
  for (const MapRecipe& recipe : map_recipes) known.emplace_back(recipe.name);
  known.emplace_back("masks");

  std::vector<std::string> chosen;
  std::vector<std::string> usual = packed_maps(options.packing);
  if (with_opacity) usual.emplace_back("opacity");
  if (options.masks_only) usual = {"masks"};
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

void for_each_map(std::size_t count, const Tile& tile, const std::function<void(std::size_t)>& encode) {
  const std::size_t at_once = std::max<std::size_t>(most_texels_at_once / tile.texel_count(), 1);
  for (std::size_t first = 0; first < count; first += at_once) {
    parallel_for(
        std::min(at_once, count - first), [&](std::size_t i) { encode(first + i); }, 1);
  }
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
    if (map.scale == Scale::colour) {
      return V4f(srgb_from_linear(v.x), srgb_from_linear(v.y), srgb_from_linear(v.z), v.w);
    }
    return map.scale == Scale::height ? v / static_cast<float>(height_range.micrometres) : v;
  });
  return encode_png(image, format == TextureFormat::png16 ? BitDepth::sixteen : BitDepth::eight, notes);
}

}  // namespace patina
