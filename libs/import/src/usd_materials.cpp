#include "usd_materials.h"

#include "outside_images.h"
#include "patina/core/error.h"
#include "patina/core/text.h"
#include "patina/core/udim.h"
#include "patina/mesh/materials.h"
#include "patina/scene/side_files.h"

namespace patina {
namespace {

V4f four_numbers(const Json& numbers) {
  return {numbers.at(0), numbers.at(1), numbers.at(2), numbers.at(3)};
}

/// By the names of UsdUVTexture, MaterialX, OpenUSD and OpenColorIO's configurations.
TextureColours colours_called(const std::string& space) {
  const std::string name = lower_case(space);
  if (name.ends_with("acescg") || name.starts_with("lin_ap1")) return TextureColours::acescg;
  const bool is_linear =
      name == "raw" || name == "data" || name == "linear" || name.starts_with("lin_rec709") || name == "lin_srgb";
  return is_linear ? TextureColours::linear : TextureColours::unstated;
}

TextureWrap wrap_called(const Json& name) {
  if (name == "mirror") return TextureWrap::mirror;
  return name == "clamp" || name == "black" || name == "constant" ? TextureWrap::clamp : TextureWrap::repeat;
}

class UsdInputs {
 public:
  UsdInputs(const Json& inputs, SourceFile& source, Journal& journal)
      : inputs_(inputs), source_(source), journal_(journal) {}

  V4f value(const char* name) const { return four_numbers(inputs_.at(name).at("value")); }
  bool has_texture(const char* name) const { return inputs_.at(name).contains("file"); }

  /// With the scale and the bias of its node.
  TextureUse texture(const char* name, bool is_colour = false) const {
    if (!has_texture(name)) return {};
    const Json& input = inputs_[name];
    SourceTexture image = read(input);
    if (is_colour) image.colours = colours_called(input.at("colour_space"));
    TextureUse use = add_texture(std::move(image), source_);
    if (!use) return use;
    use.channel = input.at("channel");
    use.uv_set = input.at("uv_set");
    std::ranges::copy(input.at("transform").get<std::array<float, 9>>(), use.transform.getValue());
    use.wrap = {wrap_called(input.at("wrap").at(0)), wrap_called(input.at("wrap").at(1))};
    use.gain = four_numbers(input.at("scale"));
    use.bias = four_numbers(input.at("bias"));
    use.fallback = value(name);
    return use;
  }

  /// Sets the texture, and returns the factor that it multiplies.
  V4f factor(const char* name, TextureUse& use, bool is_colour = false) const {
    use = texture(name, is_colour);
    if (!use) return value(name);
    if (use.bias != V4f(0) ||
        std::ranges::any_of(std::span(&use.gain.x, 4), [](float x) { return !(x > 0 && x <= 1); }))
      return V4f(1);
    use.fallback /= use.gain;
    const V4f gain = std::exchange(use.gain, V4f(1));
    return is_colour ? gain : V4f(gain[use.channel]);
  }

 private:
  SourceTexture read(const Json& input) const {
    const std::string file = input.at("file");
    if (input.contains("bytes")) {
      const Json::binary_t& bytes = input["bytes"].get_binary();
      SourceTexture texture{utf8_text(std::filesystem::path(file).filename().string()), {bytes.begin(), bytes.end()}};
      const std::filesystem::path package = input.at("package").get<std::string>();
      journal_.note_input(package);
      if (!source_.folder.holds(package)) admit_outside_image(texture, package, source_, journal_);
      return texture;
    }
    const std::string owner = input.at("owner");
    if (owner.find(".usdz") != std::string::npos && has_udim(file)) {
      fail("its UDIM set {} is inside a package, where the texture cache can't read it; unzip the .usdz file", file);
    }
    return read_texture(file, owner.empty() ? source_.path : std::filesystem::path(owner), source_, journal_);
  }

  const Json& inputs_;
  SourceFile& source_;
  Journal& journal_;
};

void read_usd_normals(const UsdInputs& inputs, SourceMaterial& material) {
  TextureUse& use = material.normal_texture = inputs.texture("normal");
  if (!use) return;
  // The node's scale and bias should give -1..1. Files that have neither mean the usual ones.
  if (use.gain == V4f(1) && use.bias == V4f(0)) return;
  material.normal_scale = std::abs(use.gain.x) > 1e-6F ? std::abs(use.gain.x) / 2 : 0;
  const float spread = std::max(material.normal_scale, 1e-6F);
  use.gain = {use.gain.x / spread / 2, use.gain.y / spread / 2, use.gain.z / 2, 1};
  use.bias = {(use.bias.x / spread + 1) / 2, (use.bias.y / spread + 1) / 2, (use.bias.z + 1) / 2, 0};
}

void read_usd_opacity(const UsdInputs& inputs, SourceMaterial& material) {
  material.base_colour.w = unit_factor(inputs.factor("opacity", material.opacity_texture).x);
  const float threshold = inputs.value("opacity_threshold").x;
  if (material.base_colour.w == 1 && !material.opacity_texture) return;
  material.alpha_mode = threshold > 0 ? AlphaMode::mask : AlphaMode::blend;
  if (threshold > 0) material.alpha_cutoff = threshold;
}

}  // namespace

SourceMaterial convert_usd_material(const Json& material, SourceFile& source, Journal& journal) {
  SourceMaterial result;
  result.name = material.at("name");
  if (!material.contains("inputs")) return result;
  const UsdInputs inputs(material["inputs"], source, journal);

  const V4f colour =
      material.contains("colours") ? V4f(1) : inputs.factor("base_colour", result.base_colour_texture, true);
  for (int c = 0; c < 3; ++c) result.base_colour[c] = unit_factor(colour[c] * inputs.value("base_weight").x);
  result.roughness = unit_factor(inputs.factor("roughness", result.roughness_texture).x);
  result.metalness = unit_factor(inputs.factor("metalness", result.metalness_texture).x);
  result.occlusion_texture = inputs.texture("occlusion");
  result.transmission = unit_factor(inputs.value("transmission").x);
  const float index = std::max(inputs.value("index").x, 1.0F);
  if (index != 1.5F) result.specular = square((index - 1) / (index + 1)) / 0.04F;
  read_usd_normals(inputs, result);
  read_usd_opacity(inputs, result);
  if (const float weight = inputs.value("emission_weight").x; weight > 0) {
    const V4f glow = inputs.factor("emission", result.emission_texture, true) * weight;
    result.emission = {std::max(glow.x, 0.0F), std::max(glow.y, 0.0F), std::max(glow.z, 0.0F)};
  }
  if (inputs.value("is_specular_workflow").x != 0) {
    if (inputs.has_texture("specular_colour") || result.base_colour_texture) {
      journal.warn(fmt::format("{}: the specular colour of the material {} is left out; use the metallic workflow",
                               source.path.string(), result.name));
      result.metalness = 0;
      result.metalness_texture = {};
      return result;
    }
    const V4f specular = inputs.value("specular_colour");
    V4f& base = result.base_colour;
    const auto [mixed, metalness] = from_specular_workflow(
        {base.x, base.y, base.z}, {unit_factor(specular.x), unit_factor(specular.y), unit_factor(specular.z)});
    base = {mixed.x, mixed.y, mixed.z, base.w};
    result.metalness = metalness;
  }
  return result;
}

}  // namespace patina
