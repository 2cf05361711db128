#pragma once

#include "open_pbr_graph.h"
#include "patina/core/journal.h"
#include "patina/mesh/mesh.h"

// Materials as the USD translator takes them: networks of shaders with typed attributes.
namespace patina {

/// What a shader's `file` has for one of our maps: a "value", or "samples" by frame.
using TextureFileOf = std::function<Json(const std::string& map)>;

/// The maps that `aged_preview_network` may point to.
std::vector<std::string> preview_maps(const Mesh& mesh, bool with_opacity);

/// A UsdPreviewSurface on our textures. `glows` keeps the asset's own emission where it is bare.
Json aged_preview_network(const SourceMaterial& own, bool glows, TextureWrap wrap, const ExportOptions& options,
                          const TextureFileOf& file_of);

Json materialx_network(const OpenPbrGraph& graph, const TextureFileOf& file_of);

/// A UsdPreviewSurface that looks as the asset's own material does. `path_of` gives a texture's path, or nothing if it
/// is left out. With `has_colours` the vertex colours are its colour, unless it has a texture.
Json own_preview_network(const SourceMaterial& own, bool has_colours,
                         const std::function<std::string(const TextureUse&)>& path_of);

}  // namespace patina
