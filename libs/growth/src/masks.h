#pragma once

#include "expression/graph.h"
#include "patina/recipe/inputs.h"
#include "patina/recipe/source_text.h"

namespace patina {

/// A value that the user painted: images in the mesh's original UVs, an OpenVDB volume, or a layer of a thickness map.
class Mask {
 public:
  /// From "FILE", "FILE:CHANNEL" (r, g, b or a), "FILE:#rrggbb", "FILE.vdb:GRID" or "MAP.exr:LAYER". In an image's
  /// name, <UDIM> stands for each tile and <SET> for each material. The files are recorded now and read when needed.
  Mask(const SourceText& source, const std::vector<PartInfo>& parts, Inputs& inputs);

  /// The mask must outlive the graph.
  NodeId add_to(ExpressionGraph& graph, const std::string& name);

 private:
  struct Sheet {
    std::filesystem::path file;
    std::optional<int> udim;
    std::optional<std::string> material;
  };

  void find_sheets(const std::vector<PartInfo>& parts, Inputs& inputs);
  std::vector<float> sample_images(const SurfaceMap& surface) const;
  std::vector<float> sample_layer(const SurfaceMap& surface) const;

  Journal& journal_;
  std::filesystem::path file_;
  std::string selector_;
  bool is_volume_ = false;
  bool is_layer_ = false;
  std::optional<V3f> id_colour_;  ///< in sRGB
  std::vector<Sheet> sheets_;
  std::vector<float> values_;  ///< for the whole surface
};

}  // namespace patina
