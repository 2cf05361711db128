#include "patch_runs.h"

#include "patina/mesh/measures.h"

namespace patina {
namespace {

/// From this footprint on, the texels' own means serve.
float widest_run_footprint(const Evaluator::Model& model) {
  const double texel_m = std::sqrt(ageing_area(model.mesh) / static_cast<double>(model.surface.site_count()));
  return std::min(static_cast<float>(texel_m), 2 * model.surface.flow->cube_m);
}

}  // namespace

PatchRuns::PatchRuns(const Evaluator::Model& model) : model_(model) {
  const auto baked = model.surface.channels.find(runs_channel);
  if (model.surface.flow && baked != model.surface.channels.end()) site_runs_ = baked->second;
}

void PatchRuns::place(const std::array<SurfacePatch, lane_count>& patches, const SiteTaps& taps,
                      const Lanes& below_joint_m) {
  patches_ = &patches;
  taps_ = &taps;
  below_joint_m_ = below_joint_m;
  is_drawn_ = false;
}

void PatchRuns::draw() {
  is_drawn_ = true;
  inclines_ = 0;
  in_patches_ = in_texels_ = taps_->mean_of(site_runs_, 1);
  if (!in_texels_.any_positive()) return;
  const Mesh& mesh = model_.mesh;
  const RunField& field =
      model_.runs.get([&] { return RunField(model_.surface.flow->runs, widest_run_footprint(model_)); });
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const auto& [triangle, weights, footprint_m] = (*patches_)[lane];
    const float detail = smoothstep(1, 0.6F, footprint_m / field.widest_footprint_m());
    if (in_texels_[lane] == 0 || detail == 0) continue;
    const V3f normal = interpolate(mesh.normals, mesh.triangles[triangle], weights).normalized();
    const V3f position = interpolate(mesh.positions, mesh.triangles[triangle], weights);
    inclines_[lane] = normal.y;
    in_patches_[lane] = mix(in_texels_[lane], field.at(position, normal, footprint_m, below_joint_m_[lane]), detail);
  }
}

Lanes PatchRuns::factor(float gathering) {
  if (site_runs_.empty()) return 1;
  if (!is_drawn_) draw();
  return vectorised([&] {
    const auto factors = [&](const Lanes& runs) {
      return Lanes::zip(runs, inclines_,
                        [=](float share, float incline) { return run_factor(gathering, share, incline); });
    };
    return factors(in_patches_) / max(factors(in_texels_), 0.01F);
  });
}

}  // namespace patina
