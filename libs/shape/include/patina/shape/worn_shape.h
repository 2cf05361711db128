#pragma once

#include "patina/shading/evaluator.h"

namespace patina {

/// What wear needs to know of a model at any age. Each piece of it is worked out when it is first needed. Make one, and
/// a `WornShape` of it for each thickness map. Its arguments must outlive it.
class ShapeModel {
 public:
  ShapeModel(const SurfaceMap& surface, const Mesh& mesh, const Evaluator& evaluator);
  ~ShapeModel();

  struct Data;
  const Data& data() const { return *data_; }

 private:
  std::unique_ptr<Data> data_;
};

/// What becomes of a point of a solid, beyond sinking along its normal by its loss.
struct Rounding {
  V3f shift{0};     ///< in model space
  V3f normal{0};    ///< of the rounded surface,
  float share = 0;  ///< and how far that replaces the point's own
};

/// What a thickness map's loss has done to a model's shape: the holes in its walls, the rounding of its solids, and its
/// sagging. All change smoothly with the loss, but a limb snaps at once. Its arguments must outlive it. Its functions
/// may be called from any thread.
class WornShape {
 public:
  WornShape(const ShapeModel& model, const SurfaceShader& shader, const ThicknessMap& thickness);
  ~WornShape();

  const SurfaceShader& shader() const;

  bool has_holes() const;
  bool has_holes(std::size_t part) const;
  /// Whether the point has rusted through, or has fallen away with a piece that was cut loose.
  bool is_hole(std::uint32_t triangle, const V2f& weights) const;
  /// The thickness that is left: 0 in a hole, and at most a metre.
  float remaining_um(const SurfacePatch& patch) const;

  /// Gives what the shader said of some patches their holes, in the source's alpha; the rust and the thinning round
  /// those; cracks in glass and bars in concrete; and the loss of whatever carving the source's normal texture holds.
  void wear(std::span<const SurfacePatch> patches, std::span<PatchShade> shades) const;
  /// Turns a patch's look into that of the back of its wall.
  void turn_inside_out(const SurfacePatch& patch, Shade& shade) const;

  /// Whether any solid has lost enough to round it.
  bool is_rounded() const;
  /// `normal` is the unit normal there when it was new.
  Rounding rounding(const SurfacePatch& patch, const V3f& normal) const;

  /// Whether a solid has lost a slender limb.
  bool has_snapped() const;

  /// Whether it has given way under its own weight.
  bool sags() const;
  /// What that makes of a normal at the patch.
  V3f sagged_normal(const SurfacePatch& patch, const V3f& normal) const;

  struct State;
  const State& state() const { return *state_; }

 private:
  std::unique_ptr<const State> state_;
};

}  // namespace patina
