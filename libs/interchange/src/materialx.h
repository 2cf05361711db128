#pragma once

#include "open_pbr_graph.h"
#include "texture_baker.h"
#include "texture_names.h"

namespace patina {

/// A MaterialX 1.39 document with a material for each graph, by its texture set. `definitions` are the elements of any
/// nodes of our own, and `side_files` are hashes by file name.
std::string materialx_document(const ExportTarget& target, const Layout& layout, const TextureNames& names,
                               const std::map<std::string, OpenPbrGraph>& graphs, const std::string& definitions,
                               const Settings& side_files);

/// That of one age. `micrometre` is in the unit of the mesh.
std::string encode_materialx(const ExportTarget& target, const SurfaceMap& surface, const TextureBaker& textures,
                             const TextureNames& names, const ExportOptions& options, bool with_opacity,
                             double micrometre, const Settings& side_files);

}  // namespace patina
