#pragma once

#include "gltf_files.h"

namespace patina {

/// What every export of a model needs, whatever the age and the format. Its arguments must outlive it.
class ExportModel {
 public:
  ExportModel(const SurfaceMap& surface_map, const Mesh& prepared, const ExportOptions& asked, Journal& run);

  GltfModel gltf() const { return {surface, repeating_ ? *repeating_ : mesh, tangents_, options, journal}; }
  const TexelMaker::Model& textured() const { return textured_; }

  /// The map's, at the textures' sizes.
  const std::vector<Tile>& tiles();

  /// Throws if the export would not fit in memory.
  TextureBaker baker(ExportKind kind, const ThicknessMap& thickness);

  /// The length of a real micrometre, in the unit of the mesh that goes with the textures.
  double micrometre(MeshSpace space) const;

  const SurfaceMap& surface;
  const Mesh& mesh;
  const ExportOptions& options;
  Journal& journal;

 private:
  std::vector<V4f> tangents_;
  Evaluator evaluator_;
  ShapeModel shape_;
  TexelMaker::Model textured_;
  std::vector<Tile> tiles_;
  std::optional<Mesh> repeating_;  ///< a tiling plane, with the UVs that its textures have once they wrap
};

}  // namespace patina
