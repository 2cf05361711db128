#pragma once

#include <pxr/usd/usdShade/material.h>

#include "message.h"

namespace patina {

/// A path for a new child of `parent`, as near to `name` as USD allows.
SdfPath free_path(const UsdPrim& parent, const std::string& name);

/// A scope with an empty material for each of the request's.
std::vector<UsdShadeMaterial> define_materials(const UsdPrim& parent, const Json& materials);

/// The UVs that our textures lie on.
struct TextureUvs {
  std::string name = "st";
  /// Renderers make tangents from a mesh's first UVs, so any others come with their frame in two primvars.
  bool has_frame = false;
};

/// Adds a network's "shaders" to a material, and connects its "terminals".
void add_network(const UsdPrim& material, const Json& network, const TextureUvs& uvs);

/// What is left to do once a stage has its geometry.
struct BoundMaterials {
  std::vector<UsdShadeMaterial> materials;
  TextureUvs uvs{};
};

/// Defines the request's whole "asset".
BoundMaterials write_asset(const UsdStageRefPtr& stage, const Json& request);

/// Binds new materials to the request's "meshes", on a stage that has their source as a sublayer.
BoundMaterials write_overs(const UsdStageRefPtr& stage, const Json& request, Json& reply);

}  // namespace patina
