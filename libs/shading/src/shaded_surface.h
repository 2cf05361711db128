#pragma once

#include "mark_coverage.h"

namespace patina {

class MapExemplars;

/// What all patches of one thickness map share.
struct SurfaceShader::Surface {
  Surface(const Evaluator::Model& evaluated, const ThicknessMap& thickness);

  const Evaluator::Model& model;
  const ThicknessMap& map;
  PartStacks stacks;
  std::vector<RestFrame> frames;  ///< by part
  std::vector<Palette> palettes;  ///< by part
  std::span<const V3f> grain;     ///< by triangle; empty if no material follows the grain of wood
  MapMarks marks;
  MicroNoise noise;
  std::shared_ptr<const MapExemplars> exemplars;  ///< null if the map has none
  const MapExemplars* beneath = nullptr;          ///< if this is what lies on those
};

/// As `SurfaceShader::shade`.
void shade_patches(const SurfaceShader::Surface& surface, std::span<const SurfacePatch> patches,
                   std::span<PatchShade> shades, std::span<float> masks, std::span<float> thickness_um);

}  // namespace patina
