#pragma once

#include "patina/core/journal.h"
#include "patina/interchange/export_options.h"
#include "patina/maps/layout.h"
#include "patina/mesh/udim.h"
#include "patina/scene/pose.h"

// Geometry as the USD translator takes it.
namespace patina {

/// A mesh that has a scene, and which of its parts get our textures.
struct UsdModel {
  const Mesh& mesh;
  const Layout& layout;
  Scene scene;
  std::vector<bool> is_aged;
  /// The number of a part's material in the request.
  std::function<int(std::size_t part)> material_of;
};

/// Where a corner lies in our textures, with its tile's offset.
inline V2f uv_on_tile(const UsdModel& model, std::uint32_t triangle, std::uint32_t vertex) {
  return model.mesh.map_uvs[vertex] + udim_origin(model.layout.tiles[model.mesh.triangle_tiles[triangle]].udim);
}

bool came_from_usd(const Scene& scene);

/// The path of a prim that stands in several places and has aged differently in them, as under a point instancer.
std::optional<std::string> prim_aged_apart(const UsdModel& model);

/// The source's meshes that have aged, with the materials and the UVs of their triangles.
Json usd_bindings(const UsdModel& model);

/// The scene's nodes and cameras, with all parts in their default pose.
Json usd_asset(const UsdModel& model, const std::string& name, MeshSpace space, Journal& journal);

}  // namespace patina
