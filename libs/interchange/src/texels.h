#pragma once

#include "patina/shading/relief.h"
#include "worn_asset.h"

namespace patina {

/// What other renderers are told of one texel.
struct Texel {
  SurfacePatch patch;
  MetallicRoughness material;
  V3f normal{0, 0, 1};    ///< in tangent space, green up
  float height_um = 0;    ///< above the surface as it was new
  float film_weight = 0;  ///< see `clear_film_weight`
  float film_um = 0;
  float occlusion = 1;  ///< 1 is open
  float opacity = 1;
  float remaining_um = 0;  ///< of its body, if that was asked for
  V3f emission{0};         ///< the asset's own where it is bare, over its material's `emission_strength`
  float pallor = 1;        ///< the factor by which its relief has changed its base colour
  float bare = 1;          ///< the share that no layer covers
  /// By the thickness map's layers, if they were asked for.
  std::span<const float> masks{};
  std::span<const float> thickness_um{};
};

/// Which of a texel's dearer numbers are needed.
struct LayerNeeds {
  bool masks = false;
  bool thickness = false;
  bool remaining = false;

  LayerNeeds operator|(const LayerNeeds& other) const {
    return {masks || other.masks, thickness || other.thickness, remaining || other.remaining};
  }
};

/// Reduces what the shader says of some patches to texels. One thread uses it. Its arguments must outlive it.
class TexelMaker {
 public:
  struct Model {
    const SurfaceMap& surface;
    const Mesh& mesh;
    const std::vector<V4f>& tangents;  ///< for the map UVs
    const Evaluator& evaluator;
    const ShapeModel& shape;
  };

  /// Normals are for the `worn` mesh, unless that is null.
  TexelMaker(const Model& model, const WornShape& shape, const WornAsset* worn, std::size_t layer_count,
             LayerNeeds needs)
      : model_(model), shape_(shape), shader_(shape.shader()), worn_(worn), layer_count_(layer_count), needs_(needs) {}

  /// The first of the patches lie at `cells` of a grid with rows of `width`, and get their relief from it. The result
  /// lasts until the next call.
  std::span<const Texel> make(std::span<const SurfacePatch> patches, std::span<const int> cells, int width, int height);

 private:
  /// Shades the patches from the number `first` on, and leaves their normals in model space.
  void add(std::span<const SurfacePatch> patches, std::size_t first, std::span<const int> cells);

  /// In the frame of the mesh that the textures go on.
  V3f in_tangent_space(const V3f& normal, const SurfacePatch& patch) const;

  const Model& model_;
  const WornShape& shape_;
  const SurfaceShader& shader_;
  const WornAsset* worn_;
  std::size_t layer_count_;
  LayerNeeds needs_;
  std::vector<PatchShade> shades_ = std::vector<PatchShade>(512);  ///< few enough to stay in the cache
  std::vector<ReliefPoint> points_;
  std::vector<Texel> texels_;
  std::vector<float> masks_;
  std::vector<float> thickness_um_;
};

/// The brightest channel of its glow.
float emission_strength(const SourceMaterial& material);

/// Whether a part that ages has holes cut by its texture, or lets light through.
bool has_opacity(const Mesh& mesh);

}  // namespace patina
