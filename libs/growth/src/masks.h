#pragma once

#include "expression/graph.h"
#include "patina/recipe/inputs.h"
#include "patina/recipe/source_text.h"

namespace patina {

/// A value that the user painted: images in the mesh's original UVs, its vertex colours, an OpenVDB volume, or a layer
/// of a thickness map.
class Mask {
 public:
  /// From "FILE", "FILE:CHANNEL" (r, g, b or a), "FILE:#rrggbb", "FILE.vdb:GRID" or "MAP.exr:LAYER". "vertex" in the
  /// place of an image is the vertex colours. In an image's name, <UDIM> stands for each tile and <SET> for each
  /// material. The files are recorded now and read when needed. `unpainted` is its value where an image is clear, or
  /// there is none.
  Mask(const SourceText& source, const std::vector<PartInfo>& parts, Inputs& inputs, float unpainted = 0);

  /// Those of the surface map that it needs.
  std::set<std::string, std::less<>> channels() const;
  /// By site. Every call must give the same surface.
  std::span<const float> values(const SurfaceMap& surface);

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
  std::vector<float> sample_vertices(const SurfaceMap& surface) const;
  std::vector<float> sample_layer(const SurfaceMap& surface) const;

  Journal& journal_;
  std::filesystem::path file_;
  float unpainted_;
  std::string selector_;
  bool is_volume_ = false;
  bool is_layer_ = false;
  std::optional<V3f> id_colour_;  ///< in sRGB
  std::vector<Sheet> sheets_;
  std::vector<float> values_;  ///< for the whole surface
};

bool is_vertex_mask(const std::string& text);

}  // namespace patina
