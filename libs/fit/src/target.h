#pragma once

#include "patina/fit/fit.h"
#include "patina/shading/evaluator.h"

namespace patina {

inline V3f lab_vector(const Lab& colour) {
  return {colour.l, colour.a, colour.b};
}

/// Colours, as a fit compares them.
struct ColourSample {
  std::vector<Lab> colours;
  std::vector<std::uint32_t> places{};  ///< for each, its patch of the surface, from 0; empty if they are not known
  std::vector<double> contrasts{};      ///< in a picture, the root mean square ΔE76 of the detail of each size

  /// Whether it is more than one flat colour.
  bool varies() const;
};

/// What a fit is to match. Both kinds sample a look of ours in the way that they sampled their reference.
struct Target {
  ColourSample reference;
  std::function<ColourSample(const ThicknessMap&)> sample;
  std::optional<V3f> typical_colour{};  ///< of a photograph
  bool is_grown = false;                ///< the reference is a look of ours, which the recipe may give exactly
};

/// Each site's mean base colour.
std::vector<Lab> site_colours(const Evaluator& evaluator, const SurfaceMap& surface, const ThicknessMap& layers);

/// For each site, the base colour of `aged`, or else the mesh's own where that has any.
std::vector<std::optional<Lab>> reference_colours(const PreparedSurface& surface, const ThicknessMap* aged,
                                                  Journal& journal);

/// The base colours at points of the surface. The reference is the mesh's own, or `aged`, which was grown on
/// `surface.map`. Looks are grown on `working`, which must outlive it, as must the surface and the journal.
Target surface_target(const PreparedSurface& surface, const SurfaceMap& working, const ThicknessMap* aged,
                      Journal& journal);

/// A photograph in sRGB, whose alpha is the object.
Image read_cut_out(const std::filesystem::path& photograph, const std::optional<std::filesystem::path>& mask,
                   Journal& journal);

/// A cut-out of any size within a picture of this one, with clear margins.
Image fitted_within(const Image& cut_out, PixelSize size);

/// The colours of the object in a cut-out, and of ours in a small picture. All but the cut-out must outlive it.
Target photograph_target(const Image& cut_out, const Mesh& mesh, const SurfaceMap& working, RenderOptions options,
                         Journal& journal);

/// Numbers whose differences from the reference's are the residuals: their unit is ΔE76.
std::vector<float> signature(const ColourSample& sample);

Closeness closeness(const ColourSample& reference, const ColourSample& ours);

}  // namespace patina
