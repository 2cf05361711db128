#pragma once

#include "model.h"
#include "patina/patterns/runs.h"
#include "site_taps.h"

namespace patina {

/// The runs of water in some patches, which share out the layers that they have left or washed within each texel.
class PatchRuns {
 public:
  explicit PatchRuns(const Evaluator::Model& model);

  /// Nothing is drawn until `factor` is asked for, and the arguments must last until then. `below_joint_m` is in model
  /// space.
  void place(const std::array<SurfacePatch, lane_count>& patches, const SiteTaps& taps, const Lanes& below_joint_m);
  /// What a layer's thickness in the patches is, over its mean in the texels about them.
  Lanes factor(float gathering);

 private:
  void draw();

  const Evaluator::Model& model_;
  std::span<const float> site_runs_;  ///< empty if the map has no runs
  const std::array<SurfacePatch, lane_count>* patches_ = nullptr;
  const SiteTaps* taps_ = nullptr;
  Lanes below_joint_m_;
  bool is_drawn_ = false;
  Lanes in_patches_;
  Lanes in_texels_;
  Lanes inclines_;
};

}  // namespace patina
