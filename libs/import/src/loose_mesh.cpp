#include "loose_mesh.h"

#include <cstring>

#include "patina/core/error.h"
#include "patina/core/srgb.h"
#include "patina/mesh/first_equal.h"
#include "patina/mesh/materials.h"

namespace patina {
namespace {

using Attributes = std::map<std::string, Elements>;

/// A normal that is no direction becomes that of a face.
void mend_normals(LooseMesh& mesh) {
  for (V3f& normal : mesh.normals) normal = std::isfinite(normal.length2()) ? normal.normalized() : V3f(0);
  if (std::ranges::all_of(mesh.normals, [](const V3f& normal) { return normal == V3f(0); })) {
    mesh.normals.clear();
    mesh.tangents.clear();
    return;
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const std::uint32_t vertex : {a, b, c}) {
      if (mesh.normals[vertex] != V3f(0)) continue;
      const V3d face = V3d(mesh.positions[b] - mesh.positions[a]).cross(V3d(mesh.positions[c] - mesh.positions[a]));
      mesh.normals[vertex] = face.length() > 0 ? V3f(face.normalized()) : V3f(0, 1, 0);
    }
  }
  const auto is_unit = [](const V4f& tangent) { return std::abs(tangent.length2() - 2) < 1e-4F; };
  if (!std::ranges::all_of(mesh.tangents, is_unit)) mesh.tangents.clear();
}

template <class T>
Elements taken_elements(std::vector<T>& values) {
  return float_elements(std::exchange(values, {}));
}

/// The primitive's, then each target's.
std::vector<Attributes> take_attributes(LooseMesh& mesh, bool is_textured) {
  std::vector<Attributes> all{std::move(mesh.skin)};
  all[0]["POSITION"] = taken_elements(mesh.positions);
  if (!mesh.normals.empty()) all[0]["NORMAL"] = taken_elements(mesh.normals);
  if (!mesh.tangents.empty()) all[0]["TANGENT"] = taken_elements(mesh.tangents);
  for (std::size_t set = 0; set < mesh.uv_sets.size(); ++set) {
    all[0][fmt::format("TEXCOORD_{}", set)] = uv_elements(std::move(mesh.uv_sets[set]));
  }
  // Beside a texture, colours are masks or a coarse copy of it. In glTF only the first set tints.
  if (is_textured && !mesh.colour_sets.empty()) {
    mesh.colour_sets.emplace(mesh.colour_sets.begin(), mesh.colour_sets[0].size(), V4f(1));
  }
  for (std::size_t set = 0; set < mesh.colour_sets.size(); ++set) {
    std::vector<V4f>& colours = mesh.colour_sets[set];
    parallel_for(colours.size(), [&](std::size_t i) {
      for (int k = 0; k < 4; ++k) {
        colours[i][k] = k < 3 ? saturate(linear_from_srgb(unit_factor(colours[i][k]))) : unit_factor(colours[i][k]);
      }
    });
    all[0][fmt::format("COLOR_{}", set)] = taken_elements(colours);
  }
  for (LooseTarget& target : mesh.targets) {
    for (std::vector<V3f>* changes : {&target.positions, &target.normals}) {
      std::ranges::replace_if(
          *changes, [](const V3f& change) { return !std::isfinite(change.length2()); }, V3f(0));
    }
    all.push_back({{"POSITION", taken_elements(target.positions)}});
    if (!target.normals.empty() && all[0].contains("NORMAL")) all.back()["NORMAL"] = taken_elements(target.normals);
  }
  return all;
}

/// Renumbers the triangles' vertices so that equal ones are one, and returns the first of each.
std::vector<std::uint32_t> weld(const std::vector<Attributes>& all, std::vector<Triangle>& triangles) {
  std::vector<std::pair<const char*, std::size_t>> arrays;
  for (const Attributes& attributes : all) {
    for (const auto& [name, elements] : attributes) arrays.emplace_back(elements.bytes.data(), elements.element_size());
  }
  const Elements& positions = all[0].at("POSITION");
  const std::vector<std::uint32_t> firsts = first_equal(
      positions.size(),
      [&](std::size_t i) {
        std::array<std::uint32_t, 3> bits{};
        std::memcpy(bits.data(), &positions.bytes[i * sizeof bits], sizeof bits);
        return random_bits(bits[0], bits[1], bits[2]);
      },
      [&](std::size_t a, std::size_t b) {
        return std::ranges::all_of(arrays, [&](const auto& array) {
          return std::memcmp(array.first + a * array.second, array.first + b * array.second, array.second) == 0;
        });
      });
  std::vector<std::uint32_t> numbers(firsts.size());  // from 1
  std::vector<std::uint32_t> kept;
  for (Triangle& triangle : triangles) {
    for (std::uint32_t& vertex : triangle) {
      std::uint32_t& number = numbers[firsts[vertex]];
      if (number == 0) {
        kept.push_back(firsts[vertex]);
        number = kept.size();
      }
      vertex = number - 1;
    }
  }
  return kept;
}

}  // namespace

Json add_primitive(LooseMesh mesh, int material, SourceFile& source) {
  source.non_finite_faces += std::erase_if(mesh.triangles, [&](const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    return !std::isfinite(mesh.positions[a].length2() + mesh.positions[b].length2() + mesh.positions[c].length2());
  });
  if (mesh.triangles.empty()) return {};
  mend_normals(mesh);
  if (material >= 0) {
    for_each_texture(source.materials[material], [&](const TextureUse& use) {
      while (std::ssize(mesh.uv_sets) <= use.uv_set) mesh.uv_sets.emplace_back(mesh.positions.size(), V2f(0));
    });
  }
  std::vector<Attributes> all = take_attributes(mesh, material >= 0 && source.materials[material].base_colour_texture);
  const std::vector<std::uint32_t> kept = weld(all, mesh.triangles);

  Json primitive{{"indices", add_triangles(source.scene, mesh.triangles)}};
  if (material >= 0) primitive["material"] = material;
  for (std::size_t i = 0; i < all.size(); ++i) {
    Json& accessors = i == 0 ? primitive["attributes"] : primitive["targets"][i - 1];
    for (auto& [name, elements] : all[i]) {
      accessors[name] = add_accessor(source.scene, std::exchange(elements, {}).gathered(kept),
                                     name == "POSITION" ? AccessorUse::positions : AccessorUse::attribute);
    }
  }
  return primitive;
}

}  // namespace patina
