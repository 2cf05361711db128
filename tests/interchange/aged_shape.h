#pragma once

#include <cstring>
#include <nlohmann/json.hpp>
#include <numeric>

#include "patina/atlas/rasterise.h"
#include "patina/interchange/exporter.h"
#include "patina/optics/material.h"
#include "patina/picture/image_files.h"
#include "support/scratch.h"
#include "support/shapes.h"

namespace patina::test {

/// A GLB file, read as the specification says and with none of the code that wrote it.
struct Glb {
  nlohmann::json json;
  std::string buffer;

  explicit Glb(const std::string& bytes) {
    std::uint32_t size = 0;
    std::memcpy(&size, &bytes.at(12), 4);
    json = nlohmann::json::parse(bytes.substr(20, size));
    buffer = bytes.substr(28 + size);
  }

  std::string view(std::size_t index) const {
    const nlohmann::json& place = json.at("bufferViews").at(index);
    return buffer.substr(place.at("byteOffset"), place.at("byteLength"));
  }

  /// The first primitive of the node of that name.
  const nlohmann::json& primitive(const std::string& name) const {
    for (const nlohmann::json& node : json.at("nodes")) {
      if (node.at("name") == name) return json.at("meshes").at(node.at("mesh").get<int>()).at("primitives").at(0);
    }
    fail("no node is called {}", name);
  }

  const nlohmann::json& material(const std::string& node) const {
    return json.at("materials").at(primitive(node).at("material").get<int>());
  }

  template <class T>
  std::vector<T> attribute(const std::string& node, const std::string& name) const {
    const int accessor = primitive(node).at("attributes").at(name);
    const std::string bytes = view(json.at("accessors").at(accessor).at("bufferView"));
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
    return values;
  }

  std::string texture_bytes(const nlohmann::json& use) const {
    const int image = json.at("textures").at(use.at("index").get<int>()).at("source");
    return view(json.at("images").at(image).at("bufferView"));
  }

  /// `uv` is glTF's, with V down.
  V4f sample(const nlohmann::json& use, const V2f& uv) const {
    return sample_bilinear(decode_image(texture_bytes(use), "texture"), {uv.x, 1 - uv.y}, TextureWrap::clamp);
  }

  /// At the mean of the node's UVs, in the set that the texture names.
  V4f sample_middle(const std::string& node, const nlohmann::json& use) const {
    const std::vector<V2f> uvs = attribute<V2f>(node, fmt::format("TEXCOORD_{}", use.value("texCoord", 0)));
    return sample(use, std::accumulate(uvs.begin(), uvs.end(), V2f(0)) / static_cast<float>(uvs.size()));
  }
};

/// A test shape with layers laid on it by formula. Each part starts with its own material.
struct AgedShape {
  Journal journal;
  Scratch scratch;
  Mesh mesh;
  SurfaceMap surface;
  ThicknessMap thickness;
  ExportOptions options;

  explicit AgedShape(Mesh shape, Unwrap unwrap = Unwrap::automatic) : mesh(std::move(shape)) {
    const Atlas atlas = make_atlas(mesh, {32, std::nullopt, unwrap}, journal);
    surface = rasterise(mesh, atlas).map;
    thickness.layout = surface.layout;
    thickness.header.stacks.resize(mesh.parts.size());
    thickness.loss_um.resize(surface.site_count());
    thickness.polish.resize(surface.site_count());
  }

  void set_base(const std::string& material, std::size_t part = 0) {
    thickness.header.materials[material] = load_material(material, journal).resolved;
    thickness.header.stacks[part] = {material, false, {}};
  }

  void coat(const std::string& material, const std::function<float(V3f)>& thickness_um, std::size_t part = 0) {
    thickness.header.materials[material] = load_material(material, journal).resolved;
    thickness.header.stacks[part].layers.push_back(material);
    Layer layer{material, material, std::vector<float>(surface.site_count())};
    const auto [x, y, z] = surface.vectors("position");
    for (std::size_t site = 0; site < x.size(); ++site) {
      if (surface.parts[site] == part) layer.thickness_um[site] = thickness_um({x[site], y[site], z[site]});
    }
    thickness.layers.push_back(std::move(layer));
  }

  /// Returns the names of the files written, sorted.
  std::vector<std::string> write(const std::string& output) {
    Journal written;
    Exporter exporter(surface, mesh, options, written);
    const ExportTarget target{scratch / output, "aged", std::nullopt, "0123"};
    exporter.files(target, thickness.header);
    exporter.write_mesh(target);
    exporter.write(target, thickness);
    std::vector<std::string> names;
    for (const std::filesystem::path& file : written.outputs()) names.push_back(file.lexically_relative(scratch / ""));
    std::ranges::sort(names);
    return names;
  }

  Glb glb() {
    write("aged.glb");
    return Glb(scratch.read("aged.glb"));
  }

  V4f texel(const std::string& file, const V2f& uv = V2f(0.5F)) const {
    return sample_bilinear(decode_image(scratch.read(file), file), uv, TextureWrap::clamp);
  }
};

/// A metre square that faces +Z, whose UVs are its x and y.
inline Mesh wall(const std::string& name = "Wall") {
  return quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, name);
}

/// Two walls, on the UDIM tiles 1001 and 1012.
inline Mesh walls_on_two_tiles() {
  Mesh mesh = combined({wall("Near"), quad({1, 1, 0}, {1, 0, 0}, {0, 1, 0}, "Far")});
  for (std::size_t i = 0; i < mesh.positions.size(); ++i)
    mesh.source_uvs[i] = {mesh.positions[i].x, mesh.positions[i].y};
  for (Part& part : mesh.parts) part.material = 0;
  mesh.materials[0].name = "Sheet";
  return mesh;
}

inline auto evenly(float thickness_um) {
  return [thickness_um](const V3f&) { return thickness_um; };
}

}  // namespace patina::test
