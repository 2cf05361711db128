// The UsdPreviewSurface specification, version 2.5; and the like inputs of two MaterialX surfaces.
#include "read_material.h"

#include <pxr/usd/ar/asset.h>
#include <pxr/usd/ar/packageUtils.h>
#include <pxr/usd/ar/resolver.h>
#include <pxr/usd/sdf/propertySpec.h>

#include "uv_placement.h"

namespace patina {
namespace {

struct SurfaceInput {
  const char* ours;
  std::array<const char*, 3> theirs;  ///< in UsdPreviewSurface, OpenPBR and Standard Surface
  std::array<float, 3> absent;
};

constexpr SurfaceInput surface_inputs[] = {
    {"base_colour", {"diffuseColor", "base_color", "base_color"}, {0.18F, 0.8F, 0.8F}},
    {"base_weight", {"", "base_weight", "base"}, {1, 1, 1}},
    {"roughness", {"roughness", "specular_roughness", "specular_roughness"}, {0.5F, 0.3F, 0.2F}},
    {"metalness", {"metallic", "base_metalness", "metalness"}, {0, 0, 0}},
    {"normal", {"normal", "geometry_normal", "normal"}, {0, 0, 0}},
    {"occlusion", {"occlusion", "", ""}, {1, 1, 1}},
    {"opacity", {"opacity", "geometry_opacity", "opacity"}, {1, 1, 1}},
    {"opacity_threshold", {"opacityThreshold", "", ""}, {0, 0, 0}},
    {"emission", {"emissiveColor", "emission_color", "emission_color"}, {0, 1, 1}},
    {"emission_weight", {"", "emission_luminance", "emission"}, {1, 0, 0}},
    {"transmission", {"", "transmission_weight", "transmission"}, {0, 0, 0}},
    {"index", {"ior", "specular_ior", "specular_IOR"}, {1.5F, 1.5F, 1.5F}},
    {"is_specular_workflow", {"useSpecularWorkflow", "", ""}, {0, 0, 0}},
    {"specular_colour", {"specularColor", "", ""}, {0, 0, 0}}};

/// More nodes in a row than this are taken for a loop.
constexpr int longest_chain = 32;

Json four_numbers(const GfVec4f& numbers) {
  return std::vector(numbers.data(), numbers.data() + 4);
}

/// Empty unless the shader reads a primvar.
std::string primvar_of(const ShaderInputs& node) {
  return node.text(node.is("UsdPrimvarReader") ? "varname" : "geomprop");
}

/// The way back from a surface's input to an image, and what it does to the image's values.
struct ImageChain {
  ShaderInputs node;
  GfVec4f scale{1};
  GfVec4f bias{0};
  int channel = 0;

  void take_after(const GfVec4f& gain, const GfVec4f& shift) {
    bias += GfCompMult(scale, shift);
    scale = GfCompMult(scale, gain);
  }

  /// Goes on to the node that feeds this one, if this one only scales, shifts or picks a channel.
  bool step() {
    if (const std::size_t found = std::string_view("rgbaxyzw").find(node.output.back());
        node.is("ND_separate") || (node.is("UsdUVTexture") && node.output.size() == 1))
      channel = static_cast<int>(found % 4);
    std::optional<ShaderInputs> next = node.feed("in");
    if (node.is("ND_normalmap")) {
      const float strength = node.numbers("scale", 1)[0];
      take_after({2 * strength, 2 * strength, 2, 1}, {-strength, -strength, -1, 0});
    } else if (node.is("ND_extract")) {
      channel = static_cast<int>(std::clamp(node.numbers("index", 0)[0], 0.0F, 3.0F));
    } else if (node.is("ND_multiply") && node.feed("in1").has_value() != node.feed("in2").has_value()) {
      next = node.feed(node.feed("in1") ? "in1" : "in2");
      take_after(node.numbers(node.feed("in1") ? "in2" : "in1", 1), GfVec4f(0));
    } else if (!node.is("ND_convert") && !node.is("ND_separate") && !node.is("ND_dot_")) {
      return false;
    }
    if (next) node = *next;
    return next.has_value();
  }
};

class MaterialReader {
 public:
  MaterialReader(const UsdShadeMaterial& material, UsdTimeCode time, Json& warnings)
      : material_(material), time_(time), warnings_(warnings) {}

  Json read() {
    result_ = {{"name", material_.GetPrim().GetName().GetString()}, {"uv_names", Json::array()}};
    for (const TfToken& context : {UsdShadeTokens->universalRenderContext, TfToken("mtlx")}) {
      const ShaderInputs surface{material_.ComputeSurfaceSource(TfTokenVector{context}).GetPrim(), time_};
      constexpr std::array kinds{"UsdPreviewSurface", "ND_open_pbr_surface", "ND_standard_surface"};
      for (std::size_t kind = 0; surface.prim && kind < kinds.size(); ++kind) {
        if (!surface.is(kinds[kind])) continue;
        for (const SurfaceInput& input : surface_inputs)
          result_["inputs"][input.ours] = read_input(surface, input, kind);
        return result_;
      }
    }
    warn("has no UsdPreviewSurface, OpenPBR or Standard Surface shader, so a plain colour stands in");
    result_["colours"] = "displayColor";
    return result_;
  }

 private:
  void warn(const std::string& fault) {
    warnings_.push_back("the material " + material_.GetPath().GetString() + " " + fault);
  }

  void read_mapping(const ShaderInputs& image, Json& texture) {
    GfMatrix3f transform(1);
    std::optional<ShaderInputs> node = image;
    for (int steps = 0; steps < longest_chain && node; ++steps) {
      const std::optional<UvPlacement> placement = uv_placement(*node);
      if (!placement) break;
      transform = placement->transform * transform;
      node = node->feed(placement->input);
    }
    texture["transform"] = std::vector(transform.data(), transform.data() + 9);
    // A set is known by its name, or by its place among the mesh's.
    Json name = node ? primvar_of(*node) : "";
    if (node && node->is("ND_texcoord")) {
      name = static_cast<int>(std::clamp(node->numbers("index", 0)[0], 0.0F, 255.0F));
    } else if (node && primvar_of(*node).empty()) {
      warn("has UVs from the node " + node->prim.GetName().GetString() + ", which is left out");
    }
    Json& names = result_["uv_names"];
    texture["uv_set"] = std::find(names.begin(), names.end(), name) - names.begin();
    if (texture["uv_set"] == names.size()) names.push_back(name);
    texture["wrap"] = {image.text("wrapS") + image.text("uaddressmode"),
                       image.text("wrapT") + image.text("vaddressmode")};
  }

  /// Returns whether it names a file.
  bool read_file(const ShaderInputs& image, Json& texture) {
    const SdfAssetPath path = image.value("file").GetWithDefault<SdfAssetPath>();
    if (path.GetAssetPath().empty()) return false;
    const UsdAttribute attribute = image.producer("file");
    texture["colour_space"] =
        attribute.HasColorSpace() ? attribute.GetColorSpace().GetString() : image.text("sourceColorSpace");
    const std::string& resolved = path.GetResolvedPath();
    texture["file"] = resolved.empty() ? path.GetAssetPath() : resolved;
    texture["owner"] = "";
    for (const SdfPropertySpecHandle& spec : attribute.GetPropertyStack(time_)) {
      if (!spec->HasDefaultValue() && !spec->HasInfo(SdfFieldKeys->TimeSamples)) continue;
      texture["owner"] = spec->GetLayer()->GetRealPath();
      break;
    }
    if (!ArIsPackageRelativePath(resolved)) return true;
    texture["package"] = ArSplitPackageRelativePathOuter(resolved).first;
    texture["file"] = ArSplitPackageRelativePathInner(resolved).second;
    if (const std::shared_ptr<ArAsset> asset = ArGetResolver().OpenAsset(ArResolvedPath(resolved))) {
      texture["bytes"] = packed_numbers(std::string_view(asset->GetBuffer().get(), asset->GetSize()));
    }
    return true;
  }

  Json read_input(const ShaderInputs& surface, const SurfaceInput& input, std::size_t kind) {
    Json read{{"value", four_numbers(surface.numbers(input.theirs[kind], input.absent[kind]))}};
    const std::optional<ShaderInputs> feed = surface.feed(input.theirs[kind]);
    if (!feed) return read;
    ImageChain chain{*feed};
    for (int steps = 0; steps < longest_chain && chain.step();) ++steps;
    const ShaderInputs& node = chain.node;
    if (node.is("ND_normalmap")) return read;
    if (node.is("UsdUVTexture")) {
      chain.take_after(node.numbers("scale", 1), node.numbers("bias", 0));
    } else if (std::string_view(input.ours) == "base_colour" && !primvar_of(node).empty()) {
      result_["colours"] = primvar_of(node);
      return read;
    } else if (!node.is("ND_image") && !node.is("ND_tiledimage")) {
      warn("has " + std::string(input.theirs[kind]) + " from the node " + node.prim.GetName().GetString() +
           ", which is no image, so a plain value stands in");
      return read;
    }
    if (!read_file(node, read)) return read;
    if (!node.value("fallback").IsEmpty()) read["value"] = four_numbers(node.numbers("fallback", 1));
    read.update({{"scale", four_numbers(chain.scale)}, {"bias", four_numbers(chain.bias)}, {"channel", chain.channel}});
    read_mapping(node, read);
    return read;
  }

  const UsdShadeMaterial& material_;
  UsdTimeCode time_;
  Json& warnings_;
  Json result_;
};

}  // namespace

Json read_material(const UsdShadeMaterial& material, UsdTimeCode time, Json& warnings) {
  return MaterialReader(material, time, warnings).read();
}

}  // namespace patina
