// The UsdPreviewSurface specification, version 2.5.
#include "usd_materials.h"

#include "texels.h"

namespace patina {
namespace {

Json usd_input(const std::string& name, const std::string& type, Json rest) {
  rest.update({{"name", "inputs:" + name}, {"type", type}});
  return rest;
}

Json usd_value(const std::string& name, const std::string& type, const Json& value) {
  return usd_input(name, type, {{"value", value}});
}

Json usd_output(const std::string& name, const std::string& type) {
  return {{"name", "outputs:" + name}, {"type", type}};
}

Json usd_shader(const std::string& name, const std::string& id, const std::vector<Json>& attributes) {
  return {{"name", name}, {"id", id}, {"attributes", attributes}};
}

Json usd_terminal(const std::string& name, const std::string& from) {
  return {{"name", "outputs:" + name}, {"type", "token"}, {"from", from}};
}

Json numbers_of(const V4f& v) {
  return {v.x, v.y, v.z, v.w};
}

/// One image, and how it feeds the surface.
struct PreviewTexture {
  Json file;
  const char* output = "r";
  bool is_srgb = false;
  V4f scale{1};
  V4f bias{0};
  std::array<TextureWrap, 2> wrap{};
};

class PreviewNetwork {
 public:
  void set(const std::string& input, const std::string& type, const Json& value) {
    inputs_.push_back(usd_value(input, type, value));
  }

  void connect(const std::string& input, const std::string& type, const PreviewTexture& texture) {
    constexpr std::array wraps{"repeat", "clamp", "mirror"};
    std::vector attributes{usd_input("file", "asset", texture.file),
                           usd_input("st", "float2", {{"from", "uvs.outputs:result"}}),
                           usd_value("sourceColorSpace", "token", texture.is_srgb ? "sRGB" : "raw"),
                           usd_value("wrapS", "token", wraps.at(static_cast<int>(texture.wrap[0]))),
                           usd_value("wrapT", "token", wraps.at(static_cast<int>(texture.wrap[1]))),
                           usd_output(texture.output, type == "float" ? "float" : "float3")};
    if (texture.scale != V4f(1)) attributes.push_back(usd_value("scale", "float4", numbers_of(texture.scale)));
    if (texture.bias != V4f(0)) attributes.push_back(usd_value("bias", "float4", numbers_of(texture.bias)));
    if (!has_uvs_)
      shaders_.push_back(
          usd_shader("uvs", "UsdPrimvarReader_float2",
                     {usd_input("varname", "string", {{"names_uvs", ""}}), usd_output("result", "float2")}));
    has_uvs_ = true;
    shaders_.push_back(usd_shader(input, "UsdUVTexture", attributes));
    inputs_.push_back(usd_input(input, type, {{"from", input + ".outputs:" + texture.output}}));
  }

  void connect_vertex_colours() {
    shaders_.push_back(usd_shader("colours", "UsdPrimvarReader_float3",
                                  {usd_value("varname", "string", "displayColor"), usd_output("result", "float3")}));
    inputs_.push_back(usd_input("diffuseColor", "color3f", {{"from", "colours.outputs:result"}}));
  }

  Json finish() && {
    inputs_.push_back(usd_output("surface", "token"));
    shaders_.push_back(usd_shader("preview", "UsdPreviewSurface", inputs_));
    return {{"shaders", shaders_}, {"terminals", Json::array({usd_terminal("surface", "preview.outputs:surface")})}};
  }

 private:
  std::vector<Json> shaders_;
  std::vector<Json> inputs_;
  bool has_uvs_ = false;
};

/// From 0..1 to -1..1.
PreviewTexture as_normals(PreviewTexture texture, float strength) {
  const V4f spread(strength, strength, 1, 0);
  texture.output = "rgb";
  texture.scale = texture.scale * spread * 2 + V4f(0, 0, 0, 1);
  texture.bias = (texture.bias * 2 - V4f(1)) * spread;
  texture.bias.w = 0;
  return texture;
}

std::string usd_type(const std::string& type) {
  static const std::map<std::string, std::string> types{
      {"color3", "color3f"}, {"vector2", "float2"},      {"vector3", "float3"},          {"integer", "int"},
      {"filename", "asset"}, {"surfaceshader", "token"}, {"displacementshader", "token"}};
  const auto found = types.find(type);
  return found == types.end() ? type : found->second;
}

constexpr std::array frame_axes{"tangent", "bitangent"};

Json materialx_shader(const GraphNode& node, const TextureFileOf& file_of) {
  std::vector attributes{usd_output("out", usd_type(node.type))};
  for (const GraphInput& input : node.inputs) {
    Json rest = !input.map.empty()    ? file_of(input.map)
                : !input.node.empty() ? Json{{"from", "mtlx_" + input.node + ".outputs:out"}}
                                      : Json{{"value", input.value}};
    if (!input.colour_space.empty()) rest["colour_space"] = input.colour_space;
    attributes.push_back(usd_input(input.name, usd_type(input.type), std::move(rest)));
  }
  if (node.category == "image")
    attributes.push_back(usd_input("texcoord", "float2", {{"from", "mtlx_uvs.outputs:out"}}));
  if (node.category == "normalmap") {
    for (const std::string axis : frame_axes)
      attributes.push_back(
          usd_input(axis, "float3", {{"from", "mtlx_" + axis + ".outputs:out"}, {"needs_frame", true}}));
  }
  return usd_shader("mtlx_" + node.name, node.definition(), attributes);
}

/// They give one axis of the normal texture's frame in world space, from its primvar.
void add_frame_shaders(const std::string& axis, std::vector<Json>& shaders) {
  const auto add = [&](const std::string& suffix, const char* id, std::vector<Json> attributes) {
    attributes.push_back(usd_output("out", "float3"));
    shaders.push_back(usd_shader("mtlx_" + axis + suffix, id, attributes));
    shaders.back()["needs_frame"] = true;
  };
  const auto fed_by = [&](const std::string& suffix) {
    return usd_input("in", "float3", {{"from", "mtlx_" + axis + suffix + ".outputs:out"}});
  };
  add("_local", "ND_geompropvalue_vector3", {usd_input("geomprop", "string", {{"names_uvs", "_" + axis}})});
  add("_world", "ND_transformvector_vector3",
      {fed_by("_local"), usd_value("fromspace", "string", "object"), usd_value("tospace", "string", "world")});
  add("", "ND_normalize_vector3", {fed_by("_world")});
}

}  // namespace

std::vector<std::string> preview_maps(const Mesh& mesh, bool with_opacity) {
  std::vector<std::string> maps{"basecolor", "metalness", "roughness", "specular", "normal", "occlusion"};
  if (with_opacity) maps.emplace_back("opacity");
  const auto glows = [&](const Part& part) {
    return !part.occluder && emission_strength(mesh.materials[part.material]) > 0;
  };
  if (std::ranges::any_of(mesh.parts, glows)) maps.emplace_back("emission");
  return maps;
}

Json aged_preview_network(const SourceMaterial& own, bool glows, TextureWrap wrap, const ExportOptions& options,
                          const TextureFileOf& file_of) {
  const auto colours = [&](const std::string& map, float strength) {
    PreviewTexture texture{
        file_of(map), "rgb", options.texture_format != TextureFormat::exr, {strength, strength, strength, 1}};
    if (options.texture_primaries == Primaries::acescg) texture.file["colour_space"] = "lin_ap1_scene";
    return texture;
  };
  PreviewNetwork network;
  const auto connect = [&](const char* input, const char* type, PreviewTexture texture) {
    texture.wrap = {wrap, wrap};
    network.connect(input, type, texture);
  };
  connect("diffuseColor", "color3f", colours("basecolor", 1));
  connect("metallic", "float", {file_of("metalness")});
  connect("roughness", "float", {file_of("roughness")});
  connect("occlusion", "float", {file_of("occlusion")});
  connect("normal", "normal3f", as_normals({file_of("normal")}, 1));
  // The line through the index of chalk and that of a usual sheen.
  connect("ior", "float", {.file = file_of("specular"), .scale = V4f(0.45F), .bias = V4f(1.05F)});
  if (own.alpha_mode != AlphaMode::opaque) connect("opacity", "float", {file_of("opacity")});
  if (own.alpha_mode == AlphaMode::mask) network.set("opacityThreshold", "float", 0.5);
  if (glows) connect("emissiveColor", "color3f", colours("emission", emission_strength(own)));
  return std::move(network).finish();
}

Json materialx_network(const OpenPbrGraph& graph, const TextureFileOf& file_of) {
  std::vector shaders{usd_shader("mtlx_uvs", "ND_geompropvalue_vector2",
                                 {usd_input("geomprop", "string", {{"names_uvs", ""}}), usd_output("out", "float2")})};
  for (const char* axis : frame_axes) add_frame_shaders(axis, shaders);
  for (const GraphNode& node : graph.textures) shaders.push_back(materialx_shader(node, file_of));
  for (const GraphNode* node : {&graph.surface, &graph.displacement})
    shaders.push_back(materialx_shader(*node, file_of));
  const Json version{{"name", "config:mtlx:version"}, {"type", "string"}, {"value", "1.39"}};
  return {{"shaders", shaders},
          {"schema", "MaterialXConfigAPI"},
          {"terminals",
           {version, usd_terminal("mtlx:surface", "mtlx_surface.outputs:out"),
            usd_terminal("mtlx:displacement", "mtlx_displacement.outputs:out")}}};
}

Json own_preview_network(const SourceMaterial& own, bool has_colours,
                         const std::function<std::string(const TextureUse&)>& path_of) {
  PreviewNetwork network;
  const auto texture_of = [&](const TextureUse& use, const V4f& factor) -> std::optional<PreviewTexture> {
    const std::string path = use ? path_of(use) : "";
    if (path.empty()) return std::nullopt;
    return PreviewTexture{
        {{"value", path}}, std::array{"r", "g", "b", "a"}.at(use.channel), false, use.gain * factor, use.bias * factor,
        use.wrap};
  };
  const auto add_number = [&](const char* input, const TextureUse& use, float factor) {
    if (const auto texture = texture_of(use, V4f(factor))) return network.connect(input, "float", *texture);
    network.set(input, "float", factor * use.fallback[use.channel]);
  };
  const auto add_colour = [&](const char* input, const TextureUse& use, const V3f& factor) {
    std::optional<PreviewTexture> texture = texture_of(use, {factor.x, factor.y, factor.z, 1});
    if (!texture)
      return network.set(input, "color3f",
                         {factor.x * use.fallback.x, factor.y * use.fallback.y, factor.z * use.fallback.z});
    texture->output = "rgb";
    texture->is_srgb = !texture->file["value"].get<std::string>().ends_with(".exr");
    network.connect(input, "color3f", *texture);
  };
  if (has_colours && !own.base_colour_texture) {
    network.connect_vertex_colours();
  } else {
    add_colour("diffuseColor", own.base_colour_texture, {own.base_colour.x, own.base_colour.y, own.base_colour.z});
  }
  add_number("metallic", own.metalness_texture, own.metalness);
  add_number("roughness", own.roughness_texture, own.roughness);
  if (own.occlusion_texture) add_number("occlusion", own.occlusion_texture, 1);
  if (own.emission != V3f(0)) add_colour("emissiveColor", own.emission_texture, own.emission);
  if (const auto normals = texture_of(own.normal_texture, V4f(1)))
    network.connect("normal", "normal3f", as_normals(*normals, own.normal_scale));
  if (own.alpha_mode != AlphaMode::opaque) {
    TextureUse opacity = own.opacity_texture ? own.opacity_texture : own.base_colour_texture;
    if (!own.opacity_texture) opacity.channel = 3;
    add_number("opacity", opacity, own.base_colour.w);
  }
  if (own.alpha_mode == AlphaMode::mask) network.set("opacityThreshold", "float", own.alpha_cutoff);
  return std::move(network).finish();
}

}  // namespace patina
